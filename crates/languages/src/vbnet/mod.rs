//! Visual Basic .NET, whose blocks start and end on lines of their own.

use codegraph_extract::Walker;
use codegraph_facts::{EdgeKind, NodeKind};
use codegraph_resolve::{Members, Overloads, Rules};

use crate::language::{Language, Reader};
use crate::shared::scanning::{Lexicon, Outline, Token, Tokens};
use crate::shared::{NO_LIBRARY, packages};

pub static VBNET: Language = Language {
    id: "vbnet",
    extensions: &["vb"],
    grammar: None,
    reader: Reader::Scanned { is_named: |_| false, read },
    rules: &RULES,
};

static RULES: Rules =
    Rules { members: Members::InScope, overloads: Overloads::BestInherited, ..Rules::plain("vbnet", &NO_LIBRARY) };

const LEXICON: Lexicon = Lexicon { comments: &[("'", "\n")], quotes: &[('"', '"')], joiners: "" };
const MODIFIERS: &str = "public private protected friend shared overrides overridable overloads mustoverride mustinherit \
notinheritable notoverridable partial shadows async iterator readonly writeonly default";

fn kind_of(keyword: &str) -> Option<NodeKind> {
    Some(match &*keyword.to_ascii_lowercase() {
        "class" => NodeKind::Class,
        "structure" => NodeKind::Struct,
        "interface" => NodeKind::Interface,
        "enum" => NodeKind::Enum,
        "module" => NodeKind::Module,
        "sub" | "function" => NodeKind::Method,
        "property" => NodeKind::Property,
        _ => return None,
    })
}

/// Those of the list at an index, or after the type parameters there.
fn parameters<'s>(tokens: &Tokens<'s>, mut open: usize) -> Vec<(&'s str, bool)> {
    if tokens.at(open, 1).is("of") {
        open += tokens.list(open).unwrap_or_default().iter().map(|item| item.len() + 1).sum::<usize>() + 1;
    }
    let described = |item: &[Token<'s>]| {
        let written = item.iter().skip_while(|word| !word.is("as")).nth(1);
        (written.map_or("Object", |name| name.text), item[0].is("optional paramarray"))
    };
    tokens.list(open).unwrap_or_default().into_iter().map(described).collect()
}

fn read(w: &mut Walker<'_>) {
    packages::declare(w, "");
    let (tokens, mut outline) = (Tokens::read(w.source(), &LEXICON), Outline::default());
    let (mut open, mut line): (Vec<usize>, usize) = (Vec::new(), 0);
    // A member that turns out to have no body ends with its first line.
    let (mut heading, mut lambdas) = (None, 0);
    for (index, &token) in tokens.0.iter().enumerate() {
        let (before, after) = (tokens.at(index, -1), tokens.at(index, 1));
        if token.starts_line && !before.is(", ( _") {
            line = index;
            outline.close(heading.take(), before.end());
        }
        let is_first = index == line || before.is(MODIFIERS) || before.is(">");
        match (kind_of(token.text), open.last().map(|&last| outline.definitions[last].kind)) {
            (Some(NodeKind::Method), _) if before.is("end") && lambdas > 0 => lambdas -= 1,
            (Some(kind), _) if before.is("end") => {
                let at = open.iter().rposition(|&one| outline.definitions[one].kind == kind);
                outline.close(at.map(|at| open[at]), token.end());
                open.truncate(at.unwrap_or(open.len()));
            }
            (Some(kind), inner) if is_first && after.is_word() => {
                if matches!(inner, Some(NodeKind::Method | NodeKind::Property)) {
                    open.pop();
                }
                let defined = outline.open(kind, after, tokens.at(line, 0).start);
                outline.definitions[defined].parameters = parameters(&tokens, index + 2);
                heading = Some(defined);
                open.push(defined);
                lambdas = 0;
            }
            (Some(NodeKind::Method), _) if after.text == "(" => {
                let mut rest =
                    (index + 1..).take(64).take_while(|&at| at < tokens.0.len() && !tokens.at(at, 0).starts_line);
                lambdas += usize::from(
                    rest.find(|&at| tokens.at(at, 0).text == ")")
                        .is_some_and(|close| tokens.at(close, 1).starts_line || tokens.at(close, 1).is("as")),
                );
            }
            _ if index == line && token.is("inherits implements") => {
                outline.refer(EdgeKind::Extends, tokens.at(tokens.last_of_path(index + 1), 0));
            }
            _ if token.is("new as") && before.text != "." && after.is_word() && !after.is("new") => {
                let kind = if token.is("new") { EdgeKind::Instantiates } else { EdgeKind::References };
                outline.refer(kind, tokens.at(tokens.last_of_path(index + 1), 0));
            }
            _ if token.is_word() && after.text == "(" && !before.is("sub function property new as dim") => {
                outline.uses.push(tokens.call(index, "me myclass", "mybase"));
            }
            _ => {}
        }
    }
    outline.lower(w);
}
