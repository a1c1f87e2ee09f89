//! Whether a script can fail.

use std::ops::Range;

use brush_parser::ast::{
    self, AndOr, CompoundCommand, CompoundListItem, Pipeline, SeparatorOperator, SourceLocation,
};
use itertools::Itertools;

use super::commands::{self, Inventory};
use super::parsed::Parsed;
use super::{Command, MaskedTest, Verdict, obstacle};

/// At the end of a pipeline these read standard input, and succeed whatever it holds.
const FILTERS: [&str; 7] = ["wc", "cat", "head", "tail", "tee", "tr", "cut"];
const FIND_TESTS: &str =
    "-name -iname -path -ipath -regex -iregex -type -size -empty -newer -mtime -mmin";

pub(super) fn judge(parsed: &Parsed<'_>, inventory: &Inventory) -> Verdict {
    if let Some(obstacle) = obstacle::of(parsed, inventory) {
        return Verdict::NeverPasses(obstacle);
    }
    if inventory.is_opaque {
        return Verdict::Opaque;
    }
    if parsed.list_passes(parsed.items()) {
        return Verdict::AlwaysPasses { tail: parsed.tail() };
    }
    let may_look_at_status = inventory.branches || parsed.text.contains("$?");
    let masked = if may_look_at_status { Vec::new() } else { parsed.masked_tests() };
    if masked.is_empty() { Verdict::CanFail } else { Verdict::MasksFailure(masked) }
}

/// `None` if the text is opaque.
fn always_passes(text: &str) -> Option<bool> {
    let parsed = Parsed::new(text).filter(|parsed| !Inventory::of(parsed).is_opaque)?;
    Some(parsed.list_passes(parsed.items()))
}

impl Parsed<'_> {
    fn list_passes<'a>(
        &self,
        mut items: impl DoubleEndedIterator<Item = &'a CompoundListItem>,
    ) -> bool {
        let Some(CompoundListItem(chain, SeparatorOperator::Sequence)) = items.next_back() else {
            return false;
        };
        chain.additional.iter().fold(
            self.pipeline_passes(&chain.first),
            |passes, next| match next {
                AndOr::And(pipeline) => passes && self.pipeline_passes(pipeline),
                AndOr::Or(pipeline) => passes || self.pipeline_passes(pipeline),
            },
        )
    }

    fn pipeline_passes(&self, pipeline: &Pipeline) -> bool {
        match pipeline.seq.last().filter(|_| !pipeline.bang) {
            Some(ast::Command::Simple(command)) => {
                let command = commands::simple(self, command);
                command_passes(&command) || (pipeline.seq.len() > 1 && is_filter(&command))
            }
            Some(ast::Command::Compound(CompoundCommand::Subshell(it), _)) => {
                self.list_passes(it.list.0.iter())
            }
            Some(ast::Command::Compound(CompoundCommand::BraceGroup(it), _)) => {
                self.list_passes(it.list.0.iter())
            }
            _ => false,
        }
    }

    /// The last `|| …` or the last item, if it always passes and the rest can fail.
    fn tail(&self) -> Option<Range<usize>> {
        let last = self.items().next_back()?;
        let alternative = match last.0.additional.last() {
            Some(AndOr::Or(pipeline)) if self.pipeline_passes(pipeline) => {
                self.gap_before(pipeline)
            }
            _ => None,
        };
        let mut gaps = alternative.into_iter().chain(self.gap_before(&last.0.first));
        gaps.find_map(|gap| {
            let between = &self.text[gap.clone()];
            // A comment before the tail stays.
            let start = gap.start + if between.contains('#') { between.rfind('\n')? } else { 0 };
            let tail = start..self.end().max(start);
            let is_background = between.trim_start().starts_with('&');
            (!is_background && always_passes(&self.text[..start]) == Some(false)).then_some(tail)
        })
    }

    fn masked_tests(&self) -> Vec<MaskedTest> {
        let masked = self.items().tuple_windows().filter_map(|(item, next)| {
            let (_, last) = item.0.iter().last()?;
            if matches!(item.1, SeparatorOperator::Async) || !self.is_test(last.seq.last()?) {
                return None;
            }
            let gap = self.gap_before(&next.0.first)?;
            let start = self.range(&last.seq.last()?.location()?).start.min(gap.start);
            // In `test && a || b`, `b` would still hide the test.
            let has_alternative = next.0.additional.iter().any(|it| matches!(it, AndOr::Or(_)));
            let can_join = !has_alternative
                && matches!(next.1, SeparatorOperator::Sequence)
                && !self.text[gap.clone()].contains('#');
            Some(MaskedTest { test: start..gap.start, separator: can_join.then_some(gap) })
        });
        masked.collect()
    }

    fn is_test(&self, command: &ast::Command) -> bool {
        let ast::Command::Simple(command) = command else {
            return matches!(command, ast::Command::ExtendedTest(..));
        };
        let command = commands::simple(self, command);
        match command.name() {
            "test" | "[" | "cmp" => true,
            "grep" => command.has_flag(&['q'], &["--quiet", "--silent"]),
            "jq" => command.has_flag(&['e'], &["--exit-status"]),
            _ => false,
        }
    }
}

fn command_passes(command: &Command) -> bool {
    match (command.name(), command.arguments()) {
        ("true" | ":" | "echo", _) => true,
        ("exit", [status]) => status.text == "0",
        ("printf", [format, ..]) => {
            let has_other_conversion =
                format.text.replace("%%", "").replace("%s", "").contains('%');
            format.is_literal && !format.text.starts_with('-') && !has_other_conversion
        }
        ("find", _) => command.is_bare_search(),
        ("bash" | "sh", [flag, script]) => {
            flag.text == "-c" && script.is_literal && always_passes(&script.text) == Some(true)
        }
        _ => false,
    }
}

impl Command {
    /// Whether it is a `find` that exits with 0 even if nothing matches its tests.
    pub fn is_bare_search(&self) -> bool {
        let words = || self.arguments().iter().map(|it| it.text.as_str());
        self.name() == "find"
            && words().any(|it| FIND_TESTS.split(' ').any(|test| test == it))
            // These pass on another program's status, or ask about the named path alone.
            && !words().any(|it| matches!(it, "+" | "-delete"))
            && !words().tuple_windows().any(|(flag, value)| flag == "-maxdepth" && value == "0")
    }
}

fn is_filter(command: &Command) -> bool {
    FILTERS.contains(&command.name())
        || (command.name() == "sort" && !command.has_flag(&['c', 'C'], &["--check"]))
}
