//! Which files count.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use codegraph_index::{Entry, Host, Index, MAX_FOLDER_DEPTH, MemoryHost, Metadata, Skip};

use crate::{indexed, sync};

fn paths(index: &Index) -> Vec<&str> {
    index.view().files().iter().map(|file| file.path).collect()
}

/// Indexes the given files and empty ones at the other paths, and expects exactly those marked `+`.
#[track_caller]
fn assert_counts(given: &[(&str, &str)], marked: &str) {
    let empty = marked.split_whitespace().map(|path| (path.trim_start_matches('+'), ""));
    let (_, index) = indexed(&empty.chain(given.iter().copied()).collect::<Vec<_>>());
    let mut expected: Vec<&str> = marked.split_whitespace().filter_map(|path| path.strip_prefix('+')).collect();
    expected.sort();
    assert_eq!(paths(&index), expected);
    assert_eq!(index.view().warnings(), [""; 0]);
}

#[test]
fn the_nearest_ignore_file_decides() {
    let given = [(".gitignore", "/scratch\n*.auto.py\n"), ("site/.gitignore", "/bundled/\n!keep.auto.py\n")];
    assert_counts(
        &given,
        "scratch/a.py +site/scratch/a.py site/bundled/a.py +bundled/a.py +site/keep.auto.py site/b.auto.py",
    );
}

#[test]
fn codegraphignore_overrules_gitignore_which_overrules_gits_own_list() {
    let given =
        [(".git/info/exclude", "a.py\nb.py\n"), (".gitignore", "!b.py\nc.py\n"), (".codegraphignore", "!c.py\nd.py")];
    assert_counts(&given, "a.py +b.py +c.py d.py .git/hooks/e.py");
}

