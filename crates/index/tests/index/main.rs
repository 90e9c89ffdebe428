//! The index over files in memory. What needs a disk or a process is tested through the binary.

mod graph;
mod scanning;
mod searching;
mod snapshots;
mod updates;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use codegraph_index::{DiskHost, EntryKind, Host, Index, MemoryHost, Report, STACK_SIZE};

/// Paths with their content.
type Files = Vec<(String, Vec<u8>)>;

const SHOP: [(&str, &str); 3] = [
    ("lib/money.py", "def round_cents(x):\n    return round(x, 2)\n"),
    ("app.py", "from lib.money import round_cents\n\ndef checkout(x):\n    x.pay()\n    return round_cents(x)\n"),
    ("other.py", "def unrelated():\n    pass\n"),
];

fn indexed(files: &[(&str, &str)]) -> (Arc<MemoryHost>, Index) {
    let host = Arc::new(MemoryHost::from_iter(files.iter().copied()));
    let mut index = Index::new(host.clone());
    sync(&mut index);
    (host, index)
}

fn sync(index: &mut Index) -> Report {
    index.sync(&|_| {}).unwrap()
}

/// Each folder of `fixtures`, or of the folder that `CODEGRAPH_FIXTURES` names.
fn fixtures() -> Vec<(String, Files)> {
    fn gather(disk: &DiskHost, prefix: &str, files: &mut Files) {
        for entry in disk.list(prefix).unwrap().into_iter().filter(|entry| entry.name != ".codegraph") {
            let path = format!("{prefix}{}", entry.name);
            match entry.kind {
                EntryKind::Folder => gather(disk, &format!("{path}/"), files),
                _ => files.push((path.clone(), disk.read(&path, u32::MAX.into()).unwrap())),
            }
        }
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures");
    let root = std::env::var_os("CODEGRAPH_FIXTURES").map_or(root, Into::into);
    let folders = fs::read_dir(root).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_dir());
    let mut all: Vec<_> = folders
        .map(|folder| {
            let mut files = Vec::new();
            gather(&DiskHost::new(folder.path()), "", &mut files);
            files.sort();
            (folder.file_name().into_string().unwrap(), files)
        })
        .collect();
    all.sort();
    assert!(!all.is_empty());
    all
}

fn with_large_stack(test: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, test).unwrap();
    });
}
