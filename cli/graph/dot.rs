//! The DOT language of Graphviz.

use std::io::{self, Write};

use itertools::Itertools;

use super::picture::{ArrowKind, BORDER, PALE, Picture, Step};

pub fn write(picture: &Picture, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "digraph playbook {{")?;
    let title = text(&picture.title);
    writeln!(out, "  graph [label=\"{title}\", labelloc=t, labeljust=l, fontname=Helvetica];")?;
    writeln!(
        out,
        "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=11];"
    )?;
    writeln!(out, "  edge [fontname=Helvetica, fontsize=10];")?;
    for step in picture.walk() {
        match step {
            Step::Enter(at) => {
                let name = text(&picture.cards[at].name);
                writeln!(out, "  subgraph cluster_{at} {{")?;
                writeln!(
                    out,
                    "  graph [label=\"{name}\", color=\"{BORDER}\", bgcolor=\"{PALE}\"];"
                )?;
            }
            Step::Leave => writeln!(out, "  }}")?,
            Step::Card(at) => {
                let card = &picture.cards[at];
                let rows: String = card.rows.iter().map(|row| text(&row.text) + "\\l").collect();
                let (name, (outline, inside)) = (text(&card.name), card.colours());
                let colours = format!("color=\"{outline}\", fillcolor=\"{inside}\"");
                writeln!(out, "  t{at} [label=\"{name}\\n{rows}\", {colours}];")?;
            }
        }
    }
    for arrow in &picture.arrows {
        let label = arrow.label.iter().map(|line| format!(" {}\\l", text(line))).join("");
        let style = if arrow.kind == ArrowKind::Files { "style=dashed" } else { "weight=8" };
        let (line, letters) = (arrow.kind.colour(), arrow.kind.label_colour());
        let look = format!("{style}, color=\"{line}\", fontcolor=\"{letters}\"");
        writeln!(out, "  t{} -> t{} [label=\"{label}\", {look}];", arrow.from, arrow.to)?;
    }
    writeln!(out, "}}")
}

/// Graphviz reads escapes and HTML entities in a quoted string.
fn text(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('<', "&lt;")
}
