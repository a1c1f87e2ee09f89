//! A Mermaid flowchart.

use std::io::{self, Write};

use itertools::Itertools;

use super::picture::{ArrowKind, INK, PALE_RED, Picture, RED, Step};

/// By default a line is wrapped every few words.
const WIDE_CARDS: &str = r#"%%{init: {"flowchart": {"wrappingWidth": 600}}}%%"#;
const WORD_JOINER: u32 = 0x2060;

pub fn write(picture: &Picture, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "flowchart TB\n  {WIDE_CARDS}")?;
    for step in picture.walk() {
        match step {
            Step::Enter(at) => {
                writeln!(out, "  subgraph c{at}[\"{}\"]", text(&picture.cards[at].name))?
            }
            Step::Leave => writeln!(out, "  end")?,
            Step::Card(at) => {
                let card = &picture.cards[at];
                let rows: String =
                    card.rows.iter().map(|row| format!("<br>{}", text(&row.text))).collect();
                writeln!(out, "  t{at}[\"<b>{}</b>{rows}\"]", text(&card.name))?;
            }
        }
    }
    for arrow in &picture.arrows {
        let line = if arrow.kind == ArrowKind::Files { "-.->" } else { "==>" };
        let label = arrow.label.iter().map(|line| text(line)).join("<br>");
        let label = if label.is_empty() { label } else { format!("|\"{label}\"|") };
        writeln!(out, "  t{} {line}{label} t{}", arrow.from, arrow.to)?;
    }
    let flawed = picture.cards.iter().positions(|card| card.has_defect());
    let flawed = flawed.map(|at| format!("t{at}")).join(",");
    if !flawed.is_empty() {
        writeln!(out, "  classDef defect fill:{PALE_RED},stroke:{RED},color:{INK}")?;
        writeln!(out, "  class {flawed} defect")?;
    }
    let cyclic = picture.arrows.iter().positions(|it| it.kind == ArrowKind::Cycle).join(",");
    if !cyclic.is_empty() {
        writeln!(out, "  linkStyle {cyclic} stroke:{RED}")?;
    }
    Ok(())
}

/// A label is read as Mermaid, Markdown and HTML in turn, so all punctuation that could mean
/// something to one of them is written by its number.
fn text(text: &str) -> String {
    let around = [' '].into_iter().chain(text.chars()).chain([' ']).tuple_windows();
    let escaped = around.map(|(before, c, after)| match c {
        ' ' if before != ' ' => c.into(),
        '/' | ',' => c.into(),
        '.' if after.is_alphanumeric() && before != 'w' => c.into(),
        '-' | '_' if before.is_alphanumeric() && after.is_alphanumeric() => c.into(),
        // Mermaid 11 finds `$$`, `\n`, `fa:fa-icon` and its stand-ins for `&` and `;` even when so written.
        _ if "$\\\u{fb02}¶".contains(c) || (c, after) == (':', 'f') => {
            format!("#{};#{WORD_JOINER};", u32::from(c))
        }
        _ if c.is_ascii_alphanumeric() || !c.is_ascii() => c.into(),
        _ => format!("#{};", u32::from(c)),
    });
    // `direction LR` is a statement anywhere in a line, even between quotes.
    escaped.collect::<String>().replace("direction", "directio#110;")
}
