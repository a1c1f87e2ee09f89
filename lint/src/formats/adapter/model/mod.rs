//! SquadRules and KAIROS adapters: Markdown protocols whose layers end at JSON contracts.

mod blocks;
mod contract;
mod gate;
pub(crate) mod headings;
mod mutation;
pub(crate) mod slug;
mod steps;
mod verdict_file;
pub(crate) mod vocabulary;
pub(crate) mod words;

pub(crate) use blocks::{Block, BlockKind, Lapse, Placement};
pub(crate) use contract::{Contract, Example, Link, Via, is_like_forward};
pub(crate) use gate::Gate;
pub(crate) use steps::Steps;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::engine::{Input, Model};
use crate::files::path;
pub(crate) use crate::settings::AdapterDialect as Dialect;
use crate::span::{self, Span, Spanned};
use crate::syntax::frontmatter;
use crate::syntax::suppression::Reading;
use crate::text::{Needle, enclosed};
use headings::{Fixed, Heading, Structure};
use slug::Name;

pub struct Adapter {
    /// The declared slug in lower case, or else the one made from the title.
    pub(crate) slug: String,
    pub(crate) header: Header,
    /// The first H1.
    pub(crate) title: Option<Spanned<String>>,
    /// The server that the text names, SquadRules first.
    pub(crate) dialect: Option<Dialect>,
    /// The H1s and H2s that the author sees.
    pub(crate) headings: Vec<Heading>,
    pub(crate) structure: Structure,
    pub(crate) blocks: Vec<Block>,
    /// The live contracts, less the examples; in a file that has none, the stand-ins.
    pub(crate) contracts: Vec<Contract>,
    /// The live contracts that were meant as examples.
    pub(crate) examples: Vec<(Contract, Example)>,
    /// The prefixed samples that are no stand-ins, each with its place in `blocks`.
    pub(crate) samples: Vec<(usize, Contract)>,
    /// The files that the prose may give as another name for the verdict's.
    pub(crate) verdict_aliases: FxHashSet<String>,
    /// Where the blocks start that were meant as verdict gates but are too broken to be read.
    pub(crate) broken_gates: Vec<usize>,
    pub(crate) steps: Steps,
    /// Every adapter URI in the file, wherever it stands.
    pub(crate) uris: Vec<Name>,
    /// Whether anything in the text could be a limit on review rounds.
    pub(crate) states_ceiling: bool,
}

impl Model for Adapter {}

/// The frontmatter keys that name adapters. Values are as written, less their outer quotes.
#[derive(Default)]
pub(crate) struct Header {
    pub slug: Option<Spanned<String>>,
    pub chain_root: Option<Name>,
    pub inherits: Option<Name>,
    /// The lines between the two `---`.
    pub span: Option<Span>,
}

impl Header {
    fn read(text: &str) -> Self {
        let span = frontmatter::find(text).ok().flatten().map(|block| block.inner);
        let value = |wanted: &str| {
            let lines = frontmatter::key_lines(&text[span?]);
            let (_, value) =
                lines.filter(|(key, _)| key.trim().eq_ignore_ascii_case(wanted)).last()?;
            let unquoted = |quote| enclosed(value, quote, quote);
            let value = unquoted('"').or_else(|| unquoted('\'')).unwrap_or(value).trim();
            (!value.is_empty()).then(|| Spanned::of(value, text))
        };
        let name = |key| value(key).and_then(|it| Some(Name::whole(&it)?.shifted(it.span.start)));
        Self {
            slug: value("slug"),
            chain_root: name("chain_root"),
            inherits: name("inherits"),
            span,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.chain_root.iter().chain(&self.inherits)
    }

    /// Whether the server demands of this file its own sections and contracts.
    fn stands_alone(&self, slug: &str) -> bool {
        self.inherits.is_none() && !slug::is_bundled(slug)
    }
}

impl Adapter {
    /// Whether `train` demands both fixed sections and a contract. It never sees a bundled
    /// adapter, and one that inherits gets them from its parent.
    pub(crate) fn must_be_complete(&self) -> bool {
        self.header.stands_alone(&self.slug)
    }

    /// The prefixed samples that are read as contracts because the file has no other.
    pub(crate) fn stand_ins(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(|block| block.kind == BlockKind::StandIn)
    }

    /// The contracts that start after `offset`.
    pub(crate) fn contracts_after(&self, offset: usize) -> &[Contract] {
        &self.contracts[self.contracts.partition_point(|it| it.block.start <= offset)..]
    }

