//! Slugs, and the URIs that hold them.

use itertools::Itertools;
use memchr::memmem;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Dialect;
use crate::span::Span;
use crate::text::{is_slug, runs};

pub const LONGEST: usize = 200;
pub const URI_MIDDLE: &str = "://adapter/";
pub const BUNDLED_CRITICS: [&str; 2] = ["critic-loop", "phase-critic"];

const BUNDLED_IN_BOTH: [&str; 5] = [
    "adapter-migration",
    "bulk-insert-adapters-via-cli",
    "challenge-type-guide",
    "protocol-linking-guide",
    "refine-search",
];

/// The KAIROS slug, and the one that SquadRules has in its place.
pub const RENAMED: [(&str, &str); 3] = [
    ("create-new-protocol", "author-adapter"),
    ("phase-critic", "critic-loop"),
    ("phase-critic-guide", "critic-loop-guide"),
];

impl Dialect {
    pub(crate) const ALL: [Self; 2] = [Self::Squadrules, Self::Kairos];

    /// Also the dialect's name in settings and in the schema.
    pub(crate) fn scheme(self) -> &'static str {
        match self {
            Self::Squadrules => "squadrules",
            Self::Kairos => "kairos",
        }
    }

    pub(crate) fn server(self) -> &'static str {
        match self {
            Self::Squadrules => "SquadRules",
            Self::Kairos => "KAIROS",
        }
    }

    pub(super) fn is_named_in(self, text: &str) -> bool {
        let signs = match self {
            Self::Squadrules => ["squadrules://", "SQUADRULES_"],
            Self::Kairos => ["kairos://", "KAIROS_"],
        };
        signs.iter().any(|sign| text.contains(sign))
    }

    /// The slugs of the adapters that ship with the server.
    pub(crate) fn bundled(self) -> impl Iterator<Item = &'static str> {
        let is_old = self == Self::Kairos;
        let renamed = RENAMED.map(|(old, new)| if is_old { old } else { new });
        BUNDLED_IN_BOTH.into_iter().chain(renamed).chain(is_old.then_some("skill-format-guide"))
    }
}

pub fn is_bundled(slug: &str) -> bool {
    Dialect::ALL.into_iter().flat_map(Dialect::bundled).any(|it| it == slug)
}

/// `slug`, or what has replaced it if it is retired.
pub fn current(slug: &str) -> &str {
    RENAMED.into_iter().find(|(old, _)| *old == slug).map_or(slug, |(_, new)| new)
}

/// The URI that SquadRules knows the adapter by.
pub fn current_uri(slug: &str) -> String {
    [Dialect::Squadrules.scheme(), URI_MIDDLE, current(slug)].concat()
}

pub fn is_valid(slug: &str) -> bool {
    slug.len() <= LONGEST && is_slug(slug)
}

/// Empty if `title` has no Latin letter or digit.
pub fn slugify(title: &str) -> String {
    let plain: String = title.to_lowercase().nfkd().filter(|c| !is_combining_mark(*c)).collect();
    let slug = runs(&plain, |c| c.is_ascii_alphanumeric()).join("-");
    slug[..slug.len().min(LONGEST)].trim_end_matches('-').to_owned()
}

/// An adapter, named by its URI or its bare slug.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// In lower case.
    pub slug: String,
    /// `None` for a bare slug.
    pub scheme: Option<Dialect>,
    pub span: Span,
    pub slug_span: Span,
}

impl Name {
    /// `word`, a part of `text`, if it could be a slug.
    pub(super) fn bare(word: &str, text: &str) -> Option<Self> {
        let (slug, span) = (word.to_lowercase(), Span::of(word, text));
        is_valid(&slug).then_some(Self { slug, scheme: None, span, slug_span: span })
    }

    /// The name that is all of `value`.
    pub(super) fn whole(value: &str) -> Option<Self> {
        let uri = uris(value).next().filter(|uri| uri.span.len() == value.trim().len());
        uri.or_else(|| Self::bare(value.trim(), value))
    }

    pub(super) fn shifted(self, by: usize) -> Self {
        Self { span: self.span.shifted(by), slug_span: self.slug_span.shifted(by), ..self }
    }

    pub fn is_retired(&self) -> bool {
        current(&self.slug) != self.slug
    }
}

pub fn is_slug_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_')
}

/// The adapter URIs in `text`. One that ends in a template, as `build-{target}` does, is left out.
pub fn uris(text: &str) -> impl Iterator<Item = Name> {
    memmem::find_iter(text.as_bytes(), URI_MIDDLE).filter_map(|at| {
        let scheme = Dialect::ALL.into_iter().find(|it| {
            let written = text.get(at.saturating_sub(it.scheme().len())..at);
            written.is_some_and(|written| written.eq_ignore_ascii_case(it.scheme()))
        })?;
        let rest = &text[at + URI_MIDDLE.len()..];
        let word = rest.split(|c| !is_slug_character(c)).next()?.trim_end_matches('_');
        let slug_span = Span::of(word, text);
        let span = Span::new(at - scheme.scheme().len(), slug_span.end);
        (!word.is_empty() && !word.ends_with('-')).then(|| Name {
            slug: word.to_lowercase(),
            scheme: Some(scheme),
            span,
            slug_span,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_gives_a_valid_slug() {
        assert_eq!(slugify(" Crème Brûlée: v2! "), "creme-brulee-v2");
        assert_eq!(slugify("地図"), "");
        assert!(is_valid(&slugify(&"abc ".repeat(100))));
    }

    #[test]
    fn a_uri_ends_where_its_slug_does() {
        let text = "見るkairos://adapter/One-Two。 _squadrules://adapter/b_ squadrules://adapter/x-{y} a://adapter/c";
        let found = uris(text).map(|it| (it.slug, &text[it.span])).collect_vec();
        let expected = [("one-two", "kairos://adapter/One-Two"), ("b", "squadrules://adapter/b")];
        assert_eq!(found, expected.map(|(slug, uri)| (slug.to_owned(), uri)));
    }
}
