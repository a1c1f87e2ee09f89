//! The attributes and kinds that the hook knows, from `schemas/gate.json`.

use std::sync::LazyLock;

use crate::schema::{Key, Schema};

static SCHEMA: Schema = Schema::embedded(include_str!("../../../../../schemas/gate.json"));

/// The markers, whose keys are their attributes.
pub static GATE: LazyLock<&Key> = LazyLock::new(|| key(&["gate"]));
pub static AUTO_VERIFY: LazyLock<&Key> = LazyLock::new(|| key(&["auto-verify"]));
/// The attribute whose values are the kinds of gate.
pub static KIND: LazyLock<&Key> = LazyLock::new(|| key(&["gate", "kind"]));

fn key(path: &[&str]) -> &'static Key {
    SCHEMA.root().descend(path).expect("the schema has it")
}

#[derive(Clone, Copy)]
pub struct Limit {
    pub default: u64,
    pub least: u64,
    pub most: u64,
}

impl Limit {
    pub fn of(key: &Key) -> Option<Self> {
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

pub fn kind(name: &str) -> Option<&'static Key> {
    KIND.values.iter().find(|kind| kind.name == name)
}

/// The kind that the hook takes a gate for.
pub fn effective_kind(written: Option<&str>) -> &'static Key {
    written.into_iter().chain(KIND.strings("default")).find_map(kind).expect("there is a default")
}

/// Whether confirming a gate of this kind ends the phase. Only such a gate is validated.
pub fn advances(kind: &Key) -> bool {
    kind.keyword("x-advances").is_some_and(|it| it == true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_by_their_leading_digits_and_clamped() {
        let limit = Limit::of(AUTO_VERIFY.get("tool_budget").unwrap()).unwrap();
        let written = ["12", "1h", "0", "51", "many", "", "99999999999999999999999"];
        assert_eq!(written.map(|it| limit.effective(it)), [12, 1, 1, 50, 20, 20, 50]);
    }

    #[test]
    fn only_checkpoint_and_confirm_stay_in_the_phase() {
        let staying: Vec<_> =
            KIND.values.iter().filter(|it| !advances(it)).map(|it| &it.name).collect();
        assert_eq!(staying, ["checkpoint", "confirm"]);
        assert_eq!(effective_kind(Some("pause")).name, "phase");
    }
}
