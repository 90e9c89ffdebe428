//! `export`: the graph in formats that other programs read.

use crate::call::write_json;
use crate::export::rows;
use crate::{Call, Error, Tool, arguments, choice};

pub static TOOL: Tool = Tool {
    name: "export",
    command: "export",
    group: "export",
    description: "Write the graph for other programs.",
    listed: false,
    read_only: true,
    parameters: Arguments::PARAMETERS,
    answer,
};

choice!(
    enum Format {
        Jsonl = "jsonl",
    }
);

arguments!(struct Arguments {
    /// What to write
    format: Format => short('f'),
});

fn answer(call: &mut Call<'_>) -> Result<(), Error> {
    let Arguments { format: Format::Jsonl } = Arguments::read(call)?;
    let mut pending = Vec::new();
    rows(call.project.view, |row| {
        serde_json::to_writer(&mut pending, &row).map_err(std::io::Error::from)?;
        pending.push(b'\n');
        if pending.len() > 1 << 16 {
            write_json(call.out, &pending)?;
            pending.clear();
        }
        Ok(())
    })?;
    write_json(call.out, &pending)
}
