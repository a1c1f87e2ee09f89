//! A project's configuration and baseline.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use spec_lint_core::baseline::{BadBaseline, Baseline, Known};
use spec_lint_core::config::{BadConfig, Config, Mistake, read_near};
use spec_lint_core::files::{self, Disk, FilePath, Root, Source};
use spec_lint_core::span::Span;
use spec_lint_core::workspace::{Diagnostic, Workspace};

use super::buffer::Buffers;
use crate::watch::SettingsFiles;

#[derive(Clone, Default)]
pub struct Settings {
    file: Option<PathBuf>,
    pub files: SettingsFiles,
    /// While the file has a mistake, this is the last good one.
    pub config: Config,
    pub mistake: Option<Rc<BadConfig>>,
    /// The packs and schemas that were read, or could not be.
    packs: Vec<PathBuf>,
    baseline: Option<Rc<Baseline>>,
    known: Rc<Known>,
}

impl Settings {
    /// A project that configures no baseline has that of the `outer` one around it.
    pub fn read(
        root: &Root,
        buffers: &Buffers,
        earlier: Option<Self>,
        outer: Option<&Self>,
    ) -> Self {
        let mut settings = Self { file: root.config_file(), ..Self::default() };
        if let Some(file) = &settings.file {
            let content = || match buffers.get(file) {
                Some(buffer) => Ok(buffer.bytes()),
                None => Disk::new(&root.folder)
                    .read_inside(&FilePath::under(&root.folder, file).unwrap_or_default()),
            };
            let packs = RefCell::new(Vec::new());
            let read = &|pack: &Path| {
                packs.borrow_mut().push(pack.to_owned());
                let saved = read_near(root, &Disk::new(&root.folder), pack)?;
                Ok(buffers.get(pack).map_or(saved, |it| it.bytes()))
            };
            (settings.config, settings.mistake) = match Config::from_file(file, content(), read) {
                Ok(config) => (config, None),
                Err(bad) => (earlier.unwrap_or_default().config, Some(bad.into())),
            };
            settings.packs = packs.into_inner();
            if let Some(baseline) = &mut settings.config.baseline {
                *baseline = files::absolute(baseline, &root.folder);
                match Baseline::read(baseline, &root.folder) {
                    Ok(baseline) => settings.baseline = Some(baseline.into()),
                    Err(bad) => {
                        let mistake =
                            || unusable_baseline(file, &content().unwrap_or_default(), &bad).into();
                        settings.mistake.get_or_insert_with(mistake);
                    }
                }
            }
        }
        let others = settings.packs.iter().chain(&settings.config.baseline);
        settings.files = SettingsFiles::new(root, others.cloned());
        if settings.config.baseline.is_none() {
            settings.baseline = outer.and_then(|outer| outer.baseline.clone());
        }
        settings.known =
            settings.baseline.as_ref().map(|it| it.known(&root.folder)).unwrap_or_default().into();
        settings
    }

    /// Whether what it took from `outer` is still what that has.
    pub fn follows(&self, outer: Option<&Self>) -> bool {
        let inherited = outer.and_then(|outer| outer.baseline.as_ref());
        self.config.baseline.is_some()
            || self.baseline.as_ref().map(Rc::as_ptr) == inherited.map(Rc::as_ptr)
    }

    pub fn has_baseline(&self) -> bool {
        self.baseline.is_some()
    }

    /// The files of which unsaved text counts, and in which a mistake is shown.
    pub fn editable_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.file.iter().chain(&self.packs)
    }

    /// The diagnostics of one file, without those that the baseline records.
    pub fn new_findings(&self, workspace: &Workspace, path: &str) -> Vec<Diagnostic> {
        let mut diagnostics = workspace.diagnostics(path);
        self.known.hide(workspace, &mut diagnostics);
        diagnostics
    }
}

fn unusable_baseline(file: &Path, content: &[u8], bad: &BadBaseline) -> BadConfig {
    let source = Source::new(String::from_utf8_lossy(content).into());
    let setting = source.text().lines().map(str::trim).find(|line| line.starts_with("baseline"));
    let mistake = Mistake {
        span: setting.map(|line| Span::of(line, source.text())).unwrap_or_default(),
        message: format!("the baseline cannot be used, so it hides nothing: {bad}"),
        help: Some("record one with `spec-lint --write-baseline`".into()),
    };
    BadConfig { file: file.to_owned(), source, mistake }
}
