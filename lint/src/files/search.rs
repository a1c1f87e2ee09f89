//! Whether any file fits a pattern, without trying each pattern on each file.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Changes, FilePath, Kind, Tree, path};
use crate::deferred::Deferred;

/// Most patterns fit one of the first files of their folder, or have a small folder.
const FEW: usize = 64;
/// What building the index costs, in scans of all files.
const SCANS: usize = 12;
/// After more new or deleted files than this, it is quicker to search again.
const MOST_FOLLOWED: usize = 100;

/// What is known about one list of files. It outlives edits to their text.
#[derive(Default)]
pub(super) struct Searches {
    answers: Mutex<Answers>,
    trigrams: Deferred<Trigrams>,
}

/// By folder and pattern.
type Answers = FxHashMap<(String, String), Answer>;

struct Answer {
    is_found: bool,
    literals: Vec<String>,
}

pub(crate) struct Search<'a> {
    pub folder: &'a str,
    /// With the folder, it decides what fits.
    pub pattern: &'a str,
    /// Each of these is in every path that fits.
    pub literals: Vec<&'a str>,
}

/// The files by each three bytes in a row that their paths have.
struct Trigrams {
    files: Vec<FilePath>,
    holders: FxHashMap<[u8; 3], Vec<u32>>,
}

impl Tree {
    /// Whether some walked file below the folder `fits`.
    pub(crate) fn has_file(&self, search: &Search<'_>, fits: impl Fn(&str) -> bool) -> bool {
        self.note(|asked| asked.for_files_below(search.folder));
        let key = (search.folder.to_owned(), search.pattern.to_owned());
        if let Some(answer) = self.searches.answers.lock().get(&key) {
            return answer.is_found;
        }
        let is_found = self.find_file(search, fits);
        let literals = search.literals.iter().map(|it| it.to_string()).collect();
        self.searches.answers.lock().insert(key, Answer { is_found, literals });
        is_found
    }

    fn find_file(&self, search: &Search<'_>, fits: impl Fn(&str) -> bool) -> bool {
        let fits = |file: &FilePath| {
            search.literals.iter().rev().all(|it| file.contains(it)) && fits(file)
        };
        let mut files = self.files_below(search.folder).peekable();
        if files.by_ref().take(FEW).any(fits) {
            return true;
        }
        if files.peek().is_none() {
            return false;
        }
        let trigrams = self.searches.trigrams.after(SCANS, || Trigrams::of(self));
        match trigrams.and_then(|it| it.candidates(search)) {
            Some(mut candidates) => candidates.any(fits),
            None => files.any(fits),
        }
    }
}

impl Searches {
    /// What is left: the answers that `changes` cannot have altered.
    pub fn after(&self, changes: &Changes) -> Self {
        if changes.is_everything || changes.entries.len() > MOST_FOLLOWED {
            return Self::default();
        }
        let mut answers = std::mem::take(&mut *self.answers.lock());
        answers.retain(|(folder, _), answer| {
            !changes.entries.iter().any(|file| {
                path::is_within(file, folder) && answer.literals.iter().all(|it| file.contains(it))
            })
        });
        Self { answers: answers.into(), ..Self::default() }
    }
}

impl Trigrams {
    fn of(tree: &Tree) -> Self {
        let files = tree.scan.entries.iter().filter(|(_, it)| it.kind != Kind::Folder);
        let files: Vec<FilePath> = files.map(|(path, _)| path.clone()).collect();
        let mut holders: FxHashMap<[u8; 3], Vec<u32>> = FxHashMap::default();
        for (file, at) in files.iter().zip(0..) {
            for trigram in file.as_bytes().array_windows() {
                holders.entry(*trigram).or_default().push(at);
            }
        }
        Self { files, holders }
    }

    /// The folder's files that have the rarest trigram of the literals, if these have any.
    fn candidates(&self, search: &Search<'_>) -> Option<impl Iterator<Item = &FilePath>> {
        let file = |at: &u32| &self.files[*at as usize];
        let start =
            if search.folder.is_empty() { "".into() } else { [search.folder, "/"].concat() };
        let in_folder = |trigram: &[u8; 3]| {
            let holders = self.holders.get(trigram).map_or(&[][..], Vec::as_slice);
            let rest = &holders[holders.partition_point(|it| **file(it) < *start)..];
            &rest[..rest.partition_point(|it| path::is_within(file(it), search.folder))]
        };
        let trigrams = search.literals.iter().flat_map(|it| it.as_bytes().array_windows());
        Some(trigrams.map(in_folder).min_by_key(|it| it.len())?.iter().map(file))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Overlay;

    #[test]
    fn it_finds_what_trying_every_file_finds() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut word = |length: usize| -> String {
            (0..length).map(|_| random.choice(['a', 'b', 'c', 'é', '-']).unwrap()).collect()
        };
        let folders = ["", "a", "a/b", "a-b", "ab"];
        let files: Vec<String> =
            (0..500).map(|at| path::join(folders[at % 5], &(word(6) + ".md"))).collect();
        let overlay: Overlay = files.iter().map(|it| (it.as_str(), "")).collect();
        let tree = Tree::new(overlay, FilePath::default(), Default::default(), false);
        for at in 0..600 {
            let (folder, literal) = (folders[at % 5], word(2 + at % 6));
            let search = Search { folder, pattern: &literal, literals: vec![&literal] };
            let expected = tree.files_below(folder).any(|it| it.contains(&literal));
            assert_eq!(tree.has_file(&search, |_| true), expected, "{folder} {literal}");
        }
    }
}
