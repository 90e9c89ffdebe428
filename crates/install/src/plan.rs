//! The changes to make, worked out in full before any file is written.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use codegraph_workspace::Replacement;

use crate::agents::{AGENTS, Agent, Setup};
use crate::formats::Document;
use crate::receipts::{Receipt, Receipts};
use crate::settings::Setting;

pub struct Plan {
    changes: Vec<Change>,
    /// The files that are left alone, each with the reason.
    pub faults: Vec<String>,
    receipts: Receipts,
    receipts_file: PathBuf,
}

pub struct Change {
    path: PathBuf,
    /// `None` for a file that does not exist.
    before: Option<String>,
    after: Option<String>,
    receipt: Receipt,
    what: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Add,
    Remove,
}

impl Plan {
    pub fn new(setup: &Setup) -> Result<Self> {
        let receipts_file = setup.state_folder().join("installed.json");
        Ok(Self { changes: Vec::new(), faults: Vec::new(), receipts: Receipts::read(&receipts_file)?, receipts_file })
    }

    pub fn add(&mut self, agent: &Agent, setup: &Setup) {
        for (path, settings) in (agent.files)(setup) {
            self.edit(agent, path, &settings, Action::Add);
        }
    }

    /// A file that several agents read keeps its guidance while one of them is set up.
    pub fn remove(&mut self, agents: &[&Agent], setup: &Setup) {
        let staying = AGENTS.iter().filter(|it| agents.iter().all(|gone| gone.id != it.id) && is_set_up(it, setup));
        let shared: Vec<PathBuf> = staying.flat_map(|agent| (agent.files)(setup)).map(|file| file.0).collect();
        for agent in agents {
            for (path, settings) in (agent.files)(setup).into_iter().filter(|file| !shared.contains(&file.0)) {
                self.edit(agent, path, &settings, Action::Remove);
            }
        }
    }

    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter()
    }

    pub fn write(&self) -> Result<()> {
        let mut receipts = self.receipts.clone();
        let written = self.changes.iter().try_for_each(|change| {
            change.write(&mut receipts).with_context(|| format!("cannot write {}", change.path.display()))
        });
        written.and(receipts.write(&self.receipts_file))
    }

    fn edit(&mut self, agent: &Agent, path: PathBuf, settings: &[Setting], action: Action) {
        // Agents share files by name, and users link one agent's guidance to another's.
        let target = Replacement::target(&path);
        if self.changes.iter().any(|change| Replacement::target(&change.path) == target) {
            return;
        }
        let receipt = self.receipts.files.get(&path).cloned().unwrap_or_default();
        match Change::of(agent, &path, receipt, settings, action) {
            Ok(change) => self.changes.extend((change.before != change.after).then_some(change)),
            Err(error) => self.faults.push(format!("{} is left alone: {error:#}", path.display())),
        }
    }
}

impl Change {
    fn of(agent: &Agent, path: &Path, mut receipt: Receipt, settings: &[Setting], action: Action) -> Result<Self> {
        let before = read(path)?;
        if before.is_none() {
            receipt = Receipt { is_new: true, ..Receipt::default() };
        }
        // A file that never had codegraph is no business of an uninstall, even if it is broken.
        let is_concerned = |text: &&str| action == Action::Add || text.to_lowercase().contains("codegraph");
        let mut document = Document::parse(path, before.as_deref().filter(is_concerned).unwrap_or_default(), receipt)?;
        let mut names = Vec::new();
        for setting in settings {
            let text = document.text.clone();
            if action == Action::Add { setting.add(&mut document) } else { setting.remove(&mut document) }?;
            names.extend((text != document.text).then_some(setting.name()));
        }
        names.dedup();
        let (text, mut receipt) = document.finish(action == Action::Remove)?;
        let is_spent = action == Action::Remove && receipt.is_new && text.trim().is_empty();
        let after = if names.is_empty() { before.clone() } else { Some(text).filter(|_| !is_spent) };
        if action == Action::Remove {
            receipt = Receipt::default();
        }
        ensure!(before == after || !path.metadata().is_ok_and(|it| it.permissions().readonly()), "it is read-only");
        let verb = if action == Action::Add { "set" } else { "remove" };
        let what = format!("{}: {verb} {}", agent.name, names.join(", "));
        Ok(Self { path: path.into(), before, after, receipt, what })
    }

    pub fn summary(&self) -> String {
        format!("{} in {}", self.what, self.path.display())
    }

    /// Without context lines, since these files also hold other programs' keys.
    pub fn diff(&self) -> String {
        let [before, after] =
            [&self.before, &self.after].map(|text| text.as_deref().unwrap_or_default().replace('\r', ""));
        let (diff, name) = (similar::TextDiff::from_lines(&before, &after), self.path.to_string_lossy());
        diff.unified_diff().context_radius(0).header(&name, &name).to_string()
    }

    fn write(&self, receipts: &mut Receipts) -> Result<()> {
        ensure!(read(&self.path)? == self.before, "it has changed meanwhile; run this again");
        let target = Replacement::target(&self.path);
        match &self.after {
            Some(text) => {
                receipts.make_room(&target)?;
                Replacement::new(&target, text.as_bytes())?.commit()?;
            }
            None => std::fs::remove_file(target)?,
        }
        receipts.files.insert(self.path.clone(), self.receipt.clone());
        Ok(())
    }
}

/// Whether an agent has a server named codegraph.
pub fn is_set_up(agent: &Agent, setup: &Setup) -> bool {
    has(agent, setup, |setting| matches!(setting, Setting::Server { .. } | Setting::Outdated(_)))
}

pub fn has_permissions(agent: &Agent, setup: &Setup) -> bool {
    has(agent, setup, |setting| matches!(setting, Setting::Permissions { .. }))
}

fn has(agent: &Agent, setup: &Setup, picks: fn(&Setting) -> bool) -> bool {
    (agent.files)(setup).into_iter().any(|(path, mut settings)| {
        settings.retain(picks);
        let removal = Change::of(agent, &path, Receipt::default(), &settings, Action::Remove);
        removal.is_ok_and(|change| change.before != change.after)
    })
}

/// The file that names the server, as it would be with nothing else in it.
pub fn example(agent: &Agent, setup: &Setup) -> Result<Option<(PathBuf, String)>> {
    let Some((path, settings)) = (agent.files)(setup).into_iter().next() else { return Ok(None) };
    let mut document = Document::parse(&path, "", Receipt::default())?;
    settings.iter().try_for_each(|setting| setting.add(&mut document))?;
    Ok(Some((path, document.finish(false)?.0)))
}

fn read(path: &Path) -> Result<Option<String>> {
    match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => Ok(Some(String::from_utf8(bytes?).ok().context("it is not UTF-8")?)),
    }
}
