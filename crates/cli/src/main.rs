//! The `codegraph` binary: the shared command line over native workspaces.

mod lifetime;
mod meter;
mod workspaces;

use std::process::ExitCode;
use std::sync::Arc;

use codegraph_commands::App;
use codegraph_tools::Registry;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let app = App {
        registry: Registry::default()
            .with(&codegraph_git::DIFF)
            .with(&codegraph_scip::EXPORT)
            .with_all(codegraph_memory::TOOLS)
            .with_all(codegraph_knowledge::TOOLS)
            .with_all(codegraph_cluster::TOOLS)
            .with_all(codegraph_navigate::TOOLS)
            .with_all(codegraph_refactor::TOOLS)
            .with_all(codegraph_online::TOOLS),
        projects: Arc::new(workspaces::Workspaces),
        meter: meter::show,
        before_serving: lifetime::end_with_client,
        commands: &[
            codegraph_install::INSTALL,
            codegraph_install::UNINSTALL,
            codegraph_install::DOCTOR,
            codegraph_ui::UI,
            codegraph_lsp::LSP,
            codegraph_scip::ENRICH,
            codegraph_hooks::PROMPT_HOOK,
            codegraph_hooks::GREP_HOOK,
            codegraph_hooks::SESSION_HOOK,
            codegraph_commands::COMPLETIONS,
            codegraph_commands::MAN,
        ],
    };
    app.main()
}
