use super::*;
use crate::files::zone;
use crate::schema::Key;

#[test]
fn each_file_agrees_with_its_signs_and_with_the_walk() {
    for host in all() {
        assert!(with_folder(&host.folder).unwrap().is(host));
        assert!(!host.clients.is_empty(), "{}", host.name);
        for folder in host.owners().flat_map(|owner| &owner.loader.folders) {
            assert!(zone::is_place(&host.folder, folder), "{}/{folder}", host.folder);
        }
        for (row, own) in &host.counterparts {
            assert!(CLAUDE_CODE.known_tools().any(|it| it == row), "{row}");
            assert!(host.tools.contains(own), "{own}");
        }
    }
}

#[test]
fn each_key_that_an_editor_offers_is_described() {
    fn check(key: &Key) {
        for inner in &key.keys {
            assert!(!inner.description().is_empty(), "{}", inner.name);
            check(inner);
        }
    }
    let owners = all().flat_map(Host::owners).filter(|it| it.kind != SpecKind::Skill);
    owners.for_each(|owner| check(owner.schema()));
}

#[test]
fn a_tool_translates_from_any_host_to_any_other() {
    for (host, word, names) in [
        (&GEMINI, "Bash", "run_shell_command"),
        (&GEMINI, "search", "glob grep_search list_directory"),
        (&GEMINI, "mcp__tides__forecast", "mcp_tides_forecast"),
        (&GEMINI, "mcp__tides", "mcp_tides_*"),
        (&GEMINI, "tides/*", "mcp_tides_*"),
        (&GEMINI, "edit/editFiles", ""),
        (&GEMINI, "Bash(ls)", ""),
        (&GEMINI, "watch_horizon", ""),
        (&OPENCODE, "write_file", "edit"),
        (&OPENCODE, "mcp_tides_forecast", "tides_forecast"),
        (&COPILOT, "mcp__tides__forecast", "tides/forecast"),
        (&COPILOT, "Skill", ""),
        (&CLAUDE_CODE, "edit", "Edit Write"),
        (&CLAUDE_CODE, "invoke_agent", "Agent"),
        (&CLAUDE_CODE, "list_directory", ""),
        (&CLAUDE_CODE, "tides/forecast", "mcp__tides__forecast"),
    ] {
        assert_eq!(host.translate(word).join(" "), names, "{word} in {}", host.name);
    }
}
