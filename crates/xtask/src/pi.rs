//! The pi coding agent, for the tests of its extension.

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::target_dir;

const PACKAGE: &str = "@earendil-works/pi-coding-agent@1.11.0";

/// It stays out of the project's own npm packages, since it needs a newer Node.js than they do.
pub fn install(sh: &Shell) -> Result<()> {
    let folder = sh.var_os("PI_TOOLS").map_or_else(|| target_dir(sh).join("pi"), Into::into);
    let node = folder.join("node");
    if !node.join("bin/node").exists() {
        eprintln!("Installing Node.js 22, for pi.");
        cmd!(sh, "micromamba create --yes --quiet --prefix {node} -c conda-forge nodejs=22")
            .run()
            .with_context(|| format!("pi needs Node.js 22.19: link its installation to {}", node.display()))?;
    }
    if !folder.join("node_modules/.bin/pi").exists() {
        eprintln!("Installing pi.");
        cmd!(sh, "npm install --silent --ignore-scripts --no-audit --no-fund --prefix {folder} {PACKAGE}").run()?;
    }
    Ok(())
}
