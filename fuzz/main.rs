//! Hands its input to the target that `FUZZ_TARGET` names. `fuzz/run` builds, seeds and starts it.
#![no_main]

#[path = "../lint/tests/properties/exercise.rs"]
mod exercise;
mod targets;

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&str)> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    let target = targets::ALL.iter().find(|(it, _)| *it == name);
    target.unwrap_or_else(|| panic!("FUZZ_TARGET names no target: {name:?}")).1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(&String::from_utf8_lossy(bytes)));
