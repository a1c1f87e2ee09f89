//! The defects that can be planted in a playbook's checks, spawns, goals and resources.

use std::sync::LazyLock;

use regex::Regex;
use spec_lint_core::files::path;
use spec_lint_core::span::Span;
use spec_lint_core::syntax::edit::{self, Edit};
use spec_lint_core::syntax::{Node, frontmatter};

use crate::plant::{Planter, pattern, under};
use crate::project::{File, mask, unmask};

const SENTENCES: [&str; 5] = [
    "The report covers every region",
    "all screens render without errors",
    "Output is valid JSON",
    "Verify that the summary names each author",
    "No placeholder text remains",
];

/// The YAML of each task, template and manifest of a project.
pub struct Playbooks<'f>(Vec<(&'f File, Node)>);

impl<'f> Playbooks<'f> {
    pub fn of(files: &'f [File]) -> Self {
        let is_ours = |it: &&File| ["task", "template", "playbook"].iter().any(|kind| it.is(kind));
        Self(files.iter().filter(is_ours).filter_map(|it| Some((it, it.yaml()?.1))).collect())
    }

    fn named(&self, name: &str) -> Option<&Node> {
        self.0.iter().find(|(file, _)| folder_name(file) == name).map(|(_, root)| root)
    }

    /// Whether a file other than `file` has `path` among its outputs.
    fn produce(&self, path: &str, file: &File) -> bool {
        let mut others = self.0.iter().filter(|(it, _)| it.path != file.path);
        others.any(|(_, root)| texts(root, &["outputs"]).any(|it| it == path))
    }
}

fn folder_name(file: &File) -> &str {
    path::name(path::parent(&file.path))
}

fn texts<'n>(map: &'n Node, keys: &'static [&str]) -> impl Iterator<Item = &'n str> {
    under(map, keys).flat_map(Node::one_or_many).filter_map(Node::as_str)
}

fn commands(map: &Node) -> impl Iterator<Item = &Node> {
    under(map, &["checks", "tests"]).flat_map(Node::items).filter_map(|it| it.get("cmd"))
}

