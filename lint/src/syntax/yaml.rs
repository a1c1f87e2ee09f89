//! YAML 1.2 to a [`Node`]. The only module that names the parser crate.

use granit_parser::{ErrorKind, Event, Options, Parser, ScanError, StructureStyle};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Entry, Fault, FaultKind, Node, ScalarKind, Style, Value, flat_yaml};
use crate::limits;
use crate::span::Span;

/// Parses `text`, which starts at `offset` in its file. Like most parsers, this accepts the
/// continuation of a quoted or bracketed value at any indentation.
pub fn parse(text: &str, offset: usize) -> Result<Node, Fault> {
    flat_yaml::parse(text, offset).map_or_else(|| Ok(read(text, offset)?.0), Ok)
}

/// Where the values that an alias repeats are written. None if `text` does not parse.
pub(crate) fn repeated_values(text: &str, offset: usize) -> Vec<Span> {
    if !text.contains('&') || !text.contains('*') {
        return Vec::new();
    }
    read(text, offset).map(|(_, repeated)| repeated).unwrap_or_default()
}

pub(super) fn read(text: &str, offset: usize) -> Result<(Node, Vec<Span>), Fault> {
    let mut options = Options::default();
    options.strict_indentation = false;
    options.flow_nesting_limit = limits::NESTING;
    options.block_nesting_limit = limits::NESTING;
    let parser = Parser::new_from_str_with_options(text, options);
    let mut reader = Reader {
        text,
        offset,
        parser,
        anchors: FxHashMap::default(),
        repeated: Vec::new(),
        nodes: 0,
        aliased_bytes: 0,
        read_to: 0,
    };
    let mut root = None;
    loop {
        match reader.next()? {
            (Event::StreamEnd { .. }, _) => {
                return Ok((root.unwrap_or(Node::null(offset)), reader.repeated));
            }
            (event, span) if event.is_node() => {
                let node = reader.node(event, span, 0, false)?;
                if root.is_none() {
                    root = Some(node);
                } else if !node.is_null() {
                    let cause = "a second document starts here, and only one is read";
                    return Err(Fault::new(FaultKind::InvalidYaml, node.span, cause));
                }
            }
            _ => {}
        }
    }
}

struct Reader<'a> {
    text: &'a str,
    offset: usize,
    parser: Parser<'a, granit_parser::StrInput<'a>>,
    anchors: FxHashMap<usize, Anchored>,
    repeated: Vec<Span>,
    nodes: usize,
    aliased_bytes: usize,
    /// The end of the last token, in `text`.
    read_to: usize,
}

