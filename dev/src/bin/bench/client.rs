//! Just enough of a language client to time a server.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

pub struct Client {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    version: u64,
}

#[derive(Clone, Copy)]
pub enum FileEvent {
    Created = 1,
    Changed = 2,
    Deleted = 3,
}

pub fn uri(path: &Path) -> String {
    format!("file://{}", path.display())
}

impl Client {
    pub fn start(program: &Path, args: &[&str], folder: &Path) -> Result<Self> {
        let mut command = Command::new(program);
        command
            .args(args)
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server =
            command.spawn().with_context(|| format!("starting {}", program.display()))?;
        let (input, output) = server.stdin.take().zip(server.stdout.take()).context("no pipes")?;
        let mut client = Self { server, input, output: BufReader::new(output), version: 0 };
        let edits = json!({"documentChanges": true, "resourceOperations": ["rename"]});
        let capabilities = json!({"workspace": {"workspaceEdit": edits, "didChangeWatchedFiles": {"dynamicRegistration": true}}});
        let folders = json!([{"uri": uri(folder), "name": "bench"}]);
        client.request("initialize", json!({"rootUri": uri(folder), "workspaceFolders": folders, "capabilities": capabilities}))?;
        client.notify("initialized", json!({}))?;
        Ok(client)
    }

    pub fn open(&mut self, uri: &str, text: &str) -> Result<()> {
        let document =
            json!({"uri": uri, "languageId": "markdown", "version": self.version, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}))
    }

    pub fn change(&mut self, uri: &str, text: &str) -> Result<()> {
        self.version += 1;
        let document = json!({"uri": uri, "version": self.version});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [{"text": text}]}),
        )
    }

    pub fn saved(&mut self, uri: &str) -> Result<()> {
        self.notify("textDocument/didSave", json!({"textDocument": {"uri": uri}}))
    }

    /// Tells what an editor's watcher would have seen.
    pub fn watched(&mut self, events: &[(&Path, FileEvent)]) -> Result<()> {
        let changes = events.iter().map(|(path, it)| json!({"uri": uri(path), "type": *it as u8}));
        self.notify(
            "workspace/didChangeWatchedFiles",
            json!({"changes": Value::from_iter(changes)}),
        )
    }

    /// Waits until the diagnostics of `uri` mention `word`, or no longer do.
    pub fn await_diagnostics(&mut self, uri: &str, word: &str, is_mentioned: bool) -> Result<()> {
        self.receive(|message| {
            let params = &message["params"];
            params["uri"] == uri && params["diagnostics"].to_string().contains(word) == is_mentioned
        })?;
        Ok(())
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.send(json!({"id": 0, "method": method, "params": params}))?;
        let mut reply = self.receive(|message| message.get("method").is_none())?;
        ensure!(reply.get("error").is_none(), "{method}: {reply}");
        Ok(reply["result"].take())
    }

    pub fn resident_mib(&self) -> Result<f64> {
        let listing = Command::new("ps")
            .args(["-o", "rss=", "-p", &self.server.id().to_string()])
            .output()?;
        Ok(String::from_utf8(listing.stdout)?.trim().parse::<f64>()? / 1024.0)
    }

    fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        self.send(json!({"method": method, "params": params}))
    }

    fn send(&mut self, mut message: Value) -> Result<()> {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        Ok(self
            .input
            .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?)
    }

    fn receive(&mut self, is_awaited: impl Fn(&Value) -> bool) -> Result<Value> {
        loop {
            let headers: Vec<String> = self
                .output
                .by_ref()
                .lines()
                .map_while(Result::ok)
                .take_while(|it| !it.is_empty())
                .collect();
            let length = headers
                .iter()
                .find_map(|it| it.strip_prefix("Content-Length: "))
                .context("the server ended")?;
            let mut body = vec![0; length.parse()?];
            self.output.read_exact(&mut body)?;
            let message: Value = serde_json::from_slice(&body)?;
            if is_awaited(&message) {
                return Ok(message);
            }
            if let (Some(id), Some(_)) = (message.get("id"), message.get("method")) {
                self.send(json!({"id": id, "result": null}))?;
            }
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
