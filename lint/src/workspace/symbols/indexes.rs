//! The formats' indexes, each built only if a request can concern it.

use std::cell::OnceCell;

use itertools::Itertools;

use crate::engine::{AnyFormat, Assist, Mention, Project, Search, Symbol, SymbolKind};
use crate::formats;
use crate::formats::agent::index::Agents;
use crate::workspace::Workspace;

type Index<'p> = dyn Assist + 'p;

pub(super) struct Indexes<'p> {
    workspace: &'p Workspace,
    pub project: &'p Project<'p>,
    built: Vec<OnceCell<Box<Index<'p>>>>,
}

impl<'p> Indexes<'p> {
    pub fn new(workspace: &'p Workspace, project: &'p Project<'p>) -> Self {
        Self { workspace, project, built: formats::ALL.iter().map(|_| OnceCell::new()).collect() }
    }

    pub fn all(&self) -> impl Iterator<Item = &Index<'p>> {
        self.of(|_| true).into_iter()
    }

    /// Those of the formats that have something to say about one of `files`.
    pub fn concerning(&self, files: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<&Index<'p>> {
        let files = files.into_iter().filter_map(|it| self.workspace.document(it.as_ref()));
        let files = files.collect_vec();
        self.of(|format| files.iter().any(|it| (format.concerns)(it)))
    }

    /// Those that may know `symbol`, which was met in the file at `path`.
    pub fn knowing(&self, symbol: &Symbol, path: &str) -> Vec<&Index<'p>> {
        // Any format may refer to these. Only its own format knows another kind of symbol.
        let is_shared =
            symbol.kind == SymbolKind::FILE || Agents::SYMBOL_KINDS.contains(&symbol.kind);
        if is_shared { self.all().collect() } else { self.concerning([path]) }
    }

    /// One for each symbol that the name at `offset` may stand for.
    pub fn mentions_at(&self, path: &str, offset: usize) -> Vec<Mention<'_>> {
        let indexes = self.concerning([path]).into_iter();
        let all = indexes.flat_map(|it| it.mentions(Search::At(path, offset)));
        let here = Mention::innermost(all, path, offset);
        here.into_iter().unique_by(|it| it.symbol.clone()).collect()
    }

    pub fn mentions_of(&self, symbol: &Symbol, met_in: &str) -> Vec<Mention<'_>> {
        let indexes = self.knowing(symbol, met_in).into_iter();
        let all = indexes.flat_map(|it| it.mentions(Search::Of(symbol)));
        all.filter(|it| it.symbol == *symbol).collect()
    }

    fn of(&self, is_wanted: impl Fn(&AnyFormat) -> bool) -> Vec<&Index<'p>> {
        let wanted = formats::ALL.iter().zip(&self.built).filter(|(format, _)| is_wanted(format));
        wanted.map(|(format, it)| &**it.get_or_init(|| (format.assist)(self.project))).collect()
    }
}
