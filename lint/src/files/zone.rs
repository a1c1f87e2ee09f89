//! The places that runtimes load from. No runtime reads `.gitignore`, so it hides nothing there.

use super::path;
use crate::near;

/// A folder in which a runtime looks, and what it loads from there.
struct Owner {
    folder: &'static str,
    places: &'static [&'static str],
}

/// Its presence makes the folder that holds it a plugin.
pub(super) const PLUGIN_MARKER: &str = ".claude-plugin";
const PLUGIN: u8 = 0;

static OWNERS: &[Owner] = &[
    Owner { folder: "", places: &[PLUGIN_MARKER, "agents", "commands", "skills", "hooks"] },
    Owner {
        folder: ".claude",
        places: &[
            "agents",
            "commands",
            "skills",
            "hooks",
            "rules",
            "settings.json",
            "settings.local.json",
            "bassclef-configs.jsonc",
        ],
    },
    Owner { folder: ".converge", places: &["playbooks", "skills"] },
    Owner { folder: ".github", places: &["agents", "skills", "prompts", "instructions"] },
    Owner { folder: ".agents", places: &["skills"] },
    Owner { folder: ".codex", places: &["agents", "skills"] },
    Owner { folder: ".cursor", places: &["agents", "skills", "rules"] },
    Owner { folder: ".gemini", places: &["agents", "skills", "commands"] },
    Owner {
        folder: ".opencode",
        places: &["agents", "agent", "skills", "skill", "commands", "command"],
    },
    Owner { folder: ".kiro", places: &["specs"] },
    Owner { folder: "config", places: &["model-routing.yaml", "model-routing.yml"] },
];

/// What a runtime loads from any folder.
const LOADED_ANYWHERE: [&str; 4] =
    [".mcp.json", "CLAUDE.md", "CLAUDE.local.md", "substrate.config.md"];

/// What a folder is to the runtimes, which decides how much of it is walked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Zone {
    Ordinary,
    /// Git ignores it, and it is walked only for the files that git tracks all the same.
    Ignored,
    /// One of [`OWNERS`].
    Owner {
        at: u8,
        is_ignored: bool,
    },
    /// Files are loaded from it at any depth.
    Place,
    Skills,
    /// One skill. Only its `SKILL.md` is loaded: the rest may be anything, build output too.
    Skill,
}

impl Zone {
    /// The zone of a folder at which a walk starts.
    pub fn of(folder: &str) -> Self {
        folder.split('/').fold(Self::Ordinary, |zone, name| zone.inner(name, false))
    }

    /// The same folder, once it is known to be a plugin.
    pub fn as_plugin(self) -> Self {
        match self {
            Self::Ordinary | Self::Skill => Self::Owner { at: PLUGIN, is_ignored: false },
            _ => self,
        }
    }

    /// The same folder, once it is known to be a repository of its own.
    pub fn as_repository(self) -> Self {
        match self {
            Self::Owner { at, .. } => Self::Owner { at, is_ignored: false },
            _ => self,
        }
    }

    /// Whether git ignores everything in it.
    pub fn is_ignored(self) -> bool {
        matches!(self, Self::Ignored | Self::Owner { is_ignored: true, .. })
    }

    /// Whether a runtime may look at its entry `name`, or was meant to.
    pub fn loads(self, name: &str) -> bool {
        match self {
            Self::Ignored => false,
            Self::Place | Self::Skills => !name.starts_with('.') && name != "__pycache__",
            Self::Skill => name.eq_ignore_ascii_case("SKILL.md"),
            Self::Owner { at, is_ignored } => {
                let is_meant = |place: &&str| name == *place || near::is_near_miss(name, place);
                OWNERS[usize::from(at)].places.iter().any(is_meant)
                    || !is_ignored && Self::Ordinary.loads(name)
            }
            Self::Ordinary => owner(name).is_some() || LOADED_ANYWHERE.contains(&name),
        }
    }

    /// Whether a run loses specs if its entry `name` cannot be opened.
    pub fn needs(self, name: &str) -> bool {
        match self {
            Self::Ignored => false,
            Self::Place | Self::Skills => {
                let may_hold_specs =
                    matches!(path::extension(name), "" | "yml" | "yaml" | "toml" | "mdc");
                self.loads(name) && (may_hold_specs || path::is_markdown(name))
            }
            Self::Skill => name == "SKILL.md",
            Self::Owner { at, .. } if OWNERS[usize::from(at)].places.contains(&name) => true,
            Self::Owner { .. } | Self::Ordinary => name.starts_with('.') && owner(name).is_some(),
        }
    }

    /// The zone of its folder `name`.
    pub fn inner(self, name: &str, is_ignored: bool) -> Self {
        if !self.loads(name) {
            return if is_ignored { Self::Ignored } else { Self::Ordinary };
        }
        match (self, owner(name)) {
            (Self::Skills, _) => Self::Skill,
            (Self::Place, _) => Self::Place,
            (_, Some(at)) => Self::Owner { at, is_ignored },
            _ if matches!(name, "skills" | "skill") => Self::Skills,
            _ => Self::Place,
        }
    }
}

/// Whether a runtime loads from `place` in a folder called `folder`.
pub(crate) fn is_place(folder: &str, place: &str) -> bool {
    owner(folder).is_some_and(|at| OWNERS[usize::from(at)].places.contains(&place))
}

fn owner(name: &str) -> Option<u8> {
    let at = OWNERS.iter().position(|it| it.folder == name && !name.is_empty())?;
    at.try_into().ok()
}
