//! Remembers the stamp of every folder and file that counts, so that only what has changed is listed or read again.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use codegraph_languages::Language;
use serde::{Deserialize, Serialize};

use super::rules::{IGNORE_FILES, Rules, Sifted, control_stamp};
use crate::{EntryKind, Host, Metadata, Phase, Progress, Skip, Stamp, parallel, paths};

/// Folders a job, when each takes a few system calls.
const BATCH: usize = 32;

#[derive(Default, Serialize, Deserialize)]
pub struct Survey {
    folders: BTreeMap<String, Folder>,
    settings_digest: u64,
    /// Rises whenever there is something new to store.
    #[serde(skip)]
    pub revision: u64,
    /// What each folder's subfolders are sifted with, for those listed by this process.
    #[serde(skip)]
    rules: BTreeMap<String, Rules>,
    #[serde(skip)]
    root_rules: Option<Rules>,
}

/// Names are in order.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Folder {
    stamp: Stamp,
    rules_digest: u64,
    /// The files that the rules were read from, by their whole path.
    controls: Vec<(String, Stamp)>,
    files: Vec<(String, Stamp)>,
    folders: Vec<String>,
    skipped: Vec<String>,
    warnings: Vec<String>,
}

/// What may have changed.
#[derive(Default)]
pub struct Suspects {
    /// By depth, since a folder's rules come from those above it.
    folders: BTreeMap<usize, BTreeSet<String>>,
    files: BTreeSet<String>,
}

#[derive(Default)]
pub struct Findings {
    /// Files that are new or whose stamp differs.
    pub candidates: Vec<Candidate>,
    pub skipped: Vec<(String, Skip)>,
    pub removed: Vec<String>,
    /// Set if they may have changed.
    pub warnings: Option<Vec<String>>,
}

pub struct Candidate {
    pub path: String,
    pub language: &'static Language,
    pub metadata: Metadata,
}

/// A folder as it is now.
struct Listing {
    folder: Folder,
    rules: Rules,
    files: Vec<Candidate>,
    skipped: Vec<(String, Skip)>,
}

impl Suspects {
    fn add_folder(&mut self, path: &str) {
        self.folders.entry(paths::depth(path)).or_default().insert(path.to_owned());
    }

    pub fn is_empty(&self) -> bool {
        self.folders.is_empty() && self.files.is_empty()
    }
}

