//! Which programs load an agent or a skill, and what each loses of it.

use itertools::Itertools;
use serde::Serialize;

use super::{Agents, Item};
use crate::files::{Tree, path};
use crate::formats::agent::hosts::{self, CLAUDE_CODE, Client, Cost, Effect, Host, Owner, Reader};
use crate::formats::agent::model::{
    AgentFile, Fields, Header, KeyDoubt, Origin, SKILL_FILE, SpecKind, Spot, ToolReview, WordList,
    agent_name_objection, tiers,
};
use crate::prose::code;

/// Keys that only inform, so that no host loses anything by passing them over.
const INFORMING: [&str; 5] = ["license", "compatibility", "metadata", "tier", tiers::KEY];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Yes,
    NotLookedFor,
    Loses,
    Dropped,
    WillNotStart,
}

#[derive(Serialize)]
pub struct Loading {
    pub status: Status,
    /// Why it is dropped, or the host does not start.
    pub reason: Option<String>,
    pub loses: Vec<String>,
}

/// One client, reading one file.
struct Attempt<'a> {
    client: &'static Client,
    owner: Owner,
    /// The file lies in another host's folder.
    is_borrowed: bool,
    item: Item<'a>,
    loading: Loading,
}

impl<'p> Agents<'p> {
    /// Each real file that some host could take for an agent or a skill.
    pub fn loadable(&self) -> impl Iterator<Item = Item<'p>> {
        let items = self.items.iter().copied().filter(|it| match it.kind {
            SpecKind::Agent | SpecKind::Skill => it.origin != Origin::Converge,
            SpecKind::Command => it.origin.is_claude_code(),
            SpecKind::Rule => false,
        });
        items.sorted_by_key(|it| it.file.path != it.file.real).unique_by(|it| &it.file.real)
    }

    /// Whether the project has a folder that is the host's own, or a plugin or extension for it.
    pub fn is_in_use(&self, host: &Host) -> bool {
        let owns =
            |it: &Item<'p>| it.scope().is_some() && it.owner().is_some_and(|it| it.host.is(host));
        let tree = self.project.tree();
        tree.is_folder(&host.folder)
            || self.items.iter().any(owns)
            || self.items.iter().any(|it| it.file.path.split('/').any(|name| name == host.folder))
    }

    /// `if_copied` judges a file that `client` does not look for as though it stood in its folder.
    pub fn loading(
        &self,
        item: Item<'p>,
        (host, client): (&'static Host, &'static Client),
        if_copied: bool,
    ) -> Loading {
        let spellings = self.project.tree().spellings(&item.file.path);
        let spellings = spellings.iter().filter_map(|it| self.project.get::<AgentFile>(it));
        let found =
            spellings.filter_map(|it| Some((it, finds(host, client, it)?))).min_by_key(|it| it.1);
        let mut loading = Loading { status: Status::Yes, reason: None, loses: Vec::new() };
        let (item, is_borrowed) = found.unwrap_or((item, false));
        let kind = if item.kind == SpecKind::Command { SpecKind::Skill } else { item.kind };
        let own = item.owner().filter(|it| it.host.is(host) && found.is_some());
        let Some(owner) = own.or(host.owner(kind)).filter(|_| found.is_some() || if_copied) else {
            loading.status = Status::NotLookedFor;
            return loading;
        };
        let mut attempt = Attempt { client, owner, is_borrowed, item, loading };
        attempt.read(self);
        let mut loading = attempt.loading;
        loading.loses = loading.loses.into_iter().unique().collect();
        match loading.status {
            Status::Yes if !loading.loses.is_empty() => loading.status = Status::Loses,
            Status::Dropped | Status::WillNotStart => loading.loses.clear(),
            _ => {}
        }
        loading
    }
}

impl Item<'_> {
    /// The name of a host that loads it by one of its paths, and would drop it for a key that
    /// it does not know.
    pub(crate) fn strict_host(self, tree: &Tree) -> Option<&'static str> {
        let owners = tree.spellings(&self.file.path).into_iter().flat_map(|file| {
            let beside_manifest =
                path::ancestors(&file).cartesian_product(hosts::manifests().collect_vec());
            let in_extensions = beside_manifest
                .filter(|(root, manifest)| tree.entry(&path::join(root, manifest)).is_some())
                .filter_map(|(root, manifest)| {
                    Spot::inside(hosts::with_manifest(manifest)?, root, &file)
                });
            let spots = in_extensions.chain(Spot::of(&file)).filter(|it| it.is_loaded());
            spots.filter_map(|it| it.owner).collect_vec()
        });
        owners.filter(|it| it.costs().unknown_key.is_some()).map(|it| &*it.host.name).next()
    }
}

