//! The skeleton of a persona.

use crate::engine::Skeleton;
use crate::files::path;

const PERSONA: &str = "\
---
slug: {name}
---
# «TODO the name that people read»

- **Goal:** «TODO the outcome that they are after»
- **Tasks:** «TODO what they do again and again to reach it»
- **Approach:** «TODO their habits and tools»
- **Context:** «TODO the life or organisation around them»
- **Knowledge:** «TODO what they know of the field»
- **Biography:** «TODO where they come from»

## Pain points

### P1 — «TODO a label»

«TODO what hurts»

> *Source trace: «TODO a research file or URL or a named interview»*
";

pub(in crate::formats::persona) fn skeleton(file: &str) -> Skeleton {
    Skeleton::new("persona", PERSONA, path::stem(file))
}
