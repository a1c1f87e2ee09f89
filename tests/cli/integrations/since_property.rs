//! `--since` spares the old side most of its work, and must say what linting all of it would.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use fastrand::Rng;
use itertools::Itertools;
use spec_lint_core::baseline::Known;
use spec_lint_core::config::Config;
use spec_lint_core::files::{CONFIG_FILE, Disk, Overlay, Root, path};
use spec_lint_core::rules;
use spec_lint_core::workspace::{Options, Workspace};

use super::support::*;
use crate::sandbox::Sandbox;

const CONFIGS: [&str; 3] = ["", "[model]\ntiers = ['small']\n", "[task]\ndialect = 'listed'\n"];
const ALL: [&str; 4] = ["--since", "HEAD", "--show", "info"];

/// Each file's text and run bit.
#[derive(Clone, Default, Debug)]
struct Files(BTreeMap<String, (String, bool)>);

impl Files {
    fn add(&mut self, path: &str, text: &str) {
        self.0.retain(|it, _| !path::is_within(it, path) && !path::is_within(path, it));
        if !text.is_empty() {
            self.0.insert(path.to_owned(), (text.to_owned(), false));
        }
    }

    fn add_example(&mut self, example: &str) {
        for (path, text) in rules::files_of(example) {
            if ![CONFIG_FILE, ".gitignore"].contains(&path::name(path)) {
                self.add(path, text);
            }
        }
    }

    fn change(&mut self, random: &mut Rng, examples: &[&str]) {
        let specs = self.0.iter().filter(|(path, _)| *path != CONFIG_FILE).collect_vec();
        let Some((path, (text, is_executable))) = random.choice(specs) else { return };
        let (path, text, is_executable) = (path.clone(), text.clone(), *is_executable);
        match random.u8(..8) {
            0 => self.add(&path, ""),
            1 | 2 => {
                let (folder, name) = (path::parent(&path), path::name(&path));
                let moved = match random.bool() || folder.is_empty() {
                    true => path::join(folder, &format!("x{name}")),
                    false => format!("{folder}x/{name}"),
                };
                self.add(&moved, &text);
                self.add(&path, if random.bool() { "" } else { &text });
            }
            3 => {
                let mut lines = text.split_inclusive('\n').collect_vec();
                lines.remove(random.usize(..lines.len()));
                self.add(&path, &lines.concat());
            }
            4 => _ = self.0.insert(path, (text, !is_executable)),
            5 => self.add(CONFIG_FILE, CONFIGS[random.usize(..CONFIGS.len())]),
            _ => self.add_example(examples[random.usize(..examples.len())]),
        }
    }

    /// Makes them all that `sandbox` holds beside its `.git`.
    fn write(&self, sandbox: &Sandbox) {
        for entry in fs::read_dir(sandbox.path("")).unwrap().map(Result::unwrap) {
            if entry.file_name() != ".git" {
                let path = entry.path();
                fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap();
            }
        }
        for (path, (text, _is_executable)) in &self.0 {
            sandbox.write(path, text);
            #[cfg(unix)]
            if *_is_executable {
                let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
                fs::set_permissions(sandbox.path(path), mode).unwrap();
            }
        }
        sandbox.git(&["add", "--all"]);
    }
}

fn linted_whole(folder: &Path) -> Workspace {
    let config = Config::in_files(&Root::at(folder.to_owned()), &Disk::new(folder));
    let options = Options { config: config.ok().unwrap(), ..Options::default() };
    let mut workspace = Workspace::new(Overlay::over(Disk::new(folder)), options);
    workspace.refresh();
    workspace
}

