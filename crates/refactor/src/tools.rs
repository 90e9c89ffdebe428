//! The refactorings as tools. They write source, so MCP offers them only when they are named.

use codegraph_index::NodeId;
use codegraph_navigate::related;
use codegraph_tools::subject::{Subject, one_file};
use codegraph_tools::text::{count, located, some};
use codegraph_tools::{Call, Error, Position, Tool, arguments, choice};
use serde_json::json;

use crate::{Change, Doubts, Result, extract, inline, relocate};

pub static TOOLS: &[&Tool] = &[
    &Tool::action(
        "refactor",
        "rename",
        "Rename a symbol with its references, imports and overrides. Shows a diff, and refuses what it cannot show to be safe.",
        Rename::PARAMETERS,
        rename,
    ),
    &Tool::action(
        "refactor",
        "extract",
        "Make a function of some lines, with its parameters and results. For Python, TypeScript and JavaScript.",
        Extract::PARAMETERS,
        extract,
    ),
    &Tool::action(
        "refactor",
        "inline",
        "Replace the calls of a one-expression function with that expression. For Python, TypeScript and JavaScript.",
        Inline::PARAMETERS,
        inline,
    ),
    &Tool::action(
        "refactor",
        "move",
        "Move a top-level symbol to another file, and mend the imports. For Python, TypeScript and JavaScript.",
        Move::PARAMETERS,
        relocate,
    ),
];

choice!(
    enum Possible {
        Ask = "ask",
        Rename = "rename",
        Skip = "skip",
    }
);

arguments!(struct Rename {
    /// A name, `Type.name` or `path:line`
    symbol: String => at(Position::Word),
    /// The new name
    new_name: String => at(Position::Word),
    /// The file that defines it, if several do
    file: Option<String> => short('f'),
    /// What to do with the references that are only possible
    possible: Possible,
    /// Possible references to treat the other way, each as `path:line`
    except: Vec<String>,
    /// Write the files
    apply: bool,
});

arguments!(struct Extract {
    /// The file
    file: String => at(Position::Word),
    /// The first line
    start_line: usize => at(Position::Word).required(),
    /// The last line
    end_line: usize => at(Position::Word).required(),
    /// The new function's name
    new_name: String => at(Position::Word),
    /// Write the file
    apply: bool,
});

arguments!(struct Inline {
    /// The function
    symbol: String => at(Position::Word),
    /// The file that defines it, if several do
    file: Option<String> => short('f'),
    /// Keep the definition, for users outside the project
    keep: bool,
    /// Write the files
    apply: bool,
});

arguments!(struct Move {
    /// A function, class, constant or type at the top of its file
    symbol: String => at(Position::Word),
    /// Where it goes, from the project's root. The file is made if there is none
    target_file: String => at(Position::Word),
    /// The file that defines it, if several do
    file: Option<String> => short('f'),
    /// Write the files
    apply: bool,
});

fn rename(call: &mut Call<'_>) -> Result<()> {
    let Rename { symbol, new_name, file, possible, except, apply } = Rename::read(call)?;
    let id = one_symbol(call, &symbol, file.as_deref())?;
    let except = except.iter().map(|place| call.path(place)).collect();
    let doubts = Doubts { rename: possible == Possible::Rename, except };
    let (mut change, unsettled) = crate::rename(call.project.view, call.project.root, id, &new_name, &doubts)?;
    if possible == Possible::Ask && !unsettled.is_empty() {
        let (yes, no, other) =
            (call.spell("possible", "rename"), call.spell("possible", "skip"), call.spell("except", "PATH:LINE"));
        let question = format!(
            "{} may mean it too:\n{}\nPass {yes} or {no}, with {other} for each that should go the other way.",
            count(unsettled.len(), "more place"),
            unsettled.join("\n")
        );
        if apply {
            crate::refuse!("{question}");
        }
        change.notes.push(question);
    }
    deliver(call, &change, apply)
}

fn extract(call: &mut Call<'_>) -> Result<()> {
    let Extract { file, start_line, end_line, new_name, apply } = Extract::read(call)?;
    let file = one_file(call.project.view, &call.path(&file)).map_err(Error::Argument)?;
    deliver(call, &extract::extract(call.project.view, file, start_line as u32..=end_line as u32, &new_name)?, apply)
}

fn inline(call: &mut Call<'_>) -> Result<()> {
    let Inline { symbol, file, keep, apply } = Inline::read(call)?;
    deliver(
        call,
        &inline::inline(call.project.view, call.project.root, one_symbol(call, &symbol, file.as_deref())?, keep)?,
        apply,
    )
}

fn relocate(call: &mut Call<'_>) -> Result<()> {
    let Move { symbol, target_file, file, apply } = Move::read(call)?;
    let (id, target) = (one_symbol(call, &symbol, file.as_deref())?, call.path(&target_file));
    let given = std::path::Path::new(target_file.trim());
    let is_outside = given.is_absolute() && call.project.root.is_none_or(|root| !given.starts_with(root));
    if is_outside || target_file.split(['/', '\\']).any(|part| part == "..") {
        return Err(Error::Argument("`targetFile` must be a path inside the project, without `..`".to_owned()));
    }
    deliver(call, &relocate::relocate(call.project.view, call.project.root, id, &target)?, apply)
}

fn one_symbol(call: &Call<'_>, symbol: &str, file: Option<&str>) -> Result<NodeId> {
    let (view, subject) = (call.project.view, Subject::find(call, symbol, file));
    let Some(first) = subject.definitions.first() else {
        return Err(Error::Argument(subject.note.unwrap_or_default().trim_end().to_owned()));
    };
    let (group, all) = (related(view, first.id), Vec::from_iter(subject.definitions.iter().map(|it| it.id)));
    if all.iter().any(|id| !group.contains(id)) {
        let list = some(&all, 12, |&id| located(view, id));
        return Err(Error::Argument(format!(
            "`symbol` could be any of: {list}. Name one as `Type.name` or `path:line`"
        )));
    }
    Ok(first.id)
}

/// Answers with a change's diff, and writes it if asked to.
pub fn deliver(call: &mut Call<'_>, change: &Change, apply: bool) -> Result<()> {
    if apply {
        let root =
            call.project.root.ok_or_else(|| Error::Argument("`apply` needs a folder, not a snapshot".to_owned()))?;
        change.write(call.project.view, root)?;
    }
    if call.request.json {
        let files: Vec<&str> = change.files.iter().map(|file| file.path.as_str()).collect();
        return call.json(&json!({ "applied": apply, "files": files, "notes": change.notes, "diff": change.diff() }));
    }
    let files = count(change.files.len(), "file");
    let outcome = if apply {
        format!("Changed {files}.")
    } else {
        format!("Nothing is written yet: {} changes {files}.", call.spell("apply", true))
    };
    // `patch` and `git apply` pass over what stands before a diff.
    call.text(&[&[outcome][..], &change.notes, &[change.diff()]].concat().join("\n"))
}
