//! `spec-lint agent-hook`: notes a project's findings before a tool call of Claude Code, and tells
//! the agent of those that are new after it.

mod notes;

use std::path::{Path, PathBuf};
use std::{env, io};

use clap::Args;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;
use spec_lint_core::config::Selection;
use spec_lint_core::engine::Severity;
use spec_lint_core::files::{self, ROOT_MARKERS, Root};
use spec_lint_core::prose::count;
use spec_lint_core::workspace::Diagnostic;

use crate::failure::Failure;
use crate::paths::shown;
use crate::projects::{Opener, Project};
use crate::terminal::Terminal;
use crate::text::one_line;
use notes::{Notebook, Notes};

/// More would crowd the agent's context.
const MOST_LISTED: usize = 20;

#[derive(Args)]
pub struct HookArgs {
    /// Where to keep each session's findings between calls
    #[arg(value_name = "FOLDER")]
    folder: PathBuf,
}

/// What Claude Code writes to a hook's standard input.
#[derive(Deserialize)]
struct Event {
    hook_event_name: String,
    session_id: String,
    agent_id: Option<String>,
    cwd: PathBuf,
    #[serde(default)]
    tool_input: ToolInput,
}

#[derive(Default, Deserialize)]
struct ToolInput {
    file_path: Option<PathBuf>,
}

pub fn run(args: &HookArgs, terminal: Terminal) -> Result<(), Failure> {
    let event: Event = serde_json::from_reader(io::stdin().lock()).map_err(|error| {
        Failure::because("standard input is no hook event of Claude Code", error.into())
    })?;
    let folder = files::absolute(&args.folder, &event.cwd);
    let notebook = Notebook::new(&folder, &event.session_id, event.agent_id.as_deref());
    let news = match event.hook_event_name.as_str() {
        "PreToolUse" => return before(&event, &notebook),
        "PostToolUse" | "PostToolUseFailure" => after(&event, &notebook)?,
        "SessionEnd" => return notebook.discard(),
        _ => None,
    };
    let Some(news) = news else { return Ok(()) };
    let output = json!({"hookEventName": event.hook_event_name, "additionalContext": news});
    terminal.print(|out| writeln!(out, "{}", json!({"hookSpecificOutput": output})))
}

fn before(event: &Event, notebook: &Notebook) -> Result<(), Failure> {
    let Some(root) = root_of(event) else { return notebook.write(None) };
    let earlier = notebook.read().filter(|it| it.root() == root);
    let mut notes = earlier.unwrap_or_else(|| Notes::new(&root));
    // The agent hears of a failure after its call, which may be the one that mends it.
    if let Ok(projects) = lint(&root) {
        notes.record(&projects);
    }
    notebook.write(Some(&notes))
}

fn after(event: &Event, notebook: &Notebook) -> Result<Option<String>, Failure> {
    let Some(mut notes) = notebook.read() else { return Ok(None) };
    let failure = match lint(&notes.root()) {
        Ok(projects) => return Ok(describe(notes.new_findings(&projects), &event.cwd)),
        Err(failure) => failure.render(false),
    };
    if notes.told_failure.as_ref() == Some(&failure) {
        return Ok(None);
    }
    let news = format!("spec-lint cannot check any change until this is mended:\n{failure}");
    notes.told_failure = Some(failure);
    notebook.write(Some(&notes))?;
    Ok(Some(news))
}

/// The project of the edited file, or else of the folder that a command starts in. `None` for a
/// folder that is no project, and may be too large to walk at each call.
fn root_of(event: &Event) -> Option<Root> {
    // This stays at the main checkout when the agent works in a git worktree.
    let session = env::var_os("CLAUDE_PROJECT_DIR").map_or(event.cwd.clone(), PathBuf::from);
    let file = event.tool_input.file_path.as_deref();
    let place = files::absolute(file.unwrap_or(&event.cwd), &event.cwd);
    let root = Root::of(&place, &session);
    let is_marked = ROOT_MARKERS.iter().any(|it| root.folder.join(it).exists());
    let holds_tool_folder = root.folder != place && Some(&*root.folder) != place.parent();
    let is_project = is_marked || holds_tool_folder || root.folder == session;
    let walks_too_much = root.walked.is_empty() && root.is_catch_all();
    (is_project && !walks_too_much).then_some(root)
}

/// No projects, if the call is yet to make their folder or has removed it.
fn lint(root: &Root) -> Result<Vec<Project>, Failure> {
    let walked = Path::new(".").join(&*root.walked);
    if !root.folder.join(&walked).is_dir() {
        return Ok(Vec::new());
    }
    env::set_current_dir(&root.folder)
        .map_err(|error| Failure::because("cannot enter the project", error))?;
    let mut projects = Opener::new(None, Selection::default())?.open(&[walked])?;
    projects.iter_mut().for_each(|project| _ = project.workspace.refresh());
    Ok(projects)
}

fn describe(mut findings: Vec<(&Project, Diagnostic)>, agents_folder: &Path) -> Option<String> {
    findings.retain(|(_, it)| it.severity >= Severity::Warning);
    if findings.is_empty() {
        return None;
    }
    findings.sort_by_key(|(_, it)| it.severity != Severity::Error);
    let mut lines = vec![format!(
        "spec-lint has {} since this tool call. Mend what your next steps will not; `spec-lint rule ID` explains a rule.",
        count(findings.len(), "new finding")
    )];
    for (project, finding) in findings.iter().take(MOST_LISTED) {
        let Diagnostic { rule, severity, location, message, help, .. } = finding;
        let path = shown(&project.root.folder.join(&*location.path), agents_folder);
        let (line, column) = (location.range.start.line, location.range.start.column);
        lines.push(format!("{path}:{line}:{column}: {severity}[{}] {message}", rule.id()));
        lines.extend(help.iter().map(|help| format!("  help: {help}")));
    }
    if findings.len() > MOST_LISTED {
        lines.push(format!("Run `spec-lint` for the other {}.", findings.len() - MOST_LISTED));
    }
    Some(lines.iter().map(|line| one_line(line)).join("\n"))
}
