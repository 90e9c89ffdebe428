//! The graph as an SQLite database, for hosts that link SQLite.

use codegraph_index::View;
use codegraph_tools::builtin::export::{self, Arguments, Format};
use codegraph_tools::export::{Row, rows};
use codegraph_tools::{Call, Error, Tool};
use rusqlite::{Connection, MAIN_DB, params};

/// `export`, able to write SQLite.
pub static EXPORT: Tool = Tool { answer, ..export::TOOL };

const TABLES: &str = "
    CREATE TABLE files (path TEXT PRIMARY KEY, language TEXT, size INTEGER, node_count INTEGER);
    CREATE TABLE nodes (
        id TEXT NOT NULL, kind TEXT, name TEXT, qualified_name TEXT, file_path TEXT, language TEXT,
        start_line INTEGER, end_line INTEGER, start_column INTEGER, end_column INTEGER,
        docstring TEXT, signature TEXT, visibility TEXT,
        is_exported INTEGER, is_async INTEGER, is_static INTEGER, is_abstract INTEGER,
        number INTEGER PRIMARY KEY
    );
    CREATE TABLE edges (source TEXT, target TEXT, kind TEXT, file_path TEXT, line INTEGER, col INTEGER, confidence TEXT);
    CREATE TABLE possible (source TEXT, kind TEXT, name TEXT, file_path TEXT, line INTEGER, col INTEGER);
    CREATE VIRTUAL TABLE nodes_fts USING fts5(
        id UNINDEXED, name, qualified_name, docstring, signature, content = 'nodes', content_rowid = 'number'
    );";

/// Sorting once after the rows are in is quicker than keeping each index in order.
const INDEXES: &str = "
    CREATE INDEX nodes_id ON nodes (id);
    CREATE INDEX nodes_name ON nodes (name);
    CREATE INDEX nodes_file ON nodes (file_path);
    CREATE INDEX edges_source ON edges (source);
    CREATE INDEX edges_target ON edges (target);
    CREATE INDEX possible_name ON possible (name);
    INSERT INTO nodes_fts (nodes_fts) VALUES ('rebuild');";

fn answer(call: &mut Call<'_>) -> Result<(), Error> {
    let arguments = Arguments::read(call)?;
    if arguments.format != Format::Sqlite {
        return (export::TOOL.answer)(call);
    }
    export::check(call, &arguments)?;
    let failed = |error: rusqlite::Error| Error::Failed(format!("cannot make the database: {error}"));
    let mut database = fill(call.project.view).map_err(failed)?;
    let bytes = database.serialize(MAIN_DB).map_err(failed)?;
    export::deliver(call, &arguments, |out| Ok(out.write_all(&bytes)?))
}

fn fill(view: &View) -> rusqlite::Result<Connection> {
    let database = Connection::open_in_memory()?;
    database.execute_batch(&format!("BEGIN; {TABLES}"))?;
    {
        let insert = |table: &str, columns| {
            database.prepare(&format!("INSERT INTO {table} VALUES ({})", vec!["?"; columns].join(",")))
        };
        let (mut files, mut nodes) = (insert("files", 4)?, insert("nodes", 18)?);
        let (mut edges, mut possible) = (insert("edges", 7)?, insert("possible", 6)?);
        for file in view.files() {
            files.execute(params![file.path, file.language.id, file.size as i64, file.symbol_count as i64])?;
        }
        rows(view, |row| {
            let inserted = match row {
                #[rustfmt::skip]
                Row::Node(it) => nodes.execute(params![
                    it.id, it.kind.as_str(), it.name, it.qualified_name, it.file_path, it.language,
                    it.start_line, it.end_line, it.start_column, it.end_column,
                    it.docstring, it.signature, it.visibility.map(|visibility| visibility.as_str()),
                    it.is_exported, it.is_async, it.is_static, it.is_abstract, None::<i64>,
                ]),
                Row::Edge { source, target, kind, file_path, line, column, confidence } => {
                    edges.execute((source, target, kind.as_str(), file_path, line, column, confidence.as_str()))
                }
                Row::Possible { source, kind, name, file_path, line, column } => {
                    possible.execute((source, kind.as_str(), name, file_path, line, column))
                }
            };
            inserted.map(drop)
        })?;
    }
    database.execute_batch(&format!("{INDEXES} COMMIT;"))?;
    Ok(database)
}