/// If `client` looks where `item` lies, whether that is another host's folder.
fn finds(host: &'static Host, client: &Client, item: Item<'_>) -> Option<bool> {
    let is_own = item.owner().is_some_and(|it| it.host.is(host));
    let Some(spot) = Spot::of(&item.file.path).filter(|_| item.origin != Origin::Plugin) else {
        return (is_own && item.scope().is_some()).then_some(false);
    };
    let folder = path::name(spot.scope);
    let is_listed = |folders: &[String]| folders.iter().any(|it| it == folder);
    let depth = spot.rest.matches('/').count();
    let is_found = match spot.kind {
        SpecKind::Agent => {
            (folder == host.folder
                || is_listed(&client.agents) && !(client.is_shallow && depth > 0))
                && host.owner(SpecKind::Agent)?.loads(spot.rest)
        }
        SpecKind::Skill => {
            let is_nested = host.owner(SpecKind::Skill)?.is_nested && !client.is_shallow;
            is_listed(&client.skills)
                && path::name(spot.rest) == SKILL_FILE
                && (depth == 1 || is_nested)
        }
        SpecKind::Command => is_listed(&client.commands),
        SpecKind::Rule => false,
    };
    // The suffix that a host asks of its own files, it does not ask of another's.
    let is_borrowed_agent = spot.kind == SpecKind::Agent
        && is_listed(&client.agents)
        && !client.is_shallow
        && path::is_markdown(spot.rest);
    (is_found || is_borrowed_agent).then_some(folder != host.folder)
}

impl<'p> Attempt<'p> {
    fn read(&mut self, agents: &Agents<'p>) {
        let (file, owner) = (self.item.file, self.owner);
        let reader = self.client.reader.unwrap_or(owner.reader);
        if file.is_unreadable() {
            return self.refuse(Effect::Drops, "unreadable".to_owned());
        }
        if (reader == Reader::Toml) == path::is_markdown(&file.path) {
            let wanted = if reader == Reader::Toml { "TOML" } else { "Markdown" };
            return self.refuse(Effect::Drops, format!("not {wanted}"));
        }
        if owner.refuses_byte_order_mark && file.source.has_byte_order_mark() {
            return self.refuse(Effect::Drops, "byte order mark".to_owned());
        }
        let text = file.text();
        let (header, _) = Header::read(text, reader);
        let keys = header.raw_entries(text).into_iter().map(|(key, _)| key).collect_vec();
        self.loading.loses.extend(
            keys.iter().filter(|it| is_lost(owner, self.client, it)).map(|it| (*it).to_owned()),
        );
        if header.is_lost() {
            return self.read_nothing(&header, &keys);
        }
        let fields = Fields { owner, text, root: &header.root, settings: &file.settings };
        if fields.is_remote() {
            return self.loading.loses.clear();
        }
        for missing in agents.missing_from(self.item, fields) {
            self.pay(
                Some(&missing.cost),
                &missing.key.name,
                format!("no {}", code(&missing.key.name)),
            );
        }
        if owner.host.is(&CLAUDE_CODE) {
            self.read_as_claude_code(fields);
        } else {
            self.read_by_data(fields);
        }
    }

    /// Of frontmatter that the client cannot parse.
    fn read_nothing(&mut self, header: &Header, keys: &[&str]) {
        let (owner, text) = (self.owner, self.item.file.text());
        let Some(cost) = header.cost(text, owner) else { return };
        if cost.effect != Effect::Loses && cost.holds_for(self.client) {
            let syntax = if owner.reader == Reader::Toml { "TOML" } else { "YAML" };
            return self.refuse(cost.effect, syntax.to_owned());
        }
        let read =
            keys.iter().filter(|it| owner.schema().get(it).is_some() && !INFORMING.contains(it));
        self.loading.loses.extend(read.map(|it| (*it).to_owned()));
    }