impl Survey {
    pub fn is_empty(&self) -> bool {
        self.folders.is_empty()
    }

    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.folders.keys().map(String::as_str)
    }

    pub fn file_count(&self) -> usize {
        self.folders.values().map(|folder| folder.files.len()).sum()
    }

    pub fn has_file(&self, path: &str) -> bool {
        let (folder, name) = paths::split(path);
        self.folders.get(folder).is_some_and(|folder| folder.place_of(name).is_some())
    }

    pub fn forget_stamp(&mut self, file: &str) {
        if let Some(stamp) = self.stamp_of(file) {
            *stamp = None;
        }
    }

    fn stamp_of(&mut self, file: &str) -> Option<&mut Stamp> {
        let (folder, name) = paths::split(file);
        let folder = self.folders.get_mut(folder)?;
        let place = folder.place_of(name)?;
        Some(&mut folder.files[place].1)
    }

    /// Whether a survey from untrusted bytes names only what lies below the root.
    pub fn is_plain(&self) -> bool {
        self.folders.iter().all(|(path, folder)| {
            let names = folder.files.iter().chain(&folder.controls).map(|file| &file.0).chain(&folder.folders);
            (path.is_empty() || paths::is_plain(path)) && names.into_iter().all(|name| paths::is_plain(name))
        })
    }

    pub fn root_rules(&mut self, host: &dyn Host) -> &Rules {
        self.root_rules.get_or_insert_with(|| Rules::root(host))
    }

    /// Compares every stamp.
    pub fn compare(&self, host: &dyn Host) -> Suspects {
        let folders: Vec<_> = self.folders.iter().collect();
        let differences = parallel::map(host, &folders, BATCH, |&(path, folder)| {
            if differs(host, path, folder.stamp) || folder.has_new_rules(host) {
                return None;
            }
            let files = folder.files.iter().map(|(name, stamp)| (paths::join(path, name), *stamp));
            Some(files.filter(|(path, stamp)| differs(host, path, *stamp)).map(|file| file.0).collect::<Vec<_>>())
        });
        let mut suspects = Suspects::default();
        for ((path, _), files) in folders.into_iter().zip(differences) {
            match files {
                Some(files) => suspects.files.extend(files),
                None => suspects.add_folder(path),
            }
        }
        if self.is_empty() {
            suspects.add_folder("");
        }
        suspects
    }

    /// What a watcher's news of these paths means.
    pub fn interpret<'a>(&self, host: &dyn Host, changed: impl IntoIterator<Item = &'a str>) -> Suspects {
        let mut suspects = Suspects::default();
        // Some of the root's rules lie in folders that are not watched.
        if self.folders.get("").is_none_or(|root| root.has_new_rules(host)) {
            suspects.add_folder("");
        }
        for path in changed {
            if self.has_file(path) {
                suspects.files.insert(path.to_owned());
                continue;
            }
            suspects.add_folder(paths::split(path).0);
            // Another tree may have been moved into its place, of which there is no other news.
            self.subtree(path).for_each(|folder| suspects.add_folder(folder));
        }
        suspects
    }

    /// Looks at the suspects, and remembers what it sees as if the findings were already acted on.
    pub fn refresh(
        &mut self,
        host: &dyn Host,
        mut suspects: Suspects,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> io::Result<Findings> {
        let mut findings = Findings::default();
        let mut files = Vec::new();
        for path in std::mem::take(&mut suspects.files) {
            match host.metadata(&path) {
                Ok(metadata) if metadata.kind == EntryKind::File => files.push((path, metadata)),
                _ => suspects.add_folder(paths::split(&path).0),
            }
        }
        let mut listed = BTreeSet::new();
        let mut has_new_settings = false;
        while let Some((depth, level)) = suspects.folders.pop_first() {
            if depth == 0 {
                let digest = self.root_rules.insert(Rules::root(host)).settings_digest();
                has_new_settings = std::mem::replace(&mut self.settings_digest, digest) != digest;
            }
            let level: Vec<_> =
                level.into_iter().filter_map(|path| Some((self.rules_above(host, &path)?, path))).collect();
            let listings = parallel::map(host, &level, BATCH, |(rules, path)| list(host, rules, path));
            for ((rules, path), listing) in level.into_iter().zip(listings) {
                let listing = match listing {
                    Err(error) if depth == 0 => return Err(error),
                    listing => listing.unwrap_or_else(|error| Listing::failed(rules, &path, error)),
                };
                self.replace(&path, listing, has_new_settings, &mut suspects, &mut findings);
                listed.insert(path);
            }
            progress(Progress { phase: Phase::Scanning, current: findings.candidates.len(), total: 0 });
        }
        for (path, metadata) in files.into_iter().filter(|(path, _)| !listed.contains(paths::split(path).0)) {
            findings.candidates.extend(self.restamp(host, path, metadata));
        }
        if let Some(warnings) = &mut findings.warnings {
            warnings.extend(self.folders.values().flat_map(|folder| &folder.warnings).cloned());
        }
        Ok(findings)
    }

    fn restamp(&mut self, host: &dyn Host, path: String, metadata: Metadata) -> Option<Candidate> {
        let language = self.root_rules(host).language_of(&path)?;
        let old = std::mem::replace(self.stamp_of(&path)?, metadata.stamp);
        self.revision += u64::from(old != metadata.stamp);
        (old.is_none() || old != metadata.stamp).then_some(Candidate { path, language, metadata })
    }

    /// What to sift a folder with. `None` if it does not count.
    fn rules_above(&mut self, host: &dyn Host, path: &str) -> Option<Rules> {
        if path.is_empty() {
            return Some(self.root_rules(host).clone());
        }
        let (parent, name) = paths::split(path);
        self.folders.get(parent)?.folders.binary_search_by(|known| known.as_str().cmp(name)).ok()?;
        if !self.rules.contains_key(parent) {
            let above = self.rules_above(host, parent)?;
            self.rules.insert(parent.to_owned(), above.sift(parent, host.list(parent).unwrap_or_default(), host).rules);
        }
        self.rules.get(parent).cloned()
    }

    fn replace(&mut self, path: &str, new: Listing, reread: bool, suspects: &mut Suspects, findings: &mut Findings) {
        let Listing { folder, rules, files, skipped } = new;
        let old = self.folders.remove(path);
        self.revision += u64::from(old.as_ref() != Some(&folder));
        let old = old.unwrap_or_default();
        if old.warnings != folder.warnings || path.is_empty() {
            findings.warnings = Some(Vec::new());
        }

        let gone_files = old.files.iter().filter(|(name, _)| folder.place_of(name).is_none());
        findings.removed.extend(gone_files.map(|(name, _)| paths::join(path, name)));
        findings.removed.extend(old.skipped.iter().filter(|path| folder.skipped.binary_search(path).is_err()).cloned());
        for name in old.folders.iter().filter(|name| folder.folders.binary_search(name).is_err()) {
            self.forget(&paths::join(path, name), findings);
        }
        for name in &folder.folders {
            if old.rules_digest != folder.rules_digest || old.folders.binary_search(name).is_err() {
                suspects.add_folder(&paths::join(path, name));
            }
        }
        findings.candidates.extend(files.into_iter().filter(|file| {
            let old_stamp = old.place_of(paths::split(&file.path).1).and_then(|place| old.files[place].1);
            reread || old_stamp.is_none() || old_stamp != file.metadata.stamp
        }));
        findings.skipped.extend(skipped);
        self.folders.insert(path.to_owned(), folder);
        self.rules.insert(path.to_owned(), rules);
    }

    fn forget(&mut self, top: &str, findings: &mut Findings) {
        for path in self.subtree(top).map(str::to_owned).collect::<Vec<_>>() {
            let folder = self.folders.remove(&path).unwrap_or_default();
            self.rules.remove(&path);
            findings
                .removed
                .extend(folder.files.iter().map(|(name, _)| paths::join(&path, name)).chain(folder.skipped));
            if !folder.warnings.is_empty() {
                findings.warnings = Some(Vec::new());
            }
        }
    }

    /// A known folder and all below it.
    fn subtree(&self, top: &str) -> impl Iterator<Item = &str> + use<'_> {
        let prefix = if top.is_empty() { String::new() } else { format!("{top}/") };
        let below = self.folders.range(prefix.clone()..).take_while(move |(path, _)| path.starts_with(&prefix));
        self.folders.get_key_value(top).into_iter().chain(below).map(|(path, _)| path.as_str())
    }
}

