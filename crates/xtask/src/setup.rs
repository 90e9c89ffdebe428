//! Finds the tools that plain cargo does not bring, and installs those that are missing.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

use crate::target_dir;

/// A C compiler that targets wasm, with a C library for WASI.
pub struct WasmCc {
    pub compiler: String,
    pub archiver: String,
    pub sysroot: String,
}

/// The wasi-sdk that `WASI_SDK_PATH` names, or else Debian's packages.
pub fn wasm_cc(sh: &Shell) -> Result<WasmCc> {
    if let Ok(sdk) = sh.var("WASI_SDK_PATH") {
        return Ok(WasmCc {
            compiler: format!("{sdk}/bin/clang"),
            archiver: format!("{sdk}/bin/llvm-ar"),
            sysroot: format!("{sdk}/share/wasi-sysroot"),
        });
    }
    system_packages(sh, &["clang-19", "llvm-19", "lld-19", "wasi-libc", "libclang-rt-19-dev-wasm32"])
        .context("the wasm builds need a C compiler for wasm (outside Debian and Ubuntu, set WASI_SDK_PATH)")?;
    Ok(WasmCc { compiler: "clang-19".into(), archiver: "llvm-ar-19".into(), sysroot: "/usr".into() })
}

/// Where the standard library for a wasm target comes from.
pub enum Std {
    Prebuilt,
    /// Cargo builds it from the sources in this folder.
    Sources(PathBuf),
}

/// Takes rustup's target where it can be had, and else the library's sources from conda-forge.
pub fn rust_std(sh: &Shell, target: &str) -> Result<Std> {
    if Path::new(&cmd!(sh, "rustc --print target-libdir --target {target}").read()?).exists() {
        return Ok(Std::Prebuilt);
    }
    let version = cmd!(sh, "rustc --version").read()?;
    let version = version.split(' ').nth(1).context("rustc printed no version")?;
    let prefix = target_dir(sh).join(format!("rust-src-{version}"));
    let sources = prefix.join("lib/rustlib/src/rust/library");
    if !sources.exists() {
        let rustup_may_download = !sh.var("RUSTUP_AUTO_INSTALL").is_ok_and(|value| value == "0");
        if rustup_may_download && cmd!(sh, "rustup target add {target}").run().is_ok() {
            return Ok(Std::Prebuilt);
        }
        eprintln!("Installing the sources of Rust's standard library, to build it for {target}.");
        cmd!(sh, "micromamba create --yes --quiet --prefix {prefix} -c conda-forge --no-deps rust-src={version}")
            .run()
            .with_context(|| format!("Rust has no {target} target: run `rustup target add {target}`"))?;
    }
    Ok(Std::Sources(sources))
}

/// The browser that `CHROMIUM` names, or else the `chromium` on the path.
pub fn chromium(sh: &Shell) -> Result<()> {
    if sh.var_os("CHROMIUM").is_none() && !runs(sh, "chromium") {
        system_packages(sh, &["chromium"]).context("the browser tests need Chromium (set CHROMIUM to its path)")?;
    }
    Ok(())
}

/// SeaweedFS, which the edge indexer's tests run as their S3 server.
pub fn seaweedfs(sh: &Shell) -> Result<()> {
    let prefix = target_dir(sh).join("seaweedfs");
    if sh.var_os("WEED").is_none() && !prefix.join("bin/weed").exists() {
        eprintln!("Installing SeaweedFS.");
        cmd!(sh, "micromamba create --yes --quiet --prefix {prefix} -c conda-forge seaweedfs")
            .run()
            .context("the S3 test needs SeaweedFS: install micromamba, or set WEED to the `weed` program")?;
    }
    Ok(())
}

/// What the tests of the online tools run, and watch them with.
pub fn network_tools(sh: &Shell) -> Result<()> {
    let missing =
        [("curl", "curl"), ("strace", "strace"), ("pip3", "python3-pip")].into_iter().filter(|it| !runs(sh, it.0));
    system_packages(sh, &missing.map(|it| it.1).collect::<Vec<_>>())
}

/// Installs ShellCheck and Ruff, which lint the benchmarks, and gives the path of Ruff.
pub fn script_linters(sh: &Shell) -> Result<PathBuf> {
    if !runs(sh, "shellcheck") {
        system_packages(sh, &["shellcheck"])?;
    }
    let prefix = target_dir(sh).join("ruff");
    if !prefix.join("bin/ruff").exists() {
        eprintln!("Installing Ruff.");
        cmd!(sh, "pip3 install --quiet --target {prefix} ruff==0.17.8").run()?;
    }
    Ok(prefix.join("bin/ruff"))
}

/// Installs the npm packages of the lock file, unless they are there already.
pub fn node_modules(sh: &Shell) -> Result<()> {
    if !runs(sh, "npm") {
        bail!("the browser app needs Node.js 20.19 or later, with npm");
    }
    let modified = |path: &str| sh.current_dir().join(path).metadata().and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        eprintln!("Installing the npm packages.");
        cmd!(sh, "npm ci --no-audit --no-fund").run()?;
    }
    Ok(())
}

fn system_packages(sh: &Shell, packages: &[&str]) -> Result<()> {
    let installed = |package: &&str| {
        let format = "${db:Status-Status}";
        cmd!(sh, "dpkg-query --show --showformat {format} {package}")
            .ignore_stderr()
            .read()
            .is_ok_and(|status| status == "installed")
    };
    let missing: Vec<&str> = packages.iter().copied().filter(|package| !installed(package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let list = missing.join(" ");
    if !runs(sh, "apt-get") || cmd!(sh, "id -u").read()? != "0" {
        bail!("run `sudo apt-get install {list}`");
    }
    eprintln!("Installing system packages: {list}.");
    cmd!(sh, "apt-get update -qq").run()?;
    cmd!(sh, "apt-get install -qq --yes --no-install-recommends {missing...}")
        .env("DEBIAN_FRONTEND", "noninteractive")
        .run()?;
    Ok(())
}

fn runs(sh: &Shell, program: &str) -> bool {
    cmd!(sh, "{program} --version").quiet().output().is_ok()
}
