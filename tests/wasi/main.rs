//! The WASI builds under wasmtime, and the edge indexer, beside the native binary. `cargo xtask wasm` and `cargo build` come first.

#![cfg(unix)]

#[path = "../e2e/harness.rs"]
mod harness;

mod component;
mod edge;
mod replicas;
mod server;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::sync::LazyLock;

use harness::{Outcome, Project, SHOP, assert_has, fixtures};
use serde_json::{Value, json};
use wasmtime::{Cache, CacheConfig, Config, Engine, Linker, Module, OptLevel, Store};
use wasmtime_wasi::cli::{InputFile, OutputFile};
use wasmtime_wasi::p2::pipe::MemoryOutputPipe;
use wasmtime_wasi::{FsPerms, I32Exit, WasiCtxBuilder, p1};

/// The limits stay at wasmtime's defaults, which are what users run with.
static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut place = CacheConfig::new();
    place.with_directory(target("tmp/compiled"));
    Engine::new(Config::new().cranelift_opt_level(OptLevel::None).cache(Some(Cache::new(place).unwrap()))).unwrap()
});

static MODULE: LazyLock<Module> = LazyLock::new(|| {
    Module::from_file(&ENGINE, target("wasi/codegraph.wasm")).expect("run `cargo xtask wasm wasi` first")
});

/// A path in cargo's target folder.
fn target(path: &str) -> PathBuf {
    harness::binary().ancestors().nth(2).unwrap().join(path)
}

/// What `wasmtime run --dir . codegraph.wasm ARGUMENTS` sets up.
fn sandbox(project: &Project, access: FsPerms, arguments: &[&str]) -> WasiCtxBuilder {
    let mut wasi = WasiCtxBuilder::new();
    wasi.arg("codegraph.wasm").args(arguments).allow_blocking_current_thread(true);
    wasi.preopened_dir(&project.root, ".", access).unwrap();
    wasi
}

fn execute(wasi: &mut WasiCtxBuilder) -> i32 {
    let mut linker = Linker::new(MODULE.engine());
    p1::add_to_linker_sync(&mut linker, |wasi| wasi).unwrap();
    let mut store = Store::new(MODULE.engine(), wasi.build_p1());
    let instance = linker.instantiate(&mut store, &MODULE).unwrap();
    match instance.get_typed_func::<(), ()>(&mut store, "_start").unwrap().call(&mut store, ()) {
        Ok(()) => 0,
        Err(error) => error.downcast_ref::<I32Exit>().unwrap_or_else(|| panic!("{error:?}")).0,
    }
}

fn run_with(project: &Project, access: FsPerms, arguments: &[&str]) -> Outcome {
    let (stdout, stderr) = (MemoryOutputPipe::new(1 << 30), MemoryOutputPipe::new(1 << 20));
    let code = execute(sandbox(project, access, arguments).stdout(stdout.clone()).stderr(stderr.clone()));
    let text = |pipe: MemoryOutputPipe| String::from_utf8_lossy(&pipe.contents()).into_owned();
    Outcome { code: Some(code), stdout: text(stdout), stderr: text(stderr) }
}

fn run(project: &Project, arguments: &[&str]) -> Outcome {
    run_with(project, FsPerms::ReadWrite, arguments)
}

#[test]
fn every_fixture_gives_the_native_export() {
    let names: Vec<_> = fs::read_dir(fixtures()).unwrap().map(Result::unwrap).filter(|it| it.path().is_dir()).collect();
    assert!(!names.is_empty());
    for name in names.iter().map(|entry| entry.file_name().into_string().unwrap()) {
        let (native, sandboxed) = (Project::fixture(&name).indexed(), Project::fixture(&name));
        run(&sandboxed, &["init", "--yes"]).ok();
        let expected = native.run(&["export", "--format", "jsonl"]).ok();
        assert_has(&expected, "\"type\":\"edge\"");
        assert_eq!(run(&sandboxed, &["export", "--format", "jsonl"]).ok(), expected, "in {name}");
    }
}

#[test]
fn the_stored_index_follows_edits() {
    let project = Project::new(SHOP);
    assert_has(&run(&project, &["init"]).ok(), "Indexed 2 files");
    assert_has(&run(&project, &["sync"]).ok(), "up to date");
    project.write("app.py", SHOP[1].1.replace("checkout", "pay_bill"));
    assert_has(&run(&project, &["callers", "round_cents", "--path", "lib"]).ok(), "pay_bill");
    assert_has(&run(&project, &["callers", "x", "--path", "nowhere"]).fails(), "nowhere does not exist");
    assert_has(&run(&project, &["uninit", "--force"]).ok(), "Removed");
    assert_eq!(run(&project, &["status", "--json"]).json()["initialized"], false);
}

