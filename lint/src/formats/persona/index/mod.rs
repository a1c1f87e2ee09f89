//! The personas of a project, by the base they are compared in, and the files that they cite.

mod library;
mod origins;

use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use library::{Found, Library, cited_as};
pub use origins::Origins;

use crate::engine::{Coverage, Project, Spec};
use crate::files::path;
use crate::formats::persona::model::{Citation, CitedFile, Match, Persona, Quote, Source, Trace};
use crate::formats::tier::model::has_bassclef_marker;
use crate::span::Span;

/// Each quote of a trace is sought in each of its files, so their number is bounded.
const MOST_FILES_COMPARED: usize = 16;

pub struct Personas<'p> {
    pub project: &'p Project<'p>,
    /// Those that have adopted the schema.
    pub bases: Vec<Base<'p>>,
    pub library: Library<'p>,
    /// Every candidate, linted or not, in path order.
    pub all: Vec<Spec<'p, Persona>>,
    traces: OnceLock<Vec<Followed<'p>>>,
}

pub struct Base<'p> {
    folder: &'p str,
    /// Each real file once, in the order in which they keep a contested slug.
    pub personas: Vec<Spec<'p, Persona>>,
    stems: FxHashMap<&'p str, usize>,
}

/// A trace, with what its paths lead to.
pub struct Followed<'p> {
    pub persona: Spec<'p, Persona>,
    pub trace: &'p Trace,
    pub files: Vec<Cited<'p>>,
}

pub struct Cited<'p> {
    pub citation: &'p Citation,
    pub file: &'p CitedFile,
    pub found: Found,
}

impl<'p> Personas<'p> {
    pub fn new(project: &'p Project<'p>) -> Self {
        let all = project.all::<Persona>();
        let has_marker = |folder: &str| has_bassclef_marker(project.tree(), folder);
        let enabled = project.settings().persona.enabled;
        let enabled = enabled.or_else(|| (!all.is_empty() && has_marker("")).then_some(true));
        let by_base =
            all.iter().copied().sorted_by_key(|it| &*it.model.base).chunk_by(|it| &*it.model.base);
        let adopted = by_base.into_iter().filter_map(|(folder, personas)| {
            let personas = personas.collect_vec();
            let has_adopted = || personas.iter().any(|it| it.follows_schema) || has_marker(folder);
            enabled.unwrap_or_else(has_adopted).then(|| Base::new(folder, personas))
        });
        let bases = adopted.collect();
        Self {
            project,
            bases,
            library: Library::new(project, all.clone()),
            all,
            traces: OnceLock::new(),
        }
    }

    pub(crate) fn cover(&self, coverage: &mut Coverage) {
        let (linted, skipped): (Vec<&Spec<'_, Persona>>, Vec<_>) =
            self.all.iter().partition(|it| self.base_of(it).is_some());
        linted.iter().for_each(|persona| coverage.claim(persona.file, "persona"));
        let remark = match self.project.settings().persona.enabled {
            Some(false) => "not checked, as spec-lint.toml sets `[persona] enabled = false`",
            _ => {
                "not checked, as nothing shows that the bassclef schema is in use; \
                  to check them, set `[persona] enabled = true` in spec-lint.toml"
            }
        };
        coverage.note(skipped.iter().map(|it| &it.file.path), "persona file", remark);
    }

    /// Whether the file at `path` is a persona.
    pub fn has(&self, path: &str) -> bool {
        self.all.binary_search_by(|it| (*it.file.path).cmp(path)).is_ok()
    }

    pub fn base_of(&self, persona: &Persona) -> Option<&Base<'p>> {
        let index = self.bases.binary_search_by(|base| base.folder.cmp(&persona.base)).ok()?;
        Some(&self.bases[index])
    }

    /// The personas that the rules look at.
    pub fn readable(&self) -> impl Iterator<Item = Spec<'p, Persona>> {
        self.bases.iter().flat_map(Base::readable)
    }

    /// The traces that back a claim.
    pub fn traces(&self) -> &[Followed<'p>] {
        self.traces.get_or_init(|| {
            let traces = self
                .readable()
                .flat_map(|persona| persona.model.traces.iter().map(move |it| (persona, it)));
            traces
                .filter(|(_, it)| it.backs_a_claim)
                .map(|(persona, it)| self.follow(persona, it))
                .collect()
        })
    }

    pub fn follow(&self, persona: Spec<'p, Persona>, trace: &'p Trace) -> Followed<'p> {
        let files = trace.citations.iter().filter_map(|citation| {
            let Source::File(file) = &citation.source else { return None };
            Some(Cited { citation, file, found: self.library.find(persona, file) })
        });
        Followed { persona, trace, files: files.collect() }
    }
}

impl<'p> Base<'p> {
    fn new(folder: &'p str, mut personas: Vec<Spec<'p, Persona>>) -> Self {
        personas.sort_by_key(|it| (slug_of(*it) != Some(path::stem(&it.file.path)), it.is_legacy));
        let personas = personas.into_iter().unique_by(|it| &it.file.real).collect_vec();
        let stems =
            personas.iter().map(|it| path::stem(&it.file.path)).counts().into_iter().collect();
        Self { folder, personas, stems }
    }

    pub fn readable(&self) -> impl Iterator<Item = Spec<'p, Persona>> {
        self.personas.iter().copied().filter(|it| !it.file.is_broken())
    }

    /// Whether a file of that name is in both persona folders.
    pub fn has_twice(&self, stem: &str) -> bool {
        self.stems.get(stem).is_some_and(|count| *count > 1)
    }
}

/// The slug that a persona goes by: its stem, where `slug` holds the address of a page.
pub fn slug_of(persona: Spec<'_, Persona>) -> Option<&str> {
    let fields = &persona.model.fields;
    let slug = fields.slug.as_ref()?;
    Some(if fields.has_url_for_slug() { path::stem(&persona.file.path) } else { slug })
}

impl Cited<'_> {
    /// `part` of the reference or, if an id stands for that, the whole citation.
    pub fn underlined(&self, part: Span) -> Span {
        if self.citation.span.contains(part.start) { part } else { self.citation.span }
    }
}

impl Followed<'_> {
    /// The best that any cited file does for `quote`. `None` if the trace also cites something
    /// that is not opened, where the quote may well be.
    pub fn compare(&self, quote: &Quote) -> Option<Match> {
        if self.files.len() < self.trace.citations.len() || self.files.len() > MOST_FILES_COMPARED {
            return None;
        }
        let matches = self.files.iter().map(|it| Some(it.found.research()?.compare(quote)));
        matches.collect::<Option<Vec<Match>>>()?.into_iter().min()
    }
}
