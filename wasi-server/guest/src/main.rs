//! The `codegraph` command line as a WASI program. It sees only the folders that its runtime opens for it.

mod archives;
mod folders;
mod jobs;
mod store;
#[cfg(target_os = "wasi")]
mod threads;
mod unconfined;

use std::process::ExitCode;
use std::sync::Arc;

use codegraph_commands::App;
use codegraph_tools::Registry;

fn main() -> ExitCode {
    let app = App {
        registry: Registry::default(),
        projects: match unconfined::Unconfined::enter() {
            Some(folders) => Arc::new(folders),
            None => Arc::new(folders::Folders),
        },
        meter: |_| {},
        before_serving: || {},
        commands: &[codegraph_commands::LIBRARY],
    };
    app.main()
}
