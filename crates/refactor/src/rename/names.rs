//! Which names a language allows, and which it gives a meaning of its own.

use codegraph_facts::{FileId, NodeKind};
use codegraph_index::{NodeId, View};
use codegraph_navigate::is_word_char;
use codegraph_query::paths;
use codegraph_query::role::family;
use codegraph_tools::Error;

use crate::Result;
use crate::words::is_in;

/// Reserved words that a family's grammar takes for names, or does not have. The grammar itself gives the others.
const RESERVED: [(&str, &str); 6] = [
    (
        "vbnet",
        "addhandler addressof alias and andalso as boolean byref byte byval call case catch cbool cbyte cchar cdate cdbl \
         cdec char cint class clng cobj const continue csbyte cshort csng cstr ctype cuint culng cushort date decimal \
         declare default delegate dim directcast do double each else elseif end endif enum erase error event exit false \
         finally for friend function get gettype getxmlnamespace global gosub goto handles if implements imports in \
         inherits integer interface is isnot let lib like long loop me mod module mustinherit mustoverride mybase myclass \
         nameof namespace narrowing new next not nothing notinheritable notoverridable object of on operator option \
         optional or orelse overloads overridable overrides paramarray partial private property protected public \
         raiseevent readonly redim rem removehandler resume return sbyte select set shadows shared short single static \
         step stop string structure sub synclock then throw to true try trycast typeof uinteger ulong ushort using \
         variant wend when while widening with withevents writeonly xor",
    ),
    ("python", "None True False"),
    (
        "javascript",
        "this super null true false undefined arguments eval enum package private protected public interface",
    ),
    ("rust", "self Self super crate mut abstract become box do final macro override priv typeof unsized virtual"),
    ("go", "nil true false iota"),
    ("java", "this super null true false void boolean const goto"),
];

/// Words that are keywords only in some places, and common as names.
const CONTEXTUAL: &str = "\
    get set of from as async type match print exec default raw union module namespace object string number symbol \
    any open to with record uses provides exports requires init value add remove data block expr ident item literal meta \
    path pat stmt tt ty vis lifetime new make target using declare global is assert asserts";

/// Members that a language or its standard library looks for by name, without anything saying so in the source.
const PROTOCOLS: [(&str, &str); 8] = [
    (
        "go",
        "String GoString Format Error Unwrap Is As Len Less Swap Push Pop Read ReadAt ReadByte ReadFrom ReadRune Write \
         WriteAt WriteByte WriteString WriteTo WriteHeader Header Close Seek Flush Hijack ServeHTTP RoundTrip Scan Value \
         Set Open Stat Timeout Temporary Lock Unlock Deadline Done Err LogValue MarshalJSON UnmarshalJSON MarshalText \
         UnmarshalText MarshalBinary UnmarshalBinary MarshalXML UnmarshalXML MarshalYAML UnmarshalYAML",
    ),
    ("javascript", "constructor toString toJSON valueOf then next return throw done length handleEvent"),
    ("python", "read readline readinto write flush close seek tell fileno isatty keys readable writable seekable"),
    (
        "java",
        "toString equals hashCode clone finalize readObject writeObject readResolve writeReplace apply unapply update serialVersionUID",
    ),
    (
        "ruby",
        "to_s to_str to_a to_ary to_h to_proc inspect each hash call coerce method_missing included extended inherited \
         eql? equal? nil? is_a? kind_of? frozen? respond_to? respond_to_missing?",
    ),
    ("csharp", "Main GetEnumerator MoveNext Current Deconstruct GetAwaiter Dispose"),
    ("dart", "toJson call"),
    ("c", "begin end swap value_type iterator const_iterator difference_type reference pointer iterator_category"),
];

