//! Seeded properties over damaged copies of the cases in `corpus/`.

mod changes;
mod exercise;
mod promises;
mod scopes;

use std::collections::BTreeMap;
use std::{fs, io, panic};

use exercise::{exercise, files_of, options};
use fastrand::Rng;
use spec_lint_core::files::{FilePath, Files, Kind, Overlay, Target};
use spec_lint_core::workspace::{Diagnostic, Options, Replacement, Workspace};

const TYPOS: [&str; 24] = [
    "é",
    "😀",
    "İ",
    "\n",
    "\r",
    "\t",
    " ",
    ":",
    "\"",
    "'",
    "`",
    "```",
    "---",
    "#",
    "*",
    "[",
    "{",
    "{{",
    "\\",
    "§",
    "<!--",
    "- ",
    "\u{a0}",
    "<!-- spec-lint: ignore task, gate -->\n",
];

fn cases() -> Vec<String> {
    let list =
        |folder| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = list(concat!(env!("CARGO_MANIFEST_DIR"), "/../corpus/cases").into())
        .flat_map(list)
        .collect();
    files.sort();
    assert!(files.len() > 100);
    files.iter().map(|file| fs::read_to_string(file).unwrap()).collect()
}

fn damaged(text: &str, rng: &mut Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..rng.usize(1..6) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = text.floor_char_boundary(start + rng.choice([0, 0, 1, 3, 30]).unwrap());
        text.replace_range(
            start..end,
            if rng.usize(..4) == 0 { "" } else { rng.choice(TYPOS).unwrap() },
        );
    }
    text
}

fn lint(workspace: &mut Workspace) -> Vec<Diagnostic> {
    workspace.refresh();
    workspace.all_diagnostics()
}

#[test]
fn no_text_causes_a_panic_a_bad_span_or_a_restless_fix() {
    for case in cases() {
        let rng = &mut Rng::with_seed(case.len() as u64);
        for text in [case.clone(), damaged(&case, rng), damaged(&case, rng)] {
            assert!(panic::catch_unwind(|| exercise(&text, 12)).is_ok(), "{text}");
        }
    }
}

#[test]
fn every_fix_of_a_damaged_case_keeps_its_promises() {
    for case in cases() {
        let text = damaged(&case, &mut Rng::with_seed(case.len() as u64 + 1));
        let files: BTreeMap<&str, &str> = files_of(&text).into_iter().collect();
        let open = || Workspace::new(Overlay::from_iter(files.clone()), options(&files_of(&text)));
        let mut before = open();
        let (mut after, found) = (open(), lint(&mut before));
        for (finding, fix) in found.iter().flat_map(|it| it.fixes.iter().map(move |fix| (it, fix)))
        {
            let path = &fix.edits[0].location.path;
            let stored = files[&**path];
            after.set_buffer(path, Some(Replacement::apply(stored, &fix.edits).into()));
            after.refresh();
            // The fix loop refuses a fix that breaks its file.
            if !after.document(path).is_some_and(|it| it.is_broken()) {
                promises::hold(&before, &after, finding, fix);
            }
            after.set_buffer(path, Some(stored.into()));
        }
    }
}

#[test]
fn after_any_changes_the_findings_are_those_of_a_fresh_run() {
    for case in cases() {
        let (rng, original) = (&mut Rng::with_seed(case.len() as u64), files_of(&case));
        let mut files: BTreeMap<&str, String> = BTreeMap::new();
        let mut workspace = Workspace::new(Overlay::default(), options(&original));
        // What a client would hold, had it asked again only about the files said to have changed.
        let mut shown: BTreeMap<FilePath, Vec<Diagnostic>> = BTreeMap::new();
        for step in 0..original.len() + 6 {
            let (name, text) = original
                .get(step)
                .copied()
                .or_else(|| rng.choice(original.iter().copied()))
                .unwrap();
            match rng.usize(..4) {
                0 if step >= original.len() => files.remove(name),
                1 | 2 if step >= original.len() => files.insert(name, damaged(text, rng)),
                _ => files.insert(name, text.to_owned()),
            };
            workspace.set_buffer(&name.into(), files.get(name).map(|text| text.clone().into()));
            for path in workspace.refresh() {
                shown.insert(path.clone(), workspace.diagnostics(&path));
            }
            if step + 1 >= original.len() {
                let named = files.keys().chain([&""]).map(|name| FilePath::from(*name)).collect();
                let options = Options { named, ..options(&original) };
                let fresh = lint(&mut Workspace::new(Overlay::from_iter(files.clone()), options));
                assert_eq!(
                    shown.values().flatten().cloned().collect::<Vec<_>>(),
                    fresh,
                    "{files:#?}"
                );
            }
        }
    }
}

/// Lists in an order set by its seed, and fails on two files.
struct Unreliable(Overlay, u64);

impl Files for Unreliable {
    fn list(&self, folder: &str) -> io::Result<Vec<(String, Kind)>> {
        let mut names = self.0.list(folder)?;
        Rng::with_seed(self.1).shuffle(&mut names);
        Ok(names)
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        assert!(!path.ends_with("panics/SKILL.md"));
        match path.ends_with("vanished/SKILL.md") {
            true => Err(io::ErrorKind::NotFound.into()),
            false => self.0.read(path),
        }
    }

    fn resolve(&self, path: &str) -> Option<Target> {
        self.0.resolve(path)
    }
}

#[test]
fn the_order_of_a_listing_changes_nothing() {
    for case in cases() {
        let files = files_of(&case);
        let [first, second] = [1, 2].map(|seed| {
            let shuffled = Unreliable(Overlay::from_iter(files.clone()), seed);
            lint(&mut Workspace::new(Overlay::over(shuffled), options(&files)))
        });
        assert_eq!(first, second);
    }
}

#[test]
fn a_file_that_vanishes_or_causes_a_panic_is_named_and_the_others_are_checked() {
    let files = ["kept", "panics", "vanished"]
        .map(|name| (format!(".claude/skills/{name}/SKILL.md"), "---\n"));
    let found = lint(&mut Workspace::new(
        Overlay::over(Unreliable(Overlay::from_iter(files), 1)),
        options(&[]),
    ));
    assert_eq!(found.len(), 3);
    for (diagnostic, cause) in found.iter().zip(["never closed", "a bug in spec-lint", "not found"])
    {
        assert!(diagnostic.message.contains(cause), "{}", diagnostic.message);
    }
}

#[test]
fn a_damaged_declaration_is_refused_at_a_place_or_works() {
    let declaring = cases().into_iter().filter(|it| it.contains("[kind.")).map(|case| {
        let pack = files_of(&case).into_iter().find(|(_, text)| text.contains("[kind.")).unwrap().1;
        (pack.to_owned(), case.clone())
    });
    for (pack, case) in declaring {
        let rng = &mut Rng::with_seed(case.len() as u64);
        // Most damage to the whole only breaks the TOML, so every other round keeps to one string.
        let strings: Vec<&str> = pack.split(['\'', '"']).skip(1).step_by(2).collect();
        for round in 0..12 {
            let part = if round % 2 == 0 { &pack } else { *rng.choice(&strings).unwrap() };
            let text = case.replacen(&pack, &pack.replacen(part, &damaged(part, rng), 1), 1);
            assert!(panic::catch_unwind(|| exercise(&text, 3)).is_ok(), "{text}");
        }
    }
}
