//! Ruby. Every class and module can be opened again, so each is a partial type.

mod calls;
mod definitions;
mod statements;

use codegraph_extract::{Role, Syntax};
use codegraph_facts::{Decl, Expr, Facts, Space};
use codegraph_resolve::{Files, Library, Members, Rules, Source, Target};

use crate::language::{Language, Reader, linked};
use crate::shared::{names, packages, paths, text};

pub static RUBY: Language = Language {
    id: "ruby",
    extensions: &["rb", "rake", "gemspec", "ru"],
    grammar: Some("ruby"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("ruby", tree_sitter_ruby::LANGUAGE), dialect: None },
    rules: &RULES,
};

static LIBRARY: Library = Library::new(include_str!("library.txt"));

static RULES: Rules = Rules {
    import: required,
    submodule: Some(packages::foreign),
    hosts: Some(|files, _| files.labelled(MIXES_IN)),
    labels,
    members: Members::InScope,
    protocols: &[(Decl::INDEX, &["[]"])],
    ..Rules::plain("ruby", &LIBRARY)
};

/// The setting and the label of a file that includes a module outside any class, and so in every object.
const MIXES_IN: &str = "/include";

fn labels(path: &str, facts: Facts<'_>, label: &mut dyn FnMut(&str)) {
    label(paths::file_name(path));
    facts.setting(MIXES_IN).inspect(|_| label(MIXES_IN));
}

/// `require_relative` gives a path that starts with a dot.
fn required<'a>(files: &mut dyn Files<'a>, from: Source<'a>, specifier: &str) -> Target<'a> {
    let path = format!("{}.rb", specifier.trim_end_matches(".rb"));
    if path.starts_with('.') {
        return paths::target(paths::beside(files, from, &path));
    }
    // Only these folders are on the load path by convention, and `json` is not the project's `formats/json`.
    let roots = ["lib", "test", "spec"];
    paths::target(roots.iter().find_map(|root| paths::by_ending(files, from, &paths::child(root, &path))))
}

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("ERROR", Role::Hook(text::recover)),
        ("comment", Role::Comment),
        ("program", Role::Hook(packages::global_file)),
        ("class", Role::Hook(definitions::class)),
        ("module", Role::Hook(definitions::class)),
        ("singleton_class", Role::Field("body")),
        ("method", Role::Hook(definitions::method)),
        ("singleton_method", Role::Hook(definitions::method)),
        ("alias", Role::Hook(definitions::alias)),
        ("undef", Role::Skip),
        ("call", Role::Hook(calls::call)),
        ("identifier", Role::Hook(calls::bare)),
        ("super", Role::Hook(calls::bare)),
        ("self", Role::Hook(calls::receiver)),
        ("block", Role::Hook(calls::block)),
        ("do_block", Role::Hook(calls::block)),
        ("lambda", Role::Hook(calls::block)),
        ("block_argument", Role::Hook(calls::block_argument)),
        ("constant", Role::Name(CONSTANT)),
        ("scope_resolution", Role::Hook(calls::qualified)),
        ("instance_variable", Role::Hook(statements::field)),
        ("class_variable", Role::Hook(statements::field)),
        ("assignment", Role::Hook(statements::assignment)),
        ("operator_assignment", Role::Hook(statements::assignment)),
        ("for", Role::Hook(statements::for_loop)),
        ("rescue", Role::Hook(statements::rescue)),
        ("if", Role::Hook(statements::conditional)),
        ("elsif", Role::Hook(statements::conditional)),
        ("unless", Role::Hook(statements::conditional)),
        ("if_modifier", Role::Hook(statements::modifier)),
        ("unless_modifier", Role::Hook(statements::modifier)),
        ("binary", Role::Hook(statements::binary)),
        ("body_statement", Role::Hook(statements::body)),
        ("begin", Role::Hook(statements::body)),
        ("in_clause", Role::Hook(statements::pattern_arm)),
        ("case", Role::Hook(statements::case)),
        ("conditional", Role::Hook(statements::conditional)),
        ("when", Role::Sequence),
        ("while", Role::Block),
        ("return", Role::Return),
        ("argument_list", Role::First),
        ("block_body", Role::Last),
        ("then", Role::Last),
        ("else", Role::Last),
        ("parenthesized_statements", Role::Last),
        ("element_reference", Role::Unary(Expr::Index)),
        ("splat_argument", Role::Unary(Expr::Spread)),
        ("right_assignment_list", Role::Group(Expr::Tuple)),
        ("array", Role::Collection("Array")),
        ("hash", Role::Literal("Hash")),
        ("string_array", Role::Literal("Array")),
        ("string", Role::Literal("String")),
        ("heredoc_beginning", Role::Literal("String")),
        ("simple_symbol", Role::Literal("Symbol")),
        ("regex", Role::Literal("Regexp")),
        ("integer", Role::Literal("Integer")),
        ("float", Role::Literal("Integer")),
        ("true", Role::Literal("Boolean")),
        ("false", Role::Literal("Boolean")),
        ("nil", Role::Null),
    ]],
    members_in_scope: false,
    ..Syntax::PLAIN
};

const CONSTANT: Space = names::OBJECT;
