use crate::engine::prelude::*;
use crate::formats::gate::index::Gates;
use crate::formats::gate::model::vocabulary::{self, KIND, Limit};
use crate::formats::gate::model::{AUTO_OPENER, Attribute, Attributes, AutoVerify, Gate, phases};
use crate::schema::{Threshold, meant_key};

pub static RULE: Rule = Rule {
    id: "gate/invalid-attribute",
    severity: Some(Severity::Warning),
    fixes: Fixes::Mixed,
    summary: "An attribute of a gate or an auto-verify marker does not do what it says.",
    why: "The hook rejects nothing. It ignores unknown keys and words with spaces around `=`, \
        keeps quotes and commas as part of a value, reads an unknown `kind` as `phase`, \
        skips `validates` on a `checkpoint` or `confirm`, and clamps `tool_budget` to 1-50 \
        and `ttl_minutes` to 1-30. Without `agent` and `phase`, the audit log cannot say \
        whose calls were approved. In a phase file, a numeric `phase` must be the file's. \
        Safe fixes remove the spaces, quotes or comma, or write \
        the clamped number. It is unsafe to correct a near miss, to close up a value of several \
        words, or to bring a limit into effect, which may approve more calls.",
    silent: "The value is a placeholder such as `<N>`. A gate needs no `phase` or `kind`.",
    bad: "\
-- .claude/agents/specific_instructions/scout/review.md --
::GATE:: id=route kind=chekpoint
Confirm the route.
::ENDGATE::
",
    good: "\
-- .claude/agents/specific_instructions/scout/review.md --
::GATE:: id=route kind=checkpoint
Confirm the route.
::ENDGATE::
",
};

pub fn check(index: &Gates<'_>, report: &mut Report<'_>) {
    for (_, file) in index.files() {
        let phase = phases::of_file(&file.document.path);
        for gate in &file.gates {
            other_phase(file.document, &gate.attributes, phase.as_deref(), report);
            // `gate/missing-id` reports an `id` that failed, and mends all spaces on its line.
            let failed_id = gate.attributes.attempt_at("id").filter(|_| gate.id().is_none());
            if failed_id.is_none_or(|id| *id.key != "id") {
                spaces(file.document, &gate.attributes, report);
            }
            keys_and_values(file.document, &gate.attributes, failed_id, report);
            ignored_checklist(file.document, gate, report);
        }
        for block in &file.auto_verifies {
            spaces(file.document, &block.attributes, report);
            keys_and_values(file.document, &block.attributes, None, report);
            missing_keys(file.document, block, report);
            other_phase(file.document, &block.attributes, phase.as_deref(), report);
        }
    }
}

fn replace(safety: Safety, file: &Document, span: Span, text: &str) -> Fix {
    Fix::writing(text, file, [Edit::replace(span, text)]).safety(safety)
}

/// Whether the attribute says how much an auto-verify block approves.
fn is_limit(attributes: &Attributes, attribute: &Attribute) -> bool {
    attributes.vocabulary.get(&attribute.key).and_then(Limit::of).is_some()
}

fn spaces(file: &Document, attributes: &Attributes, report: &mut Report<'_>) {
    for spaced in attributes.spaced.iter().filter(|it| !it.is_placeholder()) {
        let edit = Edit::replace(spaced.equals(), "=");
        let safety = Safety::safe_if(!attributes.has_loose_words && !is_limit(attributes, spaced));
        report
            .add(
                file.at(spaced.span()),
                format!("spaces around `=` make the hook drop {}", code(&*spaced.key)),
            )
            .help("write `key=value` as one word")
            .fix(Fix::new("Remove the spaces around `=`", file, [edit]).safety(safety));
    }
}

fn keys_and_values(
    file: &Document,
    attributes: &Attributes,
    except: Option<&Attribute>,
    report: &mut Report<'_>,
) {
    for (unknown, meant) in
        attributes.unknown().filter(|(it, _)| except.is_none_or(|id| id.key != it.key))
    {
        let known = || prose::one_of(attributes.vocabulary.names());
        report
            .add(
                file.at(unknown.key.span),
                format!("the hook ignores the unknown key {}", code(&*unknown.key)),
            )
            .help(format!("use {}", meant.map_or_else(known, code)))
            .fix(meant.map(|key| replace(Safety::Unsafe, file, unknown.key.span, key)));
    }
    for attribute in attributes.set.iter().filter(|it| !it.is_placeholder()) {
        match attributes.vocabulary.get(&attribute.key) {
            None => {}
            Some(_) if attribute.meant().span != attribute.value.span => punctuation(
                file,
                attribute,
                Safety::safe_if(!is_limit(attributes, attribute)),
                report,
            ),
            Some(key) if key.name == "kind" => kind(file, attribute, report),
            Some(key) => {
                Limit::of(key).into_iter().for_each(|limit| number(file, attribute, limit, report))
            }
        }
    }
}