struct Anchored {
    node: Node,
    size: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Span), Fault> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                let range = span.byte_range().unwrap_or(self.read_to..self.read_to);
                let end = self.text.floor_char_boundary(range.end);
                Ok((event, Span::new(self.text.floor_char_boundary(range.start).min(end), end)))
            }
            Some(Err(error)) => Err(self.fault(&error)),
            None => Ok((Event::stream_end(), Span::empty(self.text.len()))),
        }
    }

    fn node(
        &mut self,
        event: Event<'a>,
        span: Span,
        depth: usize,
        in_flow: bool,
    ) -> Result<Node, Fault> {
        let nodes_before = self.nodes;
        let anchor = event.anchor_id().filter(|_| !event.is_alias());
        self.count(1, span)?;
        let node = match event {
            Event::Scalar { value, style, tag, .. } => {
                let is_string = tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                self.scalar(&value, style_of(style.kind(), in_flow), is_string, span)
            }
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, span, depth)?,
            Event::SequenceStart { style, .. } => self.collection(style, span, depth, true)?,
            Event::MappingStart { style, .. } => self.collection(style, span, depth, false)?,
            _ => Node::null(self.offset + self.read_to),
        };
        if let Some(anchor) = anchor {
            self.anchors
                .insert(anchor, Anchored { node: node.clone(), size: self.nodes - nodes_before });
        }
        Ok(node)
    }

    fn scalar(&mut self, value: &str, style: Style, is_string: bool, span: Span) -> Node {
        let is_plain = matches!(style, Style::Plain | Style::PlainInFlow);
        if is_plain && (span.is_empty() || value == "~" && &self.text[span] != "~") {
            return Node { style, ..Node::null(self.offset + self.read_to) };
        }
        let span = if style == Style::Block { span.trimmed(self.text) } else { span };
        self.read_to = span.end;
        let kind = if is_plain && !is_string { resolve(value) } else { ScalarKind::String };
        Node { value: Value::Scalar(kind, value.into()), span: span.shifted(self.offset), style }
    }

    /// Moves past the `:` or `-` that announces a value, which is where an omitted one would be
    /// written. The parser reports neither. Returns where it stands.
    fn pass(&mut self, indicator: char) -> Option<usize> {
        let mut rest = self.text[self.read_to..].trim_start();
        while rest.starts_with(['#', '&', '!', '?', '%']) || rest.starts_with("---") {
            let is_line = rest.starts_with(['#', '%']);
            let skipped = |c: char| c != '\n' && (is_line || !c.is_whitespace());
            rest = rest.trim_start_matches(skipped).trim_start();
        }
        let at = rest.starts_with(indicator).then(|| self.text.len() - rest.len())?;
        self.read_to = at + 1;
        Some(at)
    }

    fn alias(&mut self, anchor: usize, span: Span, depth: usize) -> Result<Node, Fault> {
        self.read_to = span.end;
        self.count(self.anchors.get(&anchor).map_or(0, |it| it.size), span)?;
        let span = span.shifted(self.offset);
        let Some(Anchored { node, .. }) = self.anchors.get(&anchor) else {
            return Err(Fault::new(
                FaultKind::InvalidYaml,
                span,
                "this alias is inside its own anchor",
            ));
        };
        if depth + height(node) > limits::NESTING {
            return Err(Fault::too_deep(span));
        }
        self.aliased_bytes +=
            node.descendants().filter_map(Node::as_text).map(str::len).sum::<usize>();
        if self.aliased_bytes > limits::FILE_BYTES {
            return Err(Fault::too_much_text(span));
        }
        self.repeated.push(node.span);
        let mut node = node.clone();
        node.visit_mut(&mut |it| (it.span, it.style) = (span, Style::Borrowed));
        Ok(node)
    }

    fn collection(
        &mut self,
        style: StructureStyle,
        opening: Span,
        depth: usize,
        is_list: bool,
    ) -> Result<Node, Fault> {
        if depth >= limits::NESTING {
            return Err(Fault::too_deep(opening.shifted(self.offset)));
        }
        let is_flow = style == StructureStyle::Flow;
        let is_bracketed = is_flow && self.text[opening].starts_with(['[', '{']);
        if is_bracketed {
            self.read_to = opening.start + 1;
        }
        let (mut start, mut children) = (opening.start, Vec::new());
        let closing = loop {
            let (event, span) = self.next()?;
            if !event.is_node() {
                break span;
            }
            let dash = if is_list && !is_flow { self.pass('-') } else { None };
            if !is_list && children.len() % 2 == 1 {
                self.pass(':');
            }
            let child = self.node(event, span, depth + 1, is_flow)?;
            start = start.min(dash.unwrap_or(child.span.start - self.offset));
            children.push(child);
        };
        if is_bracketed {
            self.read_to = closing.end;
        }
        let span = Span::new(start, self.read_to.max(start)).shifted(self.offset);
        // `[a: b]` holds a mapping with no brackets of its own, so nothing can be added to it.
        let style = match (is_flow, is_bracketed) {
            (true, true) => Style::Flow,
            (true, false) => Style::Borrowed,
            (false, _) => Style::Block,
        };
        let value = if is_list { Value::List(children) } else { into_map(children) };
        Ok(Node { value, span, style })
    }

    fn count(&mut self, nodes: usize, span: Span) -> Result<(), Fault> {
        self.nodes += nodes;
        if self.nodes > limits::NODES {
            return Err(Fault::too_many_nodes(span.shifted(self.offset)));
        }
        Ok(())
    }

    fn fault(&self, error: &ScanError) -> Fault {
        let last = self.text.trim_end().len().saturating_sub(1);
        let at = self.text.floor_char_boundary(error.marker().byte_offset().unwrap_or(0).min(last));
        let span = Span::new(at, self.text.ceil_char_boundary(at + 1)).shifted(self.offset);
        let cause = match error.kind() {
            ErrorKind::RecursionLimitExceeded => return Fault::too_deep(span),
            ErrorKind::MappingValueNotAllowed => {
                "this `:` starts a key inside a value that is not quoted".to_owned()
            }
            ErrorKind::SimpleKeyExpected => {
                "a line that is neither `key: value` nor indented under one".to_owned()
            }
            ErrorKind::ExpectedBlockMappingKey => {
                "a key was expected here, at the indentation of the keys before it".to_owned()
            }
            ErrorKind::UnknownAnchor | ErrorKind::MissingAnchorOrAliasName if self.text[at..].starts_with('*') => {
                "a value that starts with `*` and is not quoted is read as an alias, and no such anchor exists".to_owned()
            }
            _ => error.info(),
        };
        Fault::new(FaultKind::InvalidYaml, span, cause)
    }
}

fn into_map(children: Vec<Node>) -> Value {
    Value::Map(children.into_iter().tuples().map(|(key, value)| Entry { key, value }).collect())
}

fn height(node: &Node) -> usize {
    let children = node.entries().iter().flat_map(|it| [&it.key, &it.value]).chain(node.items());
    children.map(height).max().map_or(0, |tallest| tallest + 1)
}

fn style_of(kind: granit_parser::ScalarKind, in_flow: bool) -> Style {
    match kind {
        granit_parser::ScalarKind::Plain if in_flow => Style::PlainInFlow,
        granit_parser::ScalarKind::Plain => Style::Plain,
        granit_parser::ScalarKind::SingleQuoted => Style::SingleQuoted,
        granit_parser::ScalarKind::DoubleQuoted => Style::DoubleQuoted,
        _ => Style::Block,
    }
}

/// The type that YAML 1.2's core schema gives a plain scalar.
pub(super) fn resolve(plain: &str) -> ScalarKind {
    let digits =
        |text: &str, radix: u32| !text.is_empty() && text.chars().all(|c| c.is_digit(radix));
    let unsigned = plain.strip_prefix(['-', '+']).unwrap_or(plain);
    match plain {
        "" | "~" | "null" | "Null" | "NULL" => ScalarKind::Null,
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => ScalarKind::Boolean,
        ".nan" | ".NaN" | ".NAN" => ScalarKind::Float,
        _ if matches!(unsigned, ".inf" | ".Inf" | ".INF") => ScalarKind::Float,
        _ if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') => ScalarKind::String,
        _ if digits(unsigned, 10)
            || plain.strip_prefix("0x").is_some_and(|rest| digits(rest, 16))
            || plain.strip_prefix("0o").is_some_and(|rest| digits(rest, 8)) =>
        {
            ScalarKind::Integer
        }
        _ if plain.parse::<f64>().is_ok() => ScalarKind::Float,
        _ => ScalarKind::String,
    }
}
