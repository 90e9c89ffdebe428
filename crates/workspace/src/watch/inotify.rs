//! Linux queues an event before the write that caused it returns. So emptying the queue is a complete barrier, at the
//! cost of one system call.

use std::collections::{BTreeSet, HashMap};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rustix::event::{EventfdFlags, PollFd, PollFlags, eventfd, poll};
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

use super::News;
use crate::live::lock;
use crate::locate::is_set;

/// From `statfs(2)`: file systems that another machine can write to, which sends no event here.
const REMOTE: [u32; 12] = [
    0x0000_6969, // NFS
    0x0000_517b, // SMB
    0xfe53_4d42, // SMB2
    0xff53_4d42, // CIFS
    0x0102_1997, // 9P, as under WSL
    0x6573_5546, // FUSE, which includes sshfs and virtiofs
    0x00c3_6400, // Ceph
    0x5346_414f, // AFS
    0x7375_7245, // Coda
    0x7461_636f, // OCFS2
    0x0bd0_0bd0, // Lustre
    0x786f_4256, // VirtualBox
];

pub struct Watcher {
    root: PathBuf,
    events: OwnedFd,
    alarm: OwnedFd,
    /// The folder of each watch. `None` once the user's watches have run out.
    folders: Mutex<Option<HashMap<i32, String>>>,
}

impl Watcher {
    pub fn new(root: &Path) -> Option<Self> {
        let is_remote = REMOTE.contains(&(rustix::fs::statfs(root).ok()?.f_type as u32));
        if is_remote && !is_set("CODEGRAPH_FORCE_WATCH", "1") {
            return None;
        }
        let events = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
        let alarm = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK).ok()?;
        Some(Self { root: root.into(), events, alarm, folders: Mutex::new(Some(HashMap::new())) })
    }

    pub fn add(&self, folder: &str) {
        let entries = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
        let contents = WatchFlags::MODIFY | WatchFlags::CLOSE_WRITE | WatchFlags::ATTRIB;
        let flags = entries | contents | WatchFlags::ONLYDIR | WatchFlags::DONT_FOLLOW | WatchFlags::EXCL_UNLINK;
        let mut folders = lock(&self.folders);
        let Some(known) = &mut *folders else { return };
        match inotify::add_watch(&self.events, self.root.join(folder), flags) {
            Ok(watch) => _ = known.insert(watch, folder.to_owned()),
            // The folder above tells when this one appears or becomes readable.
            Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS | Errno::NAMETOOLONG) => {}
            // Some watches are of no use, and the user's editor needs them.
            Err(_) => folders
                .take()
                .into_iter()
                .flatten()
                .for_each(|(watch, _)| _ = inotify::remove_watch(&self.events, watch)),
        }
    }

    pub fn drain(&self) -> News {
        let mut folders = lock(&self.folders);
        let mut buffer = [MaybeUninit::uninit(); 1 << 14];
        let mut reader = inotify::Reader::new(&self.events, &mut buffer);
        let (mut paths, mut is_lost) = (BTreeSet::new(), false);
        loop {
            let event = match reader.next() {
                Ok(event) => event,
                Err(Errno::INTR) => continue,
                Err(error) => break is_lost |= error != Errno::AGAIN,
            };
            let Some(folders) = &mut *folders else { continue };
            is_lost |= event.events().intersects(ReadFlags::QUEUE_OVERFLOW | ReadFlags::UNMOUNT);
            if event.events().contains(ReadFlags::IGNORED) {
                folders.remove(&event.wd());
            } else if let (Some(folder), Some(name)) = (folders.get(&event.wd()), event.file_name()) {
                let separator = if folder.is_empty() { "" } else { "/" };
                paths.insert([folder, separator, &name.to_string_lossy()].concat());
            }
        }
        match *folders {
            None => News::Failed,
            Some(_) if is_lost => News::Lost,
            Some(_) => News::Paths(paths.into_iter().collect()),
        }
    }

    /// Returns when there is news, or after [`wake`](Self::wake).
    pub fn wait(&self) {
        let _ = poll(&mut [PollFd::new(&self.events, PollFlags::IN), PollFd::new(&self.alarm, PollFlags::IN)], None);
        let _ = rustix::io::read(&self.alarm, &mut [0; 8]);
    }

    pub fn wake(&self) {
        let _ = rustix::io::write(&self.alarm, &1u64.to_ne_bytes());
    }
}
