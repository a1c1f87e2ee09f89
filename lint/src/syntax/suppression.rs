//! `spec-lint: ignore` comments: reading them, and writing one where the runtime will not notice.

use super::edit::Edit;
use super::frontmatter::{self, Frontmatter};
use super::markdown::{self, Regions};
use super::{Node, Style, Value, toml, yaml};
use crate::files::path;
use crate::span::{self, Span, Spanned};
use crate::text::{Needle, head, is_name_character};

const MARKER: &str = "spec-lint:";
const COLONS: [char; 2] = [':', '：'];

#[derive(Clone, Debug, PartialEq)]
pub struct Suppression {
    /// Rule ids or groups.
    pub rules: Vec<Spanned<String>>,
    pub comment: Span,
    /// Findings that start here are hidden.
    pub covers: Span,
    /// Set if the comment starts with our name, but not with `spec-lint: ignore` or
    /// `spec-lint: ignore-file`. It then hides nothing, and may be mere talk.
    pub misworded: Option<Wording>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Wording {
    /// From our name to the end of the verb.
    pub span: Span,
    /// In lower case. Empty if the rules follow at once.
    pub verb: String,
    pub has_colon: bool,
}

impl Wording {
    /// What to write in its place.
    pub fn meant(&self) -> String {
        format!("{MARKER} ignore{}", if self.verb.contains("file") { "-file" } else { "" })
    }
}

/// How a format's own reading of a Markdown file differs from the usual one.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// A `#` line in the frontmatter is not a comment to the runtime.
    pub frontmatter_is_not_yaml: bool,
    /// Where the frontmatter is, if its fences are not the usual ones.
    pub frontmatter: Option<Frontmatter>,
    /// The fenced blocks, sorted, where they are not CommonMark's.
    pub fences: Option<Vec<Span>>,
}

/// A file, divided by the kind of comment that each part takes.
pub struct Commented<'a> {
    text: &'a str,
    /// The part with line comments, and what starts one.
    lines: Span,
    line_comment: &'static str,
    is_yaml: bool,
    is_toml: bool,
    /// Where the Markdown starts, if there is any.
    body: Option<usize>,
    fences: Option<&'a [Span]>,
}

impl<'a> Commented<'a> {
    pub fn new(file: &str, text: &'a str, reading: &'a Reading) -> Self {
        let whole = Span::new(0, text.len());
        let fences = reading.fences.as_deref();
        let plain = Self {
            text,
            lines: whole,
            line_comment: "#",
            is_yaml: false,
            is_toml: false,
            body: None,
            fences,
        };
        match path::extension(file) {
            "yml" | "yaml" => Self { is_yaml: true, ..plain },
            "json" | "jsonc" | "js" | "mjs" | "cjs" | "ts" => Self { line_comment: "//", ..plain },
            "toml" => Self { is_toml: true, ..plain },
            extension if extension == "mdc" || path::is_markdown(file) => {
                let block = reading.frontmatter.or_else(|| frontmatter::find(text).ok()?);
                let lines = block.filter(|_| !reading.frontmatter_is_not_yaml).map(|it| it.inner);
                let body = Some(block.map_or(0, |it| it.body));
                Self { lines: lines.unwrap_or_default(), is_yaml: true, body, ..plain }
            }
            _ => plain,
        }
    }

    /// Where the YAML values that an alias repeats are written.
    pub fn repeated_values(&self) -> Vec<Span> {
        match self.text.get(self.lines.range()) {
            Some(lines) if self.is_yaml => yaml::repeated_values(lines, self.lines.start),
            _ => Vec::new(),
        }
    }

    pub fn suppressions(&self) -> Vec<Suppression> {
        let mut found = Vec::new();
        if our_names(&self.text[self.lines]).next().is_some() {
            found = self.in_lines();
        }
        if let Some(body) = self.body.filter(|body| has_our_comment(&self.text[*body..])) {
            found.extend(self.in_markdown(body));
        }
        found
    }

    /// The comment that hides a finding of `rule` that starts at `offset`.
    pub fn insertion(&self, rule: &str, offset: usize) -> Edit {
        let (text, opener) = (self.text, self.line_comment);
        if self.lines.contains(offset) && (offset > 0 || !self.is_yaml) {
            let line = self.line_outside_values(offset);
            let indent = &text[line.start..line.trimmed(text).start];
            return Edit::insert(line.start, format!("{indent}{opener} {MARKER} ignore {rule}\n"));
        }
        if let Some(block) =
            self.body.filter(|_| offset > 0).and_then(|body| self.block_around(body, offset))
        {
            let at = Span::line_at(text, block.start).start;
            // At the very top it would itself become line 1, where whole-file findings sit.
            if at > 0 {
                return Edit::insert(at, format!("<!-- {MARKER} ignore {rule} -->\n"));
            }
        }
        if self.body.is_none() || self.lines != Span::default() {
            return Edit::insert(
                self.lines.start,
                format!("{opener} {MARKER} ignore-file {rule}\n"),
            );
        }
        let comment = format!("<!-- {MARKER} ignore-file {rule} -->\n");
        if let Some(fence) = self.unclosed_fence() {
            return Edit::insert(Span::line_at(text, fence.start).start, comment);
        }
        let gap = if text.is_empty() || text.ends_with('\n') { "\n" } else { "\n\n" };
        Edit::insert(text.len(), format!("{gap}{comment}"))
    }