    /// Where the section around `offset` ends, and the heading that opened it.
    pub(crate) fn section_at(&self, text: &str, offset: usize) -> (Option<&Heading>, usize) {
        let (before, after) =
            self.headings.split_at(self.headings.partition_point(|it| it.line.start <= offset));
        (before.last(), after.first().map_or(text.len(), |next| next.line.start))
    }
}

pub(crate) fn parse(input: &mut Input<'_>) -> Option<Adapter> {
    let text = input.text;
    let is_included = input.settings.adapter.include.matches(input.path);
    if !is_included && !shows_a_sign(text) {
        return None;
    }
    let header = Header::read(text);
    let mut scan = blocks::Scan::of(text);
    let headings = scan.visible_headings();
    let is_expected =
        header.slug.is_some() || path::parent(input.path).split('/').any(|it| it == "adapters");
    if !is_included && !is_recognised(&scan, &headings, is_expected) {
        return None;
    }

    let title = headings.iter().find(|it| it.level == 1);
    let title = title.map(|it| Spanned::new(text[it.title].to_owned(), it.title));
    let slug = match (&header.slug, &title) {
        (Some(declared), _) => declared.to_lowercase(),
        (None, title) => title.as_ref().map(|it| slug::slugify(it)).unwrap_or_default(),
    };
    let has_stand_ins = header.stands_alone(&slug) && scan.promote_stand_ins();
    let structure = Structure::of(text, &scan, has_stand_ins);
    let steps = Steps::of(text, &scan, &headings);

    let (mut contracts, mut examples) = (Vec::new(), Vec::new());
    for layer in scan.layers {
        input.faults.extend(layer.root.duplicate_keys());
        let contract = Contract::new(text, layer.span, layer.root);
        match layer.hidden_by.or_else(|| contract.placeholder()) {
            Some(example) => examples.push((contract, example)),
            None => contracts.push(contract),
        }
    }
    let samples = scan.typed_samples.into_iter();
    let samples = samples.map(|(at, root)| (at, Contract::new(text, scan.blocks[at].span, root)));
    let samples = samples.collect();
    let is_prose = |line: &&str| {
        span::containing(&contracts, Span::of(line, text).start, |it| it.block).is_none()
    };
    let verdict_aliases = verdict_file::aliases(text.lines().filter(is_prose));
    let dropped = scan.blocks.iter().filter(|it| it.kind.is_dropped()).map(|it| it.span);
    let unread = contracts.iter().filter(|it| it.is_unreadable_shell()).map(|it| it.block);
    let broken_gates = dropped.chain(unread).filter(|span| gate::is_about_verdict(&text[*span]));
    let broken_gates = broken_gates.map(|span| span.start).sorted().collect();

    input.faults.append(&mut scan.faults);
    input.reading = Reading {
        frontmatter: input.reading.frontmatter,
        frontmatter_is_not_yaml: true,
        fences: Some(scan.blocks.iter().map(|block| block.span).collect()),
    };
    Some(Adapter {
        slug,
        header,
        title,
        dialect: Dialect::ALL.into_iter().find(|dialect| dialect.is_named_in(text)),
        headings,
        structure,
        blocks: scan.blocks,
        contracts,
        examples,
        samples,
        verdict_aliases,
        broken_gates,
        steps,
        uris: slug::uris(text).collect(),
        states_ceiling: words::states_ceiling(text),
    })
}

/// Every adapter has a fixed heading or a quoted `contract` key. Each Markdown file of a project
/// comes through here, so this only searches bytes.
fn shows_a_sign(text: &str) -> bool {
    static HEADING: Needle = Needle::new("##");
    static CONTRACT: Needle = Needle::new("\"contract\"");
    let is_fixed_heading = |at: usize| Fixed::starting(text[at + 2..].trim_start()).is_some();
    HEADING.starts_in(text).any(is_fixed_heading) || CONTRACT.is_in(text)
}

/// `is_expected`: the file has a slug, or lies where adapters are kept.
fn is_recognised(scan: &blocks::Scan, headings: &[Heading], is_expected: bool) -> bool {
    let has = |fixed: Fixed| headings.iter().any(|it| it.fixed == Some(fixed));
    let has_contract = scan.blocks.iter().any(|it| it.kind != BlockKind::Code);
    let signs = [has(Fixed::Opening), has(Fixed::Closing), has_contract];
    let is_typed = |block: &Block| block.is_typed && block.placement != Placement::Indented;
    signs.into_iter().filter(|shown| *shown).count() >= 2
        || (is_expected && scan.blocks.iter().any(is_typed))
}
