//! The path of a Markdown link.

use crate::engine::{Completion, Icon};
use crate::files::path;
use crate::span::Span;
use crate::workspace::Workspace;

/// Each would end a link's destination, or change its meaning.
const ESCAPES: [(&str, &str); 6] =
    [("%", "%25"), (" ", "%20"), ("(", "%28"), (")", "%29"), ("#", "%23"), ("?", "%3F")];

/// `None` unless the cursor is in the destination of a link.
pub(super) fn at(
    workspace: &Workspace,
    file: &str,
    text: &str,
    offset: usize,
) -> Option<Vec<Completion>> {
    let word = Span::word_at(text, offset, |c| !c.is_whitespace() && !"()<>[]#`".contains(c));
    let before = &text[Span::line_at(text, offset).start..word.start];
    let is_definition = before.starts_with('[') && !before.starts_with("[^");
    let is_link = before.trim_end_matches('<').ends_with("](")
        || is_definition && before.ends_with("]: ") && before.matches(']').count() == 1;
    let is_prose = path::is_markdown(file) || path::extension(file) == "mdc";
    if !is_link || !is_prose {
        return None;
    }
    let typed = percent_encoding::percent_decode_str(&text[word.start..offset]).decode_utf8_lossy();
    let folder = path::parent(file);
    let mut paths = workspace.project().paths_from(folder, &typed);
    paths.retain(|it| path::resolve(folder, it).as_deref() != Some(file));
    let escaped = |it: String| ESCAPES.iter().fold(it, |it, (from, to)| it.replace(from, to));
    Some(paths.into_iter().map(|it| Completion::name(Icon::File, escaped(it), word)).collect())
}
