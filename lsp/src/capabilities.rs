//! What the client can do, and what the server offers.

use serde_json::Value;
use tower_lsp_server::ls_types::*;

use crate::features::actions::FIX_ALL;
use crate::features::fallbacks::APPLY_EDIT;
use crate::text::Encoding;

/// The characters after which a value, path, slug, section or variable may follow.
const COMPLETION_TRIGGERS: [&str; 9] = [" ", ":", "/", "[", "{", "(", "\"", "#", "§"];

#[derive(Clone, Copy)]
pub struct Abilities {
    pub encoding: Encoding,
    pub progress: bool,
    pub snippets: bool,
    pub insert_modes: bool,
    pub all_completion_kinds: bool,
    pub marked_up_hover: bool,
    pub markdown_hover: bool,
    pub marked_up_completion: bool,
    pub markdown_completion: bool,
    pub nested_symbols: bool,
    pub all_outline_kinds: bool,
    pub all_search_kinds: bool,
    pub most_folds: usize,
    pub related_places: bool,
    pub diagnostic_versions: bool,
    pub action_literals: bool,
    pub preferred_actions: bool,
    pub applies_edits: bool,
    pub prepares_rename: bool,
    pub versioned_edits: bool,
    pub moves: bool,
    /// Whether open files go with a folder that an edit moves. A client that gives no name is
    /// taken for a script, which has no buffers to leave behind and may prune an emptied folder.
    pub follows_folders: bool,
    pub creates: bool,
    pub hint_refresh: bool,
    pub watches: bool,
}

impl Abilities {
    /// `client` is its capabilities, as it sent them.
    pub fn of(client: &Value, name: &str) -> Self {
        let gives = |pointer: &str| client.pointer(pointer).is_some_and(|it| !it.is_null());
        let has = |pointer: &str| client.pointer(pointer).is_some_and(|flag| flag == true);
        let lists = |pointer: &str, name: &str| {
            let list = client.pointer(pointer).and_then(|list| list.as_array());
            list.is_some_and(|list| list.iter().any(|item| item == name))
        };
        let has_utf8 = lists("/general/positionEncodings", "utf-8");
        let moves = lists("/workspace/workspaceEdit/resourceOperations", "rename");
        // No capability says who follows folders. This one marks VS Code and all that are built on it.
        let failures = client.pointer("/workspace/workspaceEdit/failureHandling");
        let is_vs_code = failures.is_some_and(|it| it == "textOnlyTransactional");
        let most_folds = client.pointer("/textDocument/foldingRange/rangeLimit");
        Self {
            encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            progress: has("/window/workDoneProgress"),
            snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            insert_modes: gives("/textDocument/completion/completionItem/insertTextModeSupport"),
            all_completion_kinds: gives("/textDocument/completion/completionItemKind/valueSet"),
            marked_up_hover: gives("/textDocument/hover/contentFormat"),
            markdown_hover: lists("/textDocument/hover/contentFormat", "markdown"),
            marked_up_completion: gives(
                "/textDocument/completion/completionItem/documentationFormat",
            ),
            markdown_completion: lists(
                "/textDocument/completion/completionItem/documentationFormat",
                "markdown",
            ),
            nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            all_outline_kinds: gives("/textDocument/documentSymbol/symbolKind/valueSet"),
            all_search_kinds: gives("/workspace/symbol/symbolKind/valueSet"),
            most_folds: most_folds.and_then(Value::as_u64).map_or(usize::MAX, |it| it as usize),
            related_places: has("/textDocument/publishDiagnostics/relatedInformation"),
            diagnostic_versions: has("/textDocument/publishDiagnostics/versionSupport"),
            action_literals: gives("/textDocument/codeAction/codeActionLiteralSupport"),
            preferred_actions: has("/textDocument/codeAction/isPreferredSupport"),
            applies_edits: has("/workspace/applyEdit"),
            prepares_rename: has("/textDocument/rename/prepareSupport"),
            versioned_edits: moves || has("/workspace/workspaceEdit/documentChanges"),
            moves,
            follows_folders: is_vs_code || matches!(name, "Neovim" | ""),
            creates: lists("/workspace/workspaceEdit/resourceOperations", "create"),
            hint_refresh: has("/workspace/inlayHint/refreshSupport"),
            watches: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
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
        let (actions, commands) = if self.action_literals {
            (actions.into(), None)
        } else if self.applies_edits {
            let commands = vec![APPLY_EDIT.into()];
            (true.into(), Some(ExecuteCommandOptions { commands, ..Default::default() }))
        } else {
            (false.into(), None)
        };
        let rename = RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        };
        let folders = WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(OneOf::Left(true)),
        };
        let pattern = FileOperationPattern { glob: "**/*".into(), matches: None, options: None };
        let filters = vec![FileOperationFilter { scheme: Some("file".into()), pattern }];
        let file_operations = WorkspaceFileOperationsServerCapabilities {
            will_rename: Some(FileOperationRegistrationOptions { filters }),
            ..Default::default()
        };
        ServerCapabilities {
            position_encoding: Some(match self.encoding {
                Encoding::Utf8 => PositionEncodingKind::UTF8,
                Encoding::Utf16 => PositionEncodingKind::UTF16,
            }),
            text_document_sync: Some(sync.into()),
            code_action_provider: Some(actions),
            execute_command_provider: commands,
            completion_provider: Some(CompletionOptions {
                trigger_characters: Some(COMPLETION_TRIGGERS.map(String::from).into()),
                ..Default::default()
            }),
            hover_provider: Some(true.into()),
            inlay_hint_provider: Some(OneOf::Left(true)),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            rename_provider: Some(match self.prepares_rename {
                true => OneOf::Right(rename),
                false => OneOf::Left(true),
            }),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            folding_range_provider: Some(true.into()),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(folders),
                file_operations: Some(file_operations),
            }),
            ..Default::default()
        }
    }
}
