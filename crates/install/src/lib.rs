//! `install`, `uninstall` and `doctor`: codegraph in the settings of coding agents.
//!
//! An agent is a row of data: which files get which settings. Each edit is a splice of the file's own text that can be
//! cut out again, and is checked against a parse of the result.

mod agents;
mod doctor;
mod formats;
mod plan;
mod receipts;
mod settings;

use std::path::Path;

use anyhow::{Result, bail, ensure};
use codegraph_commands::clap::{Arg, ArgMatches};
use codegraph_commands::{App, Command, confirm, note, say, switch, warn};
use codegraph_projects::Open;
use codegraph_tools::text::count;

use crate::agents::{AGENTS, Agent, Location, Setup};
pub use crate::doctor::DOCTOR;
use crate::plan::Plan;

pub const INSTALL: Command = Command {
    name: "install",
    define: |command| {
        command.about("Set up coding agents to use codegraph").args(shared_flags("auto")).args([
            switch("init", "Also index the working folder").short('i'),
            switch("no-permissions", "Do not approve the read-only tools in advance"),
            switch("refresh", "Only update the agents that are set up already, without asking"),
            Arg::new("print-config").long("print-config").value_name("AGENT").help("Print an agent's entry instead"),
        ])
    },
    run: install,
};

pub const UNINSTALL: Command = Command {
    name: "uninstall",
    define: |command| {
        let keep = switch("keep-cli", "Accepted for compatibility: the binary always stays");
        command.about("Take codegraph out of coding agents' settings").args(shared_flags("all")).arg(keep)
    },
    run: uninstall,
};

fn shared_flags(target: &str) -> [Arg; 4] {
    let targets = format!("`auto` for those found, `all`, `none`, or agents with commas between [default: {target}]");
    [
        Arg::new("target").long("target").short('t').value_name("AGENTS").help(targets),
        Arg::new("location")
            .long("location")
            .short('l')
            .value_name("WHERE")
            .value_parser(["global", "local"])
            .help("The user's settings, or those of the working folder [default: global]"),
        switch("yes", "Do not ask").short('y'),
        switch("dry-run", "Show the changes as a diff, and write nothing"),
    ]
}

fn install(app: &App, matches: &ArgMatches) -> Result<()> {
    let setup = Setup::new(&app.registry, location(matches), !matches.get_flag("no-permissions"))?;
    if let Some(id) = matches.get_one::<String>("print-config") {
        let Some((path, text)) = plan::example(Agent::by_id(id)?, &setup)? else {
            bail!("{id} has no settings of a project; leave out `--location local`");
        };
        return say(&format!("# Add to {}\n\n{}", path.display(), text.trim_end()));
    }
    let mut plan = Plan::new(&setup)?;
    let refresh = matches.get_flag("refresh");
    if refresh {
        let agents = targets(matches, "all", &setup)?;
        let places = if matches.contains_id("location") { vec![setup.location] } else { Location::BOTH.into() };
        for location in places {
            let setup = Setup { location, ..setup.clone() };
            for agent in agents.iter().filter(|agent| plan::is_set_up(agent, &setup)) {
                let permissions = setup.permissions && plan::has_permissions(agent, &setup);
                plan.add(agent, &Setup { permissions, ..setup.clone() });
            }
        }
    } else {
        let agents = targets(matches, "auto", &setup)?;
        if agents.is_empty() && !matches.contains_id("target") {
            note(&format!("found no coding agent; name one with --target: {}", Agent::ids()));
        }
        for agent in agents {
            if (agent.files)(&setup).is_empty() {
                note(&format!("{} has no settings of a project; run `codegraph install -t {}`", agent.name, agent.id));
            }
            plan.add(agent, &setup);
        }
    }
    let is_written = carry_out(&plan, matches, refresh)?;
    if is_written {
        say("Restart your agents to load codegraph.")?;
        doctor::path_fault().iter().for_each(|fault| warn(fault));
    }
    if matches.get_flag("init") && !matches.get_flag("dry-run") {
        app.initialize(Path::new("."), Open::Start { force: false })?;
    }
    report_faults(&plan)
}

fn uninstall(app: &App, matches: &ArgMatches) -> Result<()> {
    let setup = Setup::new(&app.registry, location(matches), true)?;
    let mut plan = Plan::new(&setup)?;
    plan.remove(&targets(matches, "all", &setup)?, &setup);
    if carry_out(&plan, matches, false)? {
        say("Indexes and the binary stay: `codegraph uninit` removes a project's index.")?;
    }
    report_faults(&plan)
}

/// Shows the plan, and writes it if the user agrees. Tells whether anything was written.
fn carry_out(plan: &Plan, matches: &ArgMatches, unasked: bool) -> Result<bool> {
    if plan.changes().next().is_none() {
        return say("Nothing to change.").map(|()| false);
    }
    if matches.get_flag("dry-run") {
        return plan.changes().try_for_each(|change| say(change.diff().trim_end())).map(|()| false);
    }
    plan.changes().try_for_each(|change| say(&change.summary()))?;
    if !(unasked || matches.get_flag("yes") || confirm("make these changes?", "pass --yes to make them")?) {
        return say("Nothing was changed.").map(|()| false);
    }
    plan.write()?;
    say(&format!("Changed {}.", count(plan.changes().count(), "file"))).map(|()| true)
}

fn report_faults(plan: &Plan) -> Result<()> {
    plan.faults.iter().for_each(|fault| warn(fault));
    ensure!(
        plan.faults.is_empty(),
        "left {} alone; mend and run this again, or edit by hand as `codegraph install --print-config AGENT` shows",
        count(plan.faults.len(), "file")
    );
    Ok(())
}

fn location(matches: &ArgMatches) -> Location {
    if matches.get_one::<String>("location").is_some_and(|it| it == "local") {
        Location::Local
    } else {
        Location::Global
    }
}

fn targets(matches: &ArgMatches, default: &str, setup: &Setup) -> Result<Vec<&'static Agent>> {
    match matches.get_one::<String>("target").map_or(default, String::as_str) {
        "auto" => Ok(AGENTS.iter().filter(|agent| agent.is_found(setup)).collect()),
        "all" => Ok(AGENTS.iter().collect()),
        "none" => Ok(Vec::new()),
        ids => ids.split(',').map(|id| Agent::by_id(id.trim())).collect(),
    }
}
