use crate::engine::prelude::*;
use crate::formats::agent::model::AgentFile;
use crate::formats::agent::model::body::{Argument, Meaning};

pub static RULE: Rule = Rule {
    id: "skill/accidental-argument",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A price, an awk field or a shell parameter that Claude Code takes for an argument.",
    why: "In a skill or command, Claude Code writes an argument in place of `$0`, `$1` and so \
          on, in code blocks too. The model then reads a wrong price, or runs a broken \
          program. A price such as `$4,200` or `$0.15` is only `info`, since only older \
          releases replace it. The fix escapes each `$`, which other hosts may not undo.",
    silent: "It is escaped, or could be meant as an argument. Its number is above 9, or is past \
          the arguments that `argument-hint` asks for.",
    bad: "\
-- .claude/commands/count.md --
Run `awk '{ print $2 }' words.txt`.
",
    good: "\
-- .claude/commands/count.md --
Run `awk '{ print \\$2 }' words.txt`.
",
};

/// Without a hint any sentence may be passed, word by word, but hardly a longer one.
const MOST_ARGUMENTS: usize = 10;

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<AgentFile>().filter(|it| !it.body.arguments.is_empty()) else {
        return;
    };
    let hint = spec.entry("argument-hint");
    let expected = hint.map_or(MOST_ARGUMENTS, |it| count(&it.value).min(MOST_ARGUMENTS));
    let is_accident = |it: &&Argument| {
        it.index < expected && !matches!(it.meaning, Meaning::Short | Meaning::Long)
    };
    // One finding for each meaning, whose fix escapes all that have it.
    let accidents = spec.body.arguments.iter().filter(is_accident).collect_vec();
    for (meaning, what, who) in [
        (Meaning::AwkField, "awk field", "Claude Code writes"),
        (Meaning::Parameter, "shell function", "Claude Code writes"),
        (Meaning::ScriptParameter, "shell script", "Claude Code writes"),
        (Meaning::Price, "price", "Claude Code writes"),
        (Meaning::GroupedPrice, "price", "older releases of Claude Code write"),
    ] {
        let alike = accidents.iter().filter(|it| it.meaning == meaning).collect_vec();
        let Some((first, others)) = alike.split_first() else { continue };
        let written = &file.text()[first.span];
        let message = format!(
            "{who} argument {} in place of the {} of this {what}, when it gets that many",
            first.index + 1,
            code(written)
        );
        let finding = report.add(file.at(first.span), message);
        let edits = alike.iter().map(|it| Edit::insert(it.span.start, "\\"));
        finding.help(format!("write `\\{written}`")).fix(Fix::new("Escape each `$`", file, edits));
        for other in others {
            finding.related(file.at(other.span), "and here");
        }
        if meaning == Meaning::GroupedPrice {
            finding.severity(Severity::Info);
        }
    }
}

/// How many arguments a hint such as `<port> [day]` asks for.
fn count(hint: &Node) -> usize {
    let words = hint.descendants().filter_map(Node::as_text).flat_map(str::split_whitespace);
    words.count()
}
