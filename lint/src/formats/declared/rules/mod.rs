//! One file for each thing that a pack can ask. The pack gives the rule its id and its words.

mod contains;
mod duplicate;
mod forbid;
mod frontmatter;
mod linked_by;
mod links;
mod no_cycle;
mod sections;
mod unknown;

use itertools::Itertools;

use super::index::{File, Graph, Graphs};
use super::model::{Declared, Reading, Trial};
use super::pack::{Check, Test};
use crate::engine::{Document, Finding, Report, Reports, Safety};
use crate::files::{Place, path};
use crate::prose::code;
use crate::text::{head, on_one_line};

const LONGEST_NAME: usize = 2000;

pub(super) fn check_file(file: &Document, reports: &mut Reports<'_>) {
    let Some(spec) = file.spec::<Declared>().filter(|_| !file.is_unreadable()) else { return };
    for reading in &spec.readings {
        let pack = &reading.member.pack;
        for (at, check) in pack.checks.iter().enumerate() {
            let is_of = |kind: &usize| reading.member.kinds.contains(kind);
            let trial = reading.trials.iter().find(|it| it.check == at);
            match (&check.test, trial) {
                (Test::Frontmatter(kind), _) if is_of(kind) => {
                    Voice::run(check, reports, |voice| {
                        frontmatter::check(spec, &pack.kinds[*kind], voice)
                    });
                }
                (Test::Sections(kind), _) if is_of(kind) => {
                    Voice::run(check, reports, |voice| {
                        sections::check(spec, &pack.kinds[*kind], voice)
                    });
                }
                (Test::Contains(pattern), Some(trial)) => {
                    Voice::run(check, reports, |voice| {
                        contains::check(file, reading, trial, pattern, voice)
                    });
                }
                (Test::Forbid(_), Some(trial)) => {
                    Voice::run(check, reports, |voice| forbid::check(file, reading, trial, voice));
                }
                _ => {}
            }
        }
    }
}

pub(super) fn check_index(graphs: &Graphs<'_>, reports: &mut Reports<'_>) {
    for (name, graph) in graphs.each() {
        reports.once(graphs.project, name, |reports| check_graph(graph(), reports));
    }
}

fn check_graph(graph: &Graph<'_>, reports: &mut Reports<'_>) {
    for (at, check) in graph.pack.checks.iter().enumerate() {
        Voice::run(check, reports, |voice| match &check.test {
            Test::Duplicate(sort) => duplicate::check(graph, *sort, voice),
            Test::Unknown(sort) => unknown::check(graph, *sort, voice),
            Test::Links(sorts) => links::check(graph, at, sorts, voice),
            Test::LinkedBy(sorts) => linked_by::check(graph, at, sorts, voice),
            Test::NoCycle(sorts) => no_cycle::check(graph, at, sorts, voice),
            _ => {}
        });
    }
}

/// Reports in a check's own words, where it has any.
struct Voice<'a> {
    check: &'a Check,
    report: Report<'a>,
}

impl Voice<'_> {
    fn run(check: &Check, reports: &mut Reports<'_>, rule: impl FnOnce(&mut Voice<'_>)) {
        if let Some(report) = reports.of(&check.rule) {
            rule(&mut Voice { check, report });
        }
    }

    /// `name` is what `{name}` stands for, and identifies the finding in a baseline.
    fn say(
        &mut self,
        place: Place,
        name: &str,
        usual: String,
        hint: Option<String>,
    ) -> &mut Finding {
        let shown = head(name, LONGEST_NAME);
        let filled = |words: &String| on_one_line(&words.replace("{name}", shown));
        let help = hint.into_iter().chain(self.check.help.as_ref().map(filled)).join(" ");
        let finding = self.report.add(place, self.check.message.as_ref().map_or(usual, filled));
        if !help.is_empty() {
            finding.help(help);
        }
        finding.subject(shown)
    }

    /// `predicate` says what is wrong with an item, or with the whole file.
    fn say_of(
        &mut self,
        file: &Document,
        reading: &Reading,
        subject: Option<usize>,
        predicate: &str,
    ) {
        let Some(item) = subject.map(|it| &reading.items[it]) else {
            // The file's name is left out of the fingerprint, so that a baseline can follow a move.
            let name = path::name(&file.path);
            self.say(file.first_line(), name, format!("this file {predicate}"), None)
                .subject("file");
            return;
        };
        let noun = &reading.member.pack.items[item.sort].finder.name;
        let message = format!("{noun} {} {predicate}", code(&item.name.text));
        self.say(file.at(item.name.span), &item.name.text, message, None);
    }
}

/// The files to which the check at `check` applies.
fn trials<'g, 'p>(
    graph: &'g Graph<'p>,
    check: usize,
) -> impl Iterator<Item = (&'g File<'p>, &'p Trial)> {
    graph.files.iter().filter_map(move |file| {
        Some((file, file.reading.trials.iter().find(|it| it.check == check)?))
    })
}

/// In a file that a runtime loads, even a respelled key or value may grant something.
fn in_frontmatter(file: &Document, safety: Safety) -> Safety {
    if file.formats().count() > 1 { Safety::Unsafe } else { safety }
}
