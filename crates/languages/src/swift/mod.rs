//! Swift. It shares one global scope with C and Objective-C, as a bridging header makes it do.

mod declarations;
mod expressions;
mod patterns;
mod types;

use codegraph_extract::{Role, Syntax};
use codegraph_facts::Expr;
use codegraph_resolve::{Library, Members, Overloads, Rules};

use crate::language::{Language, Reader, linked};
use crate::shared::{names, packages, text};

pub static SWIFT: Language = Language {
    id: "swift",
    extensions: &["swift"],
    grammar: Some("swift"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("swift", tree_sitter_swift::LANGUAGE), dialect: None },
    rules: &RULES,
};

static LIBRARY: Library = Library::new(include_str!("library.txt"));

static RULES: Rules = Rules {
    root: "Any",
    members: Members::InScope,
    overloads: Overloads::BestInherited,
    extensions: true,
    extends_foreign: true,
    argument_labels: true,
    open_results: false,
    ..Rules::plain("c", &LIBRARY)
};

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("ERROR", Role::Hook(text::recover)),
        ("comment", Role::Comment),
        ("multiline_comment", Role::Comment),
        ("source_file", Role::Hook(packages::global_file)),
        ("import_declaration", Role::Skip),
        ("directive", Role::Skip),
        ("modifiers", Role::Skip),
        ("attribute", Role::Skip),
        ("availability_condition", Role::Skip),
        ("key_path_expression", Role::Skip),
        ("statement_label", Role::Skip),
        ("class_declaration", Role::Hook(declarations::class)),
        ("protocol_declaration", Role::Hook(declarations::class)),
        ("function_declaration", Role::Hook(declarations::function)),
        ("protocol_function_declaration", Role::Hook(declarations::function)),
        ("init_declaration", Role::Hook(declarations::function)),
        ("deinit_declaration", Role::Hook(declarations::function)),
        ("subscript_declaration", Role::Hook(declarations::function)),
        ("property_declaration", Role::Hook(declarations::variables)),
        ("protocol_property_declaration", Role::Hook(declarations::variables)),
        ("typealias_declaration", Role::Hook(declarations::alias)),
        ("associatedtype_declaration", Role::Hook(declarations::alias)),
        ("enum_entry", Role::Hook(declarations::cases)),
        ("if_statement", Role::Hook(patterns::conditional)),
        ("while_statement", Role::Hook(patterns::conditional)),
        ("guard_statement", Role::Hook(patterns::conditions)),
        ("for_statement", Role::Hook(patterns::for_each)),
        ("switch_statement", Role::Hook(patterns::switch)),
        ("catch_block", Role::Hook(patterns::catch)),
        ("control_transfer_statement", Role::Hook(expressions::jump)),
        ("statements", Role::Sequence),
        ("function_body", Role::Last),
        ("computed_property", Role::Last),
        ("computed_getter", Role::Last),
        ("simple_identifier", Role::Hook(expressions::name)),
        ("navigation_expression", Role::Hook(expressions::member)),
        ("prefix_expression", Role::Hook(expressions::prefixed)),
        ("call_expression", Role::Hook(expressions::call)),
        ("constructor_expression", Role::Hook(expressions::call)),
        ("value_argument", Role::Hook(expressions::argument)),
        ("lambda_literal", Role::Hook(expressions::closure)),
        ("tuple_expression", Role::Hook(expressions::tuple)),
        ("assignment", Role::Hook(names::assignment)),
        ("equality_expression", Role::Hook(expressions::comparison)),
        ("ternary_expression", Role::Hook(names::conditional)),
        ("as_expression", Role::Hook(names::cast)),
        ("directly_assignable_expression", Role::First),
        ("postfix_expression", Role::First),
        ("additive_expression", Role::First),
        ("multiplicative_expression", Role::First),
        ("try_expression", Role::Last),
        ("await_expression", Role::Last),
        ("interpolated_expression", Role::Last),
        ("nil_coalescing_expression", Role::Group(Expr::Both)),
        ("self_expression", Role::This),
        ("super_expression", Role::Super),
        ("nil_literal", Role::Null),
        ("array_literal", Role::Hook(expressions::array)),
        ("dictionary_literal", Role::Literal("Dictionary")),
        ("line_string_literal", Role::Literal("String")),
        ("multi_line_string_literal", Role::Literal("String")),
        ("integer_literal", Role::Literal("Int")),
        ("real_literal", Role::Literal("Double")),
        ("boolean_literal", Role::Literal("Bool")),
        ("check_expression", Role::Literal("Bool")),
        ("user_type", Role::Hook(types::named)),
        ("array_type", Role::Hook(types::collection)),
        ("dictionary_type", Role::Hook(types::collection)),
        ("function_type", Role::Hook(types::function)),
        ("tuple_type", Role::Hook(types::tuple)),
        ("metatype", Role::Hook(types::metatype)),
        ("protocol_composition_type", Role::Group(Expr::Both)),
        ("optional_type", Role::First),
        ("opaque_type", Role::Last),
        ("existential_type", Role::Last),
        ("tuple_type_item", Role::Last),
        ("type_annotation", Role::Last),
    ]],
    attributes: &["attribute"],
    hoists: true,
    prepare: Some(crate::c::without_directives),
    ..Syntax::PLAIN
};
