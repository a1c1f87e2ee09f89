//! Which generation of the runtime a playbook was written for.

use std::fmt;

use super::Task;
use crate::config::TaskDialect;
use crate::files::path;
use crate::model::Document;
use crate::model::converge::{Manifest, Sign};
use crate::prose::code;

pub type Dialect = TaskDialect;

/// Why a playbook is read in its dialect.
#[derive(Clone, Copy)]
pub enum Evidence<'p> {
    Setting,
    Key(&'p Document, Sign),
    TaskList,
    Params(&'p Document),
    Nothing,
}

impl Dialect {
    pub fn name(self) -> &'static str {
        match self {
            Self::Wbs => "wbs",
            Self::Listed => "listed",
            Self::Chained => "chained",
            Self::Plain => "plain",
        }
    }

    pub(super) fn detect<'p>(
        tasks: &[Task<'p>],
        manifest: Option<&Manifest>,
    ) -> (Self, Evidence<'p>) {
        let key = |keys: &[Sign]| {
            tasks.iter().filter(|it| it.model.is_some()).find_map(|task| {
                let key = task.own.contract.signs.iter().find(|it| keys.contains(it))?;
                Some(Evidence::Key(task.own.file, key))
            })
        };
        let old_key = || {
            key(&["dependencies"])
                .filter(|_| key(&["depends_on", "seed", "mode", "spawn"]).is_none())
        };
        let list = manifest.and_then(|it| it.listings.as_ref()).map(|_| Evidence::TaskList);
        let params =
            || tasks.iter().find_map(|it| it.params).map(|(file, _)| Evidence::Params(file));
        if let Some(evidence) = key(&["wbs"]).or_else(old_key) {
            (Self::Wbs, evidence)
        } else if let Some(evidence) = list.or_else(|| key(&["seed", "seeds", "from_seed"])) {
            (Self::Listed, evidence)
        } else if let Some(evidence) =
            key(&["mode", "spawn", "handoff", "converge"]).or_else(params)
        {
            (Self::Chained, evidence)
        } else {
            (Self::Plain, Evidence::Nothing)
        }
    }
}

/// Follows "because".
impl fmt::Display for Evidence<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let folder = |file: &Document| code(path::name(path::parent(&file.path)));
        match self {
            Self::Setting => write!(formatter, "`spec-lint.toml` says so"),
            Self::Key(file, key) => write!(formatter, "{} has `{key}`", folder(file)),
            Self::TaskList => write!(formatter, "its manifest has a `tasks` list"),
            Self::Params(file) => write!(formatter, "{} has a PARAMS.yml", folder(file)),
            Self::Nothing => write!(formatter, "it has no key that only one runtime reads"),
        }
    }
}
