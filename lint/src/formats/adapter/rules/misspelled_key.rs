use super::prelude::*;
use crate::formats::adapter::model::vocabulary::Defect;

pub static RULE: Rule = Rule {
    id: "adapter/misspelled-key",
    severity: Some(Severity::Warning),
    fixes: Fixes::Mixed,
    summary: "A contract has a key that the server does not know, in place of one that it does.",
    why: "Unknown keys are dropped without a word. A subagent then gets no instructions, a person no \
          question, or a command the default timeout. The fix renames the key. That is \
          unsafe for `required`, which can lift a block, and in a `shell` contract, where it changes \
          what runs.",
    silent: "The right key is there too, or the extra key resembles none.",
    bad: adapter!(contract!(r#""type": "user_input", "user_input": {"question": "Which week?"}"#)),
    good: adapter!(contract!(r#""type": "user_input", "user_input": {"prompt": "Which week?"}"#)),
};

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    for (Entry { adapter, .. }, contract) in adapters.contracts() {
        for defect in contract.defects(adapters.dialect) {
            if let Defect::Misspelled { key, entry } = defect
                && !key.is_mandatory_in(adapters.dialect)
            {
                let (written, meant) = (code(entry.name()), code(&key.name));
                let edit =
                    edit::set_string(&entry.key, &key.name).filter(|_| key.accepts(&entry.value));
                let is_turned_off = entry.name().starts_with(|c: char| !c.is_alphabetic());
                let safety = Safety::safe_if(
                    key.name != "required" && contract.kind() != "shell" && !is_turned_off,
                );
                report
                    .add(
                        adapter.file.at(entry.key.span),
                        format!("the server drops {written}: it reads {meant}"),
                    )
                    .help(format!("{meant}: {}", key.description()))
                    .fix(Fix::new(format!("Rename to {meant}"), adapter.file, edit).safety(safety));
            }
        }
    }
}
