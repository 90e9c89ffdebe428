//! The reference page, which the debug binary prints from its own declarations.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::target_dir;

const PAGE: &str = "docs/reference.md";

pub fn write(sh: &Shell) -> Result<()> {
    Ok(sh.write_file(PAGE, generate(sh)?)?)
}

pub fn check(sh: &Shell) -> Result<()> {
    ensure!(sh.read_file(PAGE)? == generate(sh)?, "{PAGE} is out of date: run `cargo xtask reference`");
    Ok(())
}

fn generate(sh: &Shell) -> Result<String> {
    let binary = target_dir(sh).join("debug/codegraph");
    Ok(cmd!(sh, "{binary} reference").read()? + "\n")
}
