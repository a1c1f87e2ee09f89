//! From a symbol to what it stands for, and the mentions that only a search for it can find.

use super::{PATH, Site, VAR, path_symbol, symbol_of, var_symbol};
use crate::engine::ide_prelude::*;
use crate::files::{Kind, Place};
use crate::formats::task::index::{Playbooks, Port, ResolvedSpawn, Task};

impl<'p> Playbooks<'p> {
    /// An input or output that has this path.
    pub(super) fn port(&self, symbol: &Symbol) -> Option<(Site<'_, 'p>, Port<'p>)> {
        if symbol.kind != PATH {
            return None;
        }
        let ports = self.tasks().flat_map(|it| it.readings().chain(it.products()));
        let mut ports = ports.filter(|it| it.path().text() == symbol.name);
        let port = ports.find(|it| path_symbol(self.playbook_of(it.task), *it) == *symbol)?;
        Some((Site::of(self, &port.file.path)?, port))
    }

    pub(super) fn task(&self, symbol: &Symbol) -> Option<&Task<'p>> {
        self.tasks().find(|it| it.name == symbol.name && symbol_of(it) == *symbol)
    }

    pub(super) fn var_owner(&self, symbol: &Symbol) -> Option<&Task<'p>> {
        self.tasks().find(|it| symbol.kind == VAR && var_symbol(it, &symbol.name) == *symbol)
    }

    pub(super) fn spawns_of(&self, template: &Task<'p>) -> Vec<ResolvedSpawn<'_, 'p>> {
        let spawns = self.playbooks.iter().flat_map(|it| self.spawns(it));
        spawns.filter(|it| it.template.is_some_and(|it| it.id == template.id)).collect()
    }

    /// Paths match by overlap. What writes a path defines it, or else the file that is there.
    pub(super) fn overlapping(&self, symbol: &Symbol) -> Option<Vec<Mention<'p>>> {
        let (site, port) = self.port(symbol)?;
        let [mut writers, readers] =
            site.ends_of(port).map(|ports| ports.iter().map(Port::place).collect_vec());
        if writers.is_empty() {
            writers.extend(site.file_of(port).as_deref().map(Place::top_of));
        }
        let can_rename = site.is_in_playbook() && port.path().is_literal_file();
        let mention = |at| Mention { can_rename, ..Mention::unwritten(symbol.clone(), at) };
        let definitions = writers.into_iter().map(|at| mention(at).defining());
        Some(definitions.chain(readers.into_iter().map(mention)).collect())
    }

    /// The playbook defines a var that its task does not.
    pub(super) fn inherited(&self, symbol: &Symbol) -> Option<Mention<'p>> {
        let is_lacking = |task: &&Task<'p>| task.vars().all(|(_, it)| *it.name != *symbol.name);
        let owner = self.var_owner(symbol).filter(is_lacking)?;
        let (file, manifest) = self.playbook_of(owner.id).manifest?;
        let var = manifest.vars.iter().find(|it| ***it == *symbol.name)?;
        Some(Mention::unwritten(symbol.clone(), file.at(var.excerpt().span)).defining())
    }
}

impl<'p> Site<'_, 'p> {
    /// All that write and all that read the path, the port's own task included.
    pub(super) fn ends_of(&self, port: Port<'p>) -> [Vec<Port<'p>>; 2] {
        if !self.is_in_playbook() {
            return Default::default();
        }
        let flow = self.index.flow(self.playbook);
        let sorted = |ports: Vec<Port<'p>>| {
            ports.into_iter().sorted_by_key(Port::key).dedup_by(|a, b| a.key() == b.key()).collect()
        };
        [sorted(flow.producers(port.path()).collect()), sorted(flow.readers(port.path()).collect())]
    }

    /// The file that a literal path is, if it is there already.
    pub(super) fn file_of(&self, port: Port<'p>) -> Option<String> {
        let file = path::resolve(&self.playbook.home.root, port.path().text())?;
        (port.path().is_literal() && self.index.project.tree().kind(&file) == Some(Kind::File))
            .then_some(file)
    }
}
