//! Links the unwinder into the program on Linux, which then loads no library but the C library.
//! Loading `libgcc_s` is a noticeable part of a small run.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("TARGET").is_ok_and(|it| it.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-lib=static:-bundle,+whole-archive=gcc_eh");
    }
}
