//! Every check of the project, cheapest first where the order is free.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{app, dist, pi, reference, setup, target_dir, wasm};

pub fn everything(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo fmt --all --check").run()?;
    setup::chromium(sh)?;
    setup::network_tools(sh)?;
    let ruff = setup::script_linters(sh)?;
    cmd!(sh, "{ruff} check --no-cache --line-length 120 tests/bench crates/refactor/data").run()?;
    cmd!(sh, "sh -c 'shellcheck --external-sources --source-path=SCRIPTDIR .ci/run tests/bench/*.sh'").run()?;
    setup::seaweedfs(sh)?;
    build(sh)?;
    cmd!(sh, "npm run --silent lint").run()?;
    cmd!(sh, "cargo test --locked --workspace --no-fail-fast").run()?;
    reference::check(sh)?;
    dist::pack(sh, "debug", "dist-debug")?;
    pi::install(sh)?;
    cmd!(sh, "npm test --silent").env("CODEGRAPH", target_dir(sh).join("debug/codegraph")).run()?;
    cmd!(sh, "cargo clippy --locked --workspace --all-targets -- -D warnings").run()?;
    eprintln!("All checks passed.");
    Ok(())
}

/// Builds the wasm targets, the tests and the debug binary.
fn build(sh: &Shell) -> Result<()> {
    app::build(sh)?;
    // The WASI builds mostly keep one core busy, so the tests compile beside them.
    let beside = sh.clone();
    let tests = std::thread::spawn(move || cmd!(beside, "cargo test --locked --workspace --no-run").run());
    let built = wasm::wasi(sh).and_then(|()| wasm::component(sh));
    tests.join().expect("running cargo does not panic")?;
    built
}
