//! What the client can do, and what the server offers.

use serde_json::Value;
use tower_lsp_server::ls_types::*;

use crate::features::actions::FIX_ALL;
use crate::text::Encoding;

/// The characters after which a value, path, slug, section or variable may follow.
const COMPLETION_TRIGGERS: [&str; 9] = [" ", ":", "/", "[", "{", "(", "\"", "#", "§"];

#[derive(Clone, Copy)]
pub struct Abilities {
    pub encoding: Encoding,
    pub progress: bool,
    pub snippets: bool,
    pub markdown_hover: bool,
    pub markdown_completion: bool,
    pub nested_symbols: bool,
    pub versioned_edits: bool,
    pub moves: bool,
    pub creates: bool,
    pub hint_refresh: bool,
}

impl Abilities {
    /// `client` is its capabilities, as it sent them.
    pub fn of(client: &Value) -> Self {
        let has = |pointer: &str| client.pointer(pointer).is_some_and(|flag| flag == true);
        let lists = |pointer: &str, name: &str| {
            let list = client.pointer(pointer).and_then(|list| list.as_array());
            list.is_some_and(|list| list.iter().any(|item| item == name))
        };
        let has_utf8 = lists("/general/positionEncodings", "utf-8");
        let moves = lists("/workspace/workspaceEdit/resourceOperations", "rename");
        Self {
            encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            progress: has("/window/workDoneProgress"),
            snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            markdown_hover: lists("/textDocument/hover/contentFormat", "markdown"),
            markdown_completion: lists(
                "/textDocument/completion/completionItem/documentationFormat",
                "markdown",
            ),
            nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            versioned_edits: moves || has("/workspace/workspaceEdit/documentChanges"),
            moves,
            creates: lists("/workspace/workspaceEdit/resourceOperations", "create"),
            hint_refresh: has("/workspace/inlayHint/refreshSupport"),
        }
    }

    pub fn offer(self) -> ServerCapabilities {
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(TextDocumentSyncSaveOptions::Supported(true)),
            ..Default::default()
        };
        let kinds = vec![CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR, FIX_ALL];
        let actions = CodeActionOptions { code_action_kinds: Some(kinds), ..Default::default() };
        let folders = WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(OneOf::Left(true)),
        };
        ServerCapabilities {
            position_encoding: Some(match self.encoding {
                Encoding::Utf8 => PositionEncodingKind::UTF8,
                Encoding::Utf16 => PositionEncodingKind::UTF16,
            }),
            text_document_sync: Some(sync.into()),
            code_action_provider: Some(actions.into()),
            completion_provider: Some(CompletionOptions {
                trigger_characters: Some(COMPLETION_TRIGGERS.map(String::from).into()),
                ..Default::default()
            }),
            hover_provider: Some(true.into()),
            inlay_hint_provider: Some(OneOf::Left(true)),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            rename_provider: Some(OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: Default::default(),
            })),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            folding_range_provider: Some(true.into()),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(folders),
                ..Default::default()
            }),
            ..Default::default()
        }
    }
}
