//! Build constraints. Where files for several platforms define one name, the one for Linux on x86-64 stands for it.

use crate::shared::conditions;
use crate::shared::paths::{file_name, stem};

const USUAL: [&str; 5] = ["linux", "amd64", "unix", "gc", "cgo"];

/// The systems and processors that the Go tool knows as file name endings, but for the usual ones.
const OTHER_PLATFORMS: &str = "aix android darwin dragonfly freebsd hurd illumos ios js nacl netbsd openbsd plan9 \
    solaris wasip1 windows zos 386 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le mips64p32 \
    mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm";

pub fn is_unlikely_file(path: &str) -> bool {
    let Some((_, endings)) = file_name(stem(path)).split_once('_') else { return false };
    let is_other = |ending: &str| OTHER_PLATFORMS.split(' ').any(|platform| platform == ending);
    let mut endings = endings.rsplit('_');
    match endings.next() {
        Some("test") => true,
        Some("amd64") => endings.next().is_some_and(is_other),
        last => last.is_some_and(is_other),
    }
}

/// Whether the lines before the package clause rule the file out.
pub fn is_unlikely_header(header: &str) -> bool {
    let holds = |tag: &str| USUAL.contains(&tag) || tag.starts_with("go1");
    if let Some(condition) = header.lines().find_map(|line| line.strip_prefix("//go:build ")) {
        return !conditions::holds(condition, holds);
    }
    let mut legacy = header.lines().filter_map(|line| line.strip_prefix("// +build "));
    legacy.any(|line| !conditions::holds(&line.trim().replace(' ', "||").replace(',', "&&"), holds))
}
