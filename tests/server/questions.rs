//! Requests about a place in a file.

use serde_json::{Value, json};

use crate::client::{Client, items, text};

impl Client {
    /// The place that `|` marks in `around`, a piece of the file.
    pub fn at(&self, path: &str, around: &str) -> Value {
        let text = self.text(path);
        let start = text
            .find(&around.replace('|', ""))
            .unwrap_or_else(|| panic!("no {around:?} in {path}"));
        let position = self.encoding.position(&text, start + around.find('|').unwrap());
        json!({"textDocument": {"uri": self.uri(path)}, "position": position})
    }

    pub fn actions(&mut self, path: &str, around: &str, only: Option<&str>) -> Value {
        let (mut params, position) =
            (self.document(path), self.at(path, around)["position"].take());
        params["range"] = json!({"start": position, "end": position});
        params["context"] = json!({"diagnostics": [], "only": only.map(|kind| [kind])});
        self.request("textDocument/codeAction", params)
    }

    pub fn hover(&mut self, path: &str, around: &str) -> String {
        text(&self.request("textDocument/hover", self.at(path, around))["contents"]["value"])
            .to_owned()
    }

    pub fn completions(&mut self, path: &str, around: &str) -> Value {
        self.request("textDocument/completion", self.at(path, around))
    }

    pub fn definitions(&mut self, path: &str, around: &str) -> Vec<String> {
        let found = self.request("textDocument/definition", self.at(path, around));
        self.places(&found)
    }

    pub fn references(&mut self, path: &str, around: &str, with_definition: bool) -> Vec<String> {
        let mut params = self.at(path, around);
        params["context"] = json!({"includeDeclaration": with_definition});
        let found = self.request("textDocument/references", params);
        self.places(&found)
    }

    /// Each location as `path:line`, counted from 1.
    fn places(&self, locations: &Value) -> Vec<String> {
        let line = |it: &Value| it["range"]["start"]["line"].as_u64().unwrap() + 1;
        items(locations)
            .iter()
            .map(|it| format!("{}:{}", self.path(&it["uri"]), line(it)))
            .collect()
    }

    /// Applies the rename, or returns why the server refused it.
    pub fn rename(&mut self, path: &str, around: &str, new_name: &str) -> Result<(), String> {
        let mut params = self.at(path, around);
        params["newName"] = json!(new_name);
        let edit = self
            .try_request("textDocument/rename", params)
            .map_err(|it| text(&it["message"]).to_owned())?;
        assert!(edit.is_object(), "there is no name at {around:?}");
        self.apply(&edit);
        Ok(())
    }
}
