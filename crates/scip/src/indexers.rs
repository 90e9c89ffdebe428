//! The indexers that `enrich --run` can start. They build the project, which runs its code, so the user must name one.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// By language. Each takes `--output` last.
pub const INDEXERS: [(&str, &[&str]); 5] = [
    ("rust", &["rust-analyzer", "scip", "."]),
    ("typescript", &["scip-typescript", "index"]),
    ("python", &["scip-python", "index", "."]),
    ("go", &["scip-go"]),
    ("java", &["scip-java", "index"]),
];

pub fn run(language: &str, root: &Path, output: &Path) -> Result<()> {
    let words = INDEXERS.iter().find(|it| it.0 == language).context("there is no indexer for that language")?.1;
    let mut command = Command::new(words[0]);
    command
        .args(&words[1..])
        .arg("--output")
        .arg(output)
        .current_dir(root)
        .stdin(Stdio::null())
        .stdout(std::io::stderr());
    let status =
        command.status().with_context(|| format!("cannot run {}; install it and put it on the path", words[0]))?;
    ensure!(status.success(), "{} failed ({status})", words[0]);
    Ok(())
}
