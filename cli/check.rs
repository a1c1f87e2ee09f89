//! `spec-lint check`

use std::io::{self, Read};
use std::path::Path;

use codespan_reporting::term::termcolor::WriteColor;
use spec_lint_core::config::{FailOn, Selection};
use spec_lint_core::engine::Severity;
use spec_lint_core::limits;
use spec_lint_core::prose::code;
use spec_lint_core::rules::Catalog;
use spec_lint_core::workspace::{Diagnostic, Workspace};

use crate::args::{CheckArgs, commands_hint};
use crate::failure::Failure;
use crate::new_findings::{self, Old};
use crate::output::{Format, Results};
use crate::projects::{Opener, Project};
use crate::staged::Staged;
use crate::summary::Summary;
use crate::terminal::Terminal;
use crate::{Verdict, fix, statistics};

pub fn run(args: &CheckArgs, terminal: Terminal) -> Result<Verdict, Failure> {
    if args.statistics && !matches!(args.format, Format::Pretty | Format::Concise | Format::Json) {
        return Err(Failure::new("--statistics has no form for code hosts")
            .help("use it with --format pretty, concise or json"));
    }
    let selection = Selection { select: args.select.clone(), ignore: args.ignore.clone() };
    let mut opener = Opener::new(args.config.as_deref(), selection)?;
    opener.staged = Staged::of(args.staged, args.flag_for_disk())?;
    opener.will_compare = args.since.is_some();
    opener.may_be_narrow = args.write_baseline.is_none();
    opener.is_single_run = true;
    let mut projects = open(&opener, args)?;
    check_selection(args, &projects)?;
    for Project { workspace, .. } in &mut projects {
        workspace.refresh();
        // A finding may have come from any file of the revision, which is laid out by today's.
        if args.since.is_some() && workspace.has_findings() {
            workspace.read_whole();
            workspace.refresh();
        }
    }
    let mut summary = Summary::default();
    if let Some(file) = &args.write_baseline {
        summary.recorded = Some(new_findings::write_baseline(file, &projects)?);
    }
    let old = Old::of(&projects, args, opener.staged.as_ref(), &mut summary.old)?;
    let vendored = fix::Vendored::new(args);
    let mut unwritten = Vec::new();
    let mut mended = fix::Mended::default();
    for (project, old) in projects.iter_mut().zip(&old) {
        if args.fix || args.diff {
            unwritten.extend(mend(project, old, args, &vendored, &mut mended, &mut summary));
        }
        project.workspace.refresh();
    }

    let mut verdict = Verdict::Passed;
    let mut results = Results::new(&projects);
    for (project, old) in projects.iter().zip(&old) {
        let mut findings = old.new_findings_counted(project, &mut summary.old);
        summary.add_project(project, &findings, args.verbose);
        findings.retain_mut(|diagnostic| {
            let fails = fail_on(&project.workspace, args).is_failed_by(diagnostic.severity);
            if fails {
                verdict = Verdict::Failed;
            }
            if !is_shown(diagnostic, &project.workspace, args) {
                summary.add_hidden(diagnostic.severity, fails);
                return false;
            }
            vendored.withhold(&project.root.folder, &project.workspace, diagnostic);
            summary.add_shown(diagnostic);
            true
        });
        if !args.statistics {
            results.omit(project, Diagnostic::cut_to_limit(&mut findings));
        }
        results.add(project, findings);
    }
    results.finish(summary.file_count());
    let write_findings = |out: &mut dyn WriteColor| match args.statistics {
        true => statistics::write(&results, args.format, args.allowed_fixes(), out),
        false => args.format.write(&results, out),
    };
    if let Some(staged) = &opener.staged {
        staged.revisions.check_complete()?;
    }

    if args.diff {
        terminal.print(|out| fix::write_patch(&mended.patch, out))?;
        terminal.say(mended.caveat());
        let may_fail = projects.iter().any(|it| fail_on(&it.workspace, args) != FailOn::Never);
        if may_fail && !mended.patch.is_empty() {
            verdict = Verdict::Failed;
        }
    } else if args.fix && args.stdin_filename.is_some() {
        // Standard output carries the file, as editors that pipe one through expect.
        terminal.print(|out| out.write_all(&fix::piped_file(&projects[0])))?;
        terminal.print_aside(write_findings)?;
    } else {
        terminal.print(write_findings)?;
    }
    let mut lines = summary.lines(args.diff);
    if !args.diff {
        lines.extend(
            results.omitted.iter().map(|(path, it)| format!("note: {} has {it}", code(path))),
        );
    }
    if args.fix || args.diff {
        lines.extend(vendored.notes(&projects[0]));
    }
    lines.extend(opener.staged.iter().flat_map(Staged::summary));
    let unsummarised = args.format.summarise(&results, &lines).err();
    terminal.say(summary.listing.into_iter().chain(lines));
    terminal
        .say(unsummarised.map(|error| format!("note: the job summary was not written: {error}")));
    // The process is about to end, and freeing a large project takes as long as walking it.
    std::mem::forget(results);
    std::mem::forget(projects);
    let last = unwritten.pop();
    unwritten.iter().for_each(|failure| terminal.complain(failure));
    last.map_or(Ok(verdict), Err)
}

