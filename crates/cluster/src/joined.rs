//! The index of a cluster. It is made of its members' facts, so nothing is parsed twice and their settings hold.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use codegraph_index::{DiskHost, Entry, Extraction, Host, Index, Metadata, View, content_hash};
use codegraph_tools::Project;
use codegraph_workspace::{Options, Workspace, in_parallel};
use tempfile::NamedTempFile;

use crate::registry::Member;

/// The cluster that was asked about last, for a server's next question.
static LAST: Mutex<Option<Joined>> = Mutex::new(None);

struct Joined {
    members: Vec<Member>,
    workspaces: BTreeMap<String, Workspace>,
    index: Index,
    /// A cache, so that a command resolves only what has changed.
    file: PathBuf,
}

/// A view that is no older than the files of any member. `own` is the project that is asking, and is up to date.
pub fn view(members: &[Member], own: &Project<'_>) -> Result<View> {
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    let mut joined = last.take().filter(|last| last.members == members).map_or_else(|| Joined::open(members), Ok)?;
    joined.refresh(own)?;
    Ok(last.insert(joined).index.view().clone())
}

impl Joined {
    fn open(members: &[Member]) -> Result<Self> {
        let host = Arc::new(Mounts(members.iter().map(|it| (it.name.clone(), DiskHost::new(&it.root))).collect()));
        let names: Vec<&str> = members.iter().map(|member| member.name.as_str()).collect();
        let name = format!("{:016x}.index", content_hash(names.join("/").as_bytes()));
        let file = dirs::cache_dir().context("there is no home folder")?.join("codegraph").join("clusters").join(name);
        let stored = std::fs::read(&file).ok().and_then(|bytes| Index::from_bytes(host.clone(), bytes.into()).ok());
        let index = stored.unwrap_or_else(|| Index::new(host));
        Ok(Self { members: members.to_vec(), workspaces: BTreeMap::new(), index, file })
    }

    fn refresh(&mut self, own: &Project<'_>) -> Result<()> {
        let joined = self.index.view().clone();
        let known = joined.files_and_manifests().into_iter().map(|it| (it.path, (it.content_hash, it.language.id)));
        let (mut gone, mut update): (HashMap<_, _>, _) = (known.collect(), self.index.begin(0)?);
        for member in &self.members {
            let view = if own.root == Some(&member.root) {
                own.view.clone()
            } else {
                let view = member_view(&mut self.workspaces, member);
                view.with_context(|| format!("cannot index the project `{}`", member.name))?
            };
            for file in view.files_and_manifests() {
                let path = format!("{}/{}", member.name, file.path);
                if gone.remove(&*path) != Some((file.content_hash, file.language.id)) {
                    update.add(&path, file.modified, Extraction::from_index(&view, file.id))?;
                }
            }
            anyhow::ensure!(
                !view.is_damaged(),
                "the index of `{}` is damaged; run `codegraph index` there",
                member.name
            );
        }
        gone.keys().for_each(|path| update.remove(path));
        self.index.apply(update, &|_| {})?;
        if self.index.view().generation() != joined.generation() {
            self.index.tidy()?;
            // Without the cache the next command only takes longer.
            let _ = self.save();
        }
        Ok(())
    }

    fn save(&self) -> io::Result<()> {
        let folder = self.file.with_file_name("");
        std::fs::create_dir_all(&folder)?;
        let mut aside = NamedTempFile::new_in(folder)?;
        aside.write_all(&self.index.to_bytes())?;
        Ok(aside.persist(&self.file).map(drop)?)
    }
}

fn member_view(workspaces: &mut BTreeMap<String, Workspace>, Member { name, root }: &Member) -> Result<View> {
    if !workspaces.contains_key(name) {
        let is_indexed = Workspace::find(root).as_ref() == Some(root);
        let open = if is_indexed { Workspace::open } else { Workspace::init };
        workspaces.insert(name.clone(), open(root, Options::default())?);
    }
    let view = workspaces[name].read(View::clone)?;
    // This stores the member's index, which a static never does by being dropped. A read-only member still answers.
    let _ = workspaces[name].sync();
    Ok(view)
}

/// Each member's folder under its name, from which answers take their source.
struct Mounts(BTreeMap<String, DiskHost>);

impl Mounts {
    fn find<'a>(&self, path: &'a str) -> io::Result<(&DiskHost, &'a str)> {
        let found = path.split_once('/').and_then(|(name, rest)| Some((self.0.get(name)?, rest)));
        Ok(found.ok_or(io::ErrorKind::NotFound)?)
    }
}

impl Host for Mounts {
    /// The members' own indexes say which files count, so nothing is scanned.
    fn list(&self, _: &str) -> io::Result<Vec<Entry>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        self.find(path).and_then(|(member, path)| member.metadata(path))
    }

    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        self.find(path).and_then(|(member, path)| member.read(path, limit))
    }

    fn in_parallel(&self, wanted: usize, work: &(dyn Fn() + Sync)) {
        in_parallel(wanted, work);
    }
}
