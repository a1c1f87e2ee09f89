//! What a format implements, and the wrapper that lets the engine hold formats of any type.

use std::any::{Any, TypeId};
use std::sync::Arc;

use super::{
    AnyRule, Assist, Coverage, Document, Finding, Input, Model, NewFile, Project, Reads, Report,
    Rule, Skeleton,
};
use crate::files::FilePath;

/// Implemented by a format's layout: what it must know of the tree to tell files by their paths.
pub(crate) trait Format: Sized + Send + Sync + 'static {
    type Role: PartialEq + Send + Sync;
    /// Depends on the file's text, its role and the settings alone, and is kept until one changes.
    type Model: Model;
    /// What the files mean together. It is built afresh whenever something that it read changes,
    /// so work that needs only one file belongs in the model.
    type Index<'p>: Assist;

    const CHECKS: &[Check<Self>];
    /// Its runtime still runs an excluded file, without which the others would seem broken.
    const READS_EXCLUDED: bool = false;
    /// The names that only a spec has, so that a folder with one is a mistake worth naming.
    const FILE_NAMES: &[&str] = &[];

    fn survey(project: &Project<'_>) -> Self;

    /// What a path would be to the format, without reading it.
    fn role(&self, path: &FilePath) -> Option<Self::Role>;

    /// Why a file that looks like one of the format's has no role.
    fn why_passed_over(&self, _path: &str) -> Option<&'static str> {
        None
    }

    /// `None` if the text shows that the file is something else.
    fn parse(input: &mut Input<'_>, role: &Self::Role) -> Option<Self::Model>;

    /// What a new file in this role starts from. It replaces that of any format before it.
    fn skeleton(_role: &Self::Role, _file: &NewFile<'_>) -> Option<Skeleton> {
        None
    }

    fn index<'p>(project: &'p Project<'p>) -> Self::Index<'p>;

    /// The index, unless it has nothing to judge or to claim. Just to load the code of idle rules is
    /// a good part of a small run.
    fn active_index<'p>(project: &'p Project<'p>) -> Option<Self::Index<'p>> {
        Some(Self::index(project))
    }

    fn cover(index: &Self::Index<'_>, coverage: &mut Coverage);

    /// Runs the rules that a project declares, as [`Check::File`] does one that is built in.
    fn check_declared_file(_file: &Document, _reports: &mut Reports<'_>) {}

    fn check_declared_index(_index: &Self::Index<'_>, _reports: &mut Reports<'_>) {}

    /// The files and folders that hold every model on which the findings in `file` depend, besides
    /// those that the index gets by path. `None` if such a model could be anywhere.
    fn scope(_project: &Project<'_>, _file: &Document) -> Option<Vec<String>> {
        None
    }

    /// Whether its rules or its editor features can have anything to say about `file`.
    fn concerns(file: &Document) -> bool {
        file.spec::<Self::Model>().is_some()
    }
}

pub(crate) type FileCheck = fn(&Document, &mut Report<'_>);

/// A rule, and what its check reads, which decides when that is run again.
pub(crate) enum Check<F: Format> {
    /// One file, when it is parsed. Its findings and fixes stay in that file.
    File(&'static Rule, FileCheck),
    Index(&'static Rule, fn(&F::Index<'_>, &mut Report<'_>)),
}

/// A format is known by the type of its model.
pub(crate) type FormatId = TypeId;

/// Whether a rule is to run.
pub(crate) type IsOn<'a> = &'a dyn Fn(&AnyRule) -> bool;

/// Hands out a report for each rule that is to run.
pub(crate) struct Reports<'a> {
    is_on: IsOn<'a>,
    findings: &'a mut Vec<Finding>,
}

impl Reports<'_> {
    /// Runs `check`, whose findings are [`Project::kept`] under `name`.
    pub fn once(
        &mut self,
        project: &Project<'_>,
        name: &str,
        check: impl FnOnce(&mut Reports<'_>),
    ) {
        let findings = project.kept(
            || name.to_owned(),
            || {
                let mut findings = Vec::new();
                check(&mut Reports { is_on: self.is_on, findings: &mut findings });
                findings
            },
        );
        self.findings.extend(Arc::unwrap_or_clone(findings));
    }

    pub fn of(&mut self, rule: &AnyRule) -> Option<Report<'_>> {
        (self.is_on)(rule).then(|| Report::new(rule.clone(), self.findings))
    }
}

pub(crate) struct AnyFormat {
    pub id: FormatId,
    pub file_names: &'static [&'static str],
    pub rules: fn() -> Vec<&'static Rule>,
    pub concerns: fn(&Document) -> bool,
    pub scope: fn(&Project<'_>, &Document) -> Option<Vec<String>>,
    pub file_checks: fn() -> Vec<(&'static Rule, FileCheck)>,
    pub check_declared_file: fn(&Document, IsOn<'_>, &mut Vec<Finding>),
    pub check_index: for<'p> fn(&'p Project<'p>, IsOn<'_>, &mut Vec<Finding>) -> Coverage,
    pub assist: for<'p> fn(&'p Project<'p>) -> Box<dyn Assist + 'p>,
    survey: fn(&Project<'_>) -> Box<dyn AnyLayout>,
}

impl AnyFormat {
    pub const fn of<F: Format>() -> Self {
        Self {
            id: TypeId::of::<F::Model>(),
            file_names: F::FILE_NAMES,
            rules: || {
                let rules = F::CHECKS.iter();
                rules.map(|(Check::File(rule, _) | Check::Index(rule, _))| *rule).collect()
            },
            concerns: F::concerns,
            scope: F::scope,
            file_checks: file_checks::<F>,
            check_declared_file: |file, is_on, findings| {
                F::check_declared_file(file, &mut Reports { is_on, findings });
            },
            check_index: check_index::<F>,
            assist: |project| Box::new(F::index(project)),
            survey: |project| Box::new(F::survey(project)),
        }
    }
}

fn file_checks<F: Format>() -> Vec<(&'static Rule, FileCheck)> {
    let checks = F::CHECKS.iter().filter_map(|it| match it {
        Check::File(rule, check) => Some((*rule, *check)),
        Check::Index(..) => None,
    });
    checks.collect()
}

fn check_index<'p, F: Format>(
    project: &'p Project<'p>,
    is_on: IsOn<'_>,
    findings: &mut Vec<Finding>,
) -> Coverage {
    let Some(index) = F::active_index(project) else { return Coverage::default() };
    for check in F::CHECKS {
        if let Check::Index(rule, check) = check
            && is_on(&AnyRule::BuiltIn(rule))
        {
            check(&index, &mut Report::new(*rule, findings));
        }
    }
    F::check_declared_index(&index, &mut Reports { is_on, findings });
    let mut coverage = Coverage::default();
    F::cover(&index, &mut coverage);
    coverage.claims.sort();
    coverage
}

/// One file can be several things, as a skill that is also an adapter.
pub(super) type Roles = Vec<Box<dyn AnyRole>>;

/// A format's layout, and what its survey read.
pub(super) struct Survey {
    pub layout: Box<dyn AnyLayout>,
    pub reads: Arc<Reads>,
}

impl Survey {
    pub fn of(format: &AnyFormat, project: &Project<'_>) -> Self {
        Self { layout: (format.survey)(project), reads: project.take_reads().into() }
    }
}

pub(super) trait AnyLayout: Send + Sync {
    fn any_role(&self, path: &FilePath) -> Option<Box<dyn AnyRole>>;
    fn any_reason(&self, path: &str) -> Option<&'static str>;
}

impl<F: Format> AnyLayout for F {
    fn any_role(&self, path: &FilePath) -> Option<Box<dyn AnyRole>> {
        Some(Box::new(RoleIn::<F>(self.role(path)?)))
    }

    fn any_reason(&self, path: &str) -> Option<&'static str> {
        self.why_passed_over(path)
    }
}

pub(super) trait AnyRole: Any + Send + Sync {
    fn is_read_if_excluded(&self) -> bool;
    fn equals(&self, other: &dyn Any) -> bool;
    fn parse(&self, input: &mut Input<'_>) -> Option<Box<dyn Model>>;
    fn skeleton(&self, file: &NewFile<'_>) -> Option<Skeleton>;
}

struct RoleIn<F: Format>(F::Role);

impl<F: Format> AnyRole for RoleIn<F> {
    fn is_read_if_excluded(&self) -> bool {
        F::READS_EXCLUDED
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| other.0 == self.0)
    }

    fn parse(&self, input: &mut Input<'_>) -> Option<Box<dyn Model>> {
        Some(Box::new(F::parse(input, &self.0)?))
    }

    fn skeleton(&self, file: &NewFile<'_>) -> Option<Skeleton> {
        F::skeleton(&self.0, file)
    }
}

impl PartialEq for dyn AnyRole {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other)
    }
}