    fn unclosed_fence(&self) -> Option<Span> {
        let prose = self.without_own_fences();
        markdown::unclosed_fence(prose.as_deref().unwrap_or(self.text), self.body?)
    }

    fn in_lines(&self) -> Vec<Suppression> {
        let text = self.text;
        let values = self.values();
        let marked = text[self.lines].lines().filter_map(|line| {
            let code = our_names(line)
                .filter_map(|name| line[..name.start].trim_end().strip_suffix(self.line_comment))
                .filter(|code| code.is_empty() || code.ends_with([' ', '\t']))
                .max_by_key(|code| code.len())?;
            Some((Span::of(line, text), Span::of(line[code.len()..].trim_end(), text)))
        });
        let comments = marked.filter(|(_, comment)| !span::any_contains(&values, comment.start));
        let (mut found, mut entry) = (Vec::new(), Span::default());
        for (line, comment) in comments {
            let is_alone = line.trimmed(text) == comment;
            // Comments in a row share the entry below them.
            if is_alone && entry.start < line.end {
                entry = self.next_entry(line.end).unwrap_or(Span::empty(usize::MAX));
            }
            let covers = if is_alone && !entry.is_empty() { line.join(entry) } else { line };
            found.extend(self.parse(&text[comment][self.line_comment.len()..], comment, covers));
        }
        found
    }

    fn in_markdown(&self, body: usize) -> Vec<Suppression> {
        let text = self.text;
        let prose = self.without_own_fences();
        let prose = prose.as_deref().unwrap_or(text);
        let mut blocks = markdown::blocks(prose, body);
        blocks.retain(|(block, _)| !text[*block].trim_start().starts_with("<!--"));
        let (mut found, mut content) = (Vec::new(), "");
        let (mut lines, mut last_line) = (Span::default(), Span::default());
        for comment in Regions::of(prose, body).comments {
            let inner = text[comment].strip_prefix("<!--").and_then(|it| it.strip_suffix("-->"));
            let Some(inner) = inner else { continue };
            // Many may share one long line.
            if !last_line.touches(comment.end) || lines.start != last_line.start {
                (lines, last_line) = (comment.whole_lines(text), Span::line_at(text, comment.end));
                content = text[lines].trim_start_matches(['>', ' ', '\t']).trim_end();
            }
            let next = blocks.get(blocks.partition_point(|(it, _)| it.start < comment.end));
            let covers = match next {
                Some((next, _)) if content == &text[comment] => lines.join(*next),
                _ => lines,
            };
            found.extend(self.parse(inner, comment, covers));
        }
        found
    }

    /// The text with each of the format's own fences turned into one block of the same length
    /// that CommonMark cannot misread.
    fn without_own_fences(&self) -> Option<String> {
        let mut prose = self.text.to_owned();
        for fence in self.fences? {
            let fence = fence.trimmed(self.text);
            let heading: String =
                "# ".chars().chain(std::iter::repeat('x')).take(fence.len()).collect();
            prose.replace_range(fence.range(), &heading);
        }
        Some(prose)
    }

    fn block_around(&self, body: usize, offset: usize) -> Option<Span> {
        let prose = self.without_own_fences();
        let blocks = markdown::blocks(prose.as_deref().unwrap_or(self.text), body);
        let mut top_level =
            blocks.into_iter().filter(|(_, depth)| *depth == 0).map(|(span, _)| span);
        top_level.find(|block| block.contains(offset) && !self.text[*block].starts_with("<!--"))
    }

