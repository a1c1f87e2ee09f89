//! What the text of the steps tells the agent to do.

use pulldown_cmark::{Event, Tag, TagEnd};

use super::blocks::{Placement, Scan};
use super::headings::Heading;
use super::slug::{self, Name};
use super::{mutation, words};
use crate::span::{self, Span};
use crate::syntax::markdown;

const SHELLS: [&str; 6] = ["", "bash", "sh", "shell", "zsh", "console"];
/// Reading the words around a command takes time in proportion to its sentence.
const MOST_COMMANDS_IN_A_SENTENCE: usize = 64;

#[derive(Default)]
pub struct Steps {
    /// For each paragraph, item or line that says to `forward`, the adapters it names.
    pub forwards: Vec<Vec<Name>>,
    /// What says to change something for good, each with its kind of command, in file order.
    pub mutations: Vec<(Span, &'static str)>,
}

impl Steps {
    pub(super) fn of(text: &str, scan: &Scan, headings: &[Heading]) -> Self {
        let ends = headings.iter().skip(1).map(|next| next.line.start).chain([text.len()]);
        let steps = headings.iter().zip(ends).filter(|(it, _)| it.level == 2 && it.fixed.is_none());
        let sections: Vec<Span> = steps.map(|(it, end)| Span::new(it.line.start, end)).collect();

        let mut steps = Self::default();
        let prose = prose_of(text, scan, &sections);
        steps.read_prose(&prose);
        let blocks = scan.blocks.iter().filter(|block| {
            block.placement != Placement::Prefixed
                && span::any_contains(&sections, block.span.start)
                && !span::any_contains(&scan.comments, block.span.start)
        });
        let mut read_to = 0;
        for block in blocks.clone() {
            let introduction = prose[read_to..block.span.start].trim_end();
            read_to = block.span.end;
            if block.has_language(text, &SHELLS) {
                steps.read_script(text, block.content, introduction);
            }
        }
        let instructions = blocks.filter(|block| block.has_language(text, &["", "text"]));
        for line in instructions.flat_map(|block| text[block.content].lines()) {
            let lower = line.trim_start().to_ascii_lowercase();
            if lower.starts_with("call forward") || lower.starts_with("next_action") {
                steps.read_unit(text, Span::of(line, text), &[]);
            }
        }
        steps.mutations.sort_unstable();
        steps
    }

    /// A block of commands, unless the words before it forbid them or put them off.
    fn read_script(&mut self, text: &str, script: Span, introduction: &str) {
        let paragraph = introduction.rsplit("\n\n").next().unwrap_or_default();
        let lead = words::sentences(paragraph).last().unwrap_or_default();
        if words::is_negated(lead) || mutation::is_put_off(lead, lead) {
            return;
        }
        for line in text[script].lines().map(str::trim).filter(|it| !it.starts_with('#')) {
            self.mutations.extend(mutation::in_command(line).map(|it| (Span::of(line, text), it)));
        }
    }

    fn read_sentence(&mut self, text: &str, sentence: Span, code_spans: &[Span]) {
        let spans = span::starting_in(code_spans, sentence, |it| it.start).iter();
        let commands =
            spans.filter_map(|it| Some((*it, mutation::in_command(text[*it].trim_matches('`'))?)));
        let order = mutation::in_sentence(&text[sentence]).map(|verb| (sentence, verb));
        for (span, command) in commands.chain(order).take(MOST_COMMANDS_IN_A_SENTENCE) {
            let before = &text[sentence.start..span.start];
            if !words::is_negated(before) && !mutation::is_put_off(before, &text[sentence]) {
                self.mutations.push((span, command));
            }
        }
    }

    /// Reads each paragraph, list item and table row.
    fn read_prose(&mut self, prose: &str) {
        let (mut unit, mut code_spans) = (None::<Span>, Vec::new());
        // The depth of the list, if any, that a line such as "Never:" introduced.
        let (mut depth, mut bans_from, mut bans_follow) = (0, None, false);
        for (event, span) in markdown::events(prose, 0) {
            if markdown::is_inline(&event) {
                unit = Some(unit.map_or(span, |unit| unit.join(span)));
                code_spans.extend(matches!(event, Event::Code(_)).then_some(span));
                continue;
            }
            if let Some(unit) = unit.take() {
                let is_prose = !matches!(event, Event::End(TagEnd::Heading(_) | TagEnd::CodeBlock));
                if is_prose && bans_from.is_none() {
                    self.read_unit(prose, unit, &code_spans);
                }
                bans_follow = words::introduces_bans(&prose[unit]);
                code_spans.clear();
            }
            match event {
                Event::Start(Tag::List(_)) => {
                    depth += 1;
                    bans_from = bans_from.or(bans_follow.then_some(depth));
                }
                Event::End(TagEnd::List(_)) => {
                    bans_from = bans_from.filter(|from| *from < depth);
                    depth -= 1;
                }
                _ => {}
            }
        }
    }

    fn read_unit(&mut self, text: &str, unit: Span, code_spans: &[Span]) {
        let is_negated = |at: usize| words::is_negated(&text[unit.start..at]);
        for sentence in words::sentences(&text[unit]) {
            self.read_sentence(text, Span::of(sentence, text), code_spans);
        }
        let said = &text[unit];
        if said.contains(slug::URI_MIDDLE) && words::has_any(said, &["forward"]) {
            let lower = said.to_ascii_lowercase();
            if !["subagent", "sub-agent", "delegat"].iter().any(|it| lower.contains(it)) {
                let names = slug::uris(said).map(|name| name.shifted(unit.start));
                self.forwards.push(names.filter(|name| !is_negated(name.span.start)).collect());
            }
        }
    }
}

/// `text` with all but the prose of `sections` blanked, so that CommonMark cannot misread a
/// fence and every span stays true.
fn prose_of(text: &str, scan: &Scan, sections: &[Span]) -> String {
    let mut prose = text.as_bytes().to_vec();
    let starts = std::iter::once(0).chain(sections.iter().map(|it| it.end));
    let ends = sections.iter().map(|it| it.start).chain([text.len()]);
    starts.zip(ends).for_each(|(start, end)| blank(&mut prose[start..end]));
    for block in &scan.blocks {
        blank(&mut prose[block.span.range()]);
    }
    for comment in &scan.comments {
        if comment.start == 0 || text.as_bytes()[comment.start - 1] == b'\n' {
            blank(&mut prose[comment.range()]);
        } else {
            prose[comment.range()].fill(b' ');
        }
    }
    String::from_utf8(prose).expect("spans hold whole characters")
}

/// Makes `part` a gap between paragraphs, of few lines, since the parser pays for each.
fn blank(part: &mut [u8]) {
    part.fill(b'\n');
    let inner = "\n\n".len()..part.len().saturating_sub("\n\n".len());
    part.get_mut(inner).unwrap_or_default().fill(b' ');
}
