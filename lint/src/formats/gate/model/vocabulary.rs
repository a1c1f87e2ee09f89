//! The attributes and kinds that the hook knows, from `schemas/gate.json`.

use std::sync::LazyLock;

use crate::near;
use crate::schema::{Schema, Shape};

static SCHEMA: Schema = Schema::new(include_str!("../../../../../schemas/gate.json"));

pub static GATE: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::of("gate"));
pub static AUTO_VERIFY: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::of("auto-verify"));
pub static KINDS: LazyLock<Vec<GateKind>> = LazyLock::new(|| {
    let kinds =
        SCHEMA.shape().descend(["gate", "kind"]).and_then(|it| it.keyword("oneOf")?.as_array());
    let kinds = kinds.into_iter().flatten().filter_map(|kind| {
        Some(GateKind {
            name: kind["const"].as_str()?,
            description: kind["description"].as_str()?,
            advances: kind["x-advances"].as_bool()?,
        })
    });
    kinds.collect()
});

/// The attributes of one marker.
pub struct Vocabulary {
    pub description: &'static str,
    pub keys: Vec<Key>,
}

pub struct Key {
    pub name: &'static str,
    pub description: &'static str,
    pub is_required: bool,
    pub limit: Option<Limit>,
}

#[derive(Clone, Copy)]
pub struct Limit {
    pub default: u64,
    pub least: u64,
    pub most: u64,
}

pub struct GateKind {
    pub name: &'static str,
    pub description: &'static str,
    /// Whether confirming it ends the phase. Only such a gate is validated.
    pub advances: bool,
}

impl Vocabulary {
    fn of(marker: &str) -> Self {
        let shape = SCHEMA.shape().get(marker).expect("the schema has both markers");
        let required = shape.strings("required");
        let keys = shape.keys().map(|(name, key)| Key {
            name,
            description: key.description().unwrap_or_default(),
            is_required: required.contains(&name),
            limit: Limit::of(key),
        });
        Self { description: shape.description().unwrap_or_default(), keys: keys.collect() }
    }

    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.keys.iter().map(|key| key.name)
    }
}

impl Limit {
    fn of(key: Shape) -> Option<Self> {
        let number = |keyword| key.keyword(keyword)?.as_u64();
        Some(Self {
            default: number("default")?,
            least: number("minimum")?,
            most: number("maximum")?,
        })
    }

    /// What the hook makes of `written`: it reads the leading digits and clamps them.
    pub fn effective(self, written: &str) -> u64 {
        match &written[..written.bytes().take_while(u8::is_ascii_digit).count()] {
            "" => self.default,
            digits => digits.parse().unwrap_or(u64::MAX).clamp(self.least, self.most),
        }
    }
}

pub fn kind(name: &str) -> Option<&'static GateKind> {
    KINDS.iter().find(|kind| kind.name == name)
}

/// The kind that the hook takes a gate for.
pub fn effective_kind(written: Option<&str>) -> &'static GateKind {
    let default = || kind(SCHEMA.shape().descend(["gate", "kind"])?.keyword("default")?.as_str()?);
    written.and_then(kind).or_else(default).expect("the schema has a default kind")
}

/// The one of `known` that `word` is in another letter case, or else within two edits of.
pub fn meant<'k>(word: &str, known: impl Iterator<Item = &'k str> + Clone) -> Option<&'k str> {
    near::only(known.clone().filter(|it| near::same_but_for_case(word, it))).or_else(|| {
        // Two edits would turn any two letters into `id`.
        let likely = known.filter(|it| it.len() > 2 || near::within_edits(word, it, 1));
        near::only_within(2, word, likely)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_by_their_leading_digits_and_clamped() {
        let limit = AUTO_VERIFY.key("tool_budget").unwrap().limit.unwrap();
        let written = ["12", "1h", "0", "51", "many", "", "99999999999999999999999"];
        assert_eq!(written.map(|it| limit.effective(it)), [12, 1, 1, 50, 20, 20, 50]);
    }

    #[test]
    fn only_checkpoint_and_confirm_stay_in_the_phase() {
        let staying: Vec<_> = KINDS.iter().filter(|it| !it.advances).map(|it| it.name).collect();
        assert_eq!(staying, ["checkpoint", "confirm"]);
        assert_eq!(effective_kind(Some("pause")).name, "phase");
    }
}
