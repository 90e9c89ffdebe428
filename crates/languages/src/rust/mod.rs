//! Rust.

mod attributes;
mod expressions;
mod items;
mod macros;
mod modules;
mod patterns;
mod types;
mod uses;

use codegraph_extract::{Role, Syntax};
use codegraph_facts::{Decl, Expr, Space};
use codegraph_resolve::{Library, Overloads, Rules};

use crate::language::{Language, Reader, linked};
use crate::shared::text;

pub static RUST: Language = Language {
    id: "rust",
    extensions: &["rs"],
    grammar: Some("rust"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("rust", tree_sitter_rust::LANGUAGE), dialect: None },
    rules: &RULES,
};

pub static CARGO_TOML: Language =
    Language::manifest("Cargo.toml", |name| name == "cargo.toml", modules::read_manifest, &RULES);

static LIBRARY: Library = Library::new(include_str!("library.txt"));

static RULES: Rules = Rules {
    import: modules::resolve,
    unbound: Some(modules::unbound),
    labels: modules::labels,
    modules_nest: false,
    overloads: Overloads::BestFit,
    extensions: true,
    traits: true,
    protocols: &[
        (Decl::ELEMENT, &[Decl::ELEMENT]),
        (Decl::ELEMENT, &["into_iter", Decl::ELEMENT]),
        (Decl::INDEX, &["index"]),
    ],
    ..Rules::plain("rust", &LIBRARY)
};

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("ERROR", Role::Hook(text::recover)),
        ("line_comment", Role::Comment),
        ("block_comment", Role::Comment),
        ("attribute_item", Role::Skip),
        ("inner_attribute_item", Role::Skip),
        ("visibility_modifier", Role::Skip),
        ("lifetime", Role::Skip),
        ("label", Role::Skip),
        ("source_file", Role::Hook(attributes::items)),
        ("declaration_list", Role::Hook(attributes::items)),
        ("function_item", Role::Hook(items::function)),
        ("function_signature_item", Role::Hook(items::function)),
        ("struct_item", Role::Hook(items::record)),
        ("union_item", Role::Hook(items::record)),
        ("enum_item", Role::Hook(items::record)),
        ("enum_variant", Role::Hook(items::variant)),
        ("field_declaration", Role::Hook(items::field)),
        ("trait_item", Role::Hook(items::interface)),
        ("impl_item", Role::Hook(items::implementation)),
        ("type_item", Role::Hook(items::alias)),
        ("associated_type", Role::Hook(items::alias)),
        ("const_item", Role::Hook(items::constant)),
        ("static_item", Role::Hook(items::constant)),
        ("mod_item", Role::Hook(uses::module)),
        ("use_declaration", Role::Hook(uses::declaration)),
        ("extern_crate_declaration", Role::Hook(uses::extern_crate)),
        ("macro_definition", Role::Hook(macros::definition)),
        ("macro_invocation", Role::Hook(macros::invocation)),
        ("block", Role::Hook(expressions::block)),
        ("let_declaration", Role::Hook(patterns::binding)),
        ("let_condition", Role::Hook(patterns::binding)),
        ("if_expression", Role::Hook(expressions::conditional)),
        ("match_expression", Role::Hook(patterns::matching)),
        ("for_expression", Role::Hook(patterns::for_loop)),
        ("while_expression", Role::Block),
        ("closure_expression", Role::Hook(expressions::closure)),
        ("async_block", Role::Hook(expressions::async_block)),
        ("return_expression", Role::Return),
        ("assignment_expression", Role::Hook(expressions::assignment)),
        ("identifier", Role::Name(Space::TERM)),
        ("self", Role::Hook(expressions::receiver)),
        ("scoped_identifier", Role::Hook(uses::value_path)),
        ("field_expression", Role::Member("value", "field", Space::FIELD)),
        ("call_expression", Role::Hook(expressions::call)),
        ("generic_function", Role::Apply),
        ("struct_expression", Role::Hook(expressions::record)),
        ("index_expression", Role::Hook(expressions::index)),
        ("try_expression", Role::Unary(Expr::Unwrap)),
        ("await_expression", Role::Unary(Expr::Await)),
        ("type_cast_expression", Role::Typed("type")),
        ("reference_expression", Role::Field("value")),
        ("binary_expression", Role::Field("left")),
        ("unary_expression", Role::Hook(expressions::unary)),
        ("parenthesized_expression", Role::First),
        ("unsafe_block", Role::First),
        ("const_block", Role::First),
        ("else_clause", Role::First),
        ("expression_statement", Role::First),
        ("tuple_expression", Role::Group(Expr::Tuple)),
        ("array_expression", Role::Collection("slice")),
        ("range_expression", Role::Collection("Range")),
        ("string_literal", Role::Literal("str")),
        ("raw_string_literal", Role::Literal("str")),
        ("boolean_literal", Role::Literal("bool")),
        ("char_literal", Role::Literal("char")),
        ("integer_literal", Role::Literal("integer")),
        ("unit_expression", Role::Null),
        ("type_identifier", Role::Name(Space::TYPE)),
        ("scoped_type_identifier", Role::Hook(uses::type_path)),
        ("primitive_type", Role::Hook(types::primitive)),
        ("generic_type", Role::Hook(types::generic)),
        ("generic_type_with_turbofish", Role::Hook(types::generic)),
        ("array_type", Role::Hook(types::container)),
        ("pointer_type", Role::Hook(types::container)),
        ("function_type", Role::Hook(types::function)),
        ("reference_type", Role::Field("type")),
        ("type_binding", Role::Field("type")),
        ("higher_ranked_trait_bound", Role::Field("type")),
        ("abstract_type", Role::Field("trait")),
        ("dynamic_type", Role::Field("trait")),
        ("bracketed_type", Role::First),
        ("qualified_type", Role::Group(Expr::Both)),
        ("bounded_type", Role::Group(Expr::Both)),
        ("trait_bounds", Role::Group(Expr::Both)),
        ("tuple_type", Role::Group(Expr::Tuple)),
        ("unit_type", Role::Null),
        ("never_type", Role::Null),
    ]],
    opaque: &[
        "token_tree",
        "token_tree_pattern",
        "string_literal",
        "raw_string_literal",
        "attribute_item",
        "inner_attribute_item",
    ],
    wrappers: &[],
    attributes: &["attribute_item"],
    hoists: true,
    hoists_variables: false,
    members_in_scope: false,
    prepare: None,
    ignores_case: false,
};
