//! The server and `check --show info` find the same.

use std::fs;

use serde_json::{Value, json};
use spec_lint_core::files::path;
use spec_lint_core::prose;
use spec_lint_core::span::Span;

use crate::client::{Client, every_capability, items, text};
use crate::corpus::{Files, corpus, sandbox_of};
use crate::positions::Encoding;

/// Text that changes what a line means, or how wide it is.
const TYPED: [&str; 12] =
    ["", "\n", "😀", "é", "\u{2028}", ": ", "  - ", "---\n", "```", "\"", "# ", "x"];

fn served(client: &Client) -> Vec<Value> {
    let described = client.diagnostics().map(|(path, it)| {
        let related = items(&it["relatedInformation"]).iter().map(|it| {
            json!([client.path(&it["location"]["uri"]), it["location"]["range"], it["message"]])
        });
        let severity = ["error", "warning", "info"][it["severity"].as_u64().unwrap() as usize - 1];
        json!([path, it["range"], it["code"], severity, it["message"], related.collect::<Value>()])
    });
    described.collect()
}

/// What a fresh run finds in `files`, in the shape of [`served`].
fn checked(files: &Files, encoding: Encoding) -> Vec<Value> {
    let sandbox = sandbox_of(files);
    let range = |it: &Value| {
        let [start, end] =
            ["start", "end"].map(|end| it["range"][end]["offset"].as_u64().unwrap() as usize);
        // A finding can be about a folder that has a spec's name.
        let content = fs::read_to_string(sandbox.path(text(&it["path"]))).unwrap_or_default();
        encoding.range(&content, start..end)
    };
    let shown = |words: &Value| words.as_str().map(prose::printable);
    let report = sandbox.run(&["--show", "info", "--format", "json"]).json();
    let described = items(&report["diagnostics"]).iter().map(|it| {
        let related = items(&it["related"])
            .iter()
            .map(|it| json!([it["path"], range(it), shown(&it["message"])]));
        let message: Vec<String> =
            [&it["message"], &it["help"]].into_iter().filter_map(shown).collect();
        json!([
            it["path"],
            range(it),
            it["rule"],
            it["severity"],
            message.join("\nhelp: "),
            related.collect::<Value>()
        ])
    });
    described.collect()
}

#[test]
fn on_every_case_from_disk_and_from_buffers() {
    for (number, (name, files)) in corpus().into_iter().enumerate() {
        let encoding = [Encoding::Utf16, Encoding::Utf8][number % 2];
        let mut client = Client::new(sandbox_of(&files)).started(&[""], every_capability(encoding));
        let expected = checked(&files, encoding);
        assert_eq!(served(&client), expected, "{name}");
        let reported: Vec<String> = client.diagnostics().map(|(path, _)| path.into()).collect();
        for (path, text) in files.iter().filter(|(path, _)| reported.contains(path)) {
            client.open_with(path, &text.replace('\n', "\r\n"));
        }
        assert_eq!(served(&client), expected, "{name}, open");
    }
}

#[test]
fn after_random_edits_creations_and_deletions() {
    let mut projects = corpus();
    // An open file counts even if it is ignored, vendored or test data, and `check` refuses a
    // configuration with a typo.
    let hides = [".gitignore", "node_modules/", "fixtures/"];
    for (_, files) in &mut projects {
        files.retain(|(path, _)| !hides.iter().any(|it| path.contains(it)));
    }
    projects.retain(|(_, files)| files.len() >= 3);
    for seed in 0..24 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (name, original) = random.choice(&projects).unwrap();
        let encoding = [Encoding::Utf16, Encoding::Utf8][seed as usize % 2];
        let mut client =
            Client::new(sandbox_of(original)).started(&[""], every_capability(encoding));
        let specs: Files =
            original.iter().filter(|(path, _)| !path.ends_with(".toml")).cloned().collect();
        for step in 0..20 {
            let done = disturb(&mut client, &specs, &mut random);
            let exists = |path: &str| {
                client.buffers.contains_key(path) || client.sandbox.path(path).exists()
            };
            let paths = original.iter().map(|(path, _)| path).filter(|path| exists(path));
            let now: Files = paths.map(|path| (path.clone(), client.text(path))).collect();
            assert_eq!(
                served(&client),
                checked(&now, encoding),
                "{name}, seed {seed}, step {step}: {done}"
            );
        }
    }
}

/// Does one thing that an editor or another program might, and says what.
fn disturb(client: &mut Client, specs: &Files, random: &mut fastrand::Rng) -> String {
    let (path, original) = random.choice(specs).unwrap();
    let (_, other) = random.choice(specs).unwrap();
    let (is_open, is_saved) =
        (client.buffers.contains_key(path), client.sandbox.path(path).exists());
    let done = match random.u8(..10) {
        0 if is_open => {
            client.close(path);
            "closed"
        }
        1 if is_open => {
            client.sandbox.write(path, client.text(path));
            client.notify("textDocument/didSave", client.document(path));
            "saved"
        }
        2 | 3 if is_saved => {
            fs::remove_file(client.sandbox.path(path)).unwrap();
            // A fresh run sees no empty folders.
            _ = path::ancestors(path)
                .filter(|it| !it.is_empty())
                .try_for_each(|it| fs::remove_dir(client.sandbox.path(it)));
            client.report(&[path]);
            "deleted"
        }
        2..=4 => {
            client.sandbox.write(path, if random.bool() { original } else { other });
            client.report(&[path]);
            "written"
        }
        _ => {
            if !is_open {
                client.open_with(path, original);
            }
            type_at_random(client, path, other, random);
            "edited"
        }
    };
    client.settle();
    format!("{path} {done}")
}

fn type_at_random(client: &mut Client, path: &str, other: &str, random: &mut fastrand::Rng) {
    let text = client.text(path);
    let start = text.floor_char_boundary(random.usize(..=text.len()));
    if random.bool() {
        let end = text.floor_char_boundary(start + random.usize(..4));
        client.splice(path, start..end, random.choice(TYPED).unwrap());
    } else {
        let line = Span::empty(start).whole_lines(&text);
        let lines: Vec<&str> = other.split_inclusive('\n').collect();
        client.splice(
            path,
            line.range(),
            random.choice(lines).filter(|_| random.bool()).unwrap_or(""),
        );
    }
}
