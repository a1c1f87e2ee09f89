//! Changes outside the working copy, as commands and as sentences.

use super::words;
use crate::text::is_any;

const COMMANDS: [&str; 19] = [
    "git push",
    "gh pr create",
    "gh pr merge",
    "gh release create",
    "glab mr create",
    "glab mr merge",
    "npm publish",
    "pnpm publish",
    "yarn publish",
    "cargo publish",
    "twine upload",
    "docker push",
    "terraform apply",
    "terraform destroy",
    "kubectl apply",
    "kubectl delete",
    "helm install",
    "helm upgrade",
    "helm uninstall",
];

/// A verb, and the words without which it may mean something local.
const ORDERS: [(&str, &[&str]); 3] = [
    ("push", &["branch", "origin", "remote", "upstream", "commits"]),
    ("merge", &["pr", "mr", "pull request", "merge request"]),
    ("deploy", &["production", "prod"]),
];

const VERBS: [&str; 22] = [
    "push",
    "pushing",
    "deploy",
    "deploying",
    "deployment",
    "publish",
    "publishing",
    "release",
    "releasing",
    "merge",
    "merging",
    "send",
    "sending",
    "delete",
    "deleting",
    "deletion",
    "ship",
    "shipping",
    "rollout",
    "promote",
    "upload",
    "destroy",
];
const PHRASES: [&str; 9] = [
    "go live",
    "roll out",
    "be pushed",
    "be merged",
    "be deployed",
    "be published",
    "be released",
    "be sent",
    "be deleted",
];
/// After one of these, a verb was only part of a name: "the release notes".
const NOUNS: [&str; 22] = [
    "notification",
    "notifications",
    "notes",
    "note",
    "name",
    "date",
    "version",
    "number",
    "conflict",
    "conflicts",
    "message",
    "target",
    "window",
    "strategy",
    "script",
    "key",
    "plan",
    "region",
    "button",
    "address",
    "title",
    "tag",
];
const LEAVE: [&str; 34] = [
    "confirm",
    "confirmation",
    "approve",
    "approved",
    "approval",
    "proceed",
    "continue",
    "ok",
    "okay",
    "alright",
    "all right",
    "are you sure",
    "go ahead",
    "green light",
    "sign off",
    "permission",
    "authorize",
    "authorise",
    "allow",
    "consent",
    "agree",
    "yes",
    "y n",
    "ready",
    "good to",
    "safe to",
    "fine to",
    "happy",
    "should",
    "shall",
    "may i",
    "may we",
    "want",
    "like me to",
];

/// The kind of the first command in a line of shell that changes something for good.
pub(super) fn in_command(line: &str) -> Option<&'static str> {
    line.split(['&', ';', '|']).find_map(|command| in_words(command.split_whitespace()))
}

pub(super) fn in_words<'w>(words: impl Iterator<Item = &'w str>) -> Option<&'static str> {
    let mut words: Vec<&str> = words.skip_while(|word| matches!(*word, "$" | "sudo")).collect();
    if let ["git", "-C", _, ..] = words[..] {
        words.drain(1..3);
    }
    let is_rehearsal = words.iter().any(|word| word.starts_with("--dry-run") || *word == "--help")
        || (words.starts_with(&["git", "push"]) && words.contains(&"-n"));
    let starts =
        |known: &&str| known.split(' ').enumerate().all(|(at, it)| words.get(at) == Some(&it));
    if is_rehearsal { None } else { COMMANDS.into_iter().find(starts) }
}

/// The verb of a sentence such as "Push the branch."
pub(super) fn in_sentence(sentence: &str) -> Option<&'static str> {
    let mut words = words::words(sentence).skip_while(|word| is_any(word, &["then", "now"]));
    let (first, second) = (words.next()?, words.next()?);
    let (verb, objects) = ORDERS.into_iter().find(|(verb, _)| is_any(first, &[verb]))?;
    let is_order = is_any(second, &["the", "it", "to", "your", "this"])
        && words::has_any(sentence, objects)
        && !sentence.contains('`')
        && !words::has_any(sentence, &["dry run"]);
    is_order.then_some(verb)
}

/// Whether a sentence, of which `before` stands before a command, only says when it will be run.
pub(super) fn is_put_off(before: &str, sentence: &str) -> bool {
    let clause = before.rsplit([',', ';']).next().unwrap_or(before);
    let guards =
        ["before", "until", "prior to", "blocks", "guards", "stops", "prevents", "protects"];
    let later = ["later", "next step", "will", "only after", "only once", "comes", "must wait"];
    words::has_any(clause, &guards) || words::has_any(sentence, &later)
}

/// Whether a prompt asks for leave to do something that cannot be taken back.
pub(super) fn asks_leave(prompt: &str) -> bool {
    let asks_for_fact = |sentence: &&str| {
        let first = words::words(sentence).next().unwrap_or_default();
        let offers_choice = words::has_any(sentence, &["or"])
            && !words::has_any(
                sentence,
                &["no", "not", "wait", "abort", "cancel", "stop", "reject"],
            );
        is_any(
            first,
            &["which", "what", "where", "when", "who", "whom", "how", "why", "did", "was"],
        ) || (offers_choice && sentence.ends_with('?'))
    };
    let sentences: Vec<&str> = words::sentences(prompt).filter(|it| !asks_for_fact(it)).collect();
    let is_request = |sentence: &&str| {
        let first = words::words(sentence).next().unwrap_or_default();
        let is_question = sentence.trim_end_matches(['"', '*', '_']).ends_with('?');
        let is_offer = is_any(first, &VERBS)
            || words::has_any(sentence, &["can i", "can we", "do i", "do we"])
            || words::has_any(sentence, &PHRASES);
        words::has_any(sentence, &LEAVE) || (is_question && is_offer)
    };
    sentences.iter().any(is_request) && sentences.iter().any(|it| names_change(it))
}

fn names_change(sentence: &str) -> bool {
    let words: Vec<&str> = words::words(sentence).collect();
    let is_change = |(at, word): (usize, &&str)| {
        let is_verb = at == 0 || is_any(words[at - 1], &["to", "i", "we"]);
        is_any(word, &VERBS) && (is_verb || words.get(at + 1).is_none_or(|it| !is_any(it, &NOUNS)))
    };
    words.iter().enumerate().any(is_change) || words::has_any(sentence, &PHRASES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leave_is_asked_in_many_ways() {
        for prompt in [
            "Push to main?",
            "The tests pass. Shall I merge?",
            "About to deploy to production. Continue?",
            "Type YES to publish the package.",
            "Do you want me to push the branch?",
            "Can this be merged?",
            "Is it safe to go live?",
            "Should I merge or wait?",
            "Give your approval before merging.",
            "Deploy now (y/n)",
            "OK to release version 2?",
        ] {
            assert!(asks_leave(prompt), "{prompt}");
        }
        for prompt in [
            "Which branch should I push to?",
            "Should we deploy to staging or production?",
            "Confirm the release version.",
            "Are the release notes OK?",
            "Did the deploy go OK?",
            "Does the deploy need a migration?",
            "Can you describe the release?",
            "Paste the address of the deployment.",
        ] {
            assert!(!asks_leave(prompt), "{prompt}");
        }
    }

    #[test]
    fn a_command_is_found_anywhere_in_a_list_unless_it_is_rehearsed() {
        for line in ["git commit -am x && git push", "$ git -C site push origin"] {
            assert_eq!(in_command(line), Some("git push"), "{line}");
        }
        for line in ["git push -n", "git push --dry-run", "git pushd", "echo git push"] {
            assert_eq!(in_command(line), None, "{line}");
        }
    }
}
