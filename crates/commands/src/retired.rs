//! Commands of the npm tool that have nothing to do here. Scripts call them, so each succeeds and says why.

use clap::{Arg, ArgAction};

use crate::{Command, say};

pub const ALL: &[Command] = &[
    Command {
        name: "daemon",
        define: |command| any_arguments(command).alias("daemons"),
        run: |_, _| {
            say("There is no daemon: each command and server opens the index itself, and any number can share it.")
        },
    },
    Command {
        name: "unlock",
        define: any_arguments,
        run: |_, _| say("There is nothing to unlock: a lock ends with the process that holds it."),
    },
    Command {
        name: "telemetry",
        define: any_arguments,
        run: |_, _| say("There is no telemetry to turn on or off: codegraph collects nothing."),
    },
    Command {
        name: "upgrade",
        define: any_arguments,
        run: |_, _| {
            say("codegraph never updates itself: install the new version as you did this one, and indexes follow.")
        },
    },
];

fn any_arguments(command: clap::Command) -> clap::Command {
    command.hide(true).arg(Arg::new("ignored").action(ArgAction::Append).allow_hyphen_values(true).hide(true))
}
