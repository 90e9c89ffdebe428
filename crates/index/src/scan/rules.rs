//! Decides which entries of a folder count, from their names and the ignore files above them.

use std::io::ErrorKind;
use std::sync::Arc;

use codegraph_languages::{Language, decode};
use ignore::Match;
use ignore::gitignore::{Gitignore, Glob};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::conventions::{is_build_tree, is_generated_folder, is_private_folder, is_secret};
use super::patterns::{compile, matches_within};
use super::settings::{SHARED_SETTINGS, Settings};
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
    scope: Scope,
    /// The names of the subfolders that a tool fills.
    generated: Arc<[String]>,
    /// A hash of all the above.
    digest: u64,
}

/// What may count in a folder.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    All,
    /// The folder is ignored, and was entered only for what the settings include. Patterns count if their fixed start
    /// has this length, so that `*.py` reaches into an ignored folder, and only `env/mine/` into a generated one.
    Included {
        shortest_start: usize,
    },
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
        [SHARED_SETTINGS.to_owned(), paths::join(host.index_folder(), "config.json"), GIT_EXCLUDE.to_owned()]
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
        let (digest, generated) = (settings.digest, Arc::default());
        let rules = Self { settings, root_stamps, lists: None, scope: Scope::All, generated, digest };
        // Git's own files are not the user's to mend.
        rules.with_list(host, "", &git_exclude, &mut Vec::new())
    }

    /// Takes the entries of the root, or of a subfolder that these rules came with.
    pub fn sift(&self, folder: &str, mut entries: Vec<Entry>, host: &dyn Host) -> Sifted {
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        let kind_of = |name: &str| Some(entries[entries.binary_search_by(|entry| (*entry.name).cmp(name)).ok()?].kind);
        let has = |name: &str| kind_of(name).is_some();
        let mut warnings = if folder.is_empty() { self.settings.warnings.clone() } else { Vec::new() };

        let is_worktree = || {
            let link = read(host, &paths::join(folder, ".git"), &mut Vec::new());
            link.is_some_and(|link| link.contains("/worktrees/") && !link.contains("/modules/"))
        };
        let is_generated = self.generated.iter().any(|name| name == paths::split(folder).1)
            || is_build_tree(has)
            || kind_of(".git") == Some(EntryKind::File) && is_worktree();
        let mut rules = if folder.is_empty() { self.clone() } else { self.enter(folder, is_generated, has(".git")) };
        if rules.scope == Scope::All {
            for name in IGNORE_FILES.into_iter().filter(|name| has(name)) {
                rules = rules.with_list(host, folder, &paths::join(folder, name), &mut warnings);
            }
        }
        let names = entries.iter().map(|entry| &entry.name);
        rules.generated = names.filter(|name| is_generated_folder(name, has)).cloned().collect();
        rules.digest =
            rules.generated.iter().fold(rules.digest, |digest, name| xxh3_64_with_seed(name.as_bytes(), digest));

        let mut sifted = Sifted { rules, files: Vec::new(), folders: Vec::new(), skipped: Vec::new(), warnings };
        for Entry { name, kind } in &entries {
            let (rules, path) = (&sifted.rules, paths::join(folder, name));
            if *kind == EntryKind::Folder {
                let is_private = is_private_folder(name) || path == host.index_folder();
                if is_private || !rules.leads_to_files(&path, rules.generated.contains(name)) {
                    continue;
                }
                match paths::depth(&path) {
                    ..=MAX_FOLDER_DEPTH => sifted.folders.push(name.clone()),
                    _ => sifted.skipped.push((name.clone(), Skip::TooDeep)),
                }
            } else if let Some(language) = rules.settings.language_of(&path).filter(|_| rules.admits(&path)) {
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

    /// The rules inside a subfolder, before its own ignore files are read.
    fn enter(&self, folder: &str, is_generated: bool, is_repository: bool) -> Self {
        let (scope, lists) = match self.scope_of(folder, is_generated) {
            Scope::Included { .. }
                if is_repository && matches_within(&self.settings.repositories.patterns, folder, true) =>
            {
                (Scope::All, None)
            }
            scope => (scope, self.lists.clone()),
        };
        let summary = [u8::from(lists.is_some()), u8::from(scope == Scope::All), u8::from(is_generated)];
        Self { scope, lists, digest: xxh3_64_with_seed(&summary, self.digest), ..self.clone() }
    }

    fn scope_of(&self, folder: &str, is_generated: bool) -> Scope {
        match self.scope {
            _ if is_generated && !self.is_asked_for(folder) => Scope::Included { shortest_start: folder.len() + 1 },
            Scope::All if self.verdicts(folder, true).next().is_some_and(|verdict| verdict.is_ignore()) => {
                Scope::Included { shortest_start: 0 }
            }
            scope => scope,
        }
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

    /// What the lists that name this path say, the nearest first.
    fn verdicts(&self, path: &str, is_folder: bool) -> impl Iterator<Item = Match<&Glob>> {
        let lists = std::iter::successors(self.lists.as_deref(), |list| list.outer.as_deref());
        let verdicts = lists.map(move |list| list.patterns.matched(&path[list.folder_length..], is_folder));
        verdicts.filter(|verdict| !verdict.is_none())
    }

    fn admits(&self, file: &str) -> bool {
        let Settings { exclude, include, .. } = &*self.settings;
        let is_included = || matches_within(&include.patterns, file, false);
        !exclude.matched(file, false).is_ignore()
            && match self.scope {
                Scope::All => {
                    !self.verdicts(file, false).next().is_some_and(|verdict| verdict.is_ignore()) || is_included()
                }
                Scope::Included { shortest_start } => include.reaches_into(file, shortest_start) && is_included(),
            }
    }

    /// Whether the user has asked for a folder by name. A `!*/` that lets git look into every folder is not that.
    fn is_asked_for(&self, folder: &str) -> bool {
        let names_it = |verdict: Match<&Glob>| {
            verdict.inner().is_some_and(|glob| glob.original().contains(paths::split(folder).1))
        };
        let included = Some(self.settings.include.patterns.matched(folder, true)).filter(Match::is_ignore);
        included.is_some_and(names_it)
            || self.verdicts(folder, true).next().filter(Match::is_whitelist).is_some_and(names_it)
    }

    fn leads_to_files(&self, folder: &str, is_generated: bool) -> bool {
        let Settings { exclude, include, repositories, .. } = &*self.settings;
        !exclude.matched(folder, true).is_ignore()
            && match self.scope_of(folder, is_generated) {
                Scope::All => true,
                Scope::Included { shortest_start } => {
                    include.reaches_into(folder, shortest_start) || repositories.reaches_into(folder, shortest_start)
                }
            }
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
