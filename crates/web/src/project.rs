//! An index that answers tools.

use std::io::{self, BufWriter, Write};

use codegraph_index::{Bytes, Error, Index, Report};
use codegraph_tools::{Caller, Registry, Request};
use wasm_bindgen::prelude::*;

/// An answer leaves in pieces of this size, so that wasm's memory never holds a whole export.
const CHUNK_BYTES: usize = 1 << 20;

#[wasm_bindgen]
extern "C" {
    /// The chunk is a view of wasm's memory, and valid only during the call.
    #[wasm_bindgen(typescript_type = "{ write(chunk: Uint8Array): void }")]
    pub type Sink;

    #[wasm_bindgen(method, js_name = write)]
    fn take(this: &Sink, chunk: &[u8]);
}

impl Write for &Sink {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        Sink::take(self, chunk);
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[wasm_bindgen]
pub struct Project {
    index: Index,
    report: Report,
}

#[wasm_bindgen]
impl Project {
    /// Opens a saved snapshot. One from another version is rebuilt, for which see `lacksGrammars`.
    pub fn load(bytes: Vec<u8>) -> Result<Self, JsError> {
        match Index::load(Bytes::from(bytes)) {
            Err(Error::NotASnapshot) => Err(JsError::new("it is not a folder, a zip or tar archive, or a snapshot")),
            Err(Error::Damaged) => Err(JsError::new("the snapshot is damaged")),
            loaded => Ok(Self::new(loaded?, Report::default())),
        }
    }

    /// Whether loading had to parse, and could not. Link the grammars, and load the snapshot again.
    #[wasm_bindgen(js_name = lacksGrammars)]
    pub fn lacks_grammars(&self) -> bool {
        let lacking = codegraph_languages::Refusal::NoGrammar.into();
        self.index.view().skipped().iter().any(|(_, reason)| *reason == lacking)
    }

    /// What the update that made this index did.
    pub fn report(&self) -> String {
        serde_json::json!(self.report).to_string()
    }

    /// Runs a tool of the registry, a view of the app or a method of the library.
    pub fn run(&self, tool: &str, arguments: &str, json: bool, sink: &Sink) -> Result<(), JsError> {
        let registry = codegraph_api::added_to(codegraph_views::added_to(Registry::default()));
        let tool = registry.get(tool).ok_or_else(|| JsError::new(&format!("there is no tool `{tool}`")))?;
        let request = Request { arguments: &serde_json::from_str(arguments)?, json, caller: Caller::CommandLine };
        let mut out = BufWriter::with_capacity(CHUNK_BYTES, sink);
        tool.run(&codegraph_tools::Project::in_memory(self.index.view()), request, &mut out)?;
        Ok(out.flush()?)
    }
}

impl Project {
    pub fn new(index: Index, report: Report) -> Self {
        Self { index, report }
    }

    pub fn into_index(self) -> Index {
        self.index
    }
}
