//! A file that is open in the editor.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ropey::Rope;
use tower_lsp_server::ls_types::{DidChangeTextDocumentParams, TextDocumentItem, Uri};

use crate::text::Encoding;

pub type Buffers = BTreeMap<PathBuf, Buffer>;

pub struct Buffer {
    /// As the client spells it.
    pub uri: Uri,
    pub version: i32,
    pub has_hints: bool,
    rope: Rope,
}

impl Buffer {
    pub fn new(item: TextDocumentItem) -> Self {
        Self {
            uri: item.uri,
            version: item.version,
            has_hints: false,
            rope: Rope::from_str(&item.text),
        }
    }

    pub fn edit(&mut self, params: DidChangeTextDocumentParams, encoding: Encoding) {
        self.version = params.text_document.version;
        for change in params.content_changes {
            let Some(range) = change.range else {
                self.rope = Rope::from_str(&change.text);
                continue;
            };
            let [a, b] = [range.start, range.end].map(|it| encoding.char_at(&self.rope, it));
            self.rope.remove(a.min(b)..a.max(b));
            self.rope.insert(a.min(b), &change.text);
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        String::from(&self.rope).into_bytes()
    }
}
