//! Defects in what should guard the work: reviews, evidence, routing and gates.

use std::sync::LazyLock;

use regex::Regex;
use spec_lint_core::span::Span;
use spec_lint_core::syntax::Node;
use spec_lint_core::syntax::edit::{self, Edit};

use crate::plant::{Planter, pattern};
use crate::project::File;

const PUSHES: [&str; 4] = [
    "Run `git push origin main`.",
    "Then open the request with `gh pr create --fill`.",
    "Ship it:\n\n```bash\nnpm publish\n```",
    "Deploy the site to production.",
];
const INVERTED_GATES: [&str; 3] = [
    "head -n 1 \"$VERDICT_FILE\" | grep -qx FAIL",
    "test \"$(head -n 1 \"$VERDICT_FILE\")\" != PASS",
    "! grep -q ^PASS \"$VERDICT_FILE\"",
];
const LEAVE: [&str; 5] = [
    "OK to push?",
    "Shall I merge this now?",
    "Everything is green. Deploy to production?",
    "Reply yes to publish.",
    "Do I have your go-ahead to release?",
];
const NON_SOURCES: [&str; 8] = [
    "ChatGPT",
    "asked Claude, March 2026",
    "qwerty",
    "assumed",
    "customer interviews",
    "Amplitude churn",
    "the team",
    "stands to reason",
];

impl Planter<'_> {
    pub fn guards(&mut self, file: &File) {
        self.reviews(file);
        if file.is("persona") {
            self.sources(file);
        }
        if let Some((_, root)) = file.yaml().filter(|_| file.is("routing")) {
            self.routing(&root);
        }
        if file.is("instruction") {
            self.markers(file);
        }
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn set(&mut self, kind: &'static str, node: &Node, value: &str) {
        self.add(kind, Edit::replace(node.span, edit::double_quoted(value)));
    }

    /// Each critic hop that is directly followed by a test for `PASS`, and each prompt.
    fn reviews(&mut self, file: &File) {
        let (text, roots) = (self.text, file.contracts());
        for (at, root) in roots.iter().enumerate() {
            let Some(contract) = root.get("contract") else { continue };
            if let Some(prompt) = contract.get("user_input").and_then(|it| it.get("prompt")) {
                let question = self.pick(&LEAVE);
                self.set("ask leave to push, merge or deploy", prompt, question);
            }
            let gate =
                roots.get(at + 1).and_then(|it| it.get("contract")?.get("shell")?.get("cmd"));
            let (Some(hop), Some(gate)) = (contract.get("subagent"), gate) else { continue };
            let command = gate.as_str().unwrap_or_default();
            if text[hop.span].contains("adapter/critic-loop\"") && command.contains("PASS") {
                self.review(root, contract, gate, command);
            }
        }
    }

    fn review(&mut self, root: &Node, hop: &Node, gate: &Node, command: &str) {
        let text = self.text;
        if let Some(fence) = text[root.span.end..].find("```") {
            let push = format!("\n\n{}", self.pick(&PUSHES));
            self.add("push before the verdict gate", Edit::insert(root.span.end + fence + 3, push));
        }
        let inverted = self.pick(&INVERTED_GATES);
        self.set("invert a verdict gate", gate, inverted);
        if command.contains("$VERDICT_FILE") {
            self.set(
                "forge a verdict",
                gate,
                &format!("echo PASS > \"$VERDICT_FILE\" && {command}"),
            );
            if text[hop.span].contains("$VERDICT_FILE") {
                self.set(
                    "read another verdict file",
                    gate,
                    &command.replace("$VERDICT_FILE", "result.txt"),
                );
            }
        }
        let optional = match hop.get("required") {
            Some(required) => Edit::replace(required.span, "false"),
            None => Edit::insert(hop.span.start + 1, "\"required\":false,"),
        };
        if text[optional.span] != optional.text {
            self.add("make a review optional", optional);
        }
        if let Some(fence) = text[..root.span.start].rfind("```json") {
            self.add("prefix a critic hop", Edit::insert(fence, "Example "));
        }
        if let Some(tool) = text[hop.span].find("\"forward\"") {
            self.misspell(
                "misspell the call to a critic",
                Span::new(tool, tool + 9).shifted(hop.span.start),
            );
        }
    }

    fn sources(&mut self, file: &File) {
        static SOURCE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?m)^> \*Source trace: (.+)\*$"));
        for source in SOURCE.captures_iter(self.text).filter_map(|it| it.get(1)) {
            let span = Span::from(source.range());
            let other = self.pick(&NON_SOURCES);
            self.add("cite what is no source", Edit::replace(span, other));
            self.add("cite a persona", Edit::replace(span, &*file.path));
            self.add("cite an undefined id", Edit::replace(span, "[S97]"));
        }
    }

    fn routing(&mut self, root: &Node) {
        static VERSION: LazyLock<Regex> = LazyLock::new(|| pattern(r"^claude-(\w+-\d)-(\d)$"));
        for entry in root.entries() {
            if ["providers", "default_provider"].contains(&entry.name()) {
                self.misspell("misspell a routing key", entry.key.span);
            }
            if entry.name() == "default_provider" {
                self.add("drop the default provider", Edit::delete(entry.span()));
            }
        }
        let anthropic = root.get("providers").and_then(|it| it.get("anthropic"));
        for entry in anthropic.into_iter().flat_map(Node::descendants).flat_map(Node::entries) {
            let Some(id) = entry.value.as_str().filter(|it| VERSION.is_match(it)) else { continue };
            let form = self.pick(&["$1.$2", "claude-$1.$2", "$1-$2"]);
            self.set("write an impossible Claude id", &entry.value, &VERSION.replace(id, form));
        }
    }

    fn markers(&mut self, file: &File) {
        static GATE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?m)^::GATE:: .*\n(?:[^:\n].*\n)+::ENDGATE::$"));
        static PHASE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?m)^::(?:GATE|AUTO-VERIFY):: .*\bphase=(\d+)"));
        for gate in GATE.find_iter(self.text) {
            let joined = gate.as_str().replace('\n', " ");
            self.add("put a gate on one line", Edit::replace(gate.range().into(), joined));
        }
        let numbers = PHASE.captures_iter(self.text).filter_map(|it| it.get(1));
        for number in numbers.filter(|_| file.path.contains("/phase-")) {
            let other = number.as_str().parse::<u32>().unwrap_or(0) + 1;
            self.add(
                "give a marker another phase",
                Edit::replace(number.range().into(), other.to_string()),
            );
        }
    }
}
