//! Positions and URIs, worked out the slow and plain way as a check on the server's.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Utf8,
    Utf16,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        if self == Self::Utf8 { "utf-8" } else { "utf-16" }
    }

    fn width(self, text: &str) -> usize {
        if self == Self::Utf8 { text.len() } else { text.encode_utf16().count() }
    }

    pub fn position(self, text: &str, offset: usize) -> Value {
        let (line, start) =
            line_starts(text).take_while(|start| *start <= offset).enumerate().last().unwrap();
        json!({"line": line, "character": self.width(&text[start..offset])})
    }

    pub fn range(self, text: &str, span: std::ops::Range<usize>) -> Value {
        json!({"start": self.position(text, span.start), "end": self.position(text, span.end)})
    }

    pub fn span(self, text: &str, range: &Value) -> std::ops::Range<usize> {
        let offset = |position: &Value| {
            let [line, column] =
                ["line", "character"].map(|it| position[it].as_u64().unwrap() as usize);
            let start = line_starts(text).nth(line).unwrap();
            let mut ends = (start..=text.len()).filter(|end| text.is_char_boundary(*end));
            ends.find(|end| self.width(&text[start..*end]) == column).unwrap()
        };
        offset(&range["start"])..offset(&range["end"])
    }
}

fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    let breaks =
        text.match_indices(['\r', '\n']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
    std::iter::once(0).chain(breaks.map(|(at, _)| at + 1))
}

/// Escapes in lower case, as the server does not.
pub fn uri_of(path: &Path) -> String {
    let path = path.to_str().unwrap().replace('\\', "/");
    let bytes = path.trim_matches('/').bytes().map(|byte| {
        match byte.is_ascii_alphanumeric() || b"/.-".contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02x}"),
        }
    });
    format!("file:///{}", bytes.collect::<String>())
}

pub fn path_of(uri: &str) -> PathBuf {
    let mut parts =
        uri.strip_prefix(if cfg!(windows) { "file:///" } else { "file://" }).unwrap().split('%');
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    String::from_utf8(bytes).unwrap().into()
}