impl Folder {
    fn place_of(&self, name: &str) -> Option<usize> {
        self.files.binary_search_by(|file| file.0.as_str().cmp(name)).ok()
    }

    fn has_new_rules(&self, host: &dyn Host) -> bool {
        self.controls.iter().any(|(path, stamp)| stamp.is_none() || *stamp != control_stamp(host, path))
    }
}

fn differs(host: &dyn Host, path: &str, stamp: Stamp) -> bool {
    stamp.is_none() || host.metadata(path).ok().is_none_or(|metadata| metadata.stamp != stamp)
}

/// Every stamp is taken before what it stands for is read, so a change in between shows the next time.
fn list(host: &dyn Host, above: &Rules, path: &str) -> io::Result<Listing> {
    let metadata = host.metadata(path)?;
    if metadata.kind != EntryKind::Folder && !path.is_empty() {
        return Err(io::ErrorKind::NotFound.into());
    }
    let entries = host.list(path)?;
    let ignore_files = entries.iter().filter(|entry| IGNORE_FILES.contains(&&*entry.name));
    let ignore_files = ignore_files.map(|entry| paths::join(path, &entry.name));
    let mut controls: Vec<_> = ignore_files.map(|path| (path.clone(), control_stamp(host, &path))).collect();
    controls.sort();
    if path.is_empty() {
        controls.extend(above.root_stamps().iter().cloned());
    }

    let Sifted { rules, files: names, folders, skipped, warnings } = above.sift(path, entries, host);
    let mut skipped: Vec<_> = skipped.into_iter().map(|(name, reason)| (paths::join(path, &name), reason)).collect();
    let mut folder = Folder {
        stamp: metadata.stamp,
        rules_digest: rules.digest(),
        controls,
        folders,
        warnings,
        ..Folder::default()
    };
    let mut files = Vec::new();
    for (name, language) in names {
        let path = paths::join(path, &name);
        match host.metadata(&path) {
            Ok(metadata) => {
                folder.files.push((name, metadata.stamp));
                files.push(Candidate { path, language, metadata });
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => skipped.push((path, error.into())),
        }
    }
    folder.skipped = skipped.iter().map(|skip| skip.0.clone()).collect();
    folder.skipped.sort();
    Ok(Listing { folder, rules, files, skipped })
}

impl Listing {
    /// It has no stamp, so it is tried again.
    fn failed(rules: Rules, path: &str, error: io::Error) -> Self {
        let has_gone = matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory);
        let skipped = if has_gone { Vec::new() } else { vec![(path.to_owned(), error.into())] };
        let folder = Folder { skipped: skipped.iter().map(|skip| skip.0.clone()).collect(), ..Folder::default() };
        Self { folder, rules, files: Vec::new(), skipped }
    }
}
