//! Fingerprints the code that decides what an index holds, so that an index made by other code is never trusted and
//! nobody has to remember to raise a version number.

use std::path::Path;
use std::{env, fs, io};

use xxhash_rust::xxh3::Xxh3;

const CRATES: [&str; 5] = ["facts", "extract", "resolve", "languages", "index"];

fn main() -> io::Result<()> {
    println!("cargo::rustc-check-cfg=cfg(fuzzing)");
    let mut hasher = Xxh3::new();
    for name in CRATES {
        for part in ["Cargo.toml", "src"] {
            let path = Path::new("..").join(name).join(part);
            println!("cargo::rerun-if-changed={}", path.display());
            digest(&path, &mut hasher)?;
        }
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("format.rs"), format!("{:#x}", hasher.digest()))
}

fn digest(path: &Path, hasher: &mut Xxh3) -> io::Result<()> {
    if path.is_file() {
        // A checkout on Windows may have other line ends.
        fs::read(path)?.split(|&byte| byte == b'\r').for_each(|part| hasher.update(part));
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| digest(entry, hasher))
}
