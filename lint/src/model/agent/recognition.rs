//! Whether a file is what its path suggests, or only documentation.

use super::{Header, Host, Kind, Role, Stray, VOCABULARY, is_about_folder};
use crate::model::Input;
use crate::near;

/// The host, once the text has had its say; `None` for documentation.
pub(super) fn confirmed_host(input: &Input<'_>, role: &Role, header: &Header) -> Option<Host> {
    let has = |key: &str| header.sketch(input.text).iter().any(|(name, _)| *name == key);
    let is_spec = match (role.kind, role.host) {
        (_, Host::Library | Host::Tiered) => {
            let sketch = header.sketch(input.text);
            let is_library = role.host == Host::Library && is_for_claude_code(&sketch);
            let host = is_library.then_some(Host::Library);
            let host = host.or_else(|| has("model_tier").then_some(Host::Tiered));
            return host.filter(|_| has("name") && has("description"));
        }
        (_, Host::Undiscovered(Stray::Loose)) => has("description"),
        _ if input.is_unreadable => true,
        (Kind::Agent, Host::Project) => {
            let is_direct = !input.path[role.base_length..].contains('/');
            let is_identifying = |(key, _): &(&str, &str)| {
                ["name", "description"].iter().any(|known| near::same_but_for_case(key, known))
            };
            header.block.is_some()
                && (is_direct && !is_about_folder(input.path)
                    || header.sketch(input.text).iter().any(is_identifying))
        }
        (_, Host::Copilot) => header.block.is_some() || input.path.ends_with(".agent.md"),
        _ => true,
    };
    is_spec.then_some(role.host)
}

fn is_for_claude_code(sketch: &[(&str, &str)]) -> bool {
    let is_opencode =
        sketch.iter().any(|it| matches!(it, ("mode", "subagent" | "primary" | "all")));
    !is_opencode
        && sketch.iter().any(|(key, value)| match *key {
            "model" => VOCABULARY.family_in(value).is_some(),
            "tools" => value
                .split(|c: char| !c.is_alphanumeric() && c != '_' && c != '/')
                .any(|word| VOCABULARY.known_tools().any(|tool| tool == word)),
            _ => false,
        })
}
