//! Everything that a command prints. Answers go to standard output, and all else to standard error.

use std::io::{self, Write};
use std::process::ExitCode;

use anstream::ColorChoice;
use anyhow::Result;
use clap::builder::styling::{AnsiColor, Style};
use codegraph_tools::printable;

pub fn say(text: &str) -> Result<()> {
    write_answer(format!("{}\n", printable(text)).as_bytes())
}

pub fn write_answer(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    Ok(out.write_all(bytes).and_then(|()| out.flush())?)
}

pub fn note(text: &str) {
    label("note", AnsiColor::Cyan.on_default(), text);
}

pub fn warn(text: &str) {
    label("warning", AnsiColor::Yellow.on_default(), text);
}

/// Asks a question whose default is no. `otherwise` says how to answer it in advance.
pub fn confirm(question: &str, otherwise: &str) -> Result<bool> {
    note(&format!("{question} [y/N]"));
    let mut reply = String::new();
    anyhow::ensure!(io::stdin().read_line(&mut reply)? > 0, "there is nobody to ask; {otherwise}");
    Ok(matches!(reply.trim().to_lowercase().as_str(), "y" | "yes"))
}

/// Reports an error, unless it only means that the reader has had enough or asked for help.
pub fn fail(error: &anyhow::Error) -> ExitCode {
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        let _ = usage.print();
        return if usage.use_stderr() { ExitCode::FAILURE } else { ExitCode::SUCCESS };
    }
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    label("error", AnsiColor::Red.on_default(), &format!("{error:#}"));
    ExitCode::FAILURE
}

pub fn choose_colour(always: bool, never: bool) {
    if never {
        ColorChoice::Never.write_global();
    } else if always {
        ColorChoice::Always.write_global();
    }
}

fn label(label: &str, style: Style, text: &str) {
    let style = style.bold();
    // There is nowhere left to report a failure of standard error.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", printable(text));
}
