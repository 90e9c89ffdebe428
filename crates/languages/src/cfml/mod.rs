//! CFML, written in tags, in script or in both. A file is a component.

use codegraph_extract::Walker;
use codegraph_facts::{EdgeKind, Facts, NodeKind};
use codegraph_resolve::{Files, Rules, Source, Target};

use crate::language::{Language, Reader};
use crate::shared::scanning::{Lexicon, Outline, Owner, Token, Tokens, Use};
use crate::shared::{NO_LIBRARY, paths};

pub static CFML: Language = Language {
    id: "cfml",
    extensions: &["cfc", "cfm", "cfs"],
    grammar: None,
    reader: Reader::Scanned { is_named: |_| false, read },
    rules: &RULES,
};

static RULES: Rules = Rules { import, labels, ..Rules::plain("cfml", &NO_LIBRARY) };

fn labels(path: &str, _: Facts<'_>, label: &mut dyn FnMut(&str)) {
    label(&paths::file_name(path).to_ascii_lowercase());
}

/// A component's dotted name starts with a mapping that the server sets, so its last part must do.
fn import<'a>(files: &mut dyn Files<'a>, from: Source<'a>, written: &str) -> Target<'a> {
    let component = || format!("{}.cfc", written.rsplit('.').next().unwrap_or(written));
    let name = if written.ends_with(".cfm") { paths::file_name(written).to_owned() } else { component() };
    paths::target(paths::nearest(
        from.path(),
        files.labelled(&name).into_iter().filter(|file| file.path() != from.path()),
    ))
}

const LEXICON: Lexicon = Lexicon {
    comments: &[("<!---", "--->"), ("/*", "*/"), ("//", "\n")],
    quotes: &[('\'', '\''), ('"', '"')],
    joiners: "$",
};
/// How many tokens of a tag are searched for an attribute.
const MAX_TAG_TOKENS: usize = 60;

fn attribute<'s>(tokens: &Tokens<'s>, tag: usize, name: &str) -> Option<Token<'s>> {
    let mut inside = (tag..tag + MAX_TAG_TOKENS).take_while(|&at| tokens.at(at, 0).text != ">");
    inside.find(|&at| tokens.at(at, 0).is(name) && tokens.at(at, 1).text == "=").map(|at| tokens.at(at, 2).unquoted())
}

fn read(w: &mut Walker<'_>) {
    let (tokens, mut outline) = (Tokens::read(w.source(), &LEXICON), Outline::default());
    // The open functions of the script, each with the depth of the braces around it.
    let (mut open, mut depth): (Vec<(usize, usize)>, usize) = (Vec::new(), 0);
    let (mut tag, mut line, mut parentheses) = (None, 0, 0_usize);
    for (index, &token) in tokens.0.iter().enumerate() {
        let (before, after) = (tokens.at(index, -1), tokens.at(index, 1));
        line = if token.starts_line || before.is("{ } ; >") { token.start } else { line };
        match token.text {
            "(" => parentheses += 1,
            ")" => parentheses = parentheses.saturating_sub(1),
            "{" => depth += 1,
            "}" | ";" => {
                depth = depth.saturating_sub(usize::from(token.text == "}"));
                outline.close(open.pop_if(|last| last.1 >= depth && parentheses == 0).map(|last| last.0), token.end());
            }
            _ if token.is("cffunction") => {
                outline.close(tag.take(), after.end());
                tag = attribute(&tokens, index, "name")
                    .filter(|_| before.text == "<")
                    .map(|name| outline.open(NodeKind::Method, name, before.start));
            }
            _ if token.is("function") && after.is_word() && tokens.at(index, 2).text == "(" => {
                open.push((outline.open(NodeKind::Method, after, line), depth));
                parentheses = 0;
            }
            _ if token.is("extends template") && after.text == "=" => {
                outline.refer(EdgeKind::Imports, tokens.at(index, 2).unquoted())
            }
            _ if token.is("include") && after.text.ends_with(['"', '\'']) => {
                outline.refer(EdgeKind::Imports, after.unquoted())
            }
            _ if token.is("new") && after.is_word() => {
                let name = tokens.at(tokens.last_of_path(index + 1), 0);
                outline.uses.push(Use { kind: EdgeKind::Imports, name, owner: Owner::Unknown, arguments: None });
            }
            _ if token.is_word()
                && after.text == "("
                && !before.is("function new")
                && !token.is("if for while switch catch function") =>
            {
                outline.uses.push(tokens.call(index, "this variables", "super"));
            }
            _ => {}
        }
    }
    outline.lower(w);
}
