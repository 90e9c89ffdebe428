//! `doctor`: what is wrong with the set-up, and how to mend each thing. It changes no setting.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use codegraph_commands::{App, Command, say};
use codegraph_projects::Open;
use codegraph_tools::text::count;

use crate::agents::{AGENTS, Location, Setup};
use crate::plan::{self, Plan};

pub const DOCTOR: Command = Command {
    name: "doctor",
    define: |command| command.about("Check the command, the agents' settings and this project's index"),
    run: |app, _| run(app),
};

enum Finding {
    Sound(String),
    /// It works, though perhaps not as the user wants.
    Remark(String),
    Fault(String),
}

fn run(app: &App) -> Result<()> {
    let command =
        path_fault().map_or(Finding::Sound("agents will find this `codegraph` on the path".into()), Finding::Fault);
    let project = project(app).unwrap_or_else(|error| vec![Finding::Fault(format!("{error:#}"))]);
    let mut faults = 0;
    for finding in [command].into_iter().chain(agents(app)?).chain(project) {
        faults += usize::from(matches!(finding, Finding::Fault(_)));
        say(&match finding {
            Finding::Sound(text) => format!("ok     {text}"),
            Finding::Remark(text) => format!("note   {text}"),
            Finding::Fault(text) => format!("FAULT  {text}"),
        })?;
    }
    ensure!(faults == 0, "found {}", count(faults, "fault"));
    Ok(())
}

/// Why an agent that runs `codegraph` would not get this program.
pub fn path_fault() -> Option<String> {
    let own = std::env::current_exe().ok()?;
    let (name, folder) = (format!("codegraph{}", std::env::consts::EXE_SUFFIX), own.parent()?.display());
    let path = std::env::var_os("PATH").unwrap_or_default();
    let first: Option<PathBuf> = std::env::split_paths(&path).map(|it| it.join(&name)).find(|it| it.is_file());
    match first {
        None => Some(format!("agents will not find `codegraph`; add {folder} to PATH")),
        Some(other) if other.canonicalize().ok() != own.canonicalize().ok() => Some(format!(
            "agents will run {}, not this program; remove it, or put {folder} first in PATH",
            other.display()
        )),
        Some(_) => None,
    }
}

fn agents(app: &App) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for agent in AGENTS {
        let (name, before) = (agent.name, findings.len());
        for (location, flag) in Location::BOTH.into_iter().zip(["", " -l local"]) {
            let mut setup = Setup::new(&app.registry, location, false)?;
            setup.permissions = plan::has_permissions(agent, &setup);
            let mut plan = Plan::new(&setup)?;
            plan.add(agent, &setup);
            findings
                .extend(plan.faults.iter().map(|fault| Finding::Fault(format!("{name}: {fault}; mend it by hand"))));
            if plan::is_set_up(agent, &setup) {
                findings.push(match plan.changes().next() {
                    Some(_) => {
                        Finding::Fault(format!("{name} is out of date; run `codegraph install -t {}{flag}`", agent.id))
                    }
                    None if flag.is_empty() => Finding::Sound(format!("{name} is set up")),
                    None => Finding::Sound(format!("{name} is set up for this folder")),
                });
            }
        }
        if findings.len() == before && agent.is_found(&Setup::new(&app.registry, Location::Global, false)?) {
            findings.push(Finding::Remark(format!("{name} is not set up; run `codegraph install -t {}`", agent.id)));
        }
    }
    if findings.is_empty() {
        findings.push(Finding::Remark("found no coding agent; `codegraph install -t AGENT` sets one up".into()));
    }
    Ok(findings)
}

fn project(app: &App) -> Result<Vec<Finding>> {
    let project = app.projects.find(Path::new(".")).map(|root| app.open(&root, Open::Existing, false)).transpose()?;
    let Some(project) = project.filter(|project| project.is_built()) else {
        return Ok(vec![Finding::Remark(
            "this folder has no index, so hooks add nothing; run `codegraph init`".into(),
        )]);
    };
    project.watch();
    project.read(|project| {
        let (view, storage) = (project.view, (project.storage)());
        let skipped = view.skipped().len();
        let mut findings = vec![match view.verify() {
            true => Finding::Sound(format!("the index is whole, with {}", count(view.files().len(), "file"))),
            false => Finding::Fault("the index is damaged; run `codegraph index`".into()),
        }];
        findings.extend(view.warnings().iter().cloned().map(Finding::Fault));
        findings.extend(storage.unsaved.map(|why| Finding::Fault(format!("the index cannot be saved: {why}"))));
        if skipped > 0 {
            findings.push(Finding::Remark(format!("{} skipped; `codegraph status` says why", count(skipped, "file"))));
        }
        if !storage.watching {
            let advice = "unset CODEGRAPH_NO_WATCH, use a local disk, or raise fs.inotify.max_user_watches";
            findings.push(Finding::Remark(format!("without file events each answer takes longer; {advice}")));
        }
        findings
    })
}
