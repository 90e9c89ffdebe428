//! Two replicas over one S3 server: SeaweedFS, on loopback. `WEED` names it, or `cargo xtask test` installs it.

use std::fs::{self, File};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use serde_json::json;
use tempfile::TempDir;

use crate::harness::{Outcome, SHOP, assert_has};
use crate::server::{Server, command, tar_gz, wait_until, zip};

const KEY: &str = "test-key";
const SECRET: &str = "test-secret";

struct S3 {
    process: Child,
    endpoint: String,
    folder: TempDir,
}

impl S3 {
    fn start() -> Self {
        let weed = std::env::var_os("WEED").map_or_else(|| crate::target("seaweedfs/bin/weed"), Into::into);
        let folder = TempDir::new().unwrap();
        let credentials = json!([{ "accessKey": KEY, "secretKey": SECRET }]);
        let identity =
            json!({ "name": "test", "credentials": credentials, "actions": ["Admin", "Read", "Write", "List"] });
        fs::write(folder.path().join("s3.json"), json!({ "identities": [identity] }).to_string()).unwrap();

        let free = [(); 8].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let ports = free.map(|listener| listener.local_addr().unwrap().port());
        let flags = ["s3", "master", "volume", "filer"].iter().zip(ports.chunks(2));
        let flags =
            flags.flat_map(|(part, at)| [format!("-{part}.port={}", at[0]), format!("-{part}.port.grpc={}", at[1])]);
        let process = Command::new(&weed)
            .args(["server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"])
            .args(["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-master.volumeSizeLimitMB=64", "-volume.max=32"])
            .args(["-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"])
            .args(flags)
            .env_clear()
            .current_dir(&folder)
            .stdout(Stdio::null())
            .stderr(File::create(folder.path().join("log")).unwrap())
            .spawn()
            .expect("run `cargo xtask test`, or set WEED");
        let mut s3 = Self { process, endpoint: format!("http://127.0.0.1:{}", ports[0]), folder };

        // A folder below `buckets` in the filer is a bucket, and a file in it shows that a volume takes writes.
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        wait_until(|| {
            let log = || fs::read_to_string(s3.folder.path().join("log")).unwrap();
            assert!(s3.process.try_wait().unwrap().is_none(), "{}", log());
            agent.put(format!("http://127.0.0.1:{}/buckets/code/ready", ports[6])).send("yes").is_ok()
                && std::net::TcpStream::connect(("127.0.0.1", ports[0])).is_ok()
        });
        s3
    }

    fn replica(&self, secret: &str) -> Command {
        let mut command = command(&["--store", "s3://code/team"]);
        command.env("AWS_ENDPOINT", &self.endpoint).env("AWS_ALLOW_HTTP", "true");
        command.env("AWS_ACCESS_KEY_ID", KEY).env("AWS_SECRET_ACCESS_KEY", secret);
        command
    }
}

impl Drop for S3 {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn replicas_share_their_uploads_and_a_kill_loses_none() {
    let s3 = S3::start();
    let (first, second) = (Server::of(&mut s3.replica(SECRET)), Server::of(&mut s3.replica(SECRET)));
    assert_has(&Outcome::of(&mut s3.replica("wrong"), "").fails(), "cannot read the store");

    let (zipped, tarred) = (first.upload(&zip(SHOP)), second.upload(&tar_gz(SHOP)));
    assert_has(&second.callers(&zipped).text(200), "checkout");
    assert_has(&first.callers(&tarred).text(200), "checkout");
    first.send("DELETE", &format!("/v1/indexes/{zipped}"), &[], b"").text(204);
    second.callers(&zipped).refusal(404);

    // Uploads go on without a pause, so the kill meets one at some step of its way. Another is half sent.
    let version = |n: usize| tar_gz(&[SHOP[0], ("app.py", &SHOP[1].1.replace("checkout", &format!("pay_{n}_times")))]);
    let (_half, acknowledged) = (first.begin("/v1/indexes", &version(usize::MAX)), Mutex::new(Vec::new()));
    let url = format!("http://{}/v1/indexes", first.address);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
            let sent = (0..).map_while(|n| agent.post(&url).send(version(n)).ok());
            sent.for_each(|response| acknowledged.lock().unwrap().push(response.headers()["location"].clone()));
        });
        wait_until(|| acknowledged.lock().unwrap().len() >= 5);
        drop(first);
    });

    let fresh = Server::of(&mut s3.replica(SECRET));
    for (n, location) in acknowledged.into_inner().unwrap().iter().enumerate() {
        let id = location.to_str().unwrap().rsplit('/').next().unwrap();
        assert_has(&second.callers(id).text(200), &format!("pay_{n}_times"));
        assert_has(&fresh.callers(id).text(200), &format!("pay_{n}_times"));
    }
    // What was stored but not acknowledged is whole too.
    let listed = fresh.get("/v1/indexes").json(200);
    assert!(listed["total"].as_u64() > Some(5), "{listed}");
    for index in listed["indexes"].as_array().unwrap() {
        assert_has(&fresh.callers(index["id"].as_str().unwrap()).text(200), "app.py");
    }
}