impl Planter<'_> {
    pub fn playbook(&mut self, file: &File, all: &Playbooks<'_>) {
        let Some((_, root)) = all.0.iter().find(|(it, _)| it.path == file.path) else { return };
        for command in commands(root) {
            self.break_command(command);
            let is_declared = |path: &str| texts(root, &["inputs", "outputs"]).any(|it| it == path);
            self.misspell_in("misspell a declared path in a check", command, is_declared);
        }
        for goal in under(root, &["goals"]).flat_map(Node::items) {
            for command in commands(goal) {
                self.break_command(command);
                self.misspell_in("misspell an output in a goal", command, |it| {
                    all.produce(it, file)
                });
            }
            if let Some(checks) = goal.entry("checks").filter(|it| !it.value.items().is_empty()) {
                self.add("drop a goal's checks", Edit::replace(checks.span(), "checks: []"));
            }
        }
        if file.is("playbook") {
            if let Some(tasks) = root.entry("tasks").filter(|_| all.0.len() == 1) {
                self.add(
                    "put the only tasks under `steps`",
                    Edit::replace(tasks.key.span, "steps"),
                );
            }
            return;
        }
        self.contract_parts(file, root, all);
        self.cycles(file, root, all);
        self.spawns(all);
    }

    /// Each way for a command never to pass, and one never to fail.
    pub fn break_command(&mut self, command: &Node) {
        let Some(text) = command.as_str().map(str::trim_end) else { return };
        let sentence = SENTENCES[self.rng.usize(..SENTENCES.len())];
        let mut set = |kind, value: &str| {
            if let Some(edit) = edit::set_string(command, value) {
                self.add(kind, Edit { text: unmask(&edit.text), ..edit });
            }
        };
        set("write a sentence for a command", sentence);
        set("break a command off", &format!("{text} &&"));
        if let Some(at) = text.rfind(['"', '\'']) {
            set("drop a closing quote", &[&text[..at], &text[at + 1..]].concat());
        }
        if let ["test", flag, file] = text.split(' ').collect::<Vec<_>>()[..] {
            set("drop the spaces in `[ … ]`", &format!("[{flag} {file}]"));
            set("test with `find` alone", &format!("find . -name {}", path::name(file)));
        }
    }

    fn misspell_in(
        &mut self,
        kind: &'static str,
        command: &Node,
        is_target: impl Fn(&str) -> bool,
    ) {
        static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\w./*{}-]*[./][\w./*{}-]+"));
        for word in WORD.find_iter(&self.text[command.span]) {
            if is_target(&mask(word.as_str())) {
                self.misspell(kind, Span::from(word.range()).shifted(command.span.start));
            }
        }
    }

    fn contract_parts(&mut self, file: &File, root: &Node, all: &Playbooks<'_>) {
        if let Some(edit) = edit::add_to_list(self.text, root, "references", "notes/house-style.md")
        {
            self.add("refer to a missing file", edit);
        }
        let body = &self.text[frontmatter::body_start(self.text)..];
        for list in under(root, &["inputs"]) {
            for (index, input) in list.one_or_many().iter().enumerate() {
                let Some(path) = input.as_str() else { continue };
                if let Some(edit) = edit::set_string(input, &format!("/Users/mara/{path}")) {
                    self.add(
                        "move an input to a home folder",
                        Edit { text: unmask(&edit.text), ..edit },
                    );
                }
                if file.is("task") && body.contains(path) && all.produce(path, file) {
                    self.drop_one("drop a hand-off that the prompt names", list, index);
                }
            }
        }
        let is_gateway = texts(root, &["mode"]).any(|it| it == "gateway");
        if let Some(artifact) = root.get("handoff").and_then(|it| it.get("artifact"))
            && is_gateway
        {
            self.misspell("misspell a gateway's artifact", artifact.span);
        }
        let pasted = format!("pasted: \"{}\"", "A line of a document.\\n".repeat(12));
        let vars = root.get("vars").filter(|it| it.is_map());
        if let Some(edit) = vars.and_then(|it| edit::append(self.text, it, &pasted)) {
            self.add("paste a document into a var", edit);
        }
    }

    /// Makes the task wait for each one that waits for it.
    fn cycles(&mut self, file: &File, root: &Node, all: &Playbooks<'_>) {
        for (other, theirs) in all.0.iter().filter(|(it, _)| it.is("task") && file.is("task")) {
            if texts(theirs, &["depends_on", "dependencies"]).any(|it| it == folder_name(file))
                && let Some(edit) =
                    edit::add_to_list(self.text, root, "depends_on", folder_name(other))
            {
                self.add("close a cycle", edit);
            }
        }
    }

    fn spawns(&mut self, all: &Playbooks<'_>) {
        static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r#"(?m)^ *converge spawn (?:"[^"]*"|[\w-]+) +([a-z][\w-]*)(?:.*\\\n)*.*"#)
        });
        static FILE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"(?m)(?:^|')template: ([a-z][\w-]*)(?:\n|\\n)params:.*(?:\n .*)*")
        });
        static VAR: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"--var "?(\w+)=|(?:\n|\\n)  (\w+):"#));
        for spawn in COMMAND.captures_iter(self.text).chain(FILE.captures_iter(self.text)) {
            let (Some(whole), Some(name)) = (spawn.get(0), spawn.get(1)) else { continue };
            let Some(template) = all.named(name.as_str()) else { continue };
            self.misspell("misspell a spawn's template", name.range().into());
            let vars = VAR.captures_iter(whole.as_str()).filter_map(|it| it.get(1).or(it.get(2)));
            for var in vars {
                let declared = template.get("vars").and_then(|it| it.get(var.as_str()));
                if declared.is_some_and(Node::is_null) {
                    let span = Span::from(var.range()).shifted(whole.start());
                    self.misspell("misspell a spawn's required var", span);
                }
            }
        }
    }
}
