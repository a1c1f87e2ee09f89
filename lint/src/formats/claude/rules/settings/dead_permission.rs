use crate::engine::prelude::*;
use crate::formats::agent::model::WordList;
use crate::formats::claude::index::{Site, Wiring};
use crate::formats::claude::model::{List, Objection, Permission, ToolRule, dead_specifier};
use crate::formats::claude::rules::{known_tools, respell, rewrite};

pub static RULE: Rule = Rule {
    id: "settings/dead-permission",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "A permission rule that loads but does not do what it says.",
    why: "Its name is no tool's; or it gives a path to a tool whose paths are checked as \
          `Edit` or `Read`; or the path has braces, a variable, or one slash where an absolute \
          path needs two; or the command is in a form that no command is compared with. A \
          wildcard beside `|`, `;` or `&&` never allows, and denies only a line with a part that \
          is not allowed by itself. A rule in `allow` is also dead if `deny` or `ask` has it. It is an error in `deny`, and \
          otherwise a warning. The specifiers of a skill's `allowed-tools` are checked too. \
          The fix writes the rule that was meant.",
    silent: "The name is merely unknown. The same list has the `Edit` or `Read` rule that does \
          the work. The project has a folder called `home` or `tmp` that the path may mean.",
    bad: r#"-- .claude/settings.json --
{"permissions": {"deny": ["Write(secrets/**)"]}}
"#,
    good: r#"-- .claude/settings.json --
{"permissions": {"deny": ["Edit(secrets/**)"]}}
"#,
};

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for (site, settings) in wiring.settings() {
        check_settings(wiring, site, &settings.root, report);
    }
    for &(skill, granted) in &wiring.grants {
        let (site, file) = (Site::of_item(skill), skill.file);
        let list = WordList::new(file.text(), granted);
        let listed: FxHashSet<&str> = list.words.iter().map(|it| it.text).collect();
        for word in list.words.iter().filter(|it| it.is_balanced()) {
            // Reading the project needs no permission, so nothing is lost with these.
            if matches!(word.text, "Read(*:*)" | "Glob(*:*)" | "Grep(*:*)") {
                continue;
            }
            let Some(rule) = ToolRule::parse(word.text) else { continue };
            let is_listed = |text: &str| listed.contains(text);
            let Some(objection) =
                dead_specifier(rule, is_listed, |it| is_in_root(wiring, site, it))
            else {
                continue;
            };
            let fix = objection.meant.as_ref().map(|meant| respell(file, [*word], meant));
            let message = message(word.text, List::Allow, &objection);
            report
                .add(file.at(word.span), message)
                .severity(Severity::Warning)
                .help(objection.help)
                .fix(fix);
        }
    }
}

fn check_settings(wiring: &Wiring<'_>, site: Site<'_>, root: &Node, report: &mut Report<'_>) {
    let file = site.file;
    let listed: FxHashMap<_, _> =
        Permission::all(root).map(|it| ((it.list, it.text()), it)).collect();
    for permission in Permission::all(root) {
        let Ok(rule) = permission.rule(known_tools(file)) else { continue };
        let (Permission { list, node }, text) = (permission, permission.text());
        let is_listed = |text: &str| listed.contains_key(&(list, text));
        let objection = dead_name(file, rule)
            .or_else(|| dead_specifier(rule, is_listed, |it| is_in_root(wiring, site, it)));
        let stronger = [
            (List::Deny, text),
            (List::Deny, rule.name),
            (List::Ask, text),
            (List::Ask, rule.name),
        ];
        if let Some(objection) = objection {
            report
                .add(file.at(node.span), message(text, list, &objection))
                .severity(list.severity())
                .help(objection.help)
                .fix(objection.meant.map(|it| rewrite(file, node, &it)));
        } else if list == List::Allow
            && let Some(winner) = stronger.iter().find_map(|it| listed.get(it))
        {
            let message = format!(
                "{} allows nothing: `{}` has {}, which wins",
                code(text),
                winner.list.key(),
                code(winner.text())
            );
            report
                .add(file.at(node.span), message)
                .severity(list.severity())
                .related(file.at(winner.node.span), "this rule wins")
                .help("remove one of the two, or narrow the one that wins");
        }
    }
}

fn dead_name(file: &Document, rule: ToolRule<'_>) -> Option<Objection> {
    let name = rule.name;
    if known_tools(file).any(|it| it == name) {
        return None;
    }
    let cause = format!("no tool is called {}", code(name));
    if let Some(tool) = rule.starred_tool() {
        return Some(Objection::meaning(cause, tool.to_owned()));
    }
    if let Some(tool) = near::near_miss(name, known_tools(file)).filter(|_| !name.contains('*')) {
        return Some(Objection::meaning(cause, rule.renamed(tool)));
    }
    let help =
        "give each tool an entry of its own, as `Tool`, `Tool(specifier)` or `mcp__server__*`";
    (name.contains([' ', ',', ':']) || name.contains(".*")).then(|| Objection::new(cause, help))
}

fn is_in_root(wiring: &Wiring<'_>, site: Site<'_>, folder: &str) -> bool {
    site.root.is_some_and(|root| wiring.project.tree().is_folder(&path::join(root, folder)))
}

fn message(text: &str, list: List, objection: &Objection) -> String {
    let (rule, cause) = (code(text), &objection.cause);
    if objection.is_leaky && list != List::Allow {
        return format!("{rule} does not stop a line whose parts are each allowed: {cause}");
    }
    format!("{rule} never matches, so {}: {cause}", list.loss())
}
