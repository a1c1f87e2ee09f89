//! An SVG image that needs no script, style sheet or font file.

use std::io::{self, Write};

use itertools::Itertools;

use super::layout::{Area, CELL, FONT_SIZE, LINE, Layout, PADDING, Point};
use super::picture::{ArrowKind, BORDER, Card, FAINT, INK, PALE, Picture, RED, widest, xml};

const MARGIN: f64 = 16.0;
const HEADER: f64 = 3.0 * LINE + MARGIN;
const FONTS: &str = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const LEGEND: [(ArrowKind, &str); 3] = [
    (ArrowKind::Order, "runs before"),
    (ArrowKind::Files, "only hands files to"),
    (ArrowKind::Cycle, "cycle"),
];
const SAMPLE_ARROW: f64 = 28.0;

pub fn write(picture: &Picture, layout: &Layout, out: &mut dyn Write) -> io::Result<()> {
    let (legend, legend_width) = legend(picture);
    let title_width = widest([&picture.title]) as f64 * CELL;
    let width = layout.size.0.max(legend_width).max(title_width) + 2.0 * MARGIN;
    let height = layout.size.1 + HEADER + MARGIN;

    let size = format!(r#"width="{width:.0}" height="{height:.0}""#);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width:.0} {height:.0}" font-family="{FONTS}" font-size="{FONT_SIZE}">"#
    )?;
    writeln!(out, "<title>{}</title>", xml(&picture.title))?;
    writeln!(out, "<defs>{}</defs>", LEGEND.map(|(kind, _)| arrowhead(kind)).concat())?;
    writeln!(out, r#"<rect {size} fill="white"/>"#)?;
    writeln!(out, "{}\n{legend}", bold((MARGIN, MARGIN), INK, &picture.title))?;
    writeln!(out, r#"<g transform="translate({MARGIN} {HEADER})">"#)?;
    for (_, area) in &layout.containers {
        writeln!(out, "{}", rectangle(*area, BORDER, PALE))?;
    }
    for (arrow, (course, _)) in picture.arrows.iter().zip(&layout.arrows) {
        writeln!(out, "{}", line(arrow.kind, course))?;
    }
    for (at, area) in &layout.containers {
        let (corner, name) = ((area.left + PADDING, area.top + 3.0), &picture.cards[*at].name);
        writeln!(out, "{}", bold(corner, FAINT, name))?;
    }
    for (arrow, (_, area)) in picture.arrows.iter().zip(&layout.arrows) {
        if !arrow.label.is_empty() {
            writeln!(out, "{}", label(&arrow.label, *area, arrow.kind.label_colour()))?;
        }
    }
    for (it, area) in picture.cards.iter().zip(&layout.cards) {
        writeln!(out, "{}", card(it, *area))?;
    }
    writeln!(out, "</g>\n</svg>")
}

/// The kinds of arrow that the picture has, and the room that they take.
fn legend(picture: &Picture) -> (String, f64) {
    let (mut markup, mut left, top) = (String::new(), MARGIN, MARGIN + LINE + 4.0);
    for (kind, meaning) in LEGEND {
        if picture.arrows.iter().any(|arrow| arrow.kind == kind) {
            let middle = top + LINE / 2.0;
            markup += &line(kind, &[(left, middle), (left + SAMPLE_ARROW, middle)]);
            markup += &text((left + SAMPLE_ARROW + PADDING, top), FAINT, "", meaning);
            left += SAMPLE_ARROW + 3.0 * PADDING + meaning.len() as f64 * CELL;
        }
    }
    (markup, left - MARGIN)
}

fn card(card: &Card, area: Area) -> String {
    let (outline, inside) = card.colours();
    let corner = |line: usize| (area.left + PADDING, area.top + PADDING + line as f64 * LINE);
    let rows = card.rows.iter().enumerate().map(|(at, row)| {
        text(corner(at + 1), if row.is_defect { RED } else { FAINT }, "", &row.text)
    });
    let (frame, name) = (rectangle(area, outline, inside), bold(corner(0), INK, &card.name));
    format!("<g>{frame}{name}{}</g>", rows.format(""))
}

fn label(lines: &[String], area: Area, colour: &str) -> String {
    let corner = |line: usize| (area.left, area.top + line as f64 * LINE);
    let lines = lines.iter().enumerate().map(|(at, it)| text(corner(at), colour, "", it));
    format!("<g>{}{}</g>", rectangle(area, "none", "white"), lines.format(""))
}

fn rectangle(Area { left, top, width, height }: Area, outline: &str, inside: &str) -> String {
    let place = format!(r#"x="{left:.0}" y="{top:.0}" width="{width:.0}" height="{height:.0}""#);
    format!(r#"<rect {place} rx="6" stroke="{outline}" fill="{inside}"/>"#)
}

fn bold(corner: Point, colour: &str, content: &str) -> String {
    text(corner, colour, r#" font-weight="bold""#, content)
}

fn text((left, top): Point, colour: &str, attributes: &str, content: &str) -> String {
    let (baseline, content) = (top + FONT_SIZE, xml(content));
    format!(r#"<text x="{left:.0}" y="{baseline:.0}" fill="{colour}"{attributes}>{content}</text>"#)
}

fn arrowhead(kind: ArrowKind) -> String {
    let frame =
        r#"markerUnits="userSpaceOnUse" markerWidth="9" markerHeight="8" refX="8" refY="4""#;
    let shape = format!(r#"<path d="M0 0L9 4L0 8z" fill="{}"/>"#, kind.colour());
    format!(r#"<marker id="head{}" {frame} orient="auto">{shape}</marker>"#, kind as u8)
}

/// An arrow along `course`, with its corners rounded.
fn line(kind: ArrowKind, course: &[Point]) -> String {
    let (Some(first), Some(last)) = (course.first(), course.last()) else { return String::new() };
    let at = |(x, y): Point| format!("{x:.0} {y:.0}");
    let between = |a: Point, b: Point| at(((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0));
    let bends = course.iter().tuple_windows().map(|(before, corner, after)| {
        format!("L{}Q{} {}", between(*before, *corner), at(*corner), between(*corner, *after))
    });
    let path = format!("M{}{}L{}", at(*first), bends.format(""), at(*last));
    let stroke = match kind {
        ArrowKind::Files => r#"stroke-dasharray="4 3""#,
        ArrowKind::Order | ArrowKind::Cycle => r#"stroke-width="1.8""#,
    };
    let (colour, head) = (kind.colour(), kind as u8);
    format!(
        r#"<path d="{path}" fill="none" stroke="{colour}" {stroke} marker-end="url(#head{head})"/>"#
    )
}
