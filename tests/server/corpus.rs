//! The projects in `corpus/`.

use std::fs;
use std::path::{Path, PathBuf};

use spec_lint_core::files::path;
use spec_lint_core::rules;

use crate::sandbox::Sandbox;

pub type Files = Vec<(String, String)>;

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|it| if it.is_dir() { files_in(&it) } else { vec![it] }).collect()
}

/// The demo and every case, by name.
pub fn corpus() -> Vec<(String, Files)> {
    let [corpus, demo] =
        ["corpus", "corpus/demo"].map(|it| Path::new(env!("CARGO_MANIFEST_DIR")).join(it));
    let cases =
        files_in(&corpus).into_iter().filter(|it| it.extension().is_some_and(|it| it == "case"));
    let cases = cases.map(|file| {
        let case = fs::read_to_string(&file).unwrap();
        let files =
            rules::files_of(&case).into_iter().filter(|(path, _)| !path.starts_with("fixed: "));
        (file.display().to_string(), files.map(|(path, text)| (path.into(), text.into())).collect())
    });
    let read = |it: PathBuf| {
        (path::slashed(it.strip_prefix(&demo).unwrap()), fs::read_to_string(it).unwrap())
    };
    cases.chain([("demo".into(), files_in(&demo).into_iter().map(read).collect())]).collect()
}

pub fn sandbox_of(files: &Files) -> Sandbox {
    let sandbox = Sandbox::new("");
    files.iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox
}