#[test]
fn a_damaged_or_copied_index_is_rebuilt() {
    let (project, copy) = (Project::new(SHOP), Project::new(SHOP));
    run(&project, &["init"]).ok();
    let stored = fs::read(project.root.join(".codegraph/wasi.index")).unwrap();
    copy.write(".codegraph/wasi.index", &stored);
    assert_has(&run(&copy, &["sync"]).ok(), "Indexed 2 files");

    let mut damaged = stored;
    let name = damaged.windows(8).position(|window| window == b"checkout").unwrap();
    damaged[name] = b'x';
    project.write(".codegraph/wasi.index", damaged);
    assert_has(&run(&project, &["callers", "round_cents"]).ok(), "checkout");
    assert_has(&run(&project, &["sync"]).ok(), "up to date");
}

#[test]
fn a_read_only_folder_is_answered_from_memory() {
    let project = Project::new(SHOP);
    assert_has(&run_with(&project, FsPerms::ReadOnly, &["callers", "round_cents"]).ok(), "checkout");
    assert_has(&run_with(&project, FsPerms::ReadOnly, &["init"]).fails(), "could not be saved");
}

#[test]
fn deep_nesting_fits_wasmtimes_default_stack() {
    let project = Project::new(SHOP);
    project.write("deep.ts", format!("x = {}{}", "[f(\n".repeat(20_000), ")]\n".repeat(20_000)));
    project.write("chain.py", format!("x = (a{})", ".b()\n".repeat(20_000)));
    project.write(
        "aliases.py",
        (0..2000).map(|n| format!("def f{n}():\n    return f{}().g()\n", n + 1)).collect::<String>(),
    );
    assert_has(&run(&project, &["callers", "round_cents"]).ok(), "checkout");
}

#[test]
fn a_native_snapshot_is_read() {
    let project = Project::new(SHOP).indexed();
    let elsewhere = Project::new(&[]);
    elsewhere.write("shop.codegraph", project.command(&["export", "--format", "snapshot"]).output().unwrap().stdout);
    assert_eq!(run(&elsewhere, &["export", "--snapshot", "shop.codegraph"]).ok(), project.run(&["export"]).ok());
}

#[test]
fn an_archive_is_a_project() {
    let (native, elsewhere) = (Project::new(SHOP).indexed(), Project::new(&[]));
    for (name, archive) in [("shop.zip", server::zip(SHOP)), ("shop.tgz", server::tar_gz(SHOP))] {
        elsewhere.write(name, &archive);
        assert_eq!(run(&elsewhere, &["export", "--path", name]).ok(), native.run(&["export"]).ok());
        assert_has(&run(&elsewhere, &["status", name]).ok(), "2 files");
        elsewhere.write(name, &archive[..archive.len() / 2]);
        assert_has(&run(&elsewhere, &["files", "--path", name]).fails(), "the archive");
    }
    assert!(!elsewhere.root.join(".codegraph").exists());
}

#[test]
fn mcp_replies_to_each_request_before_it_reads_the_next() {
    let project = Project::new(SHOP);
    let ((server_input, mut input), (output, server_output)) = (std::io::pipe().unwrap(), std::io::pipe().unwrap());
    let mut wasi = sandbox(&project, FsPerms::ReadWrite, &["serve", "--mcp"]);
    wasi.stdin(InputFile::new(File::from(OwnedFd::from(server_input))));
    wasi.stdout(OutputFile::new(File::from(OwnedFd::from(server_output))));
    let server = std::thread::spawn(move || execute(&mut wasi));

    let mut replies = BufReader::new(output).lines();
    let mut ask = move |method: &str, params: Value| {
        writeln!(input, "{}", json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params })).unwrap();
        replies.next().unwrap().unwrap()
    };
    let client = json!({ "name": "test", "version": "1" });
    let hello = json!({ "protocolVersion": "2024-11-05", "capabilities": { "roots": {} }, "clientInfo": client });
    assert_has(&ask("initialize", hello), "2024-11-05");
    assert_has(&ask("tools/list", json!({})), "codegraph_explore");
    let callers = json!({ "name": "codegraph_callers", "arguments": { "symbol": "round_cents" } });
    assert_has(&ask("tools/call", callers.clone()), "checkout");
    project.write("app.py", SHOP[1].1.replace("checkout", "pay_bill"));
    assert_has(&ask("tools/call", callers), "pay_bill");
    drop(ask);
    assert_eq!(server.join().unwrap(), 0);
}
