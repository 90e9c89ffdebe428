//! Compiles the Rust crates for the two wasm targets.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use lzma_rust2::{CheckType, XzOptions, XzWriter};
use xshell::{Shell, cmd};

use crate::setup::{self, Std};
use crate::target_dir;

/// Extraction and evaluation recurse to a bounded depth, which needs more than the default megabyte.
const STACK_BYTES: usize = 8 << 20;

/// The proposals that every current engine has, and that Rust's side uses too.
pub const C_FEATURES: [&str; 2] = ["-mbulk-memory", "-msimd128"];

/// Builds the core for browsers, without grammars, and returns the module.
pub fn browser(sh: &Shell) -> Result<PathBuf> {
    // A grammar is linked at run time: it adds its functions to the core's table.
    let link = "-Clink-arg=--export-table -Clink-arg=--growable-table";
    Ok(build(sh, "codegraph-web", "wasm32-unknown-unknown", link, &[])?.join("codegraph_web.wasm"))
}

/// Builds `target/wasi/codegraph.wasm`.
pub fn wasi(sh: &Shell) -> Result<()> {
    build_for_wasi(sh, &["--bin", "codegraph-wasi"], "codegraph-wasi.wasm", "codegraph.wasm")?;
    // The npm package runs the same module in Node.
    Ok(sh.copy_file(target_dir(sh).join("wasi/codegraph.wasm"), sh.create_dir("pkg/wasi")?)?)
}

/// Builds `target/wasi/codegraph-http.wasm`. This linker comes with rustc, and wraps the module as a component.
pub fn component(sh: &Shell) -> Result<()> {
    build_for_wasi(sh, &["--lib", "--", "-Clinker=wasm-component-ld"], "codegraph_http.wasm", "codegraph-http.wasm")
}

fn build_for_wasi(sh: &Shell, arguments: &[&str], built: &str, name: &str) -> Result<()> {
    let built = build(sh, "codegraph-wasi", "wasm32-wasip1", "-Clink-arg=--strip-all", arguments)?.join(built);
    Ok(sh.copy_file(built, sh.create_dir(target_dir(sh).join("wasi"))?.join(name))?)
}

/// Not every static host compresses wasm, and xz makes it a third smaller than gzip does.
pub fn pack(sh: &Shell, module: &Path, packed: &Path) -> Result<()> {
    let mut options = XzOptions::with_preset(6);
    options.set_check_sum_type(CheckType::Crc32);
    let mut writer = XzWriter::new(Vec::new(), options)?;
    writer.write_all(&sh.read_binary_file(module)?)?;
    Ok(sh.write_file(packed, writer.finish()?)?)
}

fn build(sh: &Shell, package: &str, target: &str, link: &str, arguments: &[&str]) -> Result<PathBuf> {
    let cc = setup::wasm_cc(sh)?;
    let is_wasi = target.contains("wasi");
    let mut c_flags = C_FEATURES.join(" ");
    let mut rust_flags = format!("-Ctarget-feature=+simd128 -Clink-arg=-zstack-size={STACK_BYTES} {link}");
    let mut cargo = cmd!(sh, "cargo rustc --profile wasm --package {package} --target {target}");
    if is_wasi {
        // Debian's C library still has the target's old name.
        c_flags += &format!(" --target=wasm32-wasi --sysroot={}", cc.sysroot);
    }
    if let Std::Sources(library) = setup::rust_std(sh, target)? {
        cargo = cargo
            .arg("-Zbuild-std=std,panic_abort")
            .env("RUSTC_BOOTSTRAP", "1")
            .env("__CARGO_TESTS_ONLY_SRC_ROOT", library);
        if is_wasi {
            rust_flags += &format!(" -Lnative={}/lib/wasm32-wasi", cc.sysroot);
        }
    }
    let suffix = target.replace('-', "_");
    cargo
        .env(format!("CC_{suffix}"), cc.compiler)
        .env(format!("AR_{suffix}"), cc.archiver)
        .env(format!("CFLAGS_{suffix}"), c_flags)
        .env(format!("CARGO_TARGET_{}_RUSTFLAGS", suffix.to_uppercase()), rust_flags)
        .args(arguments)
        .run()?;
    Ok(target_dir(sh).join(target).join("wasm"))
}
