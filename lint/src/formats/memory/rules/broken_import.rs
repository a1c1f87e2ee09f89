use crate::engine::Respeller;
use std::cell::LazyCell;

use crate::engine::prelude::*;
use crate::formats::agent::model::imports::{Import, is_plainly_a_file};
use crate::formats::memory::index::{File, MOST_HOPS, Memory};
use crate::text::is_any;

pub static RULE: Rule = Rule {
    id: "memory/broken-import",
    severity: Some(Severity::Warning),
    fixes: Fixes::Mixed,
    summary: "An `@path` in a memory file that imports nothing.",
    why: "Claude Code passes over it without a word, and the model never sees that file. A path \
          starts from the folder of the file that has it, not from the project's root, and only \
          four imports in a row are followed. It must start with an ASCII character, and \
          have a space between it and any other, such as `。`. If the path exists from the root, the fix writes it \
          from the file's folder. That is safe for Markdown, unless a bare name may mean a neighbour. An unsafe one mends a name that is one \
          letter off.",
    silent: "It is in code or a comment, starts with `~` or `/`, leaves the project, holds \
          `.local.`, or is a path that git ignores. It could be a person or a package: it does not \
          end in `.md`, start with `./` or `../`, or exist from the root. It names a folder, `file.md`, a hidden \
          file which a tool may write, or a file whose own name starts with `@`.",
    bad: "\
-- .claude/CLAUDE.md --
Follow @docs/style.md.
-- docs/style.md --
Use the serial comma.
",
    good: "\
-- .claude/CLAUDE.md --
Follow @../docs/style.md.
",
};

pub fn check(memory: &Memory<'_>, report: &mut Report<'_>) {
    let respeller = &mut Respeller::new(memory.project.tree());
    let signed_names = LazyCell::new(|| {
        let names = memory.project.tree().files().map(|it| path::name(it));
        names.filter_map(|it| it.strip_prefix('@')).collect::<FxHashSet<_>>()
    });
    for &from in &memory.loaded {
        for import in &from.imports {
            match memory.target(from, import) {
                None if signed_names.contains(import.as_str()) => {}
                None => check_missing(memory, from, import, respeller, report),
                Some(target) if !memory.is_loaded(&target) => report_unloaded(from, import, report),
                Some(_) => {}
            }
        }
    }
}

fn report_unloaded(from: File<'_>, import: &Import, report: &mut Report<'_>) {
    let written = code(&**import);
    let (message, help) = match from.hindrances.get(&import.span.start) {
        Some((cause, help)) => (format!("Claude Code does not import {written}: {cause}"), *help),
        None => (
            format!(
                "Claude Code follows only {MOST_HOPS} imports in a row, so it does not load {written}"
            ),
            "import it from a file earlier in the chain",
        ),
    };
    report.add(from.file.at(import.span), message).help(help);
}

fn check_missing(
    memory: &Memory<'_>,
    from: File<'_>,
    import: &Import,
    respeller: &mut Respeller<'_>,
    report: &mut Report<'_>,
) {
    let (file, project) = (from.file, memory.project);
    let folder = path::parent(&file.real);
    let is_missing = path::resolve(folder, import).is_some_and(|it| project.lacks(&it, &file.real));
    let is_example = is_any(path::stem(import), &["file", "filename"]);
    if !is_missing || is_example || import.contains(".local.") || import.ends_with('/') {
        return;
    }
    let is_root = |it: &&str| it.is_empty() || project.tree().is_folder(&path::join(it, ".claude"));
    let meant =
        path::ancestors(&file.path).filter(is_root).find_map(|it| memory.file_at(it, import));
    if meant.is_none() && (!is_plainly_a_file(import) || path::name(import).starts_with('.')) {
        return;
    }
    let message = format!(
        "{} does not exist from this file's folder, so nothing is imported",
        code(&**import)
    );
    let finding = report.add(file.at(import.span), message);
    let from_root =
        meant.and_then(|it| pathdiff::diff_paths(it, folder)).map(|it| path::slashed(&it));
    // Any other file may hold what its author would not send to a model.
    let is_page = from_root.as_deref().is_some_and(path::is_markdown);
    // In a package's own `CLAUDE.md`, `@AGENTS.md` means its neighbour and not the root's.
    let is_sure =
        import.contains('/') || path::prefixes(folder).any(|it| path::name(it) == ".claude");
    let safety = Safety::safe_if(is_page && is_sure);
    let mut respelled = || respeller.meant(import, path::resolve(folder, import));
    let Some(meant) = from_root.or_else(|| respelled().filter(|it| !it.contains(' '))) else {
        finding.help("add the file or mend the path; if it is no import, put it in backticks");
        return;
    };
    let (title, edit) = (format!("Write {}", code(&meant)), Edit::replace(import.span, &meant));
    finding.help(did_you_mean(&meant)).fix(Fix::new(title, file, [edit]).safety(safety));
}
