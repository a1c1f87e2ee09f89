//! Which entries of a tool list Claude Code will not recognise.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{CLAUDE_CODE, SpecKind, Word, WordList, is_placeholder};
use crate::near;
use crate::settings::Settings;
use crate::span::Span;
use crate::syntax::Node;
use crate::syntax::edit::Edit;

#[derive(Debug)]
pub struct DoubtfulTool {
    /// The key of its list.
    pub key: &'static str,
    pub text: String,
    pub span: Span,
    pub doubt: ToolDoubt,
}

#[derive(Debug, PartialEq)]
pub enum ToolDoubt {
    /// There is an edit if only one tool can be meant.
    NearMiss {
        meant: Vec<String>,
        edit: Option<Edit>,
    },
    Unbalanced,
    /// A specifier that a space parts from its tool.
    Detached,
    /// No tool's name could look like this.
    NotAName,
    /// A comment that became a part of the list.
    Comment,
    /// Entries on lines of their own, with no comma between them.
    LineBreak,
    /// A mapping or a `*`, where an agent needs the names to deny.
    DeniesNothing,
    /// In an agent's `tools`: a former name that gives nothing today.
    Retired,
    /// In a subagent's `tools`: a tool that only the main conversation gets.
    MainThreadOnly,
    /// It may be newer than the vocabulary.
    Unknown,
}

#[derive(Default)]
pub struct ToolReview {
    pub doubtful: Vec<DoubtfulTool>,
    /// An agent's `tools` was meant to give it some, and gives it none.
    pub grants_nothing: bool,
    /// An agent's `disallowedTools` takes away all that its `tools` gives.
    pub denies_all: bool,
}

impl ToolReview {
    /// `is_main` for an agent that runs the conversation itself.
    pub(crate) fn of(
        text: &str,
        root: &Node,
        kind: SpecKind,
        is_main: bool,
        settings: &Settings,
    ) -> Self {
        let mut review = Self::default();
        for key in kind.tool_keys() {
            let Some(entry) = root.entry(key) else { continue };
            let list = WordList::new(text, entry);
            let words = list.words.iter().take_while(|word| !word.starts_comment()).collect_vec();
            let doubtful = words.iter().filter_map(|word| {
                let is_granted = key == "tools" && !is_configured(word, settings);
                let doubt = doubt(text, word, key, kind, settings)
                    .or_else(|| why_not_given(word, is_main).filter(|_| is_granted))?;
                let at = if let ToolDoubt::NearMiss { .. } = doubt {
                    word.part(text, word.name())
                } else {
                    **word
                };
                Some(DoubtfulTool { key, text: at.text.to_owned(), span: at.span, doubt })
            });
            review.doubtful.extend(doubtful);
            if kind != SpecKind::Agent {
                continue;
            }
            let as_written =
                |span: Span, doubt| DoubtfulTool { key, text: text[span].to_owned(), span, doubt };
            let nested = entry.value.items().iter().filter(|it| it.is_list() || it.is_map());
            let (placeholders, nested): (Vec<&Node>, Vec<&Node>) =
                nested.partition(|it| is_placeholder(&text[it.span]));
            review
                .doubtful
                .extend(nested.iter().map(|it| as_written(it.span, ToolDoubt::NotAName)));
            if key == "tools" {
                let is_refused = review.doubtful.iter().any(|it| it.doubt != ToolDoubt::Unknown);
                let entries = words.len() + nested.len() + placeholders.len();
                let is_not_a_list = entry.value.is_null()
                    || entry.value.is_map() && !is_placeholder(&text[entry.value.span]);
                review.grants_nothing =
                    is_not_a_list || is_refused && review.doubtful.len() == entries;
                review.denies_all = denies_all(text, root, &words) && placeholders.is_empty();
            } else if entry.value.is_map() && !is_placeholder(&text[entry.value.span]) {
                review.doubtful.push(as_written(entry.key.span, ToolDoubt::DeniesNothing));
            }
            let comment = list.words[words.len()..].iter().map(|word| word.span).reduce(Span::join);
            review.doubtful.extend(comment.map(|span| as_written(span, ToolDoubt::Comment)));
        }
        // A comma in a bracketed list cuts `Bash(a, b)` in two, which is one mistake.
        review.doubtful.dedup_by(|later, first| {
            let is_pair = first.doubt == ToolDoubt::Unbalanced
                && later.doubt == first.doubt
                && first.key == later.key;
            is_pair && !later.text.contains('(')
        });
        review
    }
}

