//! The skeleton of an adapter.

use crate::engine::ide_prelude::*;
use crate::formats::adapter::model::Adapter;

const ADAPTER: &str = r#"---
slug: {name}
---

# «TODO its title»

## Activation Patterns

«TODO when an agent is to use it»

## «TODO the first step»

«TODO what to do in this step»

```json
{"contract":{"type":"shell","shell":{"cmd":"«TODO a command that fails until the step is done»","interpreter":"bash","timeout_seconds":30},"required":true}}
```

## Reward Signal

«TODO what is true when all steps have passed»
"#;

/// Any Markdown file can be an adapter, so this is offered only where the project keeps them.
pub(in crate::formats::adapter) fn skeleton(file: &NewFile<'_>) -> Option<Skeleton> {
    let (project, folder) = (file.project, path::parent(file.path));
    let is_expected = || {
        folder.split('/').any(|it| it == "adapters")
            || project.all::<Adapter>().iter().any(|it| path::parent(&it.file.path) == folder)
    };
    let is_included = project.settings().adapter.include.matches(file.path);
    (is_included || file.earlier.is_none() && is_expected())
        .then(|| Skeleton::new("adapter", ADAPTER, path::stem(file.path)))
}
