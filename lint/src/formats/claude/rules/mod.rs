//! The rules about settings, hooks and MCP servers, and what they share.

mod hook;
mod mcp;
mod settings;

use super::index::{Holder, Script, Site, State, Wiring};
use super::model::{Base, ClaudeFile};
use crate::engine::prelude::*;
use crate::formats::agent::invalid_model;
use crate::formats::agent::model::{CLAUDE_CODE, SpecKind, model_doubt};
use crate::syntax::{Excerpt, Node};

type Check = crate::engine::Check<super::Layout>;

pub(super) const CHECKS: &[Check] = &[
    Check::Index(&settings::committed_secret::RULE, settings::committed_secret::check),
    Check::Index(&settings::dead_permission::RULE, settings::dead_permission::check),
    Check::Index(&settings::ignored_key::RULE, settings::ignored_key::check),
    Check::File(&settings::invalid_permission::RULE, settings::invalid_permission::check),
    Check::File(&settings::invalid_value::RULE, settings::invalid_value::check),
    Check::File(&settings::unexpanded_variable::RULE, settings::unexpanded_variable::check),
    Check::Index(&settings::unknown_name::RULE, settings::unknown_name::check),
    Check::Index(&settings::unread_file::RULE, settings::unread_file::check),
    Check::Index(&hook::cannot_block::RULE, hook::cannot_block::check),
    Check::Index(&hook::dead_matcher::RULE, hook::dead_matcher::check),
    Check::Index(&hook::fragile_path::RULE, hook::fragile_path::check),
    Check::Index(&hook::ignored_field::RULE, hook::ignored_field::check),
    Check::Index(&hook::invalid_shape::RULE, hook::invalid_shape::check),
    Check::Index(&hook::missing_script::RULE, hook::missing_script::check),
    Check::Index(&hook::never_runs::RULE, hook::never_runs::check),
    Check::Index(&hook::not_executable::RULE, hook::not_executable::check),
    Check::Index(&hook::timeout_unit::RULE, hook::timeout_unit::check),
    Check::Index(&hook::unknown_event::RULE, hook::unknown_event::check),
    Check::Index(&hook::unset_variable::RULE, hook::unset_variable::check),
    Check::Index(&mcp::cannot_start::RULE, mcp::cannot_start::check),
    Check::Index(&mcp::invalid_server::RULE, mcp::invalid_server::check),
    Check::Index(&mcp::unexpanded_variable::RULE, mcp::unexpanded_variable::check),
    Check::Index(&mcp::unknown_server::RULE, mcp::unknown_server::check),
    Check::Index(&hook::invalid_hooks::RULE, hook::invalid_hooks::check),
    Check::Index(&invalid_model::RULE, check_model),
];

/// A `model` in settings is judged as a skill's is, which may also be `default`.
fn check_model(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for (site, settings) in wiring.settings() {
        let Some(model) = settings.root.entry("model").filter(|it| it.value.as_str().is_some())
        else {
            continue;
        };
        let (file, root) = (site.file, site.root.unwrap_or_default());
        let has_gateway = wiring.settings_of(root).any(|it| it.has_gateway());
        if let Some(doubt) =
            model_doubt(file.text(), &model.value, SpecKind::Skill, &file.settings, has_gateway)
        {
            invalid_model::report_doubt(file, model, &doubt, "session", report);
        }
    }
}

fn settings_in(file: &Document) -> Option<&Node> {
    Some(&file.spec::<ClaudeFile>()?.model.settings()?.root)
}

fn known_tools(file: &Document) -> impl Iterator<Item = &str> + Clone {
    CLAUDE_CODE.known_tools().chain(file.settings.agent.tools.iter().map(String::as_str))
}

/// Of a fix that only makes a command work as it was written to. No safe fix changes what an
/// agent or a skill runs.
fn safety_in(site: Site<'_>) -> Safety {
    Safety::safe_if(matches!(site.holder, Holder::Settings | Holder::Json))
}

fn repair(file: &Document, repair: &Option<(String, Edit)>) -> Option<Fix> {
    let (title, edit) = repair.clone()?;
    Some(Fix::new(title, file, [edit]))
}

/// The unsafe fix that gives a string or key another text.
fn rewrite(file: &Document, node: &Node, meant: &str) -> Fix {
    Fix::writing(meant, file, edit::set_string(node, meant))
}

/// The same for parts of strings.
fn respell<'a>(file: &Document, parts: impl IntoIterator<Item = Excerpt<'a>>, meant: &str) -> Fix {
    let edits = parts.into_iter().filter_map(|part| {
        let range = Span::of(part.text, part.node.as_text()?).range();
        edit::replace_in_string(file.text(), part.node, range, meant)
    });
    Fix::writing(meant, file, edits)
}

/// Reports a script if it is not where its command looks for it.
fn report_lost_script(
    wiring: &Wiring<'_>,
    script: &Script<'_>,
    outcome: &str,
    report: &mut Report<'_>,
) {
    let (file, usage) = (script.site.file, &script.usage);
    match &script.state {
        State::Missing(missing) => {
            let meant = wiring.script_meant_by(missing);
            report
                .add(
                    file.at(usage.span(file.text())),
                    format!("{} does not exist, so {outcome}", code(missing)),
                )
                .help(meant.map_or("add the script, or mend the path".to_owned(), did_you_mean));
        }
        State::Bundled => {
            let edit = usage.anchored(file.text(), Base::PluginRoot);
            let message =
                format!("{} is looked for in the user's project, so {outcome}", code(&usage.path));
            report
                .add(file.at(usage.span(file.text())), message)
                .help("start the path from `${CLAUDE_PLUGIN_ROOT}`")
                .fix(Fix::new("Start it from `CLAUDE_PLUGIN_ROOT`", file, edit));
        }
        State::Found(_) | State::Unknown => {}
    }
}
