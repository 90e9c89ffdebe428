//! Solidity.

mod declarations;
mod expressions;
mod imports;

use codegraph_extract::{Role, Syntax};
use codegraph_facts::{Expr, Space};
use codegraph_resolve::{Library, Members, Overloads, Rules};

use crate::language::{Language, Reader, linked};
use crate::shared::{names, paths, text};

pub static SOLIDITY: Language = Language {
    id: "solidity",
    extensions: &["sol"],
    grammar: Some("solidity"),
    reader: Reader::Source {
        syntax: &SYNTAX,
        linked: linked!("solidity", tree_sitter_solidity::LANGUAGE),
        dialect: None,
    },
    rules: &RULES,
};

pub static REMAPPINGS: Language =
    Language::manifest("remappings", |name| name == imports::REMAPPINGS, imports::remappings, &RULES);

static LIBRARY: Library = Library::new(include_str!("library.txt"));

static RULES: Rules = Rules {
    import: imports::resolve,
    labels: paths::label_by_name,
    members: Members::InScope,
    overloads: Overloads::BestInherited,
    inherits_constructors: false,
    open_results: false,
    ..Rules::plain("solidity", &LIBRARY)
};

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("ERROR", Role::Hook(text::recover)),
        ("comment", Role::Comment),
        ("pragma_directive", Role::Skip),
        ("assembly_statement", Role::Skip),
        ("import_directive", Role::Hook(imports::directive)),
        ("using_directive", Role::Hook(imports::using)),
        ("contract_declaration", Role::Hook(declarations::contract)),
        ("interface_declaration", Role::Hook(declarations::contract)),
        ("library_declaration", Role::Hook(declarations::contract)),
        ("struct_declaration", Role::Hook(declarations::contract)),
        ("enum_declaration", Role::Hook(declarations::contract)),
        ("user_defined_type_definition", Role::Hook(declarations::contract)),
        ("enum_value", Role::Hook(declarations::enum_value)),
        ("function_definition", Role::Hook(declarations::function)),
        ("modifier_definition", Role::Hook(declarations::function)),
        ("constructor_definition", Role::Hook(declarations::function)),
        ("fallback_receive_definition", Role::Hook(declarations::function)),
        ("event_definition", Role::Hook(declarations::function)),
        ("error_declaration", Role::Hook(declarations::function)),
        ("state_variable_declaration", Role::Hook(declarations::variable)),
        ("constant_variable_declaration", Role::Hook(declarations::variable)),
        ("struct_member", Role::Hook(declarations::variable)),
        ("variable_declaration", Role::Hook(expressions::local)),
        ("parameter", Role::Hook(expressions::local)),
        ("block_statement", Role::Block),
        ("for_statement", Role::Block),
        ("identifier", Role::Name(Space::ANY)),
        ("member_expression", Role::Hook(expressions::member)),
        ("call_expression", Role::Hook(expressions::call)),
        ("emit_statement", Role::Hook(expressions::call)),
        ("revert_statement", Role::Hook(expressions::call)),
        ("modifier_invocation", Role::Hook(expressions::call)),
        ("call_argument", Role::Last),
        ("binary_expression", Role::Hook(expressions::binary)),
        ("ternary_expression", Role::Hook(names::conditional)),
        ("array_access", Role::Unary(Expr::Index)),
        ("expression", Role::First),
        ("parenthesized_expression", Role::First),
        ("struct_expression", Role::First),
        ("slice_access", Role::First),
        ("type_cast_expression", Role::First),
        ("new_expression", Role::First),
        ("unary_expression", Role::Last),
        ("call_struct_argument", Role::Hook(expressions::named_argument)),
        ("struct_field_assignment", Role::Field("value")),
        ("payable_conversion_expression", Role::Literal("address")),
        ("meta_type_expression", Role::Literal("meta")),
        ("string_literal", Role::Literal("text")),
        ("number_literal", Role::Literal("number")),
        ("boolean_literal", Role::Literal("bool")),
        ("primitive_type", Role::Hook(expressions::primitive)),
        ("user_defined_type", Role::Hook(expressions::named_type)),
        ("type_name", Role::Hook(expressions::written)),
    ]],
    ..Syntax::PLAIN
};
