//! The files that a skill or command brings with it, as its body names them.

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::Scan;
use crate::files::path;
use crate::span::{self, Span, Spanned};
use crate::text::{Needle, head, is_any, runs, tail};

const SHELLS: [&str; 7] = ["", "!", "bash", "sh", "shell", "zsh", "console"];
const RESOURCE_FOLDERS: [&str; 3] = ["`references/", "`scripts/", "`assets/"];
/// How far before a path the word that sends the model there may stand.
const LONGEST_LEAD: usize = 80;

/// How each of the resource folders ends, so that one search finds them all.
static FOLDER_END: Needle = Needle::new("s/");

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variable {
    SkillDir,
    PluginRoot,
}

impl Variable {
    pub fn name(self) -> &'static str {
        match self {
            Self::SkillDir => "CLAUDE_SKILL_DIR",
            Self::PluginRoot => "CLAUDE_PLUGIN_ROOT",
        }
    }

    /// The only spelling that Claude Code replaces.
    pub fn braced(self) -> String {
        format!("${{{}}}", self.name())
    }
}

/// `${CLAUDE_SKILL_DIR}/scripts/plot.py`
pub struct BundledPath {
    pub variable: Spanned<Variable>,
    pub has_braces: bool,
    /// What follows the variable's slash.
    pub path: Spanned<String>,
    /// It is optional, or stands in a code block that may be an example or set the variable itself.
    pub may_be_absent: bool,
}

pub(super) fn bundled(scan: &Scan<'_>) -> Vec<BundledPath> {
    let (mut paths, mut is_used_alone) = (Vec::new(), false);
    for (at, rest) in scan.after_sign(b'$') {
        let braced = rest.strip_prefix('{');
        let named = |it: Variable| Some((it, braced.unwrap_or(rest).strip_prefix(it.name())?));
        let Some((variable, after)) = named(Variable::SkillDir).or(named(Variable::PluginRoot))
        else {
            continue;
        };
        let after = if braced.is_some() { after.strip_prefix('}') } else { Some(after) };
        let Some((after, rest)) =
            after.and_then(|it| Some((it, it.trim_start_matches('"').strip_prefix('/')?)))
        else {
            is_used_alone = true;
            continue;
        };
        let Some(path) = literal_path(rest) else { continue };
        paths.push(BundledPath {
            variable: Spanned::new(variable, Span::new(at, Span::of(after, scan.text).start)),
            has_braces: braced.is_some(),
            path: Spanned::of(path, scan.text),
            may_be_absent: false,
        });
    }
    for path in &mut paths {
        let (regions, at) = (scan.regions(), path.variable.span.start);
        let fence = span::containing(&regions.fences, at, |it| it.span);
        path.may_be_absent = regions.in_comment(at)
            || fence.is_some_and(|it| is_used_alone || !SHELLS.contains(&it.language.as_str()))
            || offers_example(lead(scan.text, at))
            || is_optional(scan.text, path.variable.span.join(path.path.span));
    }
    paths
}

pub(super) fn resources(scan: &Scan<'_>) -> Vec<Spanned<String>> {
    let (text, body) = (scan.text, &scan.text[scan.start..]);
    let mut resources = Vec::new();
    for at in FOLDER_END.starts_in(body) {
        let before = &text[..scan.start + at + FOLDER_END.text.len()];
        let Some(at) = RESOURCE_FOLDERS.iter().find_map(|it| Some(before.strip_suffix(it)?.len()))
        else {
            continue;
        };
        let Some(path) = literal_path(&text[at + 1..]) else { continue };
        let lead = lead(text, at);
        let mut words = runs(lead, char::is_alphabetic);
        if words.any(|it| is_any(it, &["see", "read", "run"])) && !offers_example(lead) {
            resources.push(Spanned::of(path, text));
        }
    }
    resources.retain(|it| !path::extension(it).is_empty() && !is_optional(text, it.span));
    if !resources.is_empty() {
        // A file that the skill itself writes need not be there before.
        let redirections = memmem::find_iter(body.as_bytes(), " > ");
        let written: FxHashSet<&str> =
            redirections.filter_map(|at| literal_path(&body[at + " > ".len()..])).collect();
        resources.retain(|it| !written.contains(it.as_str()));
    }
    resources
}

/// The path at the start of `text`, unless a placeholder or a pattern is a part of it.
fn literal_path(text: &str) -> Option<&str> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '/' | '.' | '-' | '_');
    let (path, after) = text.split_at(text.find(|c| !is_part(c)).unwrap_or(text.len()));
    let goes_on = after.starts_with(|c: char| c.is_alphanumeric() || "{<$[…".contains(c))
        || after.starts_with('*') && !after.starts_with("**");
    let is_literal = !goes_on && !path.contains("...") && !path.contains("path/to/");
    Some(path.trim_end_matches('.')).filter(|it| is_literal && !it.is_empty())
}

/// The start of the sentence that holds `offset`, as far as it is on that line.
fn lead(text: &str, offset: usize) -> &str {
    let line = tail(&text[..offset], LONGEST_LEAD).rsplit('\n').next().unwrap_or_default();
    line.rsplit_once(". ").filter(|(end, _)| !end.ends_with("e.g")).map_or(line, |(_, it)| it)
}

/// Whether the path after `lead` is only shown, in prose or in the JSON of a hook.
fn offers_example(lead: &str) -> bool {
    let lead = lead.to_lowercase();
    ["e.g.", "for example", "example:", "such as", "like ", "\"command\":"]
        .iter()
        .any(|it| lead.contains(it))
}

/// Whether the sentence makes do without the file at `path`, or turns to it only as a fallback.
fn is_optional(text: &str, path: Span) -> bool {
    let after = head(&text[path.end..], LONGEST_LEAD).trim_start_matches(['`', ')', '(', ',', ' ']);
    ["if it exists", "if present"].iter().any(|it| after.starts_with(it))
        || lead(text, path.start).contains("otherwise")
}
