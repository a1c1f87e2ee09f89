use super::prelude::*;
use super::rewrite::{self, Json, Layout};
use crate::formats::adapter::model::vocabulary::{self, Defect};
use crate::formats::adapter::model::{Dialect, Via, slug};
use crate::schema::Key;

pub static RULE: Rule = Rule {
    id: "adapter/invalid-contract",
    severity: Some(Severity::Error),
    fixes: Fixes::Mixed,
    summary: "A contract has an unknown type, lacks a mandatory key or has a value of the wrong kind.",
    why: "`train` refuses the adapter, or the layer cannot be run. The fixes add \
          `\"interpreter\": \"bash\"`, rename a misspelled mandatory key, set `type` to the one \
          payload that is there, turn a bare slug into a URI and put a lone `mcp` call in a list. \
          They are unsafe where they set `type`, or let a shell command run.",
    silent: "The contract only has extra keys, or `adapter/legacy-syntax` covers it.",
    bad: adapter!(contract!(r#""type": "shell", "shell": {"cmd": "make check"}"#)),
    good: adapter!(contract!(shell "make check")),
};

/// What to underline, what is wrong, the remedy, and the edit that makes it.
type Complaint = (Span, String, Option<String>, Option<Edit>);

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    let dialect = adapters.dialect;
    for (entry, contract) in adapters.contracts() {
        if adapters.is_squadrules() && contract.legacy().is_some() {
            continue;
        }
        let file = entry.adapter.file;
        for defect in contract.defects(dialect) {
            if matches!(defect, Defect::NotUri(_)) && entry.is_forward_hop(contract) {
                continue;
            }
            let sets_type =
                matches!(defect, Defect::UnknownType(_) | Defect::Missing { object: None, .. });
            let safety = Safety::safe_if(!sets_type && contract.kind() != "shell");
            let Some((span, fault, remedy, edit)) =
                complaint(file.text(), contract, dialect, defect)
            else {
                continue;
            };
            let message = format!("{fault}, so {} cannot run this layer", dialect.server());
            let finding = report.add(file.at(span), message);
            let Some(remedy) = remedy else { continue };
            let title = remedy[..1].to_uppercase() + &remedy[1..];
            match edit {
                Some(edit) => finding.fix(Fix::new(title, file, [edit]).safety(safety)),
                None => finding.help(remedy),
            };
        }
    }
}

fn complaint(
    text: &str,
    contract: &Contract,
    dialect: Dialect,
    defect: Defect<'_>,
) -> Option<Complaint> {
    let written = |value: &Node| value.as_str().map_or_else(|| code(&text[value.span]), code);
    Some(match defect {
        Defect::UnknownType(value) => {
            let (remedy, edit) = set_type(text, contract, dialect).unzip();
            let remedy = remedy.unwrap_or_else(|| known_types(contract.kind(), dialect));
            (value.span, format!("{} is not a contract type", written(value)), Some(remedy), edit)
        }
        Defect::Missing { key, object } => missing(text, contract, dialect, key, object),
        Defect::Misspelled { key, entry } if key.is_mandatory_in(dialect) => (
            entry.key.span,
            format!("{} stands where {} must", code(entry.name()), code(&key.name)),
            Some(format!("rename it to {}", code(&key.name))),
            edit::set_string(&entry.key, &key.name),
        ),
        Defect::Misspelled { .. } => return None,
        Defect::WrongKind { key, value, expected, is_item } => {
            let what = if is_item { "an item of " } else { "" };
            let (expected, found) = (in_words(expected), in_words(vocabulary::kind_of(value)));
            let fault = format!("{what}{} is {found} and not {expected}", code(&key.name));
            let payload = contract.payload().map(|it| &it.value);
            let lone_call = payload.and_then(|it| Some((it, it.entry("mcp")?)));
            let lone_call =
                lone_call.filter(|(_, it)| it.value.span == value.span && value.is_map());
            let edit = lone_call.map(|(payload, call)| rewrite::wrap_in_list(text, payload, call));
            (value.span, fault, Some(format!("make it {expected}")), edit)
        }
        Defect::Empty { key, value } => {
            (value.span, format!("{} is empty", code(&key.name)), None, None)
        }
        Defect::NotAllowed { key, value } => (
            value.span,
            format!("{} is not an allowed {}", written(value), code(&key.name)),
            Some(format!("use {}", prose::one_of(key.allowed()))),
            None,
        ),
        Defect::NotUri(value) => {
            let bare = contract.link(Via::Forward).filter(|name| name.scheme.is_none());
            let uri = slug::current_uri(bare.map_or("SLUG", |name| &name.slug));
            let edit = bare.and_then(|_| edit::set_string(value, &uri));
            let fault = format!("{} is not an adapter URI", written(value));
            (value.span, fault, Some(format!("write {}", code(uri))), edit)
        }
    })
}

fn missing(
    text: &str,
    contract: &Contract,
    dialect: Dialect,
    key: &Key,
    object: Option<&Node>,
) -> Complaint {
    let (span, owner) = match (contract.payload(), object) {
        (Some(payload), Some(it)) if it.span == payload.value.span => {
            (payload.key.span, code(payload.name()))
        }
        (_, Some(item)) => (item.span, "this call".to_owned()),
        (_, None) => (contract.kind_span(), format!("this {} contract", code(contract.kind()))),
    };
    let fix = match (&*key.name, object) {
        ("interpreter", _) => add_interpreter(text, contract)
            .map(|it| ("add `\"interpreter\": \"bash\"`".to_owned(), it)),
        (_, None) => set_type(text, contract, dialect),
        _ => None,
    };
    let (remedy, edit) = fix.unzip();
    let place =
        if object.is_some() { String::new() } else { format!(" inside {}", code(contract.kind())) };
    let remedy = remedy.unwrap_or_else(|| format!("set {}{place}", code(&key.name)));
    (span, format!("{owner} has no {}", code(&key.name)), Some(remedy), edit)
}

fn add_interpreter(text: &str, contract: &Contract) -> Option<Edit> {
    // One beside `type` is not read, but shows that bash may be the wrong guess.
    if contract.object.get("interpreter").is_some() {
        return None;
    }
    let (key, bash) = ("interpreter", Json::string("bash"));
    if let Some(payload) = contract.payload() {
        return rewrite::add_member(text, &payload.value, key, bash);
    }
    let cmd = contract.object.entry("cmd")?;
    let shell =
        Json::Object(vec![("cmd", Json::Written(text[cmd.value.span].into())), (key, bash)]);
    Some(Edit::replace(cmd.span(), Layout::of(text, &contract.object).members(&[("shell", shell)])))
}

/// Sets `type` to the contract's one payload key.
fn set_type(text: &str, contract: &Contract, dialect: Dialect) -> Option<(String, Edit)> {
    let present =
        vocabulary::payloads().map(|it| &*it.name).filter(|it| contract.object.get(it).is_some());
    let kind = near::only(present)
        .filter(|it| vocabulary::payload(it).is_some_and(|it| it.exists_in(dialect)))?;
    let edit = match contract.object.get("type") {
        Some(value) => Edit::replace(value.span, edit::double_quoted(kind)),
        None => rewrite::add_member(text, &contract.object, "type", Json::string(kind))?,
    };
    Some((format!("set `type` to {}", code(kind)), edit))
}

fn known_types(written: &str, dialect: Dialect) -> String {
    let known = vocabulary::payloads().filter(|it| it.exists_in(dialect)).map(|it| &*it.name);
    let known = prose::one_of(known);
    match vocabulary::payload(written) {
        Some(_) => {
            format!("use {known}; or, on SquadRules, set `[adapter] dialect = \"squadrules\"`")
        }
        None => format!("use {known}"),
    }
}

fn in_words(kind: &str) -> &'static str {
    match kind {
        "string" => "a string",
        "number" => "a number",
        "boolean" => "a boolean",
        "array" => "a list",
        "object" => "an object",
        _ => "null",
    }
}
