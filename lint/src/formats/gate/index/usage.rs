//! Which files below `specific_instructions/` nothing leads the model to.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{File, Root};
use crate::files::path;
use crate::formats::gate::model::{CHECKLIST, Reference};
use crate::near;

/// Each placeholder path is tried on each file that nothing else names. Past this many pairs, no
/// file is called unreferenced.
const MOST_TRIES: usize = 200_000;

/// What is mentioned, by paths from `specific_instructions/`.
#[derive(Default)]
struct Mentions<'r> {
    /// With one file that mentions it, and whether another does too.
    paths: FxHashMap<Cow<'r, str>, (&'r str, bool)>,
    /// For each owned folder, squashed, the paths that its owner gives from anywhere within it.
    by_owner: FxHashMap<String, FxHashSet<&'r str>>,
    patterns: FxHashSet<Cow<'r, str>>,
}

impl<'p> Root<'p> {
    pub fn unreferenced_files(&self) -> Vec<&File<'p>> {
        let mentions = self.mentions();
        let specific = self.files.iter().filter_map(|file| Some((file, file.specific?)));
        let (mut used, mut unused): (Vec<_>, Vec<_>) =
            specific.partition(|(file, at)| mentions.name(file, at));
        if mentions.patterns.len() * unused.len() > MOST_TRIES
            || self.files.iter().any(|it| it.document.is_unreadable())
        {
            return Vec::new();
        }
        used.extend(
            unused.extract_if(.., |(_, at)| mentions.patterns.iter().any(|it| matches(it, at))),
        );
        let used: FxHashSet<&str> = used.iter().map(|(file, _)| &*file.document.real).collect();
        let unused = unused.into_iter().map(|(file, _)| file);
        unused.filter(|it| !used.contains(&*it.document.real)).collect()
    }

    fn mentions(&self) -> Mentions<'_> {
        let mut mentions = Mentions::default();
        for file in &self.files {
            file.references.iter().for_each(|reference| mentions.add_reference(file, reference));
            for checklist in file.gates.iter().filter_map(|gate| gate.attributes.get("validates")) {
                let at = path::join(checklist.meant().value, CHECKLIST);
                mentions.add(file, at.into(), checklist.is_placeholder());
            }
        }
        for agent in self.agents() {
            for folder in agent.owned_folders() {
                let written = agent.file.references.iter().map(|it| it.written.as_str());
                mentions.by_owner.entry(folder).or_default().extend(written);
            }
        }
        mentions
    }
}

impl<'r> Mentions<'r> {
    fn add_reference(&mut self, file: &'r File<'_>, reference: &'r Reference) {
        let (written, is_pattern) = (reference.written.as_str(), reference.is_placeholder);
        if let Some(at) = reference.specific() {
            return self.add(file, at.into(), is_pattern);
        }
        // `<project>/<name>.md` would match every file, and is an output.
        if is_pattern && pieces(path::stem(written)).all(str::is_empty) {
            return;
        }
        self.add(file, written.into(), is_pattern);
        if let Some(beside) = file.specific.and_then(|at| path::resolve(path::parent(at), written))
        {
            self.add(file, beside.into(), is_pattern);
        }
    }

    fn add(&mut self, file: &'r File<'_>, at: Cow<'r, str>, is_pattern: bool) {
        if is_pattern {
            self.patterns.insert(at);
        } else {
            let by = &*file.document.real;
            let (first, has_others) = self.paths.entry(at).or_insert((by, false));
            *has_others |= *first != by;
        }
    }

    fn name(&self, file: &File<'_>, at: &str) -> bool {
        let by_owner = || {
            let Some((folder, rest)) = at.split_once('/') else { return false };
            let Some(written) = self.by_owner.get(&near::squashed(folder)) else { return false };
            path::tails(rest).any(|tail| written.contains(tail))
        };
        self.paths
            .get(at)
            .is_some_and(|(first, has_others)| *has_others || **first != *file.document.real)
            || path::name(at).eq_ignore_ascii_case("README.md")
            || by_owner()
    }
}

/// A placeholder stands for any text within one segment, and `**` for any text at all.
fn matches(pattern: &str, at: &str) -> bool {
    let is_whole = |(pattern, text): (&str, &str)| {
        let mut pieces = pieces(pattern);
        let Some(mut rest) = pieces.next().and_then(|first| text.strip_prefix(first)) else {
            return false;
        };
        let pieces = pieces.collect_vec();
        let Some((last, middle)) = pieces.split_last() else { return rest.is_empty() };
        let mut pass =
            |piece: &&str| rest.split_once(piece).map(|(_, after)| rest = after).is_some();
        middle.iter().all(&mut pass) && rest.ends_with(last)
    };
    if pattern.contains("**") {
        return is_whole((&pattern.replace("**/", "*"), at));
    }
    let mut segments = pattern.rsplit('/').zip_longest(at.rsplit('/'));
    segments.all(|pair| pair.both().is_some_and(is_whole))
}

/// The literal text before, between and after the placeholders of `pattern`.
fn pieces(pattern: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(pattern);
    std::iter::from_fn(move || {
        let text = rest?;
        let start =
            text.find(['<', '{', '$', '*']).or_else(|| Some(text.strip_suffix("-N.md")?.len() + 1));
        let (piece, placeholder) = text.split_at(start.unwrap_or(text.len()));
        let mut after = placeholder.chars();
        rest = after.next().map(|opener| match opener {
            '<' | '{' => after
                .as_str()
                .split_once(['>', '}'])
                .map_or("", |(_, it)| it.trim_start_matches('}')),
            '$' => {
                after.as_str().trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_')
            }
            _ => after.as_str(),
        });
        Some(piece)
    })
}

#[cfg(test)]
mod tests {
    use super::matches;
    use crate::files::Overlay;
    use crate::formats::gate::index::Gates;
    use crate::workspace::{Options, Workspace};

    #[test]
    fn hundreds_of_output_paths_hide_no_file() {
        let outputs: String = (0..500).map(|it| format!("`out/<trail>/{it}.md`\n")).collect();
        let file = ("agents/specific_instructions/scout/review.md", outputs);
        let workspace = Workspace::new(Overlay::from_iter([file]), Options::default());
        assert_eq!(Gates::new(&workspace.project()).roots[0].unreferenced_files().len(), 1);
    }

    #[test]
    fn a_placeholder_matches_within_its_segment() {
        let file = "scout/phases/phase-2.md";
        for pattern in [
            "<your name>/phases/phase-2.md",
            "${agent}/phases/phase-$N.md",
            "{{ agent }}/*/phase-N.md",
            "scout/**/*.md",
        ] {
            assert!(matches(pattern, file), "{pattern}");
        }
        for pattern in
            ["<agent>/phase-2.md", "scout/*.md", "scout/phases/step-<n>.md", "*/*/*.json"]
        {
            assert!(!matches(pattern, file), "{pattern}");
        }
    }
}
