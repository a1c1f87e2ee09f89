//! Talking to the client from the worker's thread. Nothing here waits for the client to reply.

use serde_json::json;
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::{MessageType, ProgressToken, Registration};

use crate::NAME;
use crate::capabilities::Abilities;

pub struct Editor {
    pub abilities: Abilities,
    client: Client,
    runtime: Handle,
}

/// Shown until it is dropped.
pub type Progress = oneshot::Sender<()>;

impl Editor {
    pub fn new(client: Client, abilities: Abilities) -> Self {
        Self { abilities, client, runtime: Handle::current() }
    }

    pub fn warn(&self, message: &str) {
        self.runtime.block_on(self.client.show_message(MessageType::WARNING, message));
    }

    pub fn log(&self, message: &str) {
        self.runtime.block_on(self.client.log_message(MessageType::INFO, message));
    }

    pub fn refresh_hints(&self) {
        if self.abilities.hint_refresh {
            let client = self.client.clone();
            self.runtime.spawn(async move { client.inlay_hint_refresh().await });
        }
    }

    /// Its watcher may see what the server's cannot, as on a network disk.
    pub fn report_disk_changes(&self) {
        if self.abilities.watches {
            let client = self.client.clone();
            let registration = Registration {
                id: format!("{NAME}/disk"),
                method: "workspace/didChangeWatchedFiles".into(),
                // A spec can refer to any file.
                register_options: Some(json!({"watchers": [{"globPattern": "**/*"}]})),
            };
            self.runtime.spawn(async move { client.register_capability(vec![registration]).await });
        }
    }

    pub fn progress(&self, message: &'static str) -> Progress {
        let (running, ended) = oneshot::channel();
        if self.abilities.progress {
            let client = self.client.clone();
            self.runtime.spawn(async move {
                let token = ProgressToken::String(format!("{NAME}/{}", client.next_request_id()));
                if client.create_work_done_progress(token.clone()).await.is_ok() {
                    let shown = client.progress(token, NAME).with_message(message).begin().await;
                    _ = ended.await;
                    shown.finish().await;
                }
            });
        }
        running
    }
}
