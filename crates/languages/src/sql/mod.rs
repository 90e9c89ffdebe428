//! SQL. Its dialects differ too much for one grammar, above all in the bodies of routines, so it is read by keyword.

use codegraph_extract::Walker;
use codegraph_facts::{EdgeKind, NodeKind};
use codegraph_resolve::Rules;

use crate::language::{Language, Reader};
use crate::shared::scanning::{Lexicon, Outline, Tokens};
use crate::shared::{NO_LIBRARY, packages};

pub static SQL: Language = Language {
    id: "sql",
    extensions: &["sql"],
    grammar: None,
    reader: Reader::Scanned { is_named: |_| false, read },
    rules: &RULES,
};

static RULES: Rules = Rules::plain("sql", &NO_LIBRARY);

const LEXICON: Lexicon = Lexicon {
    comments: &[("--", "\n"), ("/*", "*/")],
    quotes: &[('\'', '\''), ('"', '"'), ('`', '`'), ('[', ']')],
    joiners: "",
};
/// How many words may stand between `CREATE` and what it creates, as in `OR REPLACE DEFINER = a@b`.
const MAX_QUALIFIERS: usize = 14;

fn kind_of(keyword: &str) -> Option<NodeKind> {
    Some(match &*keyword.to_ascii_lowercase() {
        "function" | "procedure" | "proc" | "trigger" => NodeKind::Function,
        "table" | "view" => NodeKind::Struct,
        "type" | "domain" => NodeKind::TypeAlias,
        _ => return None,
    })
}

fn read(w: &mut Walker<'_>) {
    packages::declare(w, "");
    let (tokens, mut outline) = (Tokens::read(w.source(), &LEXICON), Outline::default());
    // The open definition, and whether it is a routine, whose body may have semicolons.
    let (mut open, mut is_routine, mut index) = (None, false, 0);
    let mut in_dollars = false;
    while let Some(&token) = tokens.0.get(index) {
        let (before, after) = (tokens.at(index, -1), tokens.at(index, 1));
        if token.text == "$"
            && (after.text == "$" && after.start == token.end()
                || after.is_word() && tokens.at(index, 2).text == "$" && tokens.at(index, 2).start == after.end())
        {
            (in_dollars, index) = (!in_dollars, index + if after.text == "$" { 2 } else { 3 });
            is_routine &= in_dollars;
            continue;
        }
        let is_at_margin = token.starts_line && w.source()[..token.start].ends_with('\n');
        if token.text == ";" && !is_routine {
            outline.close(open.take(), token.end());
        } else if token.is("create go delimiter") && !in_dollars && (is_at_margin || open.is_none()) {
            outline.close(open.take(), before.end());
            let mut heading = (index + 1..index + MAX_QUALIFIERS)
                .take_while(|&at| token.is("create") && !tokens.at(at, 0).is("; ( on index"));
            if let Some((keyword, kind)) = heading.find_map(|at| Some((at, kind_of(tokens.at(at, 0).text)?))) {
                index = tokens.last_of_path(keyword + if tokens.at(keyword, 1).is("if") { 4 } else { 1 });
                (open, is_routine) =
                    (Some(outline.open(kind, tokens.at(index, 0).unquoted(), token.start)), kind == NodeKind::Function);
            }
        } else if token.is("function procedure") && !before.is("execute") {
            // In the body of a package these define, and after `ALTER` or `DROP` they only name.
            index = tokens.last_of_path(index + if after.is("if") { 3 } else { 1 });
            if token.starts_line {
                outline.close(open.take(), before.end());
                (open, is_routine) =
                    (Some(outline.open(NodeKind::Function, tokens.at(index, 0).unquoted(), token.start)), true);
            }
        } else if token.is("from join into update table references on")
            && !before.is("drop")
            && !after.is("( select only")
        {
            let last = tokens.last_of_path(index + 1);
            // After `FROM` a name with arguments is a function, and after `ON` a dotted one is a column.
            let is_table = if token.is("on") {
                tokens.at(last, 1).is("for ( using after instead")
            } else {
                !token.is("from join") || tokens.at(last, 1).text != "("
            };
            if is_table {
                outline.refer(EdgeKind::References, tokens.at(last, 0).unquoted());
                index = last;
            }
        } else if token.is("call exec execute") && !after.is("function procedure") {
            index = tokens.last_of_path(index + 1);
            outline.refer(EdgeKind::Calls, tokens.at(index, 0).unquoted());
        } else if after.text == "(" && token.text.len() > 1 {
            outline.refer(EdgeKind::Calls, token.unquoted());
        }
        index += 1;
    }
    outline.lower(w);
}