fn punctuation(file: &Document, attribute: &Attribute, safety: Safety, report: &mut Report<'_>) {
    let (Attribute { key, value }, meant) = (attribute, attribute.meant());
    let is_mendable = !meant.is_empty() && !attribute.is_cut_short();
    let message =
        format!("the hook reads {} as {}, punctuation included", code(&**key), code(&**value));
    report
        .add(file.at(value.span), message)
        .help("write the value as one word, with no quotes or comma")
        .fix(is_mendable.then(|| replace(safety, file, value.span, meant.value)));
}

fn kind(file: &Document, Attribute { value, .. }: &Attribute, report: &mut Report<'_>) {
    if vocabulary::kind(value).is_some() {
        return;
    }
    let meant = meant_key(value, KIND.values.iter(), Threshold::TwoTypos);
    let message =
        format!("{} is no kind of gate, so the hook treats it as `phase`", code(&**value));
    report
        .add(file.at(value.span), message)
        .help(format!("use {}", meant.map_or_else(|| prose::one_of(KIND.allowed()), code)))
        .fix(meant.map(|kind| replace(Safety::Unsafe, file, value.span, kind)));
}

fn number(
    file: &Document,
    Attribute { key, value }: &Attribute,
    limit: Limit,
    report: &mut Report<'_>,
) {
    let (effective, is_digits) =
        (limit.effective(value), value.bytes().all(|it| it.is_ascii_digit()));
    // A marker in prose may end its sentence, and the hook reads the number all the same.
    if value.trim_end_matches('.').parse() == Ok(effective) {
        return;
    }
    report
        .add(
            file.at(value.span),
            format!("the hook reads {} as {effective}", code(format!("{}={}", **key, **value))),
        )
        .help(format!("write a whole number from {} to {}", limit.least, limit.most))
        .fix(is_digits.then(|| replace(Safety::Safe, file, value.span, &effective.to_string())));
}

/// A marker that was copied from another phase, and kept its number.
fn other_phase(
    file: &Document,
    attributes: &Attributes,
    own: Option<&str>,
    report: &mut Report<'_>,
) {
    let (Some(own), Some(written)) = (own, attributes.literal("phase")) else { return };
    let number = written.value.trim_end_matches('.');
    if phases::parts(number).is_none_or(|parts| Some(parts) == phases::parts(own)) {
        return;
    }
    let span = Span::new(written.span.start, written.span.start + number.len());
    report
        .add(
            file.at(span),
            format!("this is the file of phase {own}, but the hook records phase {number}"),
        )
        .help(format!("write `phase={own}`"))
        .fix(replace(Safety::Unsafe, file, span, own));
}

fn ignored_checklist(file: &Document, gate: &Gate, report: &mut Report<'_>) {
    let checklist = gate.attributes.literal("validates").filter(|it| it.value != "none");
    if let Some((validates, kind)) =
        checklist.and(gate.attributes.get("validates")).map(|it| (it, gate.kind()))
        && !vocabulary::advances(kind)
    {
        let message = format!(
            "the hook ignores `validates` on a `{}` gate, so nothing is validated",
            kind.name
        );
        report
            .add(file.at(validates.span()), message)
            .help("move it to the gate that ends the phase");
    }
}

fn missing_keys(file: &Document, block: &AutoVerify, report: &mut Report<'_>) {
    let attributes = &block.attributes;
    let required =
        attributes.vocabulary.keys.iter().filter(|key| key.is_required).map(|key| &*key.name);
    let missing: Vec<_> = required
        .filter(|key| attributes.get(key).or_else(|| attributes.attempt_at(key)).is_none())
        .collect();
    if !missing.is_empty() && !attributes.is_abridged {
        let keys = prose::one_of(&missing);
        let message = format!("`{AUTO_OPENER}` has no {keys}, so its audit log is incomplete");
        report.add(file.at(block.opener), message).parts(&missing).help(format!(
            "add {} on the same line",
            prose::all_of(missing.iter().map(|key| format!("{key}=...")))
        ));
    }
}