#[test]
fn the_news_are_those_of_linting_both_sides_whole() {
    let (mut random, all) = (Rng::with_seed(18), rules::all().collect_vec());
    let (then, now) = (Sandbox::committed(""), Sandbox::committed(""));
    let (mut news, mut hidden) = (0, 0);
    for _ in 0..40 {
        let chosen = (0..random.usize(1..10)).map(|_| all[random.usize(..all.len())]).collect_vec();
        let mut files = Files::default();
        files.add(CONFIG_FILE, CONFIGS[random.usize(..CONFIGS.len())]);
        for rule in &chosen {
            files.add_example(rule.bad);
            files.add_example(if random.u8(..3) == 0 { rule.good } else { "" });
        }
        files.write(&then);
        files.write(&now);
        now.commit();
        let before = files.clone();
        let examples = chosen.iter().flat_map(|it| [it.bad, it.good]).collect_vec();
        (0..random.usize(1..4)).for_each(|_| files.change(&mut random, &examples));
        files.write(&now);

        let (earlier, today) = (linted_whole(&then.path("")), linted_whole(&now.path("")));
        let mut expected = today.all_diagnostics();
        let known = Known::earlier(&earlier, &earlier.all_diagnostics(), &today);
        hidden += known.hide(&today, &mut expected).len();
        news += expected.len();
        let check = |args: &[&str], only: Option<&str>| {
            let wanted = expected.iter().filter(|it| only.is_none_or(|p| *p == *it.location.path));
            let wanted = wanted.map(|it| {
                format!("{} {}:{}", it.rule.id(), it.location.path, it.location.range.start.line)
            });
            let found = now.findings(&[&ALL, args].concat()).into_iter().sorted().collect_vec();
            assert_eq!(found, wanted.sorted().collect_vec(), "{args:?}\n{before:#?}\n{files:#?}");
        };
        check(&[], None);
        if let Some(named) = random.choice(today.all_diagnostics()) {
            check(&[&named.location.path], Some(&named.location.path));
            // What is not staged does not count, even if it is what the commit had.
            let text = before.0.get(&*named.location.path).map_or("Draft.\n", |it| &it.0);
            now.write(&*named.location.path, text);
        }
        check(&["--staged"], None);
    }
    assert!(news > 10 && hidden > 10, "{news} news, {hidden} old findings");
}

#[test]
fn an_edit_that_keeps_a_files_size_and_time_is_seen() {
    let sandbox = Sandbox::committed(PLAYBOOK);
    sandbox.backdate(WRITE);
    sandbox.git(&["update-index", "--assume-unchanged", WRITE]);
    sandbox.edit(WRITE, "  - work/hazards.md", "# - work/hazards.md");
    sandbox.backdate(WRITE);
    assert_eq!(sandbox.findings(SINCE), [format!("task/orphan-output {SURVEY}:6")]);
    assert_eq!(sandbox.findings(&["--staged", "--since", "HEAD"]), NONE);
}

#[test]
fn piped_text_is_compared_although_the_file_is_unchanged() {
    let (sandbox, path) = (Sandbox::with_agents(&["a"]), agent_path("a"));
    let mut command =
        sandbox.command(&[SINCE, &["--format", "json", "--stdin-filename", &path]].concat());
    let run = crate::sandbox::Run::of(&mut command, (flawed("a") + "[x](./x.md)\n").as_bytes());
    assert_eq!(run.findings(), [format!("skill/broken-link {path}:9")]);
}

#[test]
fn a_sha256_repository_is_compared_too() {
    let sandbox = Sandbox::new(PLAYBOOK);
    sandbox.git(&["init", "--object-format=sha256"]);
    sandbox.commit();
    sandbox.add_agent("a");
    sandbox.git(&["add", "--all"]);
    for args in [SINCE, &["--staged", "--since", "HEAD"]] {
        assert_eq!(sandbox.findings(args), [flaw(&agent_path("a"))]);
    }
}

#[test]
fn old_ignored_files_are_found_among_few_untracked_paths_and_among_many() {
    let sandbox = Sandbox::with_agents(&["a"]);
    sandbox.write(".git/info/exclude", "private*\n");
    for path in [".claude/agents/private.md", "new/.claude/agents/private-too.md"] {
        sandbox.write(path, flawed(path::name(path).trim_end_matches(".md")));
        sandbox.backdate(path);
    }
    for drafts in [1, 100] {
        (0..drafts).for_each(|at| sandbox.write(format!("draft[{at}].txt"), ""));
        sandbox.run(SINCE).ends(0, "3 old findings hidden");
    }
}

#[test]
fn with_no_finding_today_the_old_side_is_not_read() {
    let sandbox = Sandbox::with_agents(&["a"]);
    let tree = sandbox.git(&["rev-parse", "HEAD:.claude"]);
    let object = sandbox.path(format!(".git/objects/{}/{}", &tree[..2], tree[2..].trim_end()));
    fs::rename(object, sandbox.path(".git/lost")).unwrap();
    sandbox.run(SINCE).ends(2, "ls-tree");
    sandbox.edit(&agent_path("a"), "color: red\n", "");
    sandbox.run(SINCE).ends(0, "no findings");
    sandbox.run(&["--since", "absent"]).ends(2, "has no revision");
}
