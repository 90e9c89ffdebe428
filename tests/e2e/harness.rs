//! A scratch project, the binary run in it, and a client for its MCP server.

#![allow(dead_code, reason = "each test module uses a part")]

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only turns a hang into a failure, so it is far above anything that a busy machine needs.
const DEADLINE: Duration = Duration::from_secs(120);

/// The variables that would lead an install out of the scratch home folder.
const SETTINGS_FOLDERS: [&str; 11] = [
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "COPILOT_HOME",
    "HERMES_HOME",
    "PI_CODING_AGENT_DIR",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
    "APPDATA",
    "LOCALAPPDATA",
];

/// The smallest project with a call from one file to another.
pub const SHOP: &[(&str, &str)] = &[
    ("lib/money.py", "def round_cents(x):\n    return round(x, 2)\n"),
    ("app.py", "from lib.money import round_cents\n\ndef checkout(x):\n    return round_cents(x)\n"),
];

/// Cargo puts it one folder above the test programs.
pub fn binary() -> PathBuf {
    let deps = std::env::current_exe().unwrap().parent().unwrap().to_owned();
    deps.with_file_name("codegraph").with_extension(std::env::consts::EXE_EXTENSION)
}

pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures")
}

/// A folder of files with a home folder of its own beside it. It is removed when dropped.
pub struct Project {
    _scratch: TempDir,
    pub root: PathBuf,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let scratch = TempDir::new().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("project");
        fs::create_dir(&root).unwrap();
        fs::create_dir(scratch.path().join("home")).unwrap();
        let project = Self { _scratch: scratch, root };
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// A copy of `fixtures/<name>`.
    pub fn fixture(name: &str) -> Self {
        let project = Self::new(&[]);
        copy_folder(&fixtures().join(name), &project.root);
        project
    }

    pub fn indexed(self) -> Self {
        self.run(&["init", "--yes"]).ok();
        self
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// The binary, to be run in the project without the user's own settings.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(binary());
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("CODEGRAPH_")) {
            command.env_remove(name);
        }
        for name in SETTINGS_FOLDERS {
            command.env_remove(name);
        }
        command.args(arguments).current_dir(&self.root).env("HOME", self.home()).env("USERPROFILE", self.home());
        command
    }

    pub fn home(&self) -> PathBuf {
        self.root.with_file_name("home")
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(arguments), "")
    }

    pub fn pipe(&self, arguments: &[&str], input: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments), input)
    }

    /// A server that has been through the handshake.
    pub fn serve(&self) -> Mcp {
        Mcp::start(&mut self.command(&["serve", "--mcp"])).initialized()
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != ".codegraph") {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command, input: &str) -> Self {
        let mut child = spawn_piped(command);
        // A command may end without reading its input.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// The message of a command that must fail.
    #[track_caller]
    pub fn fails(self) -> String {
        assert_eq!((self.code, self.stdout.as_str()), (Some(1), ""), "{self:#?}");
        self.stderr
    }
}

pub fn spawn_piped(command: &mut Command) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// A bare MCP client. Its server is killed when it is dropped.
pub struct Mcp {
    pub server: Child,
    pub input: Option<ChildStdin>,
    lines: Receiver<String>,
    last_id: u64,
}

impl Mcp {
    pub fn start(command: &mut Command) -> Self {
        let mut server = spawn_piped(command);
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { input: server.stdin.take(), server, lines, last_id: 0 }
    }

    pub fn initialized(mut self) -> Self {
        self.initialize("2025-06-18", json!({}));
        self
    }

    pub fn initialize(&mut self, revision: &str, capabilities: Value) -> Value {
        let client = json!({ "name": "test", "version": "1" });
        let params = json!({ "protocolVersion": revision, "capabilities": capabilities, "clientInfo": client });
        let reply = self.request("initialize", params);
        self.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        reply["result"].clone()
    }

    /// The text of a call that must succeed. `name` has no prefix.
    #[track_caller]
    pub fn tool(&mut self, name: &str, arguments: Value) -> String {
        let result = self.call(name, arguments);
        assert_ne!(result["isError"], true, "{result}");
        result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {result}")).to_owned()
    }

    /// The result of a call, which may have `isError`.
    pub fn call(&mut self, name: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({ "name": format!("codegraph_{name}"), "arguments": arguments }))["result"]
            .take()
    }

    /// The whole reply. Whatever else the server sends before it is dropped.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.send(json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }));
        let is_reply = |message: &Value| message["id"] == self.last_id && message.get("method").is_none();
        std::iter::repeat_with(|| self.receive()).find(is_reply).unwrap()
    }

    pub fn send(&mut self, line: impl std::fmt::Display) {
        self.input.as_ref().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    pub fn receive(&self) -> Value {
        serde_json::from_str(&self.lines.recv_timeout(DEADLINE).expect("the server sent nothing")).unwrap()
    }

    /// Waits until nothing holds the server's output open any more.
    pub fn wait_for_end(&self) {
        let began = Instant::now();
        while self.lines.recv_timeout(DEADLINE).is_ok() {}
        assert!(began.elapsed() < DEADLINE, "the server is still running");
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

/// Asserts that a text holds a part, and shows the text if not.
#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
