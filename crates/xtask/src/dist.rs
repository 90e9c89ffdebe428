//! What a release ships, in `target/dist/`.

use std::fs::File;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use xshell::{Shell, cmd};

use crate::{build_wasm, target_dir};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Each shell, and where it looks for a program's completions below a prefix such as `~/.local`.
const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "share/bash-completion/completions/codegraph"),
    ("zsh", "share/zsh/site-functions/_codegraph"),
    ("fish", "share/fish/vendor_completions.d/codegraph.fish"),
];

pub fn release(sh: &Shell) -> Result<()> {
    build_wasm(sh)?;
    cmd!(sh, "cargo build --locked --release").run()?;
    pack(sh, "release", "dist")
}

/// Installs and tries what `release` made, and the last commit from its git URL.
pub fn check(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "npm test --silent -- packages").env("CODEGRAPH_DIST", target_dir(sh).join("dist")).run()?)
}

/// Packs the wasm builds as they are, and the binary of a profile's folder.
pub fn pack(sh: &Shell, profile: &str, into: &str) -> Result<()> {
    let dist = target_dir(sh).join(into);
    sh.remove_path(&dist)?;
    sh.create_dir(&dist)?;
    sh.copy_file(target_dir(sh).join("wasi/codegraph.wasm"), dist.join(format!("codegraph-{VERSION}-wasi.wasm")))?;
    cmd!(sh, "npm pack --silent --workspace pkg --pack-destination {dist}").ignore_stdout().run()?;

    let host = cmd!(sh, "rustc --print host-tuple").read()?;
    let (name, program) = (format!("codegraph-{VERSION}-{host}"), format!("codegraph{}", std::env::consts::EXE_SUFFIX));
    let (staging, binary) = (sh.create_temp_dir()?, target_dir(sh).join(profile).join(&program));
    let root = staging.path();
    sh.copy_file(&binary, sh.create_dir(root.join("bin"))?)?;
    sh.write_file(root.join("share/man/man1/codegraph.1"), cmd!(sh, "{binary} man").output()?.stdout)?;
    for (shell, path) in COMPLETIONS {
        sh.write_file(root.join(path), cmd!(sh, "{binary} completions {shell}").output()?.stdout)?;
    }
    let documents = sh.create_dir(root.join("share/doc/codegraph"))?;
    ["README.md", "LICENSE"].iter().try_for_each(|file| sh.copy_file(file, &documents))?;

    let level = if profile == "release" { Compression::best() } else { Compression::fast() };
    let mut archive = tar::Builder::new(GzEncoder::new(File::create(dist.join(format!("{name}.tar.gz")))?, level));
    archive.mode(tar::HeaderMode::Deterministic);
    archive.append_dir_all(&name, root)?;
    archive.append_dir_all(format!("{name}/share/doc/codegraph/docs"), sh.current_dir().join("docs"))?;
    archive.into_inner()?.finish().context("cannot finish the archive")?;
    sh.read_dir(&dist)?.iter().for_each(|file| eprintln!("Made {}", file.display()));
    Ok(())
}
