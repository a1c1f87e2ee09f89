//! Which template a spawn means.

use super::{Playbook, Playbooks, Task};
use crate::files::path;
use crate::formats::task::model::{Spawn, TASK_FILE, paths};

pub(crate) struct ResolvedSpawn<'s, 'p> {
    pub spawner: &'s Task<'p>,
    pub spawn: &'p Spawn,
    pub template: Option<&'s Task<'p>>,
}

impl<'p> Task<'p> {
    pub(crate) fn spawns(&self) -> impl Iterator<Item = &'p Spawn> + use<'p> {
        self.own.contract.spawns.iter().chain(self.model.into_iter().flat_map(|it| &it.body.spawns))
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
        let elsewhere = || {
            let by_folder = self.by_folder.get_or_init(|| {
                self.playbooks.iter().rev().flat_map(|it| it.by_folder.clone()).collect()
            });
            let found = places.iter().filter_map(|it| by_folder.get(it.as_str()));
            Some(&self[*found.min_by_key(|it| it.playbook)?])
        };
        places.iter().find_map(|it| playbook.task_in(it)).or_else(elsewhere)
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
