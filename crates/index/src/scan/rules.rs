//! Decides which entries of a folder count, from their names and the ignore files above them.

use std::io::ErrorKind;
use std::sync::Arc;

use codegraph_languages::{Language, decode};
use ignore::Match;
use ignore::gitignore::Gitignore;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::conventions::{is_build_tree, is_generated_folder, is_private_folder, is_secret};
use super::patterns::{compile, matches_within};
use super::settings::Settings;
use crate::{DEFAULT_FILE_SIZE, Entry, EntryKind, Host, MAX_FOLDER_DEPTH, Skip, Stamp, paths};

/// A later one overrules an earlier one.
pub const IGNORE_FILES: [&str; 2] = [".gitignore", ".codegraphignore"];

const GIT_EXCLUDE: &str = ".git/info/exclude";

/// The rules in force in one folder. A clone is cheap.
///
/// A host that lists folders itself starts with [`Rules::root`] and [sifts](Rules::sift) one folder at a time, so it
/// never lists or reads what does not count.
#[derive(Clone)]
pub struct Rules {
    settings: Arc<Settings>,
    /// Those of the [root files](Self::root_files), from before they were read.
    root_stamps: Arc<[(String, Stamp)]>,
    /// The nearest first.
    lists: Option<Arc<IgnoreList>>,
    /// The folder is ignored, and was entered only for what the settings include.
    only_included: bool,
    /// A hash of all the above.
    digest: u64,
}

struct IgnoreList {
    patterns: Gitignore,
    /// How much of a path to drop to make it relative to the list's folder.
    folder_length: usize,
    outer: Option<Arc<IgnoreList>>,
}

/// What counts in one folder, by name and in order.
pub struct Sifted {
    /// What to sift the subfolders with.
    pub rules: Rules,
    pub files: Vec<(String, &'static Language)>,
    pub folders: Vec<String>,
    pub skipped: Vec<(String, Skip)>,
    pub warnings: Vec<String>,
}

impl Rules {
    /// The files that [`root`](Self::root) reads, if they exist.
    pub fn root_files(host: &dyn Host) -> [String; 3] {
        ["codegraph.json".to_owned(), paths::join(host.index_folder(), "config.json"), GIT_EXCLUDE.to_owned()]
    }

    /// Whether [`sift`](Self::sift) reads a file of this name.
    pub fn reads(name: &str) -> bool {
        IGNORE_FILES.contains(&name) || name == ".git"
    }

    /// What to sift the root with.
    pub fn root(host: &dyn Host) -> Self {
        let root_stamps = Self::root_files(host).map(|path| (path.clone(), control_stamp(host, &path))).into();
        let [settings @ .., git_exclude] = Self::root_files(host);
        let mut warnings = Vec::new();
        let texts = settings.into_iter().filter_map(|path| Some((path.clone(), read(host, &path, &mut warnings)?)));
        let settings = Arc::new(Settings::parse(&texts.collect::<Vec<_>>(), warnings));
        let rules = Self { digest: settings.digest, settings, root_stamps, lists: None, only_included: false };
        // Git's own files are not the user's to mend.
        rules.with_list(host, "", &git_exclude, &mut Vec::new())
    }

    /// Takes the entries of the root, or of a subfolder that these rules came with.
    pub fn sift(&self, folder: &str, mut entries: Vec<Entry>, host: &dyn Host) -> Sifted {
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        let kind_of = |name: &str| Some(entries[entries.binary_search_by(|entry| (*entry.name).cmp(name)).ok()?].kind);
        let has = |name: &str| kind_of(name).is_some();
        let mut warnings = if folder.is_empty() { self.settings.warnings.clone() } else { Vec::new() };
        let mut rules = self.enter(folder, has, host, &mut warnings);

        let is_worktree = || {
            let link = (kind_of(".git") == Some(EntryKind::File))
                .then(|| read(host, &paths::join(folder, ".git"), &mut Vec::new()));
            link.flatten().is_some_and(|link| link.contains("/worktrees/") && !link.contains("/modules/"))
        };
        if !folder.is_empty() && (is_build_tree(has) || is_worktree()) && !self.brings_back(folder) {
            rules = rules.only_included();
        }

        let mut sifted = Sifted { rules, files: Vec::new(), folders: Vec::new(), skipped: Vec::new(), warnings };
        for Entry { name, kind } in &entries {
            let (rules, path) = (&sifted.rules, paths::join(folder, name));
            if *kind == EntryKind::Folder {
                let is_private = is_private_folder(name) || path == host.index_folder();
                if is_private || !rules.leads_to_files(&path, is_generated_folder(name, has)) {
                    continue;
                }
                match paths::depth(&path) {
                    ..=MAX_FOLDER_DEPTH => sifted.folders.push(name.clone()),
                    _ => sifted.skipped.push((name.clone(), Skip::TooDeep)),
                }
            } else if let Some(language) = rules.settings.language_of(&path).filter(|_| rules.admits(&path, false)) {
                match kind {
                    _ if is_secret(name) => sifted.skipped.push((name.clone(), Skip::Secret)),
                    EntryKind::Link => sifted.skipped.push((name.clone(), Skip::Link)),
                    EntryKind::BadName => sifted.skipped.push((name.clone(), Skip::BadName)),
                    EntryKind::File => sifted.files.push((name.clone(), language)),
                    _ => sifted.skipped.push((name.clone(), Skip::Special)),
                }
            }
        }
        sifted
    }

