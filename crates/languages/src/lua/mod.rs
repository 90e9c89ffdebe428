//! Lua and Luau.

mod expressions;
mod modules;
mod tables;
mod types;

use codegraph_extract::{Role, Syntax};
use codegraph_facts::{Expr, Space};
use codegraph_resolve::{Library, Rules};

use crate::language::{Language, Reader, linked};
use crate::shared::{packages, paths, text};

pub static LUA: Language = Language {
    id: "lua",
    extensions: &["lua"],
    grammar: Some("lua"),
    reader: Reader::Source { syntax: &UNTYPED, linked: linked!("lua", tree_sitter_lua::LANGUAGE), dialect: None },
    rules: &RULES,
};

pub static LUAU: Language = Language {
    id: "luau",
    extensions: &["luau"],
    grammar: Some("luau"),
    reader: Reader::Source { syntax: &TYPED, linked: linked!("luau", tree_sitter_luau::LANGUAGE), dialect: None },
    rules: &RULES,
};

static LIBRARY: Library = Library::new(include_str!("library.txt"));

static RULES: Rules = Rules {
    import: modules::resolve,
    labels: paths::label_by_name,
    exports: Some(Space::EXPORT),
    variables_are_called: true,
    ..Rules::plain("lua", &LIBRARY)
};

static UNTYPED: Syntax = SYNTAX;
static TYPED: Syntax = Syntax { prepare: Some(types::simplify), ..SYNTAX };

const SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("ERROR", Role::Hook(text::recover)),
        ("comment", Role::Comment),
        ("chunk", Role::Hook(packages::global_file)),
        ("function_declaration", Role::Hook(tables::function)),
        ("variable_declaration", Role::Hook(tables::assignment)),
        ("assignment_statement", Role::Hook(tables::assignment)),
        ("table_constructor", Role::Hook(tables::constructor)),
        ("function_definition", Role::Hook(expressions::closure)),
        ("function_call", Role::Hook(expressions::call)),
        ("for_statement", Role::Hook(expressions::for_loop)),
        ("return_statement", Role::Hook(modules::returning)),
        ("binary_expression", Role::Hook(expressions::binary)),
        ("block", Role::Block),
        ("goto_statement", Role::Skip),
        ("label_statement", Role::Skip),
        ("identifier", Role::Name(Space::TERM)),
        ("dot_index_expression", Role::Member("table", "field", Space::TERM)),
        ("method_index_expression", Role::Member("table", "method", Space::TERM)),
        ("bracket_index_expression", Role::Unary(Expr::Index)),
        ("parenthesized_expression", Role::First),
        ("expression_list", Role::First),
        ("string", Role::Literal("string")),
        ("number", Role::Literal("number")),
        ("nil", Role::Null),
        ("type_definition", Role::Hook(types::definition)),
        ("cast_expression", Role::Hook(types::cast)),
    ]],
    hoists: true,
    members_in_scope: false,
    ..Syntax::PLAIN
};
