//! COBOL: programs, sections, paragraphs, records and copybooks, in the fixed or the free format.

use codegraph_extract::Walker;
use codegraph_facts::{EdgeKind, Facts, NodeKind};
use codegraph_resolve::{Files, Rules, Source, Target};

use crate::language::{Language, Reader};
use crate::shared::scanning::{Lexicon, Outline, Tokens};
use crate::shared::{NO_LIBRARY, packages, paths};

pub static COBOL: Language = Language {
    id: "cobol",
    extensions: &["cbl", "cob", "cobol", "cpy"],
    grammar: None,
    reader: Reader::Scanned { is_named: |_| false, read },
    rules: &RULES,
};

static RULES: Rules = Rules { import, labels, ..Rules::plain("cobol", &NO_LIBRARY) };

fn labels(path: &str, _: Facts<'_>, label: &mut dyn FnMut(&str)) {
    label(&paths::stem(paths::file_name(path)).to_ascii_lowercase());
}

fn import<'a>(files: &mut dyn Files<'a>, from: Source<'a>, copybook: &str) -> Target<'a> {
    paths::target(paths::nearest(
        from.path(),
        files.labelled(paths::stem(copybook)).into_iter().filter(|file| file.path() != from.path()),
    ))
}

const LEXICON: Lexicon = Lexicon { comments: &[("*>", "\n")], quotes: &[('\'', '\''), ('"', '"')], joiners: "-" };
/// In the fixed format, code stands between these columns, and a mark in the one before makes the line a comment.
const CODE: std::ops::Range<usize> = 7..72;

/// Blanks the sequence numbers and comments of the lines that are in the fixed format.
fn code_of(source: &str) -> String {
    let mut text = source.as_bytes().to_vec();
    for line in text.split_mut(|&byte| byte == b'\n').filter(|line| line.len() >= CODE.start) {
        let is_numbered = line[..CODE.start - 1].iter().all(u8::is_ascii_digit);
        if line[CODE.start - 1] == b'*' || is_numbered && line[CODE.start - 1] == b'/' {
            line.fill(b' ');
        } else if is_numbered {
            line[..CODE.start].fill(b' ');
            line.get_mut(CODE.end..).into_iter().for_each(|margin| margin.fill(b' '));
        }
    }
    String::from_utf8(text).unwrap_or_else(|_| source.to_owned())
}

fn read(w: &mut Walker<'_>) {
    packages::declare(w, "");
    let code = code_of(w.source());
    let (tokens, mut outline) = (Tokens::read(&code, &LEXICON), Outline::default());
    // Sections and paragraphs stand side by side, since any of them can be performed from any other.
    let (mut program, mut part, mut in_procedure) = (None, None, false);
    for (index, &token) in tokens.0.iter().enumerate() {
        let (before, after) = (tokens.at(index, -1), tokens.at(index, 1));
        let starts_sentence = token.starts_line && matches!(before.text, "." | "");
        if token.is("program-id") || token.is("end") && after.is("program") {
            [part.take(), program.take()].into_iter().for_each(|open| outline.close(open, before.end()));
            let name = tokens.at(index, if after.text == "." { 2 } else { 1 }).unquoted();
            (program, in_procedure) =
                (token.is("program-id").then(|| outline.open(NodeKind::Function, name, token.start)), false);
        } else if token.is("procedure") && after.is("division") {
            outline.close(part.take(), before.end());
            in_procedure = true;
        } else if !in_procedure && starts_sentence && token.is("01 1 77") && after.is_word() {
            outline.close(part.take(), before.end());
            part = (!after.is("filler pic")).then(|| outline.open(NodeKind::Variable, after, token.start));
        } else if in_procedure
            && starts_sentence
            && token.is_word()
            && after.is(". section")
            && !token.is("exit goback continue declaratives")
            && !token.text.to_ascii_lowercase().starts_with("end-")
        {
            outline.close(part.take(), before.end());
            part = Some(outline.open(NodeKind::Function, token, token.start));
        } else if before.is("copy include") {
            outline.refer(EdgeKind::Imports, token.unquoted());
        } else if before.is("perform thru through") && token.is_word()
            || before.is("to") && tokens.at(index, -2).is("go")
            || before.is("call") && !token.is_word()
        {
            outline.refer(EdgeKind::Calls, token.unquoted());
        }
    }
    outline.lower(w);
}