    fn parse(&self, inner: &'a str, comment: Span, covers: Span) -> Option<Suppression> {
        let inner = inner.trim_start();
        let name = our_names(inner).find(|name| name.start == 0)?;
        let directive = inner[name.end..].trim_start_matches(is_punctuation);
        let after_word = directive.trim_start_matches(|c| is_name_character(c) || c == '-');
        let rest = if after_word.starts_with('/') { directive } else { after_word };
        let verb = &directive[..directive.len() - rest.len()];
        let head = &inner[..inner.len() - rest.len()];
        let is_well_worded = head.strip_prefix(MARKER).is_some_and(|it| it.trim_start() == verb)
            && matches!(verb, "ignore" | "ignore-file")
            && rest.chars().next().is_none_or(char::is_whitespace);
        let wording = Wording {
            span: Span::of(head.trim_end(), self.text),
            verb: verb.to_lowercase(),
            has_colon: head.contains(COLONS),
        };
        let covers = if wording.verb.contains("file") { Span::new(0, usize::MAX) } else { covers };
        let (list, misworded) = match is_well_worded {
            true => (rest, None),
            false => {
                let list = rest.trim_start_matches(|c| is_punctuation(c) || "[(".contains(c));
                (list.split([']', ')']).next().unwrap_or(list), Some(wording))
            }
        };
        Some(Suppression { rules: self.names(list), comment, covers, misworded })
    }

    /// The names that start `list`, up to the first that no comma follows.
    fn names(&self, mut list: &'a str) -> Vec<Spanned<String>> {
        let mut names = Vec::new();
        loop {
            list = list.trim_start();
            let end = list.find(|c: char| c == ',' || c.is_whitespace()).unwrap_or(list.len());
            let name = list[..end].trim_end_matches([':', ';', '.']);
            if !name.is_empty() {
                names.push(Spanned::of(name, self.text));
            }
            match list[end..].trim_start().strip_prefix(',') {
                Some(more) => list = more,
                None => return names,
            }
        }
    }

    /// The scalars of the YAML or TOML, inside which `#` starts no comment.
    fn values(&self) -> Vec<Span> {
        if self.is_toml {
            let mut spans = toml::parse(self.text).map(|it| it.scalar_spans()).unwrap_or_default();
            // A table may be continued after another.
            spans.sort();
            return spans;
        }
        let root = self.is_yaml.then(|| yaml::parse(&self.text[self.lines], self.lines.start).ok());
        let is_scalar =
            |it: &&Node| matches!(it.value, Value::Scalar(..)) && it.style != Style::Borrowed;
        let scalars = root.iter().flatten().flat_map(Node::descendants).filter(is_scalar);
        // A block scalar begins on the line of its `|`, which a comment must not be put below.
        let start = |it: &Node| match it.style {
            Style::Block => self.text[..it.span.start].trim_end().len(),
            _ => it.span.start,
        };
        scalars.map(|it| Span::new(start(it), it.span.end)).collect()
    }

    /// The nearest line, at or above `offset`, that does not start inside a value.
    fn line_outside_values(&self, offset: usize) -> Span {
        let values = self.values();
        let mut line = Span::line_at(self.text, offset);
        while let Some(value) =
            values.iter().find(|it| it.start < line.start && line.start < it.end)
        {
            line = Span::line_at(self.text, value.start);
        }
        line
    }

    /// The entry after `from`: its first line and all that is indented under it.
    fn next_entry(&self, from: usize) -> Option<Span> {
        let is_content = |line: &&str| {
            !line.trim().is_empty() && !line.trim_start().starts_with(self.line_comment)
        };
        let mut lines = self.text[from..self.lines.end].lines().filter(is_content);
        let first = lines.next()?;
        let indent = |line: &str| line.len() - line.trim_start().len();
        let is_item = |line: &str| self.is_yaml && line.trim_start().starts_with('-');
        let under = lines.take_while(|line| {
            indent(line) > indent(first)
                || (indent(line) == indent(first) && is_item(line) && !is_item(first))
        });
        Some(Span::of(first, self.text).join(Span::of(under.last().unwrap_or(first), self.text)))
    }
}

/// Few bodies have one, and this spares the others a parse.
fn has_our_comment(markdown: &str) -> bool {
    static OPENER: Needle = Needle::new("<!--");
    OPENER.starts_in(markdown).any(|at| {
        let inner = markdown[at + OPENER.text.len()..].trim_start();
        our_names(head(inner, MARKER.len())).next().is_some()
    })
}

/// Each `spec-lint`, also as `Spec-Lint`, `spec_lint` or `speclint`. In no particular order.
fn our_names(text: &str) -> impl Iterator<Item = Span> {
    static TAILS: [Needle; 3] = [Needle::new("lint"), Needle::new("Lint"), Needle::new("LINT")];
    TAILS.iter().flat_map(|tail| tail.starts_in(text)).filter_map(|at| {
        let before = text[..at].strip_suffix(['-', '_', ' ']).unwrap_or(&text[..at]);
        let start = before.len().checked_sub("spec".len())?;
        let is_ours = before.get(start..)?.eq_ignore_ascii_case("spec");
        is_ours.then_some(Span::new(start, at + "lint".len()))
    })
}

/// What people put between our name, the verb and the rules.
fn is_punctuation(c: char) -> bool {
    c.is_whitespace() || COLONS.contains(&c) || matches!(c, '-' | '=')
}
