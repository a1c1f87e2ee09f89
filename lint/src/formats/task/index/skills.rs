//! The skills that a playbook's tasks can use.

use std::rc::Rc;

use itertools::Itertools;

use super::{Playbook, Playbooks};
use crate::engine::Names;
use crate::files::path;
use crate::near;

/// The skills in one folder, each with its own folder. Playbooks of one root share most of these.
pub(super) type Shelf = Rc<Names<'static, String>>;

/// In the order that they are searched.
pub(crate) struct Skills([Shelf; 4]);

impl Skills {
    /// The skill's folder.
    pub fn get(&self, name: &str) -> Option<&String> {
        self.0.iter().find_map(|it| it.get(name).first())
    }

    /// Each name with its folder, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &String)> {
        let names = self.0.iter().flat_map(|it| it.names()).unique();
        names.filter_map(|name| Some((name, self.get(name)?)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|it| it.names().next().is_none())
    }

    pub fn near_miss(&self, name: &str) -> Option<&str> {
        near::only(self.0.iter().flat_map(|it| it.near_misses(name)))
    }
}

impl Playbook<'_> {
    /// The folders that hold its skills, in the order that they are searched.
    pub(crate) fn skill_folders(&self) -> [String; 4] {
        let in_root = |folder| path::join(&self.home.root, folder);
        [
            in_root(".skill"),
            path::join(&self.home.folder, "skills"),
            in_root(".claude/skills"),
            in_root(".converge/skills"),
        ]
    }
}

impl<'p> Playbooks<'p> {
    /// Git may ignore them.
    pub(crate) fn skills<'s>(&self, playbook: &'s Playbook<'p>) -> &'s Skills {
        playbook.skills.get_or_init(|| Skills(playbook.skill_folders().map(|it| self.shelf(it))))
    }

    /// Whether `playbook`, or another of its project, has any skill.
    pub(crate) fn has_skills_beside(&self, playbook: &Playbook<'p>) -> bool {
        let has_skills = || self.beside(playbook).any(|it| !self.skills(it).is_empty());
        *self.flow(playbook).has_skills.get_or_init(has_skills)
    }

    fn shelf(&self, folder: String) -> Shelf {
        let list = |folder: &String| {
            let names = self.project.tree().known_names_in(folder).into_iter();
            let names = names.filter(|it| !it.starts_with('.') && !path::is_markdown(it));
            Rc::new(names.map(|name| (name.clone(), path::join(folder, &name))).collect())
        };
        self.shelves.borrow_mut().entry(folder).or_insert_with_key(list).clone()
    }
}
