use super::prelude::*;
use crate::formats::adapter::model::slug;

pub static RULE: Rule = Rule {
    id: "adapter/too-large",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "An adapter has more lines than the server accepts, or a line over 8192 bytes.",
    why: "`train` refuses the file. The limit is 350 lines, not counting blank ones at either end. \
          If your server allows more, set `max-lines` under `[adapter]`.",
    silent: "The adapter has a bundled slug: those are loaded without this check.",
    bad: concat!("-- spec-lint.toml --\n[adapter]\nmax-lines = 10\n", adapter!(contract!(comment))),
    good: "-- spec-lint.toml --\n[adapter]\nmax-lines = 20\n",
};

const MOST_LINES: usize = 350;
const LONGEST_LINE: usize = 8192;

pub fn check(file: &Document, report: &mut Report<'_>) {
    if file.spec::<Adapter>().is_none_or(|it| slug::is_bundled(&it.slug)) {
        return;
    }
    let text = file.text();
    let limit = file.settings.adapter.max_lines.map_or(MOST_LINES, Into::into);
    let lines = text.trim().lines().count();
    if lines > limit {
        let message =
            format!("this adapter has {lines} lines, and `train` refuses more than {limit}");
        report
            .add(file.first_line(), message)
            .subject("lines")
            .help("split it into a chain, or set `[adapter] max-lines` to your server's limit");
    }
    let long_lines = text.lines().enumerate().filter(|(_, it)| it.len() > LONGEST_LINE);
    if let Some((index, line)) = long_lines.clone().next() {
        let (number, bytes) = (index + 1, line.len());
        let message = format!(
            "line {number} has {bytes} bytes, and `train` refuses more than {LONGEST_LINE}"
        );
        report
            .add(file.first_line(), message)
            .subject("bytes")
            .parts(long_lines.map(|(_, line)| line))
            .related(file.at(Span::empty(Span::of(line, text).start)), "the long line")
            .help("break the line, or move a long command into a script");
    }
}
