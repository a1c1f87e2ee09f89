//! bassclef personas: their fields, the claims they make and the evidence they cite.

mod bad_source;
mod body;
mod citation;
mod claims;
mod fields;
mod frontmatter;
mod language;
mod quote;
mod research;
mod traces;
mod words;

pub(crate) use bad_source::BadSource;
pub(crate) use citation::{Citation, CitedFile, can_be_cited, is_research};
pub use citation::{Section, Source};
pub(crate) use claims::Claim;
pub use fields::Job;
pub(crate) use fields::{Fields, RECOMMENDED, paragraph_after};
pub(crate) use quote::Quote;
pub(crate) use research::{Match, Research};
pub(crate) use traces::Trace;

use crate::engine::{Input, Model};
use crate::files::{FilePath, path};
use crate::schema::Schema;
use body::Body;

pub static SCHEMA: Schema = Schema::embedded(include_str!("../../../../../schemas/persona.json"));

pub const PREFERRED_FOLDER: &str = "docs/personas";
pub const LEGACY_FOLDER: &str = "docs/design/personas";
const OTHER_PAGES: [&str; 7] =
    ["readme", "index", "overview", "personas", "journeys", "glossary", "changelog"];

pub struct Persona {
    /// The folder that holds its `docs/`. Personas are compared only within one.
    pub(crate) base: FilePath,
    pub is_legacy: bool,
    /// It has something that only a file written to the schema would have.
    pub(crate) follows_schema: bool,
    pub fields: Fields,
    pub(crate) claims: Vec<Claim>,
    /// In file order, those that back no claim included.
    pub(crate) traces: Vec<Trace>,
}

impl Model for Persona {}

#[derive(PartialEq)]
pub struct Role {
    base: FilePath,
    is_legacy: bool,
}

pub(super) fn role_of(path: &FilePath) -> Option<Role> {
    let base_of = |folder: &str| {
        let base = path::parent(path).strip_suffix(folder)?;
        if base.is_empty() { Some(base) } else { base.strip_suffix('/') }
    };
    let preferred = base_of(PREFERRED_FOLDER);
    let base = preferred.or_else(|| base_of(LEGACY_FOLDER))?;
    let stem = path::stem(path).to_lowercase();
    let is_other =
        OTHER_PAGES.contains(&&*stem) || stem.starts_with('_') || stem.contains("template");
    (path::is_markdown(path) && !is_other)
        .then(|| Role { base: base.into(), is_legacy: preferred.is_none() })
}

pub(crate) fn parse(input: &mut Input<'_>, role: &Role) -> Option<Persona> {
    let head = frontmatter::Head::read(input)?;
    let stem = path::stem(input.path);
    let body = Body::read(input.text, head.body);
    let fields = Fields::read(&head, &body, stem);
    let mut evidence = traces::Evidence::read(&body);
    let claims = claims::read(&body, &mut evidence);

    let slug = fields.slug.as_ref().filter(|_| !fields.has_url_for_slug());
    let recommended = RECOMMENDED.len() - fields.missing.len();
    let has_user_research =
        body.headings.iter().any(|it| claims::is_about_pains(it) || fields::is_about_jobs(it));
    let follows_schema = evidence.has_schema_label
        || claims.iter().any(|claim| claim.is_numbered)
        || slug.map_or(fields.missing.is_empty(), |slug| {
            slug.span.start >= head.body
                || head.value("name").is_some()
                || recommended >= 3
                || (slug.value == stem && (recommended > 0 || has_user_research))
        });
    Some(Persona {
        base: role.base.clone(),
        is_legacy: role.is_legacy,
        follows_schema,
        fields,
        claims,
        traces: evidence.traces,
    })
}
