//! Phase files, and the `index.md` table that says which of them have a gate.

use super::body::Body;
use crate::files::path;
use crate::text::is_digits;

/// The phase of `phase-6.md` or `phase-6-5.md`, as `6` or `6-5`.
pub fn number(file_name: &str) -> Option<&str> {
    let number = file_name.strip_prefix("phase-")?.strip_suffix(".md")?;

    number.splitn(2, '-').all(is_digits).then_some(number)
}

pub fn is_in_phase_folder(file: &str) -> bool {
    path::name(path::parent(file)).starts_with("phases")
}

/// The `phase` attribute that suits a phase file: `6.5` for `phases/phase-6-5.md`.
pub fn of_file(file: &str) -> Option<String> {
    let number = number(path::name(file)).filter(|_| is_in_phase_folder(file))?;
    Some(number.replace('-', "."))
}

/// The numbers in `6`, `06` or `6.5`, less a last zero. `None` for any other text.
pub fn parts(phase: &str) -> Option<Vec<u32>> {
    let phase = phase.strip_suffix(".0").unwrap_or(phase);
    phase.split(['.', '-']).map(|part| part.parse().ok()).collect()
}

pub(super) fn ungated(body: &Body<'_>) -> Vec<String> {
    let rows = body.lines().filter(|line| line.contains('|'));
    let files = rows.filter_map(|row| {
        let cells = row.split('|').map(|cell| cell.trim().trim_matches(['*', '_', '`']));
        let is_no = |cell: &str| {
            cell.split('(').next().is_some_and(|it| it.trim().eq_ignore_ascii_case("no"))
        };
        cells.clone().find(|cell| is_no(cell))?;
        let mut words = row.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '.'));
        let by_number = || {
            let first = cells.clone().find(|cell| !cell.is_empty())?;
            Some(format!("phase-{}.md", first.replace('.', "-")))
        };
        words.find(|word| number(word).is_some()).map(str::to_owned).or_else(by_number)
    });
    files.collect()
}
