//! Which template a spawn means, and which vars pass between them.

use rustc_hash::FxHashSet;

use super::{Playbook, Playbooks, Task};
use crate::engine::Document;
use crate::files::path;
use crate::formats::task::model::{Spawn, TASK_FILE, Var, paths};

/// What the runtime fills in by itself.
pub(crate) const BUILT_IN_VARS: [&str; 3] = ["taskId", "wave", "projectDir"];

pub(crate) struct ResolvedSpawn<'s, 'p> {
    pub spawner: &'s Task<'p>,
    pub spawn: &'p Spawn,
    pub template: Option<&'s Task<'p>>,
}

impl<'p> Task<'p> {
    pub(crate) fn spawns(&self) -> impl Iterator<Item = &'p Spawn> + use<'p> {
        self.own.contract.spawns.iter().chain(self.model.into_iter().flat_map(|it| &it.body.spawns))
    }

    /// Those of its PARAMS.yml, then those of its `vars`.
    pub(crate) fn vars(&self) -> impl Iterator<Item = (&'p Document, &'p Var)> + use<'p> {
        let params =
            self.params.into_iter().flat_map(|(file, it)| it.vars.iter().map(move |it| (file, it)));
        let file = self.own.file;
        params.chain(self.own.contract.vars.iter().map(move |it| (file, it)))
    }

    fn required_vars(&self) -> impl Iterator<Item = (&'p Document, &'p Var)> + use<'p> {
        let (file, vars) = self
            .params
            .map_or((self.own.file, &self.own.contract.vars), |(file, it)| (file, &it.vars));
        vars.iter().filter(|it| it.is_required).map(move |it| (file, it))
    }
}

impl<'p> Playbook<'p> {
    /// The folders where a template reference of `spawner` may lead.
    fn template_places(&self, spawner: &Task<'p>, reference: &str) -> Vec<String> {
        let reference = reference.strip_suffix(TASK_FILE).unwrap_or(reference);
        let in_templates = format!("templates/{reference}");
        self.places(spawner.folder(), &in_templates)
            .chain(self.places(spawner.folder(), reference))
            .collect()
    }

    /// The names that have a value in a child of `spawner` without being passed.
    pub(crate) fn inherited_vars(&self, spawner: &Task<'p>) -> FxHashSet<&'p str> {
        let lineage =
            self.ancestors(spawner.id).chain([spawner.id]).chain(self.root).map(|it| &self[it]);
        let declared = lineage.flat_map(|it| {
            it.vars()
                .map(|(_, it)| &*it.name)
                .chain(it.own.contract.other_keys.iter().map(|it| &**it))
        });
        // A template that uses a var was given it, and hands it on.
        let used = spawner.model.into_iter().flat_map(|it| &it.placeholders).map(|it| it.as_str());
        declared.chain(used).chain(self.vars()).chain(BUILT_IN_VARS).collect()
    }

    /// What the children of its spawns will be called, as far as that is written.
    pub(super) fn spawned_ids(&self) -> impl Iterator<Item = &'p str> {
        self.tasks.iter().flat_map(Task::spawns).filter_map(|it| it.id.as_deref())
    }
}

impl<'p> Playbooks<'p> {
    pub(crate) fn spawns<'s>(
        &'s self,
        playbook: &'s Playbook<'p>,
    ) -> impl Iterator<Item = ResolvedSpawn<'s, 'p>> {
        playbook.tasks.iter().flat_map(move |spawner| {
            spawner.spawns().map(move |spawn| ResolvedSpawn {
                spawner,
                spawn,
                template: self.template(spawner, &spawn.template),
            })
        })
    }

    pub(crate) fn template(&self, spawner: &Task<'p>, reference: &str) -> Option<&Task<'p>> {
        let playbook = self.playbook_of(spawner.id);
        let places = playbook.template_places(spawner, reference);
        let in_playbook = |it: &'_ Playbook<'p>| {
            places.iter().find_map(|place| it.task_in(place)).map(|it| it.id)
        };
        Some(&self[in_playbook(playbook).or_else(|| self.playbooks.iter().find_map(in_playbook))?])
    }

    /// Whether a reference that leads to no task we know could still be right at run time.
    pub(crate) fn may_be_template(&self, spawner: &Task<'p>, reference: &str) -> bool {
        let (tree, playbook) = (self.project.tree(), self.playbook_of(spawner.id));
        let places = playbook.template_places(spawner, reference);
        let is_template = |place: &String| {
            tree.exists(&path::join(place, TASK_FILE))
                || (!path::extension(place).is_empty() && tree.exists(place))
        };
        paths::has_variable(reference)
            || reference.contains('$')
            || reference.starts_with(['/', '~'])
            || path::resolve(spawner.folder(), reference).is_none()
            || places.iter().any(is_template)
            || places.iter().any(|it| self.is_produced_template(playbook, it))
    }

    fn is_produced_template(&self, playbook: &Playbook<'p>, folder: &str) -> bool {
        let Some(folder) = path::below(folder, &playbook.home.root) else { return false };
        let file = paths::PathPattern::parse(&path::join(folder, TASK_FILE));
        self.flow(playbook).producers(&file).any(|it| it.path().text().contains("templates/"))
    }
}

impl<'p> ResolvedSpawn<'_, 'p> {
    /// The template's required vars that get no value. None if what is passed cannot be known.
    pub fn missing_vars(&self, playbook: &Playbook<'p>) -> Vec<(&'p Document, &'p Var)> {
        let (Some(template), Some(passed)) = (self.template, &self.spawn.vars) else {
            return Vec::new();
        };
        let passed: FxHashSet<&str> = passed.iter().map(|it| it.as_str()).collect();
        let mut missing: Vec<_> =
            template.required_vars().filter(|(_, it)| !passed.contains(&*it.name)).collect();
        if !missing.is_empty() {
            let inherited = playbook.inherited_vars(self.spawner);
            missing.retain(|(_, it)| !inherited.contains(&*it.name));
        }
        missing
    }
}