/// Why an agent does not get a known tool that it lists.
fn why_not_given(word: &Word<'_>, is_main: bool) -> Option<ToolDoubt> {
    if CLAUDE_CODE.is_retired(word.name()) {
        Some(ToolDoubt::Retired)
    } else if !is_main && CLAUDE_CODE.main_thread_tools.iter().any(|it| it == word.name()) {
        Some(ToolDoubt::MainThreadOnly)
    } else {
        None
    }
}

fn denies_all(text: &str, root: &Node, granted: &[&Word<'_>]) -> bool {
    let Some(entry) = root.entry("disallowedTools") else { return false };
    let mut denied = WordList::new(text, entry).words;
    denied.retain(|it| it.text != "*" && !(it.starts_agents() && it.specifier().is_some()));
    let denied: FxHashSet<&str> =
        denied.iter().map(|it| CLAUDE_CODE.current_name(it.name())).collect();
    !granted.is_empty()
        && granted.iter().all(|it| denied.contains(CLAUDE_CODE.current_name(it.name())))
}

fn is_configured(word: &Word<'_>, settings: &Settings) -> bool {
    settings.agent.tools.iter().any(|it| it == word.text)
}

/// Whether `word` names a tool that is known or configured, or one of an MCP server.
pub fn is_known_tool(word: &Word<'_>, settings: &Settings) -> bool {
    let name = word.name();
    known_tools(settings).any(|known| known == name) || name.starts_with("mcp__") || name == "*"
}

fn known_tools(settings: &Settings) -> impl Iterator<Item = &str> + Clone {
    CLAUDE_CODE.known_tools().chain(settings.agent.tools.iter().map(String::as_str))
}

fn doubt(
    text: &str,
    word: &Word<'_>,
    key: &str,
    kind: SpecKind,
    settings: &Settings,
) -> Option<ToolDoubt> {
    let name = word.name();
    if is_placeholder(name) || is_configured(word, settings) {
        return None;
    }
    if !word.is_balanced() {
        return Some(ToolDoubt::Unbalanced);
    }
    if word.joins_lines() {
        return Some(ToolDoubt::LineBreak);
    }
    if name == "*" && key == "disallowedTools" {
        return Some(ToolDoubt::DeniesNothing);
    }
    if name.is_empty() {
        return Some(ToolDoubt::Detached);
    }
    if is_known_tool(word, settings) {
        return None;
    }
    let near_misses = known_tools(settings).filter(|it| near::is_near_miss(name, it));
    let mut meant = near_misses.unique().collect_vec();
    if let Some(recased) = meant.iter().find(|it| near::same_but_for_case(name, it)) {
        meant = vec![recased];
    }
    if meant.is_empty() {
        let is_punctuated = name.contains(|c: char| !c.is_ascii() && !c.is_alphanumeric());
        let is_name =
            name.starts_with(char::is_uppercase) && !is_punctuated || kind != SpecKind::Agent;
        // What a skill denies is matched as a permission is, so it may be a pattern.
        let is_pattern = name.contains(['/', '|', '*']) && key != "disallowed-tools";
        let is_name = is_name && !is_pattern && name != "All";
        return Some(if is_name { ToolDoubt::Unknown } else { ToolDoubt::NotAName });
    }
    // A stray bracket or quote has a partner elsewhere, and a mended pattern would deny the whole tool.
    let is_risky = name.contains(['[', ']', '"', '\''])
        || key == "disallowedTools" && word.specifier().is_some();
    let edit = near::only(&meant)
        .filter(|_| !is_risky)
        .and_then(|meant| word.part(text, name).replace(text, meant));
    Some(ToolDoubt::NearMiss { meant: meant.into_iter().map(str::to_owned).collect(), edit })
}
