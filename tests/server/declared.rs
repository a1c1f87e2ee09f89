//! A standard that no pack covers, declared as `docs/declaring.md` teaches, in the editor.

use serde_json::json;

use crate::client::{Client, each, items};

const PACK: &str = "standards/ops.toml";
const ALERTS: &str = "services/ferry/alerts.md";
const RUNBOOK: &str = "services/ferry/runbook.md";
const INCIDENT: &str = "incidents/INC-7-queue.md";
const RUNBOOKS: &str = r###"
-- spec-lint.toml --
packs = ["standards/ops.toml"]
-- standards/ops.toml --
[kind.alerts]
files = ["services/<service>/alerts.md"]

[kind.runbook]
files = ["services/<service>/runbook.md"]
sections = ["## Steps", "## Escalation"]
frontmatter = "runbook.json"

[kind.postmortem]
files = ["incidents/INC-*.md"]

[item.alert]
in = "alerts"
line = '^- `([A-Za-z]+)`:'

[item.incident]
in = "postmortem"
file = '^INC-\d+'

[link.alert]
in = "runbook"
line = 'When `([A-Za-z]+)` fires'

[link.incident]
line = '\bINC-\d+'

[check.unhandled-alert]
each = "alert"
linked-by = "alert"
message = "the runbook does not say what to do about `{name}`"
-- standards/runbook.json --
{"properties": {"pager": {"enum": ["days", "always"], "description": "When someone answers."}}}
-- services/ferry/alerts.md --
- `QueueFull`: over 900 bookings wait
- `SlowGate`: boarding takes over a minute
-- services/ferry/runbook.md --
---
pager: always
---
## Steps
When `Queuefull` fires, add a worker, as in INC-7.
## Escalation
Call the harbour master.
-- services/tram/alerts.md --
- `WireDown`: no current
-- incidents/INC-7-queue.md --
# INC-7: The queue overflowed
"###;

#[test]
fn a_new_standard_gets_findings_fixes_navigation_and_rename() {
    let mut client = Client::on(RUNBOOKS);
    client.open(RUNBOOK);
    assert!(client.has(RUNBOOK, "ops/unknown-alert"));
    let actions = client.actions(RUNBOOK, "Queue|full", Some("quickfix"));
    assert_eq!(each(&actions, "title")[0], "Write `QueueFull`");
    client.apply(&actions[0]["edit"]);
    assert_eq!(client.findings(), [format!("{ALERTS} ops/unhandled-alert")]);

    client.replace(RUNBOOK, "## Esc", "When `` fires, open a second gate.\n## Esc");
    let offered = client.completions(RUNBOOK, "When `|` fires");
    assert_eq!(each(&offered, "label"), ["QueueFull", "SlowGate"]);
    client.apply_edits(RUNBOOK, &[offered[1]["textEdit"].clone()]);
    client.settle();
    assert_eq!(client.findings(), [""; 0]);

    assert!(client.hover(RUNBOOK, "Slow|Gate").contains("boarding takes over a minute"));
    assert!(client.hover(RUNBOOK, "pa|ger").contains("When someone answers."));
    assert_eq!(client.definitions(RUNBOOK, "INC|-7"), [format!("{INCIDENT}:1")]);
    assert_eq!(client.references(ALERTS, "Slow|Gate", false), [format!("{RUNBOOK}:6")]);
    let outline = client.request("textDocument/documentSymbol", client.document(ALERTS));
    assert_eq!(each(&outline, "name"), ["QueueFull", "SlowGate"]);
    assert_eq!(items(&client.request("workspace/symbol", json!({"query": "WireDown"}))).len(), 1);

    assert!(
        client.rename(RUNBOOK, "Slow|Gate", "Slow gate").unwrap_err().contains("would not find")
    );
    client.rename(RUNBOOK, "Slow|Gate", "GateJam").unwrap();
    client.rename(RUNBOOK, "INC|-7", "INC-8").unwrap();
    assert!(client.text(ALERTS).contains("`GateJam`:") && client.text(RUNBOOK).contains("INC-8."));
    assert!(client.text("incidents/INC-8-queue.md").starts_with("# INC-8:"));
    assert_eq!(client.findings(), [""; 0]);
}

#[test]
fn a_saved_pack_or_schema_takes_effect_and_a_bad_one_keeps_the_last_good() {
    let mut client = Client::on(RUNBOOKS);
    client.sandbox.write("standards/runbook.json", r#"{"required": ["owner"]}"#);
    client.until(|it| it.has(RUNBOOK, "ops/runbook-frontmatter"));

    client.replace(PACK, "linked-by", "linkedby");
    assert!(client.findings().contains(&format!("{PACK} -")));
    assert!(client.has(ALERTS, "ops/unhandled-alert"));
    client.replace(PACK, "linkedby", "severity = 'off'\nlinked-by");
    assert!(client.findings().iter().all(|it| it.starts_with(RUNBOOK)), "{:?}", client.findings());
}
