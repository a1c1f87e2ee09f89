//! Which specifiers of a permission rule can never match.

use super::{Objection, SETTINGS, ToolRule, variables};

const SYSTEM_FOLDERS: [&str; 5] = ["Users", "home", "etc", "tmp", "var"];

/// `is_listed` tells whether the same list has a rule, and `is_in_root` whether the project has a
/// folder.
pub fn dead_specifier(
    rule: ToolRule<'_>,
    is_listed: impl Fn(&str) -> bool,
    is_in_root: impl Fn(&str) -> bool,
) -> Option<Objection> {
    let specifier = rule.specifier.filter(|it| *it != "*")?;
    let twin = match rule.name {
        "Bash" => return dead_command(specifier),
        "Edit" | "Write" | "MultiEdit" | "NotebookEdit" => "Edit",
        "Read" | "Glob" | "Grep" => "Read",
        _ => return None,
    };
    if specifier.ends_with(":*") {
        let cause = "`:*` is only for commands";
        return Some(match specifier {
            "*:*" => Objection::meaning(cause, rule.name.to_owned()),
            _ => Objection::new(cause, format!("write a glob, as in `{twin}(src/**)`")),
        });
    }
    if twin == rule.name {
        return dead_path(twin, specifier, is_in_root);
    }
    let meant = rule.renamed(twin);
    if [&meant, twin, rule.name, &format!("{twin}(*)"), &format!("{twin}(**)")]
        .into_iter()
        .any(is_listed)
    {
        return None;
    }
    Some(Objection::meaning(
        format!("the paths of `{}` are checked against `{twin}` rules", rule.name),
        meant,
    ))
}

fn dead_path(tool: &str, path: &str, is_in_root: impl Fn(&str) -> bool) -> Option<Objection> {
    let braced = path.split_once('{').and_then(|(_, rest)| rest.split_once('}'));
    if braced.is_some_and(|(inside, _)| inside.contains(',')) {
        return Some(Objection::new("`{a,b}` is not a choice here", "write one rule for each"));
    }
    // Claude Code fills in its own variables in a skill.
    if variables(path)
        .any(|it| it.is_upper() && !(it.modifier.is_some() && it.name.starts_with("CLAUDE_")))
    {
        let help =
            "start with `/` for the project's root, `~/` for home or `//` for the file system's";
        return Some(Objection::new("variables are not expanded", help));
    }
    let first = path.strip_prefix('/')?.split('/').next()?;
    let is_absolute = SYSTEM_FOLDERS.contains(&first) && !is_in_root(first);
    is_absolute.then(|| {
        Objection::meaning(
            "one slash starts from the project, and two from the file system's root",
            format!("{tool}(/{path})"),
        )
    })
}

fn dead_command(command: &str) -> Option<Objection> {
    let prefix = command.strip_suffix(":*");
    let has_wildcard = prefix.unwrap_or(command).replace("\\*", "").contains('*');
    if has_wildcard && prefix.is_none() && has_operator(command) {
        let cause =
            "a command line is cut at `|`, `;` and `&&`, and each part is matched by itself";
        let help = "write a rule for one of the commands, or use a `PreToolUse` hook";
        return Some(Objection { is_leaky: true, ..Objection::new(cause, help) });
    }
    if let Some(prefix) = prefix.filter(|_| has_wildcard) {
        return Some(starred_prefix(prefix));
    }
    let (program, rest) = prefix.unwrap_or(command).split_once(':')?;
    let is_program =
        program.len() > 1 && program.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    let parameters = || {
        SETTINGS
            .root()
            .get("permissions")
            .into_iter()
            .flat_map(|it| it.strings("x-bash-parameters"))
    };
    if !is_program || rest.starts_with("//") || parameters().any(|it| it == program) {
        return None;
    }
    let meant = format!("Bash({program} {})", command[program.len() + 1..].trim_start());
    Some(Objection::meaning("a colon is matched as it stands, except in a final `:*`", meant))
}

/// `prefix` has a `*`, and stands before a final `:*`.
fn starred_prefix(prefix: &str) -> Objection {
    let cause = "before a final `:*`, another `*` is no wildcard";
    if prefix.contains(":*,") {
        let help = "give each command a rule of its own, as in `Bash(ls:*)` and `Bash(cat:*)`";
        Objection::new("a rule holds one command, not a list", help)
    } else if has_operator(prefix) {
        Objection::new(cause, "write a rule for one of the commands, and end it in ` *`")
    } else if prefix.ends_with(':') {
        Objection::new(cause, "leave out each colon that the command does not have")
    } else if prefix.ends_with('*') {
        // After another wildcard, ` *` would demand a further word.
        Objection::meaning(cause, format!("Bash({prefix})"))
    } else {
        Objection::meaning(cause, format!("Bash({prefix} *)"))
    }
}

/// Whether `|`, `;` or `&&` stands outside quotes.
fn has_operator(command: &str) -> bool {
    let (mut quote, mut previous) = (None, ' ');
    for c in command.chars() {
        match (quote, c) {
            _ if previous == '\\' => {}
            (None, '"' | '\'') => quote = Some(c),
            (None, '|' | ';') => return true,
            (None, '&') if previous == '&' => return true,
            (Some(open), _) if open == c => quote = None,
            _ => {}
        }
        previous = c;
    }
    false
}
