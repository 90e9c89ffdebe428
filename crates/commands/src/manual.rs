//! Shell completions and the man page, printed from the declarations.

use anyhow::Result;
use clap::{Arg, value_parser};
use clap_complete::Shell;
use clap_mangen::Man;

use crate::output::write_answer;
use crate::{App, Command};

pub const COMPLETIONS: Command = Command {
    name: "completions",
    define: |command| {
        let shell = Arg::new("shell").value_name("SHELL").value_parser(value_parser!(Shell)).required(true);
        command.about("Print a shell's completions").arg(shell.help("The shell"))
    },
    run: |app, matches| {
        let (shell, mut script) = (*matches.get_one::<Shell>("shell").expect("it is required"), Vec::new());
        clap_complete::generate(shell, &mut app.definition(), "codegraph", &mut script);
        write_answer(&script)
    },
};

pub const MAN: Command =
    Command { name: "man", define: |command| command.hide(true), run: |app, _| write_answer(&page(app)?) };

/// One page with a section for each command, instead of a page for each.
fn page(app: &App) -> Result<Vec<u8>> {
    let (definition, mut page) = (app.definition().disable_help_subcommand(true), Vec::new());
    let whole = Man::new(definition.clone()).source(concat!("codegraph ", env!("CARGO_PKG_VERSION")));
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    page.extend(b".SH COMMANDS\n");
    for command in definition.get_subcommands().filter(|command| !command.is_hide_set()) {
        let (man, mut section) = (Man::new(command.clone().disable_help_flag(true)), Vec::new());
        man.render_synopsis_section(&mut section)?;
        man.render_description_section(&mut section)?;
        man.render_options_section(&mut section)?;
        page.extend(format!(".SS {}\n", command.get_name()).bytes());
        for line in section.split_inclusive(|&byte| byte == b'\n') {
            page.extend(if line.starts_with(b".SH") { b".PP\n" } else { line });
        }
    }
    Ok(page)
}
