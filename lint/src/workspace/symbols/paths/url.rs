//! The URLs that show a file of the project's own repository, as it will be once pushed.

use crate::engine::TextFile;
use crate::files::{Tree, git, path};
use crate::syntax::json;

const MANIFESTS: [&str; 3] =
    ["package.json", ".claude-plugin/plugin.json", ".claude-plugin/marketplace.json"];

/// How the project's `owner/repository` ends: all of it if git knows, and else a manifest's name.
pub(super) struct Repository(Option<String>);

impl Repository {
    pub fn of(tree: &Tree) -> Self {
        let read = |file: &str| TextFile::read(tree, &file.into());
        let from_git = read(".git/config").and_then(|it| origin(it.text()));
        let from_manifest = |file| {
            let root = json::parse(read(file)?.text(), 0).ok()?;
            Some(path::name(root.get("name")?.as_str()?).to_owned())
        };
        Self(from_git.or_else(|| MANIFESTS.into_iter().find_map(from_manifest)))
    }

    /// The project's path in `url`, which has no scheme. A tag or a commit keeps its old files.
    pub fn path_in<'u>(&self, url: &'u str) -> Option<&'u str> {
        let own = self.0.as_deref()?;
        let [host, owner, repository, rest] = *url.splitn(4, '/').collect::<Vec<_>>() else {
            return None;
        };
        let is_own = [repository, &format!("{owner}/{repository}")]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(own));
        let mut views = ["blob/", "tree/", "raw/", "-/blob/", "-/tree/", "-/raw/"].into_iter();
        let rest = views
            .find_map(|it| rest.strip_prefix(it))
            .or(host.starts_with("raw.").then_some(rest))?;
        let (branch, file) = rest.trim_start_matches("refs/heads/").split_once('/')?;
        (is_own && matches!(branch, "main" | "master" | "HEAD")).then_some(file)
    }
}

fn origin(config: &str) -> Option<String> {
    let url = git::setting(config, "remote.origin.url")?;
    let mut steps = url.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']);
    let repository = steps.next()?;
    Some(format!("{}/{repository}", steps.next()?))
}
