//! TOML as the same tree as YAML and JSON.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Entry, Node, ScalarKind, Style, Value};

pub fn parse(text: &str) -> Result<Node, toml::de::Error> {
    let table = DeTable::parse(text)?;
    Ok(node(&Spanned::new(table.span(), DeValue::Table(table.into_inner()))))
}

fn node(toml: &Spanned<DeValue<'_>>) -> Node {
    let scalar = |kind: ScalarKind, text: &str| Value::Scalar(kind, text.into());
    let at = |span: std::ops::Range<usize>, value: Value| Node {
        value,
        span: span.into(),
        style: Style::Borrowed,
    };
    let value = match toml.get_ref() {
        DeValue::String(text) => scalar(ScalarKind::String, text),
        DeValue::Integer(number) => scalar(ScalarKind::Integer, number.as_str()),
        DeValue::Float(number) => scalar(ScalarKind::Float, number.as_str()),
        DeValue::Boolean(flag) => scalar(ScalarKind::Boolean, &flag.to_string()),
        DeValue::Datetime(date) => scalar(ScalarKind::Float, &date.to_string()),
        DeValue::Array(items) => Value::List(items.iter().map(node).collect()),
        DeValue::Table(table) => {
            let entries = table.iter().map(|(key, value)| Entry {
                key: at(key.span(), scalar(ScalarKind::String, key.get_ref())),
                value: node(value),
            });
            Value::Map(entries.collect())
        }
    };
    at(toml.span(), value)
}
