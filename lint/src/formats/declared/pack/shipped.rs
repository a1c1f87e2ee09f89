//! The packs that come with spec-lint, and those that are on in a project.

use std::sync::{Arc, OnceLock};

use super::{Pack, Written};
use crate::settings::Settings;
use crate::syntax::toml;

pub static SHIPPED: [Shipped; 4] = [
    Shipped::new("kiro", include_str!("../packs/kiro.toml")),
    Shipped::new("speckit", include_str!("../packs/speckit.toml")),
    Shipped::new("openspec", include_str!("../packs/openspec.toml")),
    Shipped::new("backlog", include_str!("../packs/backlog.toml")),
];

/// It is compiled on first use, so a project that does not use it pays nothing.
pub struct Shipped {
    pub name: &'static str,
    pub text: &'static str,
    detect: OnceLock<Vec<String>>,
    pack: OnceLock<Arc<Pack>>,
}

impl Shipped {
    const fn new(name: &'static str, text: &'static str) -> Self {
        Self { name, text, detect: OnceLock::new(), pack: OnceLock::new() }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        SHIPPED.iter().find(|it| it.name == name)
    }

    /// The paths of which any one turns it on.
    pub fn detect(&self) -> &[String] {
        self.detect.get_or_init(|| {
            // Such a list is JSON too, so a run that reads no TOML need not load its parser.
            let mut lines = self.text.lines().take_while(|it| !it.starts_with('['));
            let list = lines.find_map(|it| it.strip_prefix("detect = ")).unwrap_or("[]");
            serde_json::from_str(list).expect("a shipped pack has its `detect` on one line")
        })
    }

    pub fn pack(&self) -> &Arc<Pack> {
        self.pack.get_or_init(|| {
            let root = &toml::parse(self.text).expect("shipped packs are TOML");
            let read = &|_: &str| Err("a shipped pack has no files".to_owned());
            let pack = Written { name: self.name, text: self.text, root, read }.whole_file();
            Arc::new(Pack { is_shipped: true, ..pack.expect("shipped packs are valid") })
        })
    }
}

/// What a project's settings say about packs.
#[derive(Clone, Default)]
pub struct Packs {
    /// Its own tables, and the packs that it names.
    pub named: Vec<Arc<Pack>>,
    /// These read no file, although their rules are known.
    pub off: Vec<String>,
}

impl Packs {
    pub fn of(settings: &Settings) -> &Self {
        static NONE: Packs = Packs { named: Vec::new(), off: Vec::new() };
        settings.declared.as_ref().and_then(|it| it.downcast_ref()).unwrap_or(&NONE)
    }

    /// `settings`, with these packs in place of its own.
    pub fn into_settings(self, settings: &Settings) -> Arc<Settings> {
        Arc::new(Settings { declared: Some(Arc::new(self)), ..settings.clone() })
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.named.iter().any(|it| it.name == name)
    }

    /// The pack of this name, whether or not it is on.
    pub fn get(&self, name: &str) -> Option<&Arc<Pack>> {
        let named = self.named.iter().find(|it| it.name == name);
        named.or_else(|| Shipped::named(name).map(Shipped::pack))
    }

    /// `exists` tells whether the project has a path.
    pub fn in_use(&self, exists: impl Fn(&str) -> bool) -> Vec<Arc<Pack>> {
        let is_on = |name: &str| !self.off.iter().any(|it| it == name);
        let detected = SHIPPED.iter().filter(|shipped| {
            is_on(shipped.name)
                && !self.is_named(shipped.name)
                && shipped.detect().iter().any(|it| exists(it))
        });
        let named = self.named.iter().filter(|it| is_on(&it.name));
        named.chain(detected.map(Shipped::pack)).cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Node;

    #[test]
    fn detect_is_what_the_toml_says() {
        for shipped in &SHIPPED {
            let root = toml::parse(shipped.text).unwrap();
            let paths = root.get("detect").into_iter().flat_map(Node::items);
            assert_eq!(shipped.detect(), paths.filter_map(Node::as_str).collect::<Vec<_>>());
        }
    }
}
