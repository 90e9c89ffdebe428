//! The commands that make, update and remove an index.

use std::time::Instant;

use anyhow::{Result, bail, ensure};
use clap::ArgMatches;
use codegraph_index::{Report, View};
use codegraph_languages::Language;
use codegraph_projects::{Indexed, Open, check_exists};
use codegraph_tools::text::count;

use crate::output::{confirm, note, say, warn};
use crate::{App, Command, folder, folder_argument, switch};

/// More skipped files than this would bury the result, and `status` lists them all.
const SKIPS_SHOWN: usize = 5;

pub const INIT: Command = Command {
    name: "init",
    define: |command| {
        command.about("Make a folder a project, and index it").args([
            folder_argument(),
            force(),
            verbose(),
            switch("yes", "Accepted for compatibility: init asks nothing").short('y'),
            switch("index", "Accepted for compatibility: init always indexes").short('i'),
        ])
    },
    run: |app, matches| {
        let path = folder(matches);
        check_exists(path)?;
        ensure!(path.is_dir(), "{} is a file; name the project's folder", path.display());
        let project = app.open(path, Open::Start { force: matches.get_flag("force") }, true)?;
        update(app, &*project, false, Voice::of(matches))
    },
};

pub const INDEX: Command = Command {
    name: "index",
    define: |command| {
        command.about("Rebuild the index from nothing").args([folder_argument(), force(), quiet(), verbose()])
    },
    run: |app, matches| {
        let (path, voice) = (folder(matches), Voice::of(matches));
        check_exists(path)?;
        let root = app.projects.find(path).unwrap_or_else(|| path.into());
        let project = app.open(&root, Open::Start { force: matches.get_flag("force") }, voice != Voice::Quiet)?;
        update(app, &*project, true, voice)
    },
};

pub const SYNC: Command = Command {
    name: "sync",
    define: |command| {
        command.about("Bring the index up to date, as every question does too").args([folder_argument(), quiet()])
    },
    run: |app, matches| {
        let voice = Voice::of(matches);
        update(app, &*app.open(folder(matches), Open::OrStart, voice != Voice::Quiet)?, false, voice)
    },
};

pub const UNINIT: Command = Command {
    name: "uninit",
    define: |command| {
        command.about("Remove a project's index").args([folder_argument(), switch("force", "Do not ask").short('f')])
    },
    run: |app, matches| {
        check_exists(folder(matches))?;
        let Some(root) = app.projects.find(folder(matches)) else {
            return say("There is no index to remove.");
        };
        let question = format!("remove the index in {}?", root.display());
        if !matches.get_flag("force") && !confirm(&question, "pass --force to remove the index")? {
            return say("Nothing was removed.");
        }
        app.projects.uninit(&root)?;
        say(&format!("Removed the index in {}", root.display()))
    },
};

fn force() -> clap::Arg {
    switch("force", "Allow the home folder or the file system's root").short('f')
}

fn quiet() -> clap::Arg {
    switch("quiet", "Print only errors").short('q')
}

fn verbose() -> clap::Arg {
    switch("verbose", "List the languages and every skipped file").short('v')
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Voice {
    Quiet,
    Normal,
    Verbose,
}

impl Voice {
    fn of(matches: &ArgMatches) -> Self {
        let is_set = |flag| matches!(matches.try_get_one(flag), Ok(Some(true)));
        match (is_set("quiet"), is_set("verbose")) {
            (true, _) => Self::Quiet,
            (_, true) => Self::Verbose,
            _ => Self::Normal,
        }
    }
}

pub fn update(app: &App, project: &(dyn Indexed + 'static), rebuild: bool, voice: Voice) -> Result<()> {
    let (began, from_nothing) = (Instant::now(), rebuild || !project.is_built());
    let report = if rebuild { project.rebuild() } else { project.sync() }?;
    let elapsed = began.elapsed().as_secs_f64();
    (app.meter)(None);
    if voice == Voice::Quiet {
        return Ok(());
    }
    if !from_nothing {
        return say(&describe_changes(report));
    }
    let (view, unsaved) = project.read(|project| (project.view.clone(), (project.storage)().unsaved))?;
    (app.meter)(None);
    report_faults(&view, voice == Voice::Verbose);
    if let Some(reason) = unsaved {
        bail!("the index could not be saved: {reason}");
    }
    let counts = view.counts();
    if counts.files > 0 {
        let (files, symbols, edges) =
            (count(counts.files, "file"), count(counts.nodes, "symbol"), count(counts.edges, "edge"));
        say(&format!("Indexed {files} in {elapsed:.2} s: {symbols}, {edges}."))?;
    }
    if voice == Voice::Verbose {
        for (language, files) in counts.files_by_language {
            say(&format!("  {language}: {}", count(files, "file")))?;
        }
    }
    Ok(())
}

fn describe_changes(report: Report) -> String {
    let changes =
        [(report.files_added, "added"), (report.files_modified, "changed"), (report.files_removed, "removed")];
    let changes = changes.iter().filter(|(files, _)| *files > 0);
    let changes: Vec<String> = changes.map(|(files, how)| format!("{} {how}", count(*files, "file"))).collect();
    if changes.is_empty() { "The index is up to date.".to_owned() } else { format!("Synced: {}.", changes.join(", ")) }
}

/// Says what is missing from a new index, and why.
pub fn report_faults(view: &View, every_file: bool) {
    view.warnings().iter().for_each(|warning| warn(warning));
    let skipped = view.skipped();
    let shown = if every_file { skipped.len() } else { SKIPS_SHOWN.min(skipped.len()) };
    for (path, reason) in &skipped[..shown] {
        note(&format!("skipped {path}, because {reason}"));
    }
    if shown < skipped.len() {
        note(&format!("skipped {}; `codegraph status` lists them", count(skipped.len() - shown, "more file")));
    }
    if view.statistics().files == 0 {
        let languages: Vec<&str> = Language::all().filter(|it| !it.is_manifest()).map(|it| it.id).collect();
        warn(&format!("found no source files; codegraph reads {}, and leaves out ignored files", languages.join(", ")));
    }
}
