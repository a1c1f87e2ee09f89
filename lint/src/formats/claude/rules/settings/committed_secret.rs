use crate::engine::prelude::*;
use crate::formats::claude::index::Wiring;
use crate::formats::claude::model::Role;
use crate::secret;

pub static RULE: Rule = Rule {
    id: "settings/committed-secret",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "A credential in a settings, MCP or plugin file that git does not ignore.",
    why: "Whoever can read the repository can use it. It is a provider's token, or 20 or more \
          letters and digits under a name such as `API_KEY`. No output of spec-lint shows it.",
    silent: "Git ignores the file, or it is a `settings.local.json` that git does not track. The \
          value is a variable, or a placeholder: it has `your`, `example`, `test`, `here` or \
          `xxxx`, or fewer than ten different characters.",
    bad: r#"-- .mcp.json --
{"mcpServers": {"tides": {"command": "tides-mcp", "env": {"TIDES_TOKEN": "0123456789madeUpForThisPage"}}}}
"#,
    good: r#"-- .mcp.json --
{"mcpServers": {"tides": {"command": "tides-mcp", "env": {"TIDES_TOKEN": "${TIDES_TOKEN}"}}}}
"#,
};

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for spec in wiring.files.iter().filter(|it| it.role != Role::Script) {
        let mut secrets = secret::find(spec.file.text());
        secrets.retain(|it| it.is_sure);
        if secrets.is_empty() || !wiring.is_shared(&spec.file.path) {
            continue;
        }
        let remedy = match spec.role {
            Role::Settings => "keep the new one in a `settings.local.json` that git does not track",
            _ => "write `${NAME}` here and set that variable in your shell",
        };
        for secret in secrets {
            let what =
                secret.key.map_or("this".to_owned(), |key| format!("the value of {}", code(key)));
            let message = format!(
                "{what} looks like a credential, which everyone who gets this file can use"
            );
            // A baseline must not hold even a hash of it.
            report
                .add(spec.file.at(secret.span), message)
                .subject(what)
                .help(format!("revoke it, then {remedy}"));
        }
    }
}