    fn read_as_claude_code(&mut self, fields: Fields<'_>) {
        let Fields { owner, text, root, settings } = fields;
        let name = root.get("name").and_then(|it| it.as_str());
        if let Some(name) = name.filter(|it| agent_name_objection(it).is_some()) {
            self.pay(owner.costs().missing.as_ref(), "name", format!("name {}", code(name)));
        }
        let is_in_plugin = self.item.origin == Origin::Plugin;
        for entry in root.entries() {
            let is_refused =
                owner.kind.field(entry.name()).is_some_and(|it| it.refuses(&entry.value));
            if is_refused || is_in_plugin && self.item.is_ignored_in_plugin(entry.name()) {
                self.loading.loses.push(entry.name().to_owned());
            }
        }
        if ToolReview::of(text, root, owner.kind, false, settings).grants_nothing {
            self.loading.loses.push("tools".to_owned());
        }
    }

    fn read_by_data(&mut self, fields: Fields<'_>) {
        let costs = self.owner.costs();
        if let Some(name) = fields.bad_name() {
            self.pay(costs.bad_value.as_ref(), "name", format!("name {}", code(name)));
        }
        for entry in fields.too_long() {
            let cost = costs.bad_value.as_ref().or(costs.missing.as_ref());
            self.pay(cost, entry.name(), format!("long {}", code(entry.name())));
        }
        for misfit in fields.misfits() {
            let key = &misfit.field.top.name;
            self.pay(costs.bad_value.as_ref(), key, format!("value of {}", code(key)));
        }
        if self.is_borrowed {
            self.read_borrowed(fields);
        } else {
            for tool in fields.bad_tools() {
                let tool = format!("tool {}", code(tool.word.text));
                self.pay(costs.bad_tool.as_ref(), &tool, tool.clone());
            }
        }
        for (entry, doubt) in fields.doubtful_keys() {
            self.pay(
                costs.unknown_key.as_ref(),
                entry.name(),
                format!("key {}", code(entry.name())),
            );
            if let KeyDoubt::Misspelled { .. } = doubt {
                self.loading.loses.push(entry.name().to_owned());
            }
        }
        if fields.bad_model().is_some() {
            self.loading.loses.push("model".to_owned());
        }
    }

    /// A client that reads another host's agent takes that host's names, or some of them.
    fn read_borrowed(&mut self, fields: Fields<'_>) {
        if self.owner.kind != SpecKind::Agent {
            return;
        }
        if let Some((kept, entry)) =
            self.client.borrowed_tools.as_ref().zip(fields.root.entry("tools"))
        {
            let words = WordList::new(fields.text, entry).words;
            let lost = words.iter().filter(|word| !kept.iter().any(|it| it == word.text));
            self.loading.loses.extend(lost.map(|word| format!("tool {}", code(word.text))));
        }
        let model = fields.root.get("model").and_then(|it| it.as_str());
        if let Some((kept, model)) = self.client.borrowed_models.as_ref().zip(model)
            && !kept.iter().any(|it| it == model)
        {
            self.loading.loses.push("model".to_owned());
        }
    }

    fn pay(&mut self, cost: Option<&Cost>, lost: &str, reason: String) {
        match cost.filter(|it| it.holds_for(self.client)).map(|it| it.effect) {
            Some(Effect::Loses) => self.loading.loses.push(lost.to_owned()),
            Some(effect) => self.refuse(effect, reason),
            None => {}
        }
    }

    /// The first reason stays, unless a later one stops the host.
    fn refuse(&mut self, effect: Effect, reason: String) {
        let status = if effect == Effect::Stops { Status::WillNotStart } else { Status::Dropped };
        if self.loading.status != status && self.loading.status != Status::WillNotStart {
            (self.loading.status, self.loading.reason) = (status, Some(reason));
        }
    }
}

/// Whether another host honours `key` in such a file, and `client` does not.
fn is_lost(owner: Owner, client: &Client, key: &str) -> bool {
    let is_honoured =
        owner.schema().get(key).is_some_and(|it| it.strings("x-client").all(|id| id == client.id));
    let mut owners = hosts::all().filter_map(|host| host.owner(owner.kind));
    !is_honoured && !INFORMING.contains(&key) && owners.any(|it| it.schema().get(key).is_some())
}
