//! Which files may hold a word, so that a rename reads only those.

use itertools::Itertools;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use twox_hash::XxHash3_64;

use crate::files::{Entry, FilePath, Kind, Source, Tree, path};
use crate::parallel;
use crate::text::is_any;

/// With more to look for, testing each would cost more than reading every file.
const MOST_SOUGHT: usize = 64;
/// Keeps a build that writes and deletes files all day from filling memory.
const MOST_CHANGED: usize = 1000;
const BINARY: [&str; 14] = [
    "png", "jpg", "jpeg", "gif", "webp", "pdf", "zip", "gz", "mp3", "mp4", "woff2", "ttf", "wasm",
    "jar",
];

/// Any text file of the project, be it a spec or not. Only [`crate::workspace::Workspace::source`]
/// tells whether it is whole, and so can be edited.
pub struct TextFile {
    pub path: FilePath,
    source: Source,
}

impl TextFile {
    pub fn read(tree: &Tree, path: &FilePath) -> Option<Self> {
        if is_any(path::extension(path), &BINARY) {
            return None;
        }
        let bytes = tree.read(path).ok().filter(|it| memchr::memchr(0, it).is_none())?;
        let source = Source::new(String::from_utf8_lossy(&bytes).into_owned());
        Some(Self { path: path.clone(), source })
    }

    pub fn text(&self) -> &str {
        self.source.text()
    }
}

/// The hashes of each file's words, made at the first search and kept until the file changes.
#[derive(Default)]
pub(super) struct Words(Mutex<Known>);

#[derive(Default)]
struct Known {
    filters: FxHashMap<FilePath, Filter>,
    /// The only paths that may lack a filter. `None` if any may.
    changed: Option<FxHashSet<FilePath>>,
}

/// Sorted.
struct Filter(Box<[u32]>);

impl Words {
    /// The real files that may hold one of `names`, in path order.
    pub fn files_with(&self, tree: &Tree, names: &[&str]) -> Vec<FilePath> {
        let is_real = |it: &Entry| it.kind == Kind::File && it.real.is_none();
        let all = || tree.entries().filter(|(_, it)| is_real(it)).map(|(path, _)| path.clone());
        if names.len() > MOST_SOUGHT {
            return all().collect();
        }
        let is_real_at = |path: &FilePath| tree.entry(path).is_some_and(is_real);
        let mut known = self.0.lock();
        let unread = match known.changed.take() {
            Some(changed) => changed.into_iter().filter(is_real_at).collect_vec(),
            None => all().filter(|it| !known.filters.contains_key(it)).collect(),
        };
        let made = parallel::map(&unread, |file| {
            Filter::of(TextFile::read(tree, file).as_ref().map_or("", TextFile::text))
        });
        known.filters.extend(unread.into_iter().zip(made));
        known.changed = Some(FxHashSet::default());

        let sought = names.iter().map(|it| hashes(it).collect_vec()).collect_vec();
        let found =
            known.filters.iter().filter(|(_, it)| sought.iter().any(|name| it.may_hold(name)));
        found.map(|(path, _)| path.clone()).filter(is_real_at).sorted().collect()
    }

    /// The file at `path` came, went or has another text.
    pub fn forget(&self, path: &str) {
        let mut known = self.0.lock();
        known.filters.remove(path);
        if let Some(changed) = &mut known.changed {
            changed.insert(path.into());
        }
        known.changed.take_if(|it| it.len() > MOST_CHANGED);
    }

    /// Any file may have come or gone.
    pub fn forget_unwalked(&self, tree: &Tree) {
        let mut known = self.0.lock();
        known.filters.retain(|path, _| tree.entry(path).is_some());
        known.changed = None;
    }
}

impl Filter {
    fn of(text: &str) -> Self {
        let mut words: FxHashSet<u32> = hashes(text).collect();
        // An escape such as `\n` or `%20` runs into the word after it.
        for at in memchr::memchr2_iter(b'\\', b'%', text.as_bytes()) {
            let skipped = if text.as_bytes()[at] == b'%' { 3 } else { 2 };
            let rest = text.as_bytes().get(at + skipped..).unwrap_or_default();
            let length = rest.iter().take_while(|it| it.is_ascii_alphanumeric()).count();
            words.insert(hash(&rest[..length]));
        }
        Self(words.into_iter().sorted_unstable().collect())
    }

    fn may_hold(&self, words: &[u32]) -> bool {
        words.iter().all(|it| self.0.binary_search(it).is_ok())
    }
}

/// Other scripts have no sure ends of words, so only ASCII narrows a search.
fn hashes(text: &str) -> impl Iterator<Item = u32> {
    let words = text.as_bytes().split(|it| !it.is_ascii_alphanumeric());
    words.filter(|it| !it.is_empty()).map(hash)
}

fn hash(word: &[u8]) -> u32 {
    XxHash3_64::oneshot(word) as u32
}
