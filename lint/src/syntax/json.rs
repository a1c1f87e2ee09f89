//! JSON to a [`Node`].

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ast};

use super::{Entry, Fault, FaultKind, Node, ScalarKind, Style, Value, yaml};
use crate::limits;
use crate::span::Span;

/// Parses strict JSON, which starts at `offset` in its file.
pub fn parse(text: &str, offset: usize) -> Result<Node, Fault> {
    let node = Reader { text, offset, nodes: 0 }.document(false)?;
    // The parser lets a raw line break or tab into a string; `JSON.parse` does not.
    let strings = node.descendants().filter(|node| node.style == Style::DoubleQuoted);
    for Node { span, .. } in strings {
        if let Some(at) = text[span.start - offset..span.end - offset].find(|c| c < ' ') {
            let span = Span::new(at, at + 1).shifted(span.start);
            let cause = "a line break or control character inside a string must be escaped";
            return Err(Fault::new(FaultKind::InvalidJson, span, cause));
        }
    }
    Ok(node)
}

/// Like [`parse`], but comments and trailing commas are allowed.
pub(crate) fn parse_with_comments(text: &str, offset: usize) -> Result<Node, Fault> {
    Reader { text, offset, nodes: 0 }.document(true)
}

struct Reader<'a> {
    text: &'a str,
    offset: usize,
    nodes: usize,
}

impl Reader<'_> {
    fn document(&mut self, with_comments: bool) -> Result<Node, Fault> {
        let options = ParseOptions {
            allow_comments: with_comments,
            allow_trailing_commas: with_comments,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let parsed = jsonc_parser::parse_to_ast(self.text, &CollectOptions::default(), &options);
        match parsed.map_err(|error| self.fault(&error))?.value {
            Some(value) => self.node(&value, 0),
            None if with_comments => Ok(Node::null(self.offset)),
            None => {
                Err(Fault::new(FaultKind::InvalidJson, Span::empty(self.offset), "it is empty"))
            }
        }
    }

    fn node(&mut self, value: &ast::Value<'_>, depth: usize) -> Result<Node, Fault> {
        let span = self.span(value);
        self.nodes += 1;
        if self.nodes > limits::NODES {
            return Err(Fault::too_many_nodes(span));
        }
        let (value, style) = match value {
            ast::Value::Object(_) | ast::Value::Array(_) if depth >= limits::NESTING => {
                return Err(Fault::too_deep(Span::new(span.start, span.start + 1)));
            }
            ast::Value::Object(object) => {
                let entries = object.properties.iter().map(|property| {
                    let key = string(property.name.as_str(), self.span(&property.name));
                    Ok(Entry { key, value: self.node(&property.value, depth + 1)? })
                });
                (Value::Map(entries.collect::<Result<_, Fault>>()?), Style::Flow)
            }
            ast::Value::Array(array) => {
                let items = array.elements.iter().map(|item| self.node(item, depth + 1));
                (Value::List(items.collect::<Result<_, Fault>>()?), Style::Flow)
            }
            ast::Value::StringLit(literal) => return Ok(string(&literal.value, span)),
            literal => {
                let written = &self.text[literal.start()..literal.end()];
                (Value::Scalar(yaml::resolve(written), written.into()), Style::PlainInFlow)
            }
        };
        Ok(Node { value, span, style })
    }

    fn span(&self, ranged: &impl Ranged) -> Span {
        Span::new(ranged.start(), ranged.end()).shifted(self.offset)
    }

    fn fault(&self, error: &ParseError) -> Fault {
        let start = self.text.floor_char_boundary(error.range().start);
        let end = self.text.ceil_char_boundary(error.range().end.max(start + 1));
        let span =
            Span::new(start, end.min(Span::line_at(self.text, start).end)).shifted(self.offset);
        if matches!(error.kind(), ParseErrorKind::NestingDepthExceeded) {
            return Fault::too_deep(span);
        }
        let mut cause = error.kind().to_string();
        cause.get_mut(..1).map(str::make_ascii_lowercase);
        Fault::new(FaultKind::InvalidJson, span, cause)
    }
}

fn string(text: &str, span: Span) -> Node {
    Node { value: Value::Scalar(ScalarKind::String, text.into()), span, style: Style::DoubleQuoted }
}
