//! The defects that can be planted in a file. Nothing here asks whether a rule will notice.

use std::sync::LazyLock;

use fastrand::Rng;
use itertools::Itertools;
use regex::Regex;
use spec_lint_core::span::Span;
use spec_lint_core::syntax::edit::{self, Edit};
use spec_lint_core::syntax::{Node, Style};

use crate::playbook::Playbooks;
use crate::project::{File, unmask};

const OTHER_QUOTES: [&str; 3] = [
    "nobody answered the telephone until several weeks after the festival closed",
    "honestly the monthly invoices arrive printed upside down whenever printers jam",
    "my cousin borrowed those spreadsheets during harvest and never returned them",
];

pub struct Defect {
    pub kind: &'static str,
    pub edit: Edit,
    /// A finding in another file points to the defect if it names this.
    pub subject: String,
}

pub fn defects(file: &File, playbooks: &Playbooks<'_>, rng: &mut Rng) -> Vec<Defect> {
    let mut planter = Planter { text: &file.text, rng, defects: Vec::new() };
    if let Some((_, root)) = file.yaml() {
        if file.is("task") || file.is("template") || file.path.contains("playbook.y") {
            std::iter::once(&root)
                .chain(root.get("tasks").map_or(&[][..], Node::items))
                .for_each(|it| planter.task(it));
        }
        planter.definition(&root);
    }
    file.contracts()
        .iter()
        .filter_map(|root| root.get("contract"))
        .for_each(|it| planter.contract(it));
    if file.is("persona") {
        planter.persona();
    }
    planter.gates();
    planter.guards(file);
    planter.playbook(file, playbooks);
    for root in file.contracts() {
        let shell = root.get("contract").and_then(|it| it.get("shell"));
        let interpreter = shell.and_then(|it| it.get("interpreter")).and_then(Node::as_str);
        if let (Some(command), None | Some("bash" | "sh")) =
            (shell.and_then(|it| it.get("cmd")), interpreter)
        {
            planter.break_command(command);
        }
    }
    planter.defects
}

pub struct Planter<'a> {
    pub text: &'a str,
    pub rng: &'a mut Rng,
    defects: Vec<Defect>,
}

pub fn under<'n>(map: &'n Node, keys: &'static [&str]) -> impl Iterator<Item = &'n Node> {
    keys.iter().filter_map(|key| map.get(key))
}

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