#[test]
fn ignore_and_settings_files_are_read_as_editors_save_them() {
    let settings = "\u{feff}{\r\n  // generated\r\n  \"exclude\": [\"./gen/\",],\r\n}\r\n";
    let (host, mut index) = indexed(&[(".gitignore", "\u{feff}a.py\r\n"), ("codegraph.json", settings)]);
    host.write(".codegraphignore", "\u{feff}b.py\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    ["a.py", "b.py", "gen/c.py", "D.PY"].into_iter().for_each(|path| host.write(path, ""));
    sync(&mut index);
    assert_eq!(paths(&index), ["D.PY"]);
}

#[test]
fn dependencies_and_build_output_are_known_by_what_they_are() {
    assert_counts(
        &[("wt/.git", "gitdir: /repository/.git/worktrees/wt"), ("sub/.git", "gitdir: ../.git/modules/sub")],
        "node_modules/p/a.py env/pyvenv.cfg env/lib/a.py out/CACHEDIR.TAG out/a.py .codegraph-old/a.py wt/a.py +sub/a.py
         php/composer.json php/vendor/a.py +shop/vendor/a.py java/pom.xml java/target/a.py +internal/target/a.py
         +forge/build/a.py obj/CMakeCache.txt obj/a.py lib/CMakeCache.txt lib/CMakeLists.txt +lib/a.py",
    );
}

#[test]
fn a_generated_folder_comes_back_only_by_name() {
    assert_counts(&[(".gitignore", "!*/\n!vendor/\n")], "Gemfile +vendor/a.py node_modules/a.py");
    let settings = r#"{"include": ["node_modules/mine/", "*.gen.py"]}"#;
    assert_counts(
        &[("codegraph.json", settings)],
        "+node_modules/mine/a.py node_modules/other/a.py node_modules/other/b.gen.py",
    );
}

#[test]
fn include_beats_gitignore_and_loses_to_exclude() {
    let settings =
        r#"{"include": ["gen/api/**", "local.py"], "exclude": ["gen/api/old"], "includeIgnored": ["repos/"]}"#;
    assert_counts(
        &[(".gitignore", "gen/\nlocal.py\nrepos/\n"), ("repos/one/.gitignore", "own.py"), ("codegraph.json", settings)],
        "+gen/api/a.py gen/api/old/a.py gen/b.py +local.py 
         repos/one/.git/HEAD +repos/one/a.py repos/one/own.py repos/loose.py",
    );
}

#[test]
fn both_settings_files_apply() {
    let first = r#"{"extensions": {".pyw3": "python"}, "deprioritize": ["samples/"]}"#;
    let second = r#"{"version": 1, "languages": ["python"], "exclude": ["**/old/**"], "maxFileSize": 10}"#;
    let (_, index) = indexed(&[
        ("codegraph.json", first),
        (".codegraph/config.json", second),
        ("samples/a.pyw3", ""),
        ("b.go", ""),
        ("x/old/c.py", ""),
        ("big.py", "x = 1234567890"),
    ]);
    assert_eq!(paths(&index), ["samples/a.pyw3"]);
    assert_eq!(index.view().skipped(), [("big.py", Skip::TooLarge { limit: 10 })]);
    assert!(index.view().is_deprioritized("samples/a.pyw3") && !index.view().is_deprioritized("big.py"));
}

#[test]
fn a_fault_in_the_settings_is_named_and_costs_only_its_key() {
    let (host, mut index) = indexed(&[("codegraph.json", "{\n\"exclude\": [oops"), ("a.py", ""), ("b.py", "")]);
    assert_eq!(paths(&index), ["a.py", "b.py"]);
    assert!(index.view().warnings()[0].starts_with("codegraph.json: it is not valid JSON"));
    assert!(index.view().warnings()[0].contains("line 2"));

    host.write("codegraph.json", r#"{"exclude": ["b.py"], "include": 3, "maxFileSize": 99999999999, "exlude": []}"#);
    sync(&mut index);
    assert_eq!(paths(&index), ["a.py"]);
    let expected = [
        "codegraph.json: `include` must be a list of patterns",
        "codegraph.json: `maxFileSize` can be at most 8388608, which is used instead",
        "codegraph.json: there is no setting `exlude`",
    ];
    assert_eq!(index.view().warnings(), expected);

    host.remove("codegraph.json");
    sync(&mut index);
    assert_eq!((paths(&index), index.view().warnings().len()), (vec!["a.py", "b.py"], 0));
}

#[test]
fn no_setting_lets_secrets_in() {
    let settings = r#"{"include": ["**"], "extensions": {".env": "python", ".pem": "python", ".tfvars": "python"}}"#;
    let given = [("codegraph.json", settings), (".gitignore", "!.env*")];
    assert_counts(&given, ".env .envs/production.py .env.py deep/.ENV.local.py tls.pem prod.tfvars +environment.py");
}

#[test]
fn a_raised_limit_brings_a_skipped_file_in() {
    let (host, mut index) = indexed(&[("codegraph.json", r#"{"maxFileSize": 3}"#), ("deep/a.py", "x = 1\n")]);
    assert_eq!((paths(&index).len(), index.view().skipped().len()), (0, 1));
    host.write("codegraph.json", "{}");
    index.sync_paths(&[], &|_| {}).unwrap();
    assert_eq!((paths(&index), index.view().skipped()), (vec!["deep/a.py"], vec![]));
}

#[test]
fn what_is_skipped_is_named_until_it_goes() {
    let too_deep = ["d"; MAX_FOLDER_DEPTH + 1].join("/");
    let deep_file = format!("{too_deep}/a.py");
    let (host, mut index) = indexed(&[("data.py", "\0\0\0\0"), (&deep_file, ""), ("fine.py", "")]);
    let skipped = index.view().skipped();
    assert_eq!(skipped, [(&*too_deep, Skip::TooDeep), ("data.py", Skip::Refused("it holds binary data".into()))]);
    host.remove(&deep_file);
    host.write("data.py", "x = 1");
    sync(&mut index);
    assert_eq!((paths(&index), index.view().skipped()), (vec!["data.py", "fine.py"], vec![]));
}

#[test]
fn a_file_that_could_not_be_read_is_tried_again() {
    struct Flaky(MemoryHost, AtomicBool);

    impl Host for Flaky {
        fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
            self.0.list(folder)
        }

        fn metadata(&self, path: &str) -> io::Result<Metadata> {
            self.0.metadata(path)
        }

        fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
            let fails = path == "a.py" && self.1.swap(false, Relaxed);
            if fails { Err(io::ErrorKind::PermissionDenied.into()) } else { self.0.read(path, limit) }
        }
    }

    let mut index = Index::new(Arc::new(Flaky(MemoryHost::from_iter([("a.py", ""), ("b.py", "")]), true.into())));
    sync(&mut index);
    assert_eq!(index.view().skipped(), [("a.py", Skip::Unreadable("permission denied".into()))]);
    sync(&mut index);
    assert_eq!((paths(&index), index.view().skipped()), (vec!["a.py", "b.py"], vec![]));
}
