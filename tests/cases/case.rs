//! The `.case` files and their directives.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use spec_lint_core::engine::{Rule, Safety, Severity};
use spec_lint_core::rules;
use spec_lint_core::workspace::Diagnostic;

use crate::invariants;
use crate::project::{Project, describe};

pub struct Case {
    pub name: String,
    directives: Vec<Vec<String>>,
    project: Project,
    /// The files as `--fix --unsafe-fixes` must leave them, from `-- fixed: PATH --` sections.
    fixed: Vec<(String, String)>,
}

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let list = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let groups = list(&Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/cases"));
    groups
        .filter(|group| group.is_dir())
        .flat_map(|group| list(&group))
        .map(|file| Case::read(&file))
        .collect()
});

pub fn all() -> &'static [Case] {
    &CASES
}

/// Every rule has a case where it fires, and one where it is named as having to stay silent.
pub fn covers(rule: &Rule) {
    let has = |verb: &str| {
        all().iter().flat_map(|case| &case.directives).any(|it| it[0] == verb && it[1] == rule.id)
    };
    assert!(has("expect"), "no case has `expect {}`", rule.id);
    assert!(has("forbid"), "no case has `forbid {}`", rule.id);
}

impl Case {
    fn read(file: &Path) -> Self {
        let text = fs::read_to_string(file).unwrap();
        let group = file.parent().unwrap().file_name().unwrap().display();
        let head = text.lines().take_while(|line| !line.starts_with("-- "));
        let directives = head.filter(|line| !line.is_empty() && !line.starts_with('#'));
        let mut project = Project::parse(&text);
        let fixed = project.files.extract_if(.., |path, _| path.starts_with("fixed: "));
        Self {
            name: format!("{group}/{}", file.file_stem().unwrap().display()),
            directives: directives
                .map(|line| line.split_whitespace().map(str::to_owned).collect())
                .collect(),
            fixed: fixed.map(|(path, text)| (path["fixed: ".len()..].to_owned(), text)).collect(),
            project,
        }
    }

    pub fn check(&self) {
        assert!(
            !self.directives.is_empty() && !self.project.files.is_empty(),
            "a case needs directives and files"
        );
        let found = self.project.lint();
        let broken: Vec<String> = self
            .directives
            .iter()
            .filter(|it| !self.holds(it, &found))
            .map(|it| it.join(" "))
            .collect();
        assert!(
            broken.is_empty(),
            "not true:\n  {}\nfound:{}",
            broken.join("\n  "),
            describe(&found)
        );
        let fixed = invariants::fix_all(&self.project, Safety::Unsafe);
        for (path, text) in &self.fixed {
            assert!(fixed.files[path] == *text, "{path} was fixed to:\n{}", fixed.files[path]);
        }
        invariants::check(&self.project);
    }

    fn holds(&self, directive: &[String], found: &[Diagnostic]) -> bool {
        let word = |index: usize| directive.get(index).map_or("", String::as_str);
        if word(0) == "untouched" {
            let fixed = invariants::fix_all(&self.project, Safety::Safe);
            return fixed.files[word(1)] == self.project.files[word(1)];
        }
        let (rule, place) = (word(1), word(2));
        let is_known = rules::Catalog::of(&self.project.config().settings).knows(&rule.into());
        assert!(rule.is_empty() || is_known, "no such rule: {rule}");
        let mut matching = select(found, rule, place);
        match word(0) {
            "expect" => matching.any(|it| ["", &it.severity.to_string()].contains(&word(3))),
            "says" => matching.any(|it| {
                format!("{} {}", it.message, it.help.as_deref().unwrap_or_default())
                    .contains(&directive[3..].join(" "))
            }),
            "once" => matching.count() == 1,
            "forbid" => matching.next().is_none(),
            "clean" => found.iter().all(|it| it.severity == Severity::Info),
            "unfixable" => {
                select(found, rule, place).count() > 0 && matching.all(|it| it.fixes.is_empty())
            }
            "fixable" => matching.find(|it| !it.fixes.is_empty()).is_some_and(|it| {
                let (after, path) = (self.project.patched(&it.fixes[0]).lint(), &it.location.path);
                let has_safety = word(3).is_empty()
                    || (word(3) == "safe") == (it.fixes[0].safety == Safety::Safe);
                has_safety && select(&after, rule, path).count() < select(found, rule, path).count()
            }),
            other => panic!("no such directive: {other}"),
        }
    }
}

fn select<'a>(
    found: &'a [Diagnostic],
    rule: &'a str,
    place: &'a str,
) -> impl Iterator<Item = &'a Diagnostic> {
    let mut parts = place.split(':');
    let [path, line, column] = std::array::from_fn(|_| parts.next().unwrap_or_default());
    found.iter().filter(move |it| {
        let start = it.location.range.start;
        [it.rule.id(), it.rule.group()].contains(&rule)
            && ["", &it.location.path].contains(&path)
            && ["", &start.line.to_string()].contains(&line)
            && ["", &start.column.to_string()].contains(&column)
    })
}
