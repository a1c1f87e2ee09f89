//! The files in the folders of hosts other than Claude Code.

use super::layout::{Layout, Role, SKILL_FILE, elsewhere, folders};
use super::{Origin, SpecKind, Stray, is_about_folder};
use crate::files::samples::is_set_aside;
use crate::files::{path, zone};
use crate::formats::agent::hosts::{self, CLAUDE_CODE, Host, Owner};

/// Many hosts read its skills, and none owns them.
const SHARED_FOLDER: &str = ".agents";

/// Where a file lies in a folder that some host loads from.
#[derive(Clone, Copy)]
pub(crate) struct Spot<'f> {
    /// The host's folder, or an extension's.
    pub scope: &'f str,
    /// The path from its `agents`, `skills` or the like.
    pub rest: &'f str,
    pub kind: SpecKind,
    /// `None` in the shared folder.
    pub owner: Option<Owner>,
}

impl<'f> Spot<'f> {
    /// The innermost. No host's file is parsed for a path that is in none.
    pub fn of(file: &'f str) -> Option<Self> {
        path::dot_folders(file).find_map(|scope| {
            let name = path::name(scope);
            let (place, rest) = path::below(file, scope)?.split_once('/')?;
            if (name, place) == (SHARED_FOLDER, "skills") {
                return Some(Self { scope, rest, kind: SpecKind::Skill, owner: None });
            }
            if !zone::is_place(name, place) {
                return None;
            }
            Self::inside(hosts::with_folder(name)?, scope, file)
        })
    }

    /// `scope` is a folder of `host` that holds `file`.
    pub fn inside(host: &'static Host, scope: &'f str, file: &'f str) -> Option<Self> {
        let (place, rest) = path::below(file, scope)?.split_once('/')?;
        let owner = host.owners().find(|it| it.folders.iter().any(|folder| folder == place))?;
        Some(Self { scope, rest, kind: owner.kind, owner: Some(owner) })
    }

    /// Whether it is a file that is loaded from there.
    pub fn is_loaded(self) -> bool {
        match (self.kind, self.owner) {
            (SpecKind::Skill, owner) => {
                let depth = folders(self.rest).count();
                path::name(self.rest) == SKILL_FILE
                    && (depth == 1 || owner.is_none_or(|it| it.is_nested))
            }
            (_, owner) => owner.is_some_and(|it| it.loads(self.rest)),
        }
    }

    pub(super) fn role(self, file: &str, origin: Origin) -> Role {
        Role {
            owner: self.owner,
            scope_length: self.scope.len(),
            base_length: file.len() - self.rest.len(),
            ..Role::new(self.kind, origin)
        }
    }

    pub fn is_claude_codes(self) -> bool {
        self.owner.is_some_and(|it| it.host.is(&CLAUDE_CODE))
    }
}

impl Layout {
    /// The role of a Markdown file at `spot`.
    pub(super) fn in_host_folder(&self, file: &str, spot: Spot<'_>) -> Option<Role> {
        let is_among_skills = spot.kind == SpecKind::Skill;
        if spot.is_loaded() || is_among_skills && spot.rest == SKILL_FILE {
            return Some(
                spot.role(file, if is_among_skills { Origin::Portable } else { Origin::Hosted }),
            );
        }
        let is_misplaced_skill = path::name(file) == SKILL_FILE && !is_among_skills;
        if is_misplaced_skill || hosts::by_suffix(file).is_some() {
            return Some(elsewhere(file, is_misplaced_skill));
        }
        let stray = match (spot.kind, spot.owner) {
            (SpecKind::Skill, owner) => match self.stray(file, spot.scope, spot.rest)? {
                Stray::TooDeep if owner.is_none_or(|it| it.is_nested) => Stray::Miscased,
                stray => stray,
            },
            (_, owner) => stray_beside(owner?, spot.rest)?,
        };
        Some(spot.role(file, Origin::Undiscovered(stray)))
    }

    /// An agent or command beside a manifest such as `gemini-extension.json`.
    pub(super) fn in_extension(&self, file: &str) -> Option<Role> {
        if self.extensions.is_empty() {
            return None;
        }
        path::ancestors(file).find_map(|root| {
            let spot = Spot::inside(self.extensions.get(root)?, root, file)?;
            let is_claude_codes = self.plugins.is_plugin(root) && path::is_markdown(file);
            (spot.kind != SpecKind::Skill && spot.is_loaded() && !is_claude_codes)
                .then(|| spot.role(file, Origin::Hosted))
        })
    }
}

/// A file that a host other than Claude Code would load if its `Agents`, `Rules` or the like were
/// in lower case.
pub(super) fn in_miscased_folder(file: &str) -> Option<Role> {
    path::dot_folders(file).find_map(|scope| {
        let (place, rest) = path::below(file, scope)?.split_once('/')?;
        let (name, meant) = (path::name(scope), place.to_ascii_lowercase());
        if meant == place || !zone::is_place(name, &meant) {
            return None;
        }
        let owner = hosts::with_folder(name)?.owners().find(|it| it.folders.contains(&meant))?;
        let spot = Spot { scope, rest, kind: owner.kind, owner: Some(owner) };
        (spot.is_loaded() && !spot.is_claude_codes() && !is_about_folder(file))
            .then(|| spot.role(file, Origin::Undiscovered(Stray::Miscased)))
    })
}

/// A `SKILL.md` inside another skill, where a host takes it for one more.
pub(super) fn inner_skill(file: &str) -> Option<Role> {
    let spot = Spot::of(file).filter(|it| it.kind == SpecKind::Skill && !it.is_claude_codes())?;
    let folder = path::name(spot.scope);
    let complains = |host: &&Host| {
        let mut clients = host.clients.iter();
        clients.any(|it| it.warns_of_inner_skills && it.skills.iter().any(|it| it == folder))
    };
    let owner = hosts::all().find(complains)?.owner(SpecKind::Skill);
    Some(Spot { owner, ..spot }.role(file, Origin::Undiscovered(Stray::InsideSkill)))
}

/// Why `owner` does not load a Markdown file that lies among its agents, commands or rules.
fn stray_beside(owner: Owner, rest: &str) -> Option<Stray> {
    let name = path::name(rest);
    if rest.split('/').any(is_set_aside) || owner.other_names.iter().any(|it| it == name) {
        return None;
    }
    Some(if owner.without_suffix(rest).is_some() { Stray::TooDeep } else { Stray::WrongSuffix })
}
