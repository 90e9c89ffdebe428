//! Zig, in which a file is a struct and a type is a constant.

mod containers;
mod expressions;

use codegraph_extract::{Role, Syntax};
use codegraph_facts::{Expr, Space};
use codegraph_resolve::{Files, Library, Members, Rules, Source, Target};

use crate::language::{Language, Reader, linked};
use crate::shared::{names, paths, text};

pub static ZIG: Language = Language {
    id: "zig",
    extensions: &["zig"],
    grammar: Some("zig"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("zig", tree_sitter_zig::LANGUAGE), dialect: None },
    rules: &RULES,
};

static LIBRARY: Library = Library::new(include_str!("library.txt"));

static RULES: Rules = Rules {
    import: imported,
    labels: paths::label_by_name,
    members: Members::InScope,
    open_results: false,
    ..Rules::plain("zig", &LIBRARY)
};

/// The build script names modules, and by convention after their root files.
fn imported<'a>(files: &mut dyn Files<'a>, from: Source<'a>, specifier: &str) -> Target<'a> {
    paths::target(match specifier {
        "std" | "builtin" => None,
        _ if specifier.ends_with(".zig") => paths::beside(files, from, specifier),
        _ => paths::by_ending(files, from, &format!("{specifier}.zig")),
    })
}

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("ERROR", Role::Hook(text::recover)),
        ("comment", Role::Comment),
        ("variable_declaration", Role::Hook(containers::variable)),
        ("function_declaration", Role::Hook(containers::function)),
        ("test_declaration", Role::Hook(containers::test)),
        ("container_field", Role::Hook(containers::field)),
        ("struct_declaration", Role::Hook(containers::anonymous)),
        ("enum_declaration", Role::Hook(containers::anonymous)),
        ("union_declaration", Role::Hook(containers::anonymous)),
        ("opaque_declaration", Role::Hook(containers::anonymous)),
        ("using_namespace_declaration", Role::Hook(containers::using)),
        ("error_set_declaration", Role::Skip),
        ("error_type", Role::Skip),
        ("function_signature", Role::Skip),
        ("block_label", Role::Skip),
        ("break_label", Role::Skip),
        ("if_statement", Role::Hook(expressions::capturing)),
        ("if_expression", Role::Hook(expressions::capturing)),
        ("while_statement", Role::Hook(expressions::capturing)),
        ("while_expression", Role::Hook(expressions::capturing)),
        ("for_statement", Role::Hook(expressions::capturing)),
        ("for_expression", Role::Hook(expressions::capturing)),
        ("switch_expression", Role::Hook(expressions::switch)),
        ("payload", Role::Hook(expressions::payload)),
        ("block", Role::Block),
        ("return_expression", Role::Return),
        ("identifier", Role::Name(Space::ANY)),
        ("field_expression", Role::Hook(expressions::member)),
        ("call_expression", Role::Hook(expressions::call)),
        ("builtin_function", Role::Hook(expressions::builtin)),
        ("struct_initializer", Role::Hook(expressions::initializer)),
        ("anonymous_struct_initializer", Role::Hook(expressions::initializer)),
        ("index_expression", Role::Hook(expressions::index)),
        ("slice_type", Role::Hook(expressions::list)),
        ("array_type", Role::Hook(expressions::list)),
        ("assignment_expression", Role::Hook(names::assignment)),
        ("catch_expression", Role::First),
        ("binary_expression", Role::First),
        ("dereference_expression", Role::First),
        ("null_coercion_expression", Role::First),
        ("parenthesized_expression", Role::First),
        ("try_expression", Role::Last),
        ("comptime_expression", Role::Last),
        ("unary_expression", Role::Last),
        ("pointer_type", Role::Last),
        ("nullable_type", Role::Last),
        ("error_union_type", Role::Last),
        ("string", Role::Literal("u8")),
        ("integer", Role::Literal("u8")),
        ("range_expression", Role::Group(Expr::Tuple)),
    ]],
    opaque: &["string", "multiline_string"],
    ..Syntax::PLAIN
};

/// A field is reached only through a value, so a bare name never means one.
const MEMBER: Space = Space::ANY.union(Space::FIELD);
/// Where a function is bound as a method of its first parameter's type.
const METHOD: Space = Space::EXPORT;