/// Each project declares rules of its own, and one that knows a name is enough.
fn check_selection(args: &CheckArgs, projects: &[Project]) -> Result<(), Failure> {
    let catalogs = projects.iter().map(|it| Catalog::of(&it.options.config.settings));
    for selector in args.select.iter().chain(&args.ignore) {
        if !catalogs.clone().any(|it| it.knows(selector))
            && let Some(Err(unknown)) =
                catalogs.clone().next().map(|it| it.selector(selector.name()))
        {
            return Err(Failure::new(unknown.to_string()));
        }
    }
    Ok(())
}

fn open(opener: &Opener, args: &CheckArgs) -> Result<Vec<Project>, Failure> {
    let is_stdin = |path: &Path| path == Path::new("-");
    let Some(file) = &args.stdin_filename else {
        if args.paths.iter().any(|path| is_stdin(path)) {
            return Err(
                Failure::new("standard input needs a name").help("pass --stdin-filename PATH")
            );
        }
        let missing = args.paths.first().filter(|path| !path.exists() && opener.staged.is_none());
        return opener
            .open(&args.paths)
            .map_err(|it| it.help_if(missing.and_then(|it| commands_hint(it))));
    };
    if !args.paths.iter().all(|path| is_stdin(path)) {
        return Err(Failure::new("--stdin-filename cannot be combined with other paths"));
    }
    // A file that is passed through must come out whole, however large.
    let most = if args.fix { u64::MAX } else { limits::FILE_BYTES as u64 + 1 };
    let mut content = Vec::new();
    let read = io::stdin().take(most).read_to_end(&mut content);
    read.map_err(|error| Failure::because("cannot read standard input", error))?;
    Ok(vec![opener.open_with(file, content)?])
}

/// Applies fixes or, with `--diff`, adds them to the patch. Returns a failure for each file that
/// could not be written.
fn mend(
    project: &mut Project,
    old: &Old,
    args: &CheckArgs,
    vendored: &fix::Vendored,
    mended: &mut fix::Mended,
    summary: &mut Summary,
) -> Vec<Failure> {
    mended.catch_up(project);
    let mut fixed = project.workspace.fix(args.allowed_fixes(), |workspace| {
        let mut diagnostics = old.new_findings(workspace);
        diagnostics.retain(|it| is_shown(it, workspace, args));
        for diagnostic in &mut diagnostics {
            vendored.withhold(&project.root.folder, workspace, diagnostic);
            if args.stdin_filename.is_some() {
                diagnostic.keep_fixes_in_its_file();
            }
        }
        diagnostics
    });
    let mut failures = Vec::new();
    if args.diff {
        mended.preview(project, &mut fixed);
    } else if args.stdin_filename.is_none() {
        failures = mended.write(project, &mut fixed);
    }
    summary.add_fixed(&fixed);
    failures
}

fn fail_on(workspace: &Workspace, args: &CheckArgs) -> FailOn {
    args.fail_on.or(workspace.config().fail_on).unwrap_or_default()
}

/// Without `--show`, whatever fails the run is shown.
fn is_shown(diagnostic: &Diagnostic, workspace: &Workspace, args: &CheckArgs) -> bool {
    let default =
        if fail_on(workspace, args) == FailOn::Info { Severity::Info } else { Severity::Warning };
    diagnostic.severity >= args.show.unwrap_or(default)
}
