//! Imports run one way: see `docs/architecture.md`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// A module may import those of its own line and of the lines above it.
const LAYERS: [&[&str]; 9] = [
    &["deferred", "limits", "near", "parallel", "prose", "secret", "span", "text"],
    &["files"],
    &["settings", "syntax"],
    &["engine"],
    &["schema"],
    &["formats"],
    &["rules"],
    &["config"],
    &["workspace", "baseline"],
];

/// Besides `agent`, which every format may import.
const BETWEEN_FORMATS: [(&str, &str); 1] = [("persona", "tier")];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    let is_test = |path: &Path| path.ends_with("tests.rs") || path.ends_with("editor.rs");
    files.filter(|it| it.extension().is_some_and(|it| it == "rs") && !is_test(it)).collect()
}

/// Each pair of a module directly in `folder` and a module that it names after `prefix`.
fn imports(folder: &str, prefix: &str) -> BTreeSet<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let path = Regex::new(&format!(r"\b{prefix}::(?:(\w+)|\{{([^;]*)\}};)")).unwrap();
    let mut found = BTreeSet::new();
    for file in sources(&folder) {
        let first = file.strip_prefix(&folder).unwrap().iter().next().unwrap();
        let module = first.to_str().unwrap().trim_end_matches(".rs");
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code: String = code.lines().filter(|it| !it.trim_start().starts_with("//")).collect();
        for named in path.captures_iter(&code) {
            let names = named.get(1).or(named.get(2)).unwrap().as_str().split(',').map(str::trim);
            let others = names.filter(|it| *it != module && it.starts_with(char::is_lowercase));
            found.extend(others.map(|it| (module.to_owned(), it.to_owned())));
        }
    }
    assert!(!found.is_empty());
    found
}

#[test]
fn a_module_imports_none_below_it() {
    let layer = |module: &str| {
        let at = LAYERS.iter().position(|it| it.contains(&module));
        at.unwrap_or_else(|| panic!("`{module}` is in no layer"))
    };
    let mut against = imports("src", "crate");
    against.retain(|(from, to)| layer(from) < layer(to));
    assert_eq!(against, BTreeSet::new());
}

#[test]
fn a_format_imports_only_the_formats_that_it_builds_on() {
    let mut against = imports("src/formats", "crate::formats");
    against.retain(|(from, to)| to != "agent" && !BETWEEN_FORMATS.contains(&(from, to)));
    assert_eq!(against, BTreeSet::new());
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    for folder in ["src", "../cli"] {
        let mut left = imports(folder, "crate");
        // An import of a module that imports nothing is in no circle.
        while let Some(leaf) =
            left.iter().find(|(_, to)| left.iter().all(|(from, _)| from != to)).cloned()
        {
            left.remove(&leaf);
        }
        assert_eq!(left, BTreeSet::new(), "in {folder}");
    }
}
