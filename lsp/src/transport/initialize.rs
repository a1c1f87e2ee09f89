//! The `initialize` request, cut down to what the server reads. tower-lsp-server refuses the whole
//! of it over one value that it does not know, or an empty list where it expects an object.

use std::path;

use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

use crate::uri::uri_of;

/// The client's capabilities travel unparsed, as `experimental`. Its root, however it was given,
/// becomes a workspace folder.
pub fn essentials(params: &Value) -> Value {
    let listed = params["workspaceFolders"].as_array().into_iter().flatten();
    let uri = |text: &Value| text.as_str()?.parse::<Uri>().ok();
    let mut folders: Vec<Uri> = listed.filter_map(|it| uri(&it["uri"])).collect();
    if folders.is_empty() {
        let root_path = || params["rootPath"].as_str().filter(|it| !it.is_empty());
        folders.extend(
            uri(&params["rootUri"]).or_else(|| uri_of(&path::absolute(root_path()?).ok()?)),
        );
    }
    let folders: Value = folders.iter().map(|uri| json!({"uri": uri, "name": ""})).collect();
    json!({
        "capabilities": {"experimental": params["capabilities"]},
        "clientInfo": {"name": params["clientInfo"]["name"].as_str().unwrap_or_default()},
        "workspaceFolders": folders,
    })
}
