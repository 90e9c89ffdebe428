//! The parts of `scip.proto` that are used here.

use prost::Message;

#[derive(Message)]
pub struct Index {
    #[prost(message, tag = "1")]
    pub metadata: Option<Metadata>,
    #[prost(message, repeated, tag = "2")]
    pub documents: Vec<Document>,
}

#[derive(Message)]
pub struct Metadata {
    #[prost(message, tag = "2")]
    pub tool_info: Option<ToolInfo>,
    #[prost(string, tag = "3")]
    pub project_root: String,
    #[prost(int32, tag = "4")]
    pub text_document_encoding: i32,
}

#[derive(Message)]
pub struct ToolInfo {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub version: String,
}

#[derive(Message)]
pub struct Document {
    #[prost(string, tag = "1")]
    pub relative_path: String,
    #[prost(message, repeated, tag = "2")]
    pub occurrences: Vec<Occurrence>,
    #[prost(message, repeated, tag = "3")]
    pub symbols: Vec<SymbolInformation>,
    #[prost(string, tag = "4")]
    pub language: String,
    /// What a column counts. Older indexers do not say.
    #[prost(int32, tag = "6")]
    pub position_encoding: i32,
}

pub const UTF8: i32 = 1;
pub const UTF16: i32 = 2;
pub const UTF32: i32 = 3;

#[derive(Message)]
pub struct Occurrence {
    /// The line, the start and the end; or with a second line before the end. All count from 0.
    #[prost(int32, repeated, tag = "1")]
    pub range: Vec<i32>,
    #[prost(string, tag = "2")]
    pub symbol: String,
    #[prost(int32, tag = "3")]
    pub symbol_roles: i32,
    #[prost(int32, repeated, tag = "7")]
    pub enclosing_range: Vec<i32>,
    /// What newer indexers write instead of `range`.
    #[prost(message, tag = "8")]
    pub single_line_range: Option<SingleLineRange>,
}

pub const DEFINITION: i32 = 1;
pub const IMPORT: i32 = 2;

#[derive(Message)]
pub struct SingleLineRange {
    #[prost(int32, tag = "1")]
    pub line: i32,
    #[prost(int32, tag = "2")]
    pub start_character: i32,
    #[prost(int32, tag = "3")]
    pub end_character: i32,
}

#[derive(Message)]
pub struct SymbolInformation {
    #[prost(string, tag = "1")]
    pub symbol: String,
    #[prost(string, repeated, tag = "3")]
    pub documentation: Vec<String>,
    #[prost(message, repeated, tag = "4")]
    pub relationships: Vec<Relationship>,
    #[prost(int32, tag = "5")]
    pub kind: i32,
    #[prost(string, tag = "6")]
    pub display_name: String,
}

#[derive(Message)]
pub struct Relationship {
    #[prost(string, tag = "1")]
    pub symbol: String,
    #[prost(bool, tag = "2")]
    pub is_reference: bool,
    #[prost(bool, tag = "3")]
    pub is_implementation: bool,
}

impl Occurrence {
    /// The line, the start and the end. A name is never on several lines.
    pub fn span(&self) -> Option<[usize; 3]> {
        let [line, start, end] = match (&self.single_line_range, &self.range[..]) {
            (Some(it), _) => [it.line, it.start_character, it.end_character],
            (_, &[line, start, end]) => [line, start, end],
            (_, &[line, start, last, end]) if line == last => [line, start, end],
            _ => return None,
        };
        Some([line.try_into().ok()?, start.try_into().ok()?, end.try_into().ok()?])
    }

    pub fn is_local(&self) -> bool {
        self.symbol.is_empty() || self.symbol.starts_with("local ")
    }
}
