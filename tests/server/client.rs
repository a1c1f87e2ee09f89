//! A small editor: it keeps buffers, applies edits, and remembers what the server said.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::process::Command;

use serde_json::{Value, json};

use crate::connection::Connection;
use crate::positions::{Encoding, path_of, uri_of};
use crate::sandbox::Sandbox;

pub struct Client {
    pub connection: Connection,
    pub sandbox: Sandbox,
    pub encoding: Encoding,
    /// Whether open files go with a moved folder, or only with their own move.
    pub follows_folders: bool,
    /// The text and version of each open file.
    pub buffers: BTreeMap<String, (String, i64)>,
    /// The server's notifications and requests, oldest first.
    pub heard: Vec<Value>,
    diagnostics: BTreeMap<String, Vec<Value>>,
    last_id: i64,
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// One text field of each item of a list.
pub fn each<'v>(list: &'v Value, field: &str) -> Vec<&'v str> {
    items(list).iter().map(|it| text(&it[field])).collect()
}

pub fn every_capability(encoding: Encoding) -> Value {
    json!({
        "general": {"positionEncodings": [encoding.name()]},
        "window": {"workDoneProgress": true},
        "workspace": {
            "workspaceEdit": {
                "documentChanges": true,
                "resourceOperations": ["create", "rename"],
                "failureHandling": "textOnlyTransactional",
            },
            "didChangeWatchedFiles": {"dynamicRegistration": true},
            "symbol": {"symbolKind": {"valueSet": []}},
            "inlayHint": {"refreshSupport": true},
        },
        "textDocument": {
            "completion": {
                "completionItem": {
                    "snippetSupport": true,
                    "documentationFormat": ["markdown"],
                    "insertTextModeSupport": {"valueSet": [1, 2]},
                },
                "completionItemKind": {"valueSet": []},
            },
            "hover": {"contentFormat": ["markdown"]},
            "documentSymbol": {
                "hierarchicalDocumentSymbolSupport": true,
                "symbolKind": {"valueSet": []},
            },
            "codeAction": action_literals(),
            "publishDiagnostics": {"relatedInformation": true, "versionSupport": true},
            "rename": {"prepareSupport": true},
        },
    })
}

pub fn action_literals() -> Value {
    let kinds = json!({"codeActionKind": {"valueSet": []}});
    json!({"codeActionLiteralSupport": kinds, "isPreferredSupport": true})
}

impl Client {
    /// A server that has loaded `files` as its one workspace folder.
    pub fn on(files: &str) -> Self {
        Self::new(Sandbox::new(files)).started(&[""], every_capability(Encoding::Utf16))
    }

    /// The server's home folder is `home` in the sandbox.
    pub fn new(sandbox: Sandbox) -> Self {
        Self::running(sandbox.command(&["server", "--stdio"]), sandbox)
    }

    pub fn running(mut command: Command, sandbox: Sandbox) -> Self {
        command.env("HOME", sandbox.path("home"));
        let (buffers, heard, diagnostics, last_id) = Default::default();
        let (connection, encoding) = (Connection::to(command), Encoding::Utf16);
        let follows_folders = true;
        Self {
            connection,
            sandbox,
            encoding,
            follows_folders,
            buffers,
            heard,
            diagnostics,
            last_id,
        }
    }

    pub fn started(mut self, folders: &[&str], capabilities: Value) -> Self {
        let params =
            json!({"capabilities": capabilities, "workspaceFolders": self.folders(folders)});
        let offer = self.request("initialize", params);
        if offer["capabilities"]["positionEncoding"] == "utf-8" {
            self.encoding = Encoding::Utf8;
        }
        self.notify("initialized", json!({}));
        self.settle();
        self
    }

    pub fn folders(&self, folders: &[&str]) -> Value {
        folders.iter().map(|it| json!({"uri": self.uri(it), "name": it})).collect()
    }

    pub fn uri(&self, path: &str) -> String {
        uri_of(&self.sandbox.path(path))
    }

