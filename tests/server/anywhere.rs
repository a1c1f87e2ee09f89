//! Every request, at random places in the corpus.

use serde_json::{Value, json};
use spec_lint_core::span::Span;

use crate::client::{Client, every_capability, items};
use crate::corpus::{corpus, sandbox_of};
use crate::positions::Encoding;

const PLACES_IN_A_PROJECT: usize = 4;

#[test]
fn answers_fit_the_text_also_while_it_is_cut_short() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, files) in corpus() {
        let mut client =
            Client::new(sandbox_of(&files)).started(&[""], every_capability(Encoding::Utf16));
        for _ in 0..PLACES_IN_A_PROJECT {
            let (path, text) = random.choice(&files).unwrap();
            let offset = text.floor_char_boundary(random.usize(..=text.len()));
            let end_of_line = text[offset..].find('\n').map_or(text.len(), |it| offset + it);
            let resumes = random.choice([offset, offset, end_of_line, text.len()]).unwrap();
            client.open_with(path, &[&text[..offset], &text[resumes..]].concat());
            println!("{name}: {path} at byte {offset}, cut to {resumes}");
            ask_everything(&mut client, path, offset);
            client.close(path);
        }
    }
}

fn ask_everything(client: &mut Client, path: &str, offset: usize) {
    let (text, encoding) = (client.text(path), client.encoding);
    let mut params = client.document(path);
    params["position"] = encoding.position(&text, offset);
    params["range"] = encoding.range(&text, offset..offset);
    params["context"] = json!({"includeDeclaration": true, "diagnostics": [], "triggerKind": 1});
    params["newName"] = json!("renamed");
    let mut ask = |method: &str| client.request(&format!("textDocument/{method}"), params.clone());
    let [completions, hover, prepared, actions, definitions, references, ..] = [
        "completion",
        "hover",
        "prepareRename",
        "codeAction",
        "definition",
        "references",
        "documentSymbol",
        "foldingRange",
        "inlayHint",
    ]
    .map(&mut ask);

    for completion in items(&completions) {
        let span = encoding.span(&text, &completion["textEdit"]["range"]);
        assert!(
            span.start <= offset && offset <= span.end && !text[span].contains('\n'),
            "{completion}"
        );
    }
    for answer in [hover, prepared].iter().filter(|it| !it["range"].is_null()) {
        let span = encoding.span(&text, &answer["range"]);
        assert!(Span::from(span).whole_lines(&text).touches(offset), "{answer}");
    }
    for location in items(&definitions).iter().chain(items(&references)) {
        let target = client.path(&location["uri"]);
        assert!(client.sandbox.path(target).is_file(), "{location}");
    }
    let renamed = client.try_request("textDocument/rename", params).unwrap_or_else(|refusal| {
        assert_eq!(refusal["code"], -32803);
        Value::Null
    });
    for edit in items(&actions).iter().map(|it| &it["edit"]).chain([&renamed]) {
        let changes = items(&edit["documentChanges"]);
        for change in changes.iter().filter(|it| it["kind"].is_null()) {
            let uri = &change["textDocument"]["uri"];
            let is_new = changes.iter().any(|it| it["kind"] == "create" && it["uri"] == *uri);
            let text = if is_new { String::new() } else { client.text(&client.path(uri)) };
            let spans = items(&change["edits"]).iter().map(|it| encoding.span(&text, &it["range"]));
            assert!(spans.flat_map(|it| [it.start, it.end]).is_sorted(), "{change}");
        }
    }
}
