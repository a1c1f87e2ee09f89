//! The handlers. Each only queues its message for the worker.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock};

use serde_json::Value;
use tokio::sync::oneshot;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use crate::capabilities::Abilities;
use crate::editor::Editor;
use crate::features::fallbacks::{self, APPLY_EDIT};
use crate::features::{File, actions, completion, hints, hover, navigation, rename, symbols};
use crate::session::{self, Change, Session};
use crate::worker::{self, Event};

pub struct Backend {
    client: Client,
    worker: OnceLock<Sender<Event>>,
    /// Loading waits for `initialized`, since nothing may be sent to the client before.
    first_folders: OnceLock<Vec<Uri>>,
    is_shut_down: Arc<AtomicBool>,
}

impl Backend {
    pub fn new(client: Client, is_shut_down: Arc<AtomicBool>) -> Self {
        Self { client, worker: OnceLock::new(), first_folders: OnceLock::new(), is_shut_down }
    }

    fn send(&self, event: Event) {
        let worker =
            self.worker.get().expect("only `initialize` is handled before there is a worker");
        _ = worker.send(event);
    }

    fn tell(&self, change: Change) {
        self.send(Event::Change(change));
    }

    async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Session) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        self.send(Event::Request(Box::new(move |session| {
            let is_cancelled = reply.is_closed();
            if !is_cancelled {
                _ = reply.send(question(session));
            }
        })));
        answer.await.unwrap_or_else(|_| Err(Error::internal_error()))
    }

    /// A question about a file of some project. Any other file has no answer.
    async fn ask_file<T: Send + 'static>(
        &self,
        document: &TextDocumentIdentifier,
        question: impl FnOnce(&File<'_>) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let uri = document.uri.clone();
        self.ask(move |session| Ok(File::with(session, &uri, question).flatten())).await
    }

    async fn ask_at<T: Send + 'static>(
        &self,
        at: TextDocumentPositionParams,
        question: impl FnOnce(&File<'_>, usize) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.ask_file(&at.text_document, move |file| question(file, file.text.offset(at.position)))
            .await
    }
}

fn uris(folders: Vec<WorkspaceFolder>) -> Vec<Uri> {
    folders.into_iter().map(|folder| folder.uri).collect()
}

impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let name = params.client_info.map(|it| it.name).unwrap_or_default();
        let abilities = Abilities::of(&params.capabilities.experimental.unwrap_or_default(), &name);
        self.worker.get_or_init(|| worker::start(Editor::new(self.client.clone(), abilities)));
        self.first_folders.get_or_init(|| uris(params.workspace_folders.unwrap_or_default()));
        let version = Some(env!("CARGO_PKG_VERSION").into());
        Ok(InitializeResult {
            capabilities: abilities.offer(),
            server_info: Some(ServerInfo { name: crate::NAME.into(), version }),
            ..Default::default()
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.send(Event::Request(Box::new(|session| session.editor.report_disk_changes())));
        let added = self.first_folders.get().cloned().unwrap_or_default();
        self.tell(Change::Folders { added, removed: Vec::new() });
    }

    async fn shutdown(&self) -> Result<()> {
        self.is_shut_down.store(true, Ordering::Relaxed);
        self.send(Event::Stop);
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.tell(Change::Opened(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.tell(Change::Edited(params));
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.tell(Change::Saved(params.text_document.uri));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.tell(Change::Closed(params.text_document.uri));
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.tell(Change::Disk(session::reported(params.changes)));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let WorkspaceFoldersChangeEvent { added, removed } = params.event;
        self.tell(Change::Folders { added: uris(added), removed: uris(removed) });
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.ask(move |session| {
            let offered = actions::code_actions(session, &params);
            Ok(offered.map(|it| fallbacks::actions(it, session.editor.abilities)))
        })
        .await
    }

    async fn execute_command(&self, mut params: ExecuteCommandParams) -> Result<Option<Value>> {
        let edit = params.arguments.pop().and_then(|it| serde_json::from_value(it).ok());
        let (Some(edit), APPLY_EDIT) = (edit, params.command.as_str()) else {
            return Err(Error::invalid_params("No code action has this command."));
        };
        self.client.apply_edit(edit).await.map(|_| None)
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let is_invoked = params.context.is_none_or(|it| it.trigger_character.is_none());
        let at = params.text_document_position;
        self.ask_at(at, move |file, offset| {
            let offered = completion::complete(file, offset, is_invoked)?;
            Some(fallbacks::completions(offered, file.view.session.editor.abilities))
        })
        .await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.ask_at(params.text_document_position_params, hover::hover).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.ask(move |session| Ok(hints::hints(session, &params))).await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.ask_at(params.text_document_position_params, navigation::definition).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let (at, context) = (params.text_document_position, params.context);
        self.ask_at(at, move |file, offset| navigation::references(file, offset, context)).await
    }

    async fn prepare_rename(
        &self,
        at: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.ask_at(at, rename::prepare).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let (at, name) = (params.text_document_position, params.new_name);
        self.ask_at(at, move |file, offset| rename::rename(file, offset, &name)).await?.transpose()
    }

    async fn will_rename_files(&self, params: RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
        self.ask(move |session| Ok(rename::follow(session, &params.files))).await
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.ask_file(&params.text_document, symbols::in_file).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.ask_file(&params.text_document, symbols::folds).await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<WorkspaceSymbolResponse>> {
        self.ask(move |session| Ok(Some(symbols::search(session, &params.query)))).await
    }
}

#[cfg(test)]
mod tests {
    use tower_lsp_server::LspService;

    use super::*;

    #[tokio::test]
    async fn a_panic_fails_only_its_own_request() {
        let (service, socket) = LspService::new(|client| Backend::new(client, Arc::default()));
        drop(socket);
        let backend = service.inner();
        backend.initialize(InitializeParams::default()).await.unwrap();
        assert_eq!(backend.ask::<()>(|_| panic!("a bug")).await, Err(Error::internal_error()));
        assert_eq!(backend.ask(|_| Ok(7)).await, Ok(7));
    }
}
