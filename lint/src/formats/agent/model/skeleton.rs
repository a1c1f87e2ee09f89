//! What a new agent, skill, command or rule starts from. All but a skill's is in its host's data.

use super::recognition::is_in_agents_folder;
use super::{CLAUDE_CODE, Origin, Role, SpecKind, is_about_folder};
use crate::engine::Skeleton;
use crate::files::path;

/// By the Agent Skills specification, which every host reads.
const SKILL: &str = "\
---
name: {name}
description: «TODO what it does and when to use it»
---
«TODO the steps to follow»
";

pub(crate) fn skeleton(role: &Role, file: &str) -> Option<Skeleton> {
    let owner = match (role.kind, role.origin) {
        (_, Origin::Undiscovered(_)) => return None,
        _ if is_about_folder(file) => return None,
        (SpecKind::Skill, _) => {
            let folder = Some(path::name(path::parent(file))).filter(|it| !it.is_empty());
            return Some(Skeleton::new("skill", SKILL, folder.unwrap_or("«TODO its name»")));
        }
        (_, Origin::Library) if !is_in_agents_folder(file) => return None,
        (_, Origin::Library | Origin::Plugin) => CLAUDE_CODE.owner(role.kind)?,
        _ => role.owner?,
    };
    let name = owner.loader().without_suffix(path::name(file)).unwrap_or(path::stem(file));
    Some(Skeleton::new(owner.noun(), owner.skeleton.as_deref()?, name))
}