    /// Larger files are skipped as [`Skip::TooLarge`].
    pub fn max_file_size(&self) -> u64 {
        self.settings.max_file_size
    }

    pub(crate) fn root_stamps(&self) -> &[(String, Stamp)] {
        &self.root_stamps
    }

    pub(crate) fn deprioritize(&self) -> &[String] {
        &self.settings.deprioritize
    }

    pub(crate) fn language_of(&self, path: &str) -> Option<&'static Language> {
        self.settings.language_of(path).filter(|_| !is_secret(paths::split(path).1))
    }

    /// Differs when these rules may sift otherwise.
    pub(crate) fn digest(&self) -> u64 {
        self.digest
    }

    /// Differs when a file may be given another language or size limit.
    pub(crate) fn settings_digest(&self) -> u64 {
        self.settings.digest
    }

    fn enter(&self, folder: &str, has: impl Fn(&str) -> bool, host: &dyn Host, warnings: &mut Vec<String>) -> Self {
        if !folder.is_empty() && !self.admits(folder, true) {
            return self.clone().only_included();
        }
        let paths = IGNORE_FILES.into_iter().filter(|name| has(name)).map(|name| paths::join(folder, name));
        paths.fold(self.clone(), |rules, path| rules.with_list(host, folder, &path, warnings))
    }

    fn only_included(self) -> Self {
        Self { only_included: true, digest: xxh3_64_with_seed(b"only included", self.digest), ..self }
    }

    fn with_list(self, host: &dyn Host, folder: &str, path: &str, warnings: &mut Vec<String>) -> Self {
        let Some(text) = read(host, path, warnings) else { return self };
        let patterns = compile(text.lines(), |line| match line {
            0 => warnings.push(format!("{path}: it has too many patterns, so it is not used")),
            _ => warnings.push(format!("{path}: the pattern on line {line} is not valid")),
        });
        let folder_length = if folder.is_empty() { 0 } else { folder.len() + 1 };
        let digest = xxh3_64_with_seed([path, "\0", &text].concat().as_bytes(), self.digest);
        Self { lists: Some(Arc::new(IgnoreList { patterns, folder_length, outer: self.lists })), digest, ..self }
    }

    /// What the nearest list that names this path says.
    fn listed(&self, path: &str, is_folder: bool) -> Match<()> {
        let lists = std::iter::successors(self.lists.as_deref(), |list| list.outer.as_deref());
        let mut verdicts = lists.map(|list| list.patterns.matched(&path[list.folder_length..], is_folder));
        verdicts.find(|verdict| !verdict.is_none()).map_or(Match::None, |verdict| verdict.map(|_| ()))
    }

    fn admits(&self, path: &str, is_folder: bool) -> bool {
        !self.settings.exclude.matched(path, is_folder).is_ignore()
            && (!self.only_included && !self.listed(path, is_folder).is_ignore()
                || matches_within(&self.settings.include, path, is_folder))
    }

    /// Whether the user has asked for a folder by name. A `!*/` that lets git look into every folder is not that.
    fn brings_back(&self, folder: &str) -> bool {
        let name = paths::split(folder).1;
        let mut lists = std::iter::successors(self.lists.as_deref(), |list| list.outer.as_deref());
        let is_named = lists.any(|list| match list.patterns.matched(&folder[list.folder_length..], true) {
            Match::Whitelist(pattern) => pattern.original().contains(name),
            _ => false,
        });
        is_named || self.settings.include.matched(folder, true).is_ignore() || self.is_named_by_include(folder)
    }

    fn is_named_by_include(&self, folder: &str) -> bool {
        let is_below = |start: &String| start.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
        self.settings.include_starts.iter().any(is_below)
    }

    fn leads_to_files(&self, folder: &str, is_generated: bool) -> bool {
        if is_generated && !self.brings_back(folder) {
            return false;
        }
        let may_hold_included = || {
            self.is_named_by_include(folder)
                || self.settings.include_starts.iter().any(|start| folder.starts_with(start))
        };
        self.admits(folder, true) || !self.settings.exclude.matched(folder, true).is_ignore() && may_hold_included()
    }
}

fn read(host: &dyn Host, path: &str, warnings: &mut Vec<String>) -> Option<String> {
    match host.read(path, DEFAULT_FILE_SIZE) {
        Ok(bytes) => return Some(decode(&bytes).into_owned()),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
        Err(error) => warnings.push(format!("{path}: it cannot be read, so it is not used: {error}")),
    }
    None
}

/// That a file is absent is also something to remember.
pub fn control_stamp(host: &dyn Host, path: &str) -> Stamp {
    host.metadata(path).map_or(Some(std::num::NonZeroU64::MAX), |metadata| metadata.stamp)
}
