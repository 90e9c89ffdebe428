//! A running `codegraph-edge`, a client for it, and archives to send.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Once;
use std::time::{Duration, Instant};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::http::{HeaderMap, Request};

pub const TOKEN: &str = "a-token-for-the-tests";

/// Only turns a hang into a failure.
const DEADLINE: Duration = Duration::from_secs(180);

/// It is killed when dropped.
pub struct Server {
    pub process: Child,
    pub address: String,
    pub folder: TempDir,
}

/// The program, without the user's own settings.
pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_codegraph-edge"));
    command.env_clear().args(arguments).arg("--cache").arg(crate::target("tmp/compiled"));
    if !arguments.contains(&"--listen") {
        command.args(["--listen", "127.0.0.1:0"]);
    }
    command
}

impl Server {
    pub fn start(arguments: &[&str]) -> Self {
        Self::of(&mut command(arguments))
    }

    pub fn of(command: &mut Command) -> Self {
        // The tests that start at once would each compile the guest.
        static COMPILED: Once = Once::new();
        COMPILED.call_once(|| drop(Self::spawn(&mut self::command(&[]))));
        Self::spawn(command)
    }

    fn spawn(command: &mut Command) -> Self {
        let folder = TempDir::new().unwrap();
        let log = File::create(folder.path().join("log")).unwrap();
        let mut process = command.current_dir(&folder).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next();
        let mut server = Self { process, address: String::new(), folder };
        server.address = url.unwrap_or_else(|| panic!("{}", server.log())).unwrap().replace("http://", "");
        server
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    /// The default store's file for an index.
    pub fn stored(&self, id: &str) -> std::path::PathBuf {
        self.folder.path().join("codegraph-indexes").join(Path::new(id).with_extension("codegraph"))
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Answer {
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        let agent: ureq::Agent = config.timeout_global(Some(DEADLINE)).build().into();
        let request = Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        let request = headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
        let (head, mut body) = match method {
            "POST" => agent.run(request.body(body).unwrap()),
            _ => agent.run(request.body(()).unwrap()),
        }
        .unwrap()
        .into_parts();
        Answer { status: head.status.as_u16(), headers: head.headers, body: body.read_to_vec().unwrap() }
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send("GET", path, &[], b"")
    }

    pub fn post(&self, path: &str, body: &[u8]) -> Answer {
        self.send("POST", path, &[], body)
    }

    #[track_caller]
    pub fn upload(&self, archive: &[u8]) -> String {
        self.post("/v1/indexes", archive).json(201)["id"].as_str().unwrap().to_owned()
    }

    pub fn tool(&self, id: &str, name: &str, arguments: Value) -> Answer {
        self.post(&format!("/v1/indexes/{id}/tools/{name}"), arguments.to_string().as_bytes())
    }

    pub fn callers(&self, id: &str) -> Answer {
        self.tool(id, "callers", json!({ "symbol": "round_cents" }))
    }

    pub fn metric(&self, name: &str) -> u64 {
        let text = self.get("/metrics").text(200);
        let value =
            text.lines().find_map(|line| line.strip_prefix("codegraph_")?.strip_prefix(name)?.strip_prefix(' '));
        value.unwrap_or_else(|| panic!("no {name} in {text}")).parse().unwrap()
    }

    /// Sends the first half of a body, once the server has taken the request and asked for it.
    pub fn begin(&self, path: &str, body: &[u8]) -> Unfinished {
        let mut stream = self.raw(&format!(
            "POST {path} HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\nexpect: 100-continue\r\n\
             content-length: {}\r\n\r\n",
            body.len()
        ));
        const GO_ON: &[u8] = b"HTTP/1.1 100 Continue\r\n\r\n";
        let mut reply = [0; GO_ON.len()];
        stream.read_exact(&mut reply).unwrap();
        assert_eq!(reply, GO_ON);
        let (first, rest) = body.split_at(body.len() / 2);
        stream.write_all(first).unwrap();
        Unfinished { stream, rest: rest.to_vec() }
    }

    pub fn raw(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(DEADLINE)).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub struct Unfinished {
    pub stream: TcpStream,
    rest: Vec<u8>,
}

impl Unfinished {
    /// Gives the status line.
    pub fn finish(mut self) -> String {
        self.stream.write_all(&self.rest).unwrap();
        status_line(self.stream)
    }
}

pub fn status_line(stream: TcpStream) -> String {
    BufReader::new(stream).lines().next().unwrap().unwrap()
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Answer {
    #[track_caller]
    pub fn text(&self, status: u16) -> String {
        let text = String::from_utf8_lossy(&self.body).into_owned();
        assert_eq!(self.status, status, "{text}");
        text
    }

    #[track_caller]
    pub fn json(&self, status: u16) -> Value {
        serde_json::from_str(&self.text(status)).unwrap()
    }

    #[track_caller]
    pub fn refusal(&self, status: u16) -> String {
        self.json(status)["error"].as_str().unwrap().to_owned()
    }
}

#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < DEADLINE, "it never came true");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// The files in one top folder, as a forge's download has them.
pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        zip.start_file(format!("top/{path}"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn tar_gz(files: &[(&str, &str)]) -> Vec<u8> {
    tar_gz_with(|tar| files.iter().for_each(|(path, text)| append(tar, path, text)))
}

pub type Tar = tar::Builder<GzEncoder<Vec<u8>>>;

pub fn tar_gz_with(fill: impl FnOnce(&mut Tar)) -> Vec<u8> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    fill(&mut tar);
    tar.into_inner().unwrap().finish().unwrap()
}

/// Writes the path as it is, which the library would refuse for one that climbs.
pub fn append(tar: &mut Tar, path: &str, text: &str) {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
    header.set_size(text.len() as u64);
    header.set_cksum();
    tar.append(&header, text.as_bytes()).unwrap();
}
