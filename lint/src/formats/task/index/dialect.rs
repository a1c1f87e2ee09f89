//! Which generation of the runtime a playbook was written for.

use super::Task;
use crate::engine::Document;
use crate::files::path;
use crate::formats::task::model::{Manifest, Sign};
use crate::settings::TaskDialect;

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

impl Evidence<'_> {
    /// Follows "because". `quote` is applied to a user's text.
    pub fn describe(self, quote: impl Fn(&str) -> String) -> String {
        let folder = |file: &Document| quote(path::name(path::parent(&file.path)));
        match self {
            Self::Setting => "`spec-lint.toml` says so".to_owned(),
            Self::Key(file, key) => format!("{} has `{key}`", folder(file)),
            Self::TaskList => "its manifest has a `tasks` list".to_owned(),
            Self::Params(file) => format!("{} has a PARAMS.yml", folder(file)),
            Self::Nothing => "it has no key that only one runtime reads".to_owned(),
        }
    }
}