pub fn check_name(view: &View, file: FileId, name: &str) -> Result<()> {
    let family = family(view, file);
    let plain = if family == "javascript" { name.replace('$', "_") } else { without_suffix(family, name).to_owned() };
    if !plain.chars().all(is_word_char) || plain.starts_with(|c: char| c.is_numeric()) || name == "_" {
        return Err(Error::Argument("`newName` must be one name, of letters, digits and underscores".to_owned()));
    }
    let is_strict = matches!(
        (family, name),
        ("rust" | "go", "type") | ("rust", "match" | "as" | "async") | ("go" | "java" | "c", "default")
    ) || matches!(
        (family, name),
        ("python", "from" | "as" | "async" | "with" | "global" | "is" | "assert")
            | ("java" | "c" | "javascript", "new")
    ) || matches!((family, name), ("javascript", "default" | "with"));
    let is_token =
        || view.file(file).language.parse("").is_some_and(|tree| tree.language().id_for_node_kind(name, false) != 0);
    let folded = if family == "vbnet" { name.to_ascii_lowercase() } else { name.to_owned() };
    if is_strict || is_listed(&RESERVED, family, &folded) || is_token() && !is_in(CONTEXTUAL, name) {
        return Err(Error::Argument(format!("`newName` cannot be `{name}`, which is a keyword")));
    }
    Ok(())
}

/// The name of a Ruby method may end with `?` or `!`.
pub fn without_suffix<'n>(family: &str, name: &'n str) -> &'n str {
    name.strip_suffix(['?', '!']).filter(|stem| family == "ruby" && !stem.is_empty()).unwrap_or(name)
}

/// The lint that a Rust symbol of this name would fail, if its crate makes an error of that.
pub fn broken_style(view: &View, id: NodeId, name: &str) -> Option<&'static str> {
    let node = Some(view.node(id)).filter(|it| family(view, it.file) == "rust")?;
    let (lint, is_broken) = match node.kind {
        NodeKind::Constant | NodeKind::Variable => ("non_upper_case_globals", name.contains(char::is_lowercase)),
        NodeKind::Function | NodeKind::Method | NodeKind::Field => {
            ("non_snake_case", name.contains(char::is_uppercase))
        }
        _ => ("non_camel_case_types", name.trim_matches('_').contains('_') || name.starts_with(char::is_lowercase)),
    };
    let roots =
        paths::folders(view.path(node.file)).flat_map(|it| ["lib.rs", "main.rs"].map(|root| format!("{it}/{root}")));
    let denies = |line: &str| {
        ["#![deny(", "#![forbid("].iter().any(|it| line.starts_with(it))
            && [lint, "nonstandard_style", "warnings"].iter().any(|it| line.contains(it))
    };
    let mut sources = roots.filter(|_| is_broken).filter_map(|it| view.source(view.file_at(&it)?.id));
    sources.any(|it| it.lines().any(denies)).then_some(lint)
}

pub fn is_protocol(family: &str, name: &str) -> bool {
    is_listed(&PROTOCOLS, family, name)
}

/// Whether a Python class makes objects that have any attribute that they are given or asked for.
pub fn is_stand_in(class: &str) -> bool {
    class.ends_with("Mock") || class.ends_with("Namespace")
}

/// Whether a test runner finds a symbol by this name.
pub fn is_test_name(family: &str, name: &str) -> bool {
    let prefixes: &[&str] = if family == "go" { &["Test", "Benchmark", "Example", "Fuzz"] } else { &["test", "Test"] };
    matches!(family, "go" | "python") && prefixes.iter().any(|prefix| name.starts_with(prefix))
}

/// Whether a name is spelled as no word is, so that prose which has it means the symbol.
pub fn is_distinctive(name: &str) -> bool {
    name.trim_end_matches('_').contains('_')
        || name.contains(char::is_lowercase) && name.chars().skip(1).any(char::is_uppercase)
}

fn is_listed(lists: &[(&str, &str)], family: &str, name: &str) -> bool {
    lists.iter().any(|list| list.0 == family && is_in(list.1, name))
}
