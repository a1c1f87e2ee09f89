//! Finding the names of items and links.

use super::body::Body;
use crate::files::path;
use crate::formats::declared::pack::{Finder, Pattern, Source};
use crate::span::Span;
use crate::syntax::edit::Edit;
use crate::syntax::{Excerpt, Node, Style};
use crate::text::is_digits;

/// The name of an item or link, where it is written.
pub struct Name {
    /// A child's begins with that of its parent, which is not written.
    pub text: Box<str>,
    pub span: Span,
    pub extent: Span,
    pub origin: Origin,
}

pub enum Origin {
    Line,
    /// A comment stands inside it, which an edit would delete.
    BrokenLine,
    Field(Box<Node>),
    /// Where it is in the file's name. Its own span is line 1.
    File(Span),
}

/// What a file offers to a [`Finder`].
#[derive(Clone, Copy)]
pub struct Page<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub body: &'a Body<'a>,
    pub frontmatter: Option<&'a Node>,
}

impl Name {
    /// Replaces `old`, the end of the name, with `new`. `text` is at least the file's frontmatter.
    pub fn edit(&self, text: &str, old: &str, new: &str) -> Option<Edit> {
        match &self.origin {
            Origin::Line => Some(Edit::replace(self.span, new)),
            Origin::Field(node)
                if node.as_str().is_none() && node.style != Style::Borrowed && is_digits(new) =>
            {
                Some(Edit::replace(self.span, new))
            }
            Origin::Field(node) => Excerpt { text: old, span: self.span, node }.replace(text, new),
            Origin::BrokenLine | Origin::File(_) => None,
        }
    }

    pub fn is_of_whole_file(&self) -> bool {
        matches!(self.origin, Origin::Field(_) | Origin::File(_))
    }
}

impl Finder {
    /// In file order. A link has no use for its extent, which costs a pass over the file.
    pub(super) fn find(&self, page: Page<'_>, has_extent: bool) -> Vec<Name> {
        let Page { text, body, .. } = page;
        let whole = Span::new(0, text.len());
        let mut names = Vec::new();
        match &self.source {
            Source::Line { pattern, within } => {
                let counts = body.confined(within);
                for line in body.candidates(pattern) {
                    if !line.is_prose() || !counts(line.span.start) {
                        continue;
                    }
                    names.extend(self.in_line(pattern, &body.text, line.span).into_iter().map(
                        |span| Name {
                            text: body.text[span].into(),
                            span,
                            extent: if has_extent { body.extent(line) } else { span },
                            origin: if body.has_comment_in(span) {
                                Origin::BrokenLine
                            } else {
                                Origin::Line
                            },
                        },
                    ));
                }
            }
            Source::Field(keys) => {
                for value in scalars(page.frontmatter, keys) {
                    for part in self.picked(value.text, vec![Span::new(0, value.text.len())]) {
                        let name = value.part(text, &value.text[part]);
                        let origin = Origin::Field(value.node.clone().into());
                        names.push(Name {
                            text: name.text.into(),
                            span: name.span,
                            extent: whole,
                            origin,
                        });
                    }
                }
                names.sort_by_key(|it| it.span);
            }
            Source::File(pattern) => {
                let file = path::name(page.path);
                let mut first = pattern.names(file, Span::new(0, file.len()));
                first.truncate(1);
                names.extend(self.picked(file, first).into_iter().map(|part| Name {
                    text: file[part].into(),
                    span: Span::line_at(text, 0),
                    extent: whole,
                    origin: Origin::File(part),
                }));
            }
        }
        names
    }

    pub fn in_line(&self, pattern: &Pattern, text: &str, line: Span) -> Vec<Span> {
        self.picked(text, pattern.names(text, line))
    }

    pub fn picked(&self, text: &str, found: Vec<Span>) -> Vec<Span> {
        let Some(pick) = &self.pick else { return found };
        found.into_iter().flat_map(|part| pick.names(text, part)).collect()
    }
}

/// The scalars under `keys`, looking through lists.
fn scalars<'n>(root: Option<&'n Node>, keys: &[String]) -> impl Iterator<Item = Excerpt<'n>> {
    fn flat(node: &Node) -> Vec<&Node> {
        if node.is_list() { node.items().iter().flat_map(flat).collect() } else { vec![node] }
    }
    let mut nodes = Vec::from_iter(root);
    for key in keys {
        nodes = nodes.into_iter().filter_map(|it| it.get(key)).flat_map(flat).collect();
    }
    nodes.into_iter().filter_map(Excerpt::whole)
}

/// For each of `offsets`, the position of the innermost of `items` around it. Of several that
/// share an extent, as on one line, each takes over where it is named.
pub fn innermost(items: &[&Name], offsets: impl Iterator<Item = usize>) -> Vec<Option<usize>> {
    let mut starts: Vec<(usize, usize)> = Vec::with_capacity(items.len());
    for (at, item) in items.iter().enumerate() {
        let shares_extent = at > 0 && items[at - 1].extent == item.extent;
        starts.push((if shares_extent { item.span.start } else { item.extent.start }, at));
    }
    starts.sort();
    let mut offsets: Vec<(usize, usize)> = offsets.zip(0..).collect();
    offsets.sort();
    let mut owners = vec![None; offsets.len()];
    let (mut starts, mut open) = (starts.into_iter().peekable(), Vec::new());
    for (offset, position) in offsets {
        while let Some((_, at)) = starts.next_if(|(start, _)| *start <= offset) {
            open.push(at);
        }
        while open
            .pop_if(|at| items[*at].extent.end <= offset && !items[*at].is_of_whole_file())
            .is_some()
        {}
        owners[position] = open.last().copied();
    }
    owners
}