impl Planter<'_> {
    fn task(&mut self, task: &Node) {
        under(task, &["inputs"]).for_each(|list| self.drop_each("drop an input", list));
        under(task, &["inputs", "outputs"])
            .flat_map(Node::one_or_many)
            .for_each(|it| self.misspell("misspell a path", it.span));
        let edges = under(task, &["depends_on", "dependencies"]).flat_map(Node::one_or_many);
        edges.for_each(|it| self.misspell("misspell a dependency", it.span));
        for checks in under(task, &["checks", "tests"]) {
            let is_only = checks.one_or_many().len() == 1;
            self.drop_each(
                if is_only { "drop the only check" } else { "drop one of several checks" },
                checks,
            );
            checks
                .items()
                .iter()
                .filter_map(|check| check.get("cmd"))
                .for_each(|it| self.or_true(it));
        }
    }

    fn definition(&mut self, root: &Node) {
        static TOOL: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"(?:^|[\s,"'\[])([A-Za-z][\w-]*)(?:\([^)]*\))?"#));
        under(root, &["model_tier"]).for_each(|it| self.misspell("misspell a tier", it.span));
        for list in
            under(root, &["tools", "allowed-tools", "disallowedTools"]).flat_map(Node::one_or_many)
        {
            for name in TOOL.captures_iter(&self.text[list.span]).filter_map(|it| it.get(1)) {
                self.misspell("misspell a tool", Span::from(name.range()).shifted(list.span.start));
            }
        }
    }

    fn contract(&mut self, contract: &Node) {
        static URI: LazyLock<Regex> = LazyLock::new(|| pattern(r"\w+://adapter/([a-z0-9-]+)"));
        let written = &self.text[contract.span];
        for slug in URI.captures_iter(written).filter_map(|it| it.get(1)) {
            self.misspell("misspell a slug", Span::from(slug.range()).shifted(contract.span.start));
        }
        under(contract, &["shell"])
            .chain([contract])
            .filter_map(|it| it.get("cmd"))
            .for_each(|it| self.or_true(it));
        if let Some(uri) = contract.get("subagent").and_then(|_| URI.find(written)) {
            let forward =
                format!(r#"{{"type":"forward","forward":{{"target":"{}"}}}}"#, uri.as_str());
            self.add(
                "turn a subagent hop into a forward hop",
                Edit::replace(contract.span, forward),
            );
        }
    }

    fn persona(&mut self) {
        static SLUG: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?im)^[-* ]*slug[*: ]+`?([\w-]+)"));
        static TRACE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?im)^[> *_]*source trace:.*\n(?: *>.*\n)*"));
        static QUOTE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?s)["“](.+)["”]"#));
        for slug in SLUG.captures_iter(self.text).filter_map(|it| it.get(1)) {
            self.misspell("misspell a slug", slug.range().into());
        }
        for trace in TRACE.find_iter(self.text) {
            self.add("remove a trace", Edit::delete(trace.range().into()));
            if let Some(quote) = QUOTE.captures(trace.as_str()).and_then(|it| it.get(1)) {
                let other = OTHER_QUOTES[self.rng.usize(..OTHER_QUOTES.len())];
                self.add(
                    "change a cited quote",
                    Edit::replace(Span::from(quote.range()).shifted(trace.start()), other),
                );
            }
        }
    }

    fn gates(&mut self) {
        static CLOSER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^ *::ENDGATE:: *$\n?"));
        CLOSER
            .find_iter(self.text)
            .for_each(|it| self.add("unclose a gate", Edit::delete(it.range().into())));
    }

    fn drop_each(&mut self, kind: &'static str, list: &Node) {
        (0..list.one_or_many().len()).for_each(|index| self.drop_one(kind, list, index));
    }

    pub fn drop_one(&mut self, kind: &'static str, list: &Node, index: usize) {
        let items = list.one_or_many();
        let item = &items[index];
        let span = match (list.is_list() && list.style == Style::Block, items.get(index + 1)) {
            (true, _) => item.span.whole_lines(self.text),
            (false, Some(next)) => Span::new(item.span.start, next.span.start),
            (false, None) => item.span,
        };
        let subject = unmask(item.as_text().unwrap_or(&self.text[item.span]));
        self.defects.push(Defect { kind, edit: Edit::delete(span), subject });
    }

    fn or_true(&mut self, command: &Node) {
        let text = command.as_text().unwrap_or_default().trim_end();
        if text.ends_with("|| true") {
            return;
        }
        let end = text.len();
        if let Some(edit) = edit::replace_in_string(self.text, command, end..end, " || true") {
            self.add("append `|| true`", Edit { text: unmask(&edit.text), ..edit });
        }
    }

    /// Drops, doubles, swaps or replaces a letter, outside any `{{placeholder}}`.
    pub fn misspell(&mut self, kind: &'static str, span: Span) {
        let written = &self.text[span];
        let is_typed =
            |at: usize| written[..at].matches("{{").count() == written[..at].matches("}}").count();
        let pairs = written.char_indices().tuple_windows().map(|((at, a), (_, b))| (at, a, b));
        let pairs = pairs.filter(|(at, a, b)| {
            a.is_ascii_alphabetic() && b.is_ascii_alphabetic() && a != b && is_typed(*at)
        });
        let Some((at, a, b)) = self.rng.choice(pairs.collect_vec()) else { return };
        let typo = match self.rng.usize(..4) {
            0 => format!("{a}"),
            1 => format!("{a}{b}{b}"),
            2 => format!("{b}{a}"),
            _ => format!("{a}{}", if b == 'x' { 'z' } else { 'x' }),
        };
        let edit = Edit::replace(Span::new(at, at + 2).shifted(span.start), typo);
        self.defects.push(Defect {
            kind,
            edit,
            subject: written.trim_matches(['"', '\'']).to_owned(),
        });
    }

    pub fn add(&mut self, kind: &'static str, edit: Edit) {
        self.defects.push(Defect { kind, subject: self.text[edit.span].to_owned(), edit });
    }
}
