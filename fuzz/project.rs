//! Reads its input as a whole project in the format of `corpus/cases`, so one target reaches every
//! parser, the declarations of a pack, the editor features and the fix loop. The cases that it
//! starts from steer it:
//! `cargo +nightly fuzz run --sanitizer none project fuzz/corpus/project corpus/cases/declared`.
#![no_main]

#[path = "../lint/tests/properties/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|case: &str| exercise::exercise(case, 3));
