//! Turns each host's file into JSON, which is quicker to read than TOML. Most runs read one.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const HOSTS: &str = "src/formats/agent/hosts";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={HOSTS}");
    let out = env::var("OUT_DIR")?;
    for entry in fs::read_dir(HOSTS)? {
        let entry = entry?;
        if entry.path().extension().is_some_and(|it| it == "toml") {
            let host: serde_json::Value = toml::from_str(&fs::read_to_string(entry.path())?)?;
            let file = Path::new(&out).join(entry.file_name()).with_extension("json");
            fs::write(file, host.to_string())?;
        }
    }
    Ok(())
}