    pub fn path(&self, uri: &Value) -> String {
        let path = path_of(text(uri));
        path.strip_prefix(self.sandbox.path("")).unwrap().to_str().unwrap().replace('\\', "/")
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.connection.send(json!({"method": method, "params": params}));
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).unwrap_or_else(|error| panic!("{method}: {error}"))
    }

    pub fn try_request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.last_id += 1;
        self.connection.send(json!({"id": self.last_id, "method": method, "params": params}));
        let mut response = self.next_response();
        assert_eq!(response["id"], self.last_id, "{response}");
        if response["error"].is_null() {
            Ok(response["result"].take())
        } else {
            Err(response["error"].take())
        }
    }

    pub fn next_response(&mut self) -> Value {
        std::iter::repeat_with(|| self.receive()).flatten().next().unwrap()
    }

    /// Takes in one message, and returns it if it is a response.
    fn receive(&mut self) -> Option<Value> {
        let message = self
            .connection
            .receive()
            .unwrap_or_else(|| panic!("silence, at {:#?}", self.findings()));
        let Some(method) = message["method"].as_str() else { return Some(message) };
        if let Some(id) = message.get("id") {
            let result = (method == "workspace/applyEdit").then(|| json!({"applied": true}));
            self.connection.send(json!({"id": id, "result": result}));
        } else if method == "textDocument/publishDiagnostics" {
            let params = &message["params"];
            self.diagnostics
                .insert(self.path(&params["uri"]), items(&params["diagnostics"]).into());
        }
        self.heard.push(message);
        None
    }

    /// Waits for all that follows from what was sent. One response can overtake the last
    /// notification before it, but two cannot.
    pub fn settle(&mut self) {
        for _ in 0..2 {
            self.request(
                "textDocument/foldingRange",
                json!({"textDocument": {"uri": "untitled:1"}}),
            );
        }
    }

    /// Waits for what the server must notice by itself.
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        while !holds(self) {
            assert_eq!(self.receive(), None);
        }
    }

    /// The parameters of the messages with this method since the last call.
    pub fn take(&mut self, method: &str) -> Vec<Value> {
        self.heard
            .extract_if(.., |it| it["method"] == method)
            .map(|mut it| it["params"].take())
            .collect()
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.diagnostics
            .iter()
            .flat_map(|(path, all)| all.iter().map(move |it| (path.as_str(), it)))
    }

    pub fn diagnostic(&self, path: &str, rule: &str) -> Option<&Value> {
        self.diagnostics.get(path)?.iter().find(|it| it["code"] == rule)
    }

    pub fn has(&self, path: &str, rule: &str) -> bool {
        self.diagnostic(path, rule).is_some()
    }

    /// Each diagnostic as `path rule`.
    pub fn findings(&self) -> Vec<String> {
        self.diagnostics()
            .map(|(path, it)| format!("{path} {}", it["code"].as_str().unwrap_or("-")))
            .collect()
    }

    /// A file as the editor shows it.
    pub fn text(&self, path: &str) -> String {
        let saved = || self.sandbox.read(path).trim_start_matches('\u{feff}').to_owned();
        self.buffers.get(path).map_or_else(saved, |(text, _)| text.clone())
    }

    pub fn text_at(&self, path: &str, range: &Value) -> String {
        let text = self.text(path);
        text[self.encoding.span(&text, range)].to_owned()
    }

    pub fn open(&mut self, path: &str) {
        self.open_with(path, &self.text(path));
    }

    pub fn open_with(&mut self, path: &str, text: &str) {
        self.buffers.insert(path.into(), (text.into(), 1));
        let item = json!({"uri": self.uri(path), "languageId": "", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
        self.settle();
    }

    pub fn close(&mut self, path: &str) {
        self.buffers.remove(path);
        self.notify("textDocument/didClose", self.document(path));
        self.settle();
    }

    /// Sends one change, without waiting for its effect.
    pub fn splice(&mut self, path: &str, span: Range<usize>, new: &str) {
        let uri = self.uri(path);
        let (text, version) = self.buffers.get_mut(path).unwrap();
        let change = json!({"range": self.encoding.range(text, span.clone()), "text": new});
        text.replace_range(span, new);
        *version += 1;
        let params =
            json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [change]});
        self.notify("textDocument/didChange", params);
    }

    /// Replaces the first `old`, opening the file if need be.
    pub fn replace(&mut self, path: &str, old: &str, new: &str) {
        if !self.buffers.contains_key(path) {
            self.open(path);
        }
        let start = self.text(path).find(old).unwrap_or_else(|| panic!("no {old:?} in {path}"));
        self.splice(path, start..start + old.len(), new);
        self.settle();
    }

    pub fn document(&self, path: &str) -> Value {
        json!({"textDocument": {"uri": self.uri(path)}})
    }

    /// Applies a workspace edit. What it moves is saved first.
    pub fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().into_iter().flatten() {
            self.apply_edits(&self.path(&json!(uri)), items(edits));
        }
        for change in items(&edit["documentChanges"]) {
            if change["kind"] == "rename" {
                let [from, to] = ["oldUri", "newUri"].map(|it| self.path(&change[it]));
                // Editors ask about the moves in an edit as about any other.
                assert_eq!(self.will_move(&[(&from, &to)]), Value::Null);
                self.rename_file(&from, &to);
                continue;
            }
            if change["kind"] == "create" {
                let path = self.path(&change["uri"]);
                self.sandbox.write(&path, "");
                self.report(&[&path]);
                continue;
            }
            let path = self.path(&change["textDocument"]["uri"]);
            assert_eq!(
                change["textDocument"]["version"],
                json!(self.buffers.get(&path).map(|it| it.1))
            );
            self.apply_edits(&path, items(&change["edits"]));
        }
        self.settle();
    }

    pub fn apply_edits(&mut self, path: &str, edits: &[Value]) {
        if !self.buffers.contains_key(path) {
            self.open(path);
        }
        let before = self.text(path);
        let mut edits: Vec<_> = edits
            .iter()
            .map(|it| (self.encoding.span(&before, &it["range"]), text(&it["newText"])))
            .collect();
        edits.sort_by_key(|(span, _)| span.start);
        assert!(edits.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start), "{edits:?} overlap");
        edits.into_iter().rev().for_each(|(span, new)| self.splice(path, span, new));
    }

    pub fn will_move(&mut self, moves: &[(&str, &str)]) -> Value {
        let files = moves
            .iter()
            .map(|(old, new)| json!({"oldUri": self.uri(old), "newUri": self.uri(new)}));
        let params = json!({"files": files.collect::<Value>()});
        self.request("workspace/willRenameFiles", params)
    }

    /// Moves files and folders as the user would in the editor's explorer.
    pub fn explore(&mut self, moves: &[(&str, &str)]) {
        let edit = self.will_move(moves);
        self.apply(&edit);
        moves.iter().for_each(|(from, to)| self.rename_file(from, to));
    }

    fn rename_file(&mut self, from: &str, to: &str) {
        if !self.follows_folders {
            fs::rename(self.sandbox.path(from), self.sandbox.path(to)).unwrap();
            if let Some((text, _)) = self.buffers.get(from).cloned() {
                self.close(from);
                self.open_with(to, &text);
            }
            return self.report(&[from, to]);
        }
        for (path, (text, _)) in
            self.buffers.clone().iter().filter(|(path, _)| path.starts_with(from))
        {
            self.sandbox.write(path, text);
            self.close(path);
        }
        fs::rename(self.sandbox.path(from), self.sandbox.path(to)).unwrap();
        self.report(&[from, to]);
    }

    /// Tells the server that these paths were created or deleted, as a client that watches would.
    pub fn report(&mut self, paths: &[&str]) {
        let kind = |path| if self.sandbox.path(path).exists() { 1 } else { 3 };
        let changes: Value =
            paths.iter().map(|it| json!({"uri": self.uri(it), "type": kind(it)})).collect();
        self.notify("workspace/didChangeWatchedFiles", json!({"changes": changes}));
        self.settle();
    }
}
