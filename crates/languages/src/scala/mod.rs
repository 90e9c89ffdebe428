//! Scala 2 and 3, which share their packages, library and rules with Java.

mod declarations;
mod expressions;

use codegraph_extract::{Role, Syntax};
use codegraph_facts::Expr;

use crate::java::{self, RULES};
use crate::language::{Language, Reader, linked};
use crate::shared::{names, text};

pub static SCALA: Language = Language {
    id: "scala",
    extensions: &["scala", "sc"],
    grammar: Some("scala"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("scala", tree_sitter_scala::LANGUAGE), dialect: None },
    rules: &RULES,
};

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("ERROR", Role::Hook(text::recover)),
        ("comment", Role::Comment),
        ("block_comment", Role::Comment),
        ("annotation", Role::Skip),
        ("modifiers", Role::Skip),
        ("compilation_unit", Role::Hook(declarations::file)),
        ("package_clause", Role::Hook(declarations::package)),
        ("package_object", Role::Hook(declarations::package)),
        ("import_declaration", Role::Hook(declarations::import)),
        ("class_definition", Role::Hook(declarations::class)),
        ("object_definition", Role::Hook(declarations::class)),
        ("trait_definition", Role::Hook(declarations::class)),
        ("enum_definition", Role::Hook(declarations::class)),
        ("full_enum_case", Role::Hook(declarations::class)),
        ("simple_enum_case", Role::Hook(declarations::enum_case)),
        ("self_type", Role::Hook(declarations::self_type)),
        ("extension_definition", Role::Hook(declarations::extension)),
        ("function_definition", Role::Hook(declarations::function)),
        ("function_declaration", Role::Hook(declarations::function)),
        ("val_definition", Role::Hook(declarations::value)),
        ("var_definition", Role::Hook(declarations::value)),
        ("val_declaration", Role::Hook(declarations::value)),
        ("var_declaration", Role::Hook(declarations::value)),
        ("given_definition", Role::Hook(declarations::value)),
        ("type_definition", Role::Hook(declarations::alias)),
        ("identifier", Role::Hook(expressions::name)),
        ("field_expression", Role::Hook(expressions::name)),
        ("call_expression", Role::Hook(expressions::call)),
        ("generic_function", Role::Hook(expressions::generic)),
        ("infix_expression", Role::Hook(expressions::infix)),
        ("instance_expression", Role::Hook(expressions::construct)),
        ("assignment_expression", Role::Hook(expressions::assignment)),
        ("lambda_expression", Role::Hook(expressions::lambda)),
        ("case_block", Role::Hook(expressions::partial_function)),
        ("indented_cases", Role::Hook(expressions::partial_function)),
        ("match_expression", Role::Hook(expressions::matching)),
        ("for_expression", Role::Hook(expressions::comprehension)),
        ("if_expression", Role::Hook(names::conditional)),
        ("ascription_expression", Role::Hook(names::cast)),
        ("block", Role::Hook(expressions::block)),
        ("indented_block", Role::Hook(expressions::block)),
        ("return_expression", Role::Return),
        ("parenthesized_expression", Role::First),
        ("try_expression", Role::First),
        ("tuple_expression", Role::Group(Expr::Tuple)),
        ("null_literal", Role::Null),
        ("string", Role::Literal("String")),
        ("interpolated_string_expression", Role::Literal("String")),
        ("integer_literal", Role::Literal("int")),
        ("floating_point_literal", Role::Literal("double")),
        ("boolean_literal", Role::Literal("boolean")),
        ("type_identifier", Role::Hook(java::standard_type)),
        ("stable_type_identifier", Role::Hook(expressions::stable)),
        ("stable_identifier", Role::Hook(expressions::stable)),
        ("function_type", Role::Hook(expressions::function_type)),
        ("generic_type", Role::Apply),
        ("tuple_type", Role::Group(Expr::Tuple)),
        ("compound_type", Role::Group(Expr::Both)),
        ("lazy_parameter_type", Role::First),
        ("repeated_parameter_type", Role::First),
        ("annotated_type", Role::First),
        ("upper_bound", Role::First),
    ]],
    attributes: &["annotation"],
    hoists: true,
    ..Syntax::PLAIN
};
