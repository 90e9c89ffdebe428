//! Kotlin, which shares its packages, library and rules with Java.

mod declarations;
mod expressions;
mod types;

use codegraph_extract::{Role, Syntax};
use codegraph_facts::Expr;

use crate::java::RULES;
use crate::language::{Language, Reader, linked};
use crate::shared::{names, text};

pub static KOTLIN: Language = Language {
    id: "kotlin",
    extensions: &["kt", "kts"],
    grammar: Some("kotlin"),
    reader: Reader::Source {
        syntax: &SYNTAX,
        linked: linked!("kotlin", tree_sitter_kotlin_sg::LANGUAGE),
        dialect: None,
    },
    rules: &RULES,
};

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("ERROR", Role::Hook(text::recover)),
        ("line_comment", Role::Comment),
        ("multiline_comment", Role::Comment),
        ("source_file", Role::Hook(declarations::file)),
        ("package_header", Role::Skip),
        ("file_annotation", Role::Skip),
        ("modifiers", Role::Skip),
        ("annotation", Role::Skip),
        ("type_modifiers", Role::Skip),
        ("import_header", Role::Hook(declarations::import)),
        ("class_declaration", Role::Hook(declarations::class)),
        ("object_declaration", Role::Hook(declarations::class)),
        ("companion_object", Role::Hook(declarations::class)),
        ("object_literal", Role::Hook(declarations::object_literal)),
        ("enum_entry", Role::Hook(declarations::enum_entry)),
        ("type_alias", Role::Hook(declarations::alias)),
        ("function_declaration", Role::Hook(declarations::function)),
        ("secondary_constructor", Role::Hook(declarations::function)),
        ("property_declaration", Role::Hook(declarations::property)),
        ("anonymous_initializer", Role::Hook(declarations::initializer)),
        ("getter", Role::Skip),
        ("setter", Role::Skip),
        ("for_statement", Role::Hook(expressions::for_each)),
        ("if_expression", Role::Hook(expressions::conditional)),
        ("when_expression", Role::Hook(expressions::when)),
        ("catch_block", Role::Hook(expressions::catch)),
        ("jump_expression", Role::Hook(expressions::jump)),
        ("statements", Role::Sequence),
        ("function_body", Role::Last),
        ("control_structure_body", Role::Last),
        ("annotated_lambda", Role::Last),
        ("try_expression", Role::First),
        ("simple_identifier", Role::Hook(names::read)),
        ("interpolated_identifier", Role::Hook(names::read)),
        ("this_expression", Role::Hook(expressions::this)),
        ("super_expression", Role::Hook(names::supertypes)),
        ("navigation_expression", Role::Hook(expressions::member)),
        ("directly_assignable_expression", Role::Hook(expressions::member)),
        ("callable_reference", Role::Hook(expressions::reference)),
        ("call_expression", Role::Hook(expressions::call)),
        ("infix_expression", Role::Hook(expressions::infix)),
        ("value_argument", Role::Hook(expressions::argument)),
        ("lambda_literal", Role::Hook(expressions::lambda)),
        ("anonymous_function", Role::Hook(expressions::lambda)),
        ("conjunction_expression", Role::Hook(expressions::logical)),
        ("disjunction_expression", Role::Hook(expressions::logical)),
        ("assignment", Role::Hook(names::assignment)),
        ("as_expression", Role::Hook(names::cast)),
        ("elvis_expression", Role::Group(Expr::Both)),
        ("indexing_expression", Role::Unary(Expr::Index)),
        ("spread_expression", Role::Unary(Expr::Spread)),
        ("parenthesized_expression", Role::First),
        ("postfix_expression", Role::First),
        ("prefix_expression", Role::Last),
        ("additive_expression", Role::First),
        ("multiplicative_expression", Role::First),
        ("null_literal", Role::Null),
        ("string_literal", Role::Literal("String")),
        ("integer_literal", Role::Literal("int")),
        ("hex_literal", Role::Literal("int")),
        ("long_literal", Role::Literal("long")),
        ("real_literal", Role::Literal("double")),
        ("character_literal", Role::Literal("char")),
        ("boolean_literal", Role::Literal("boolean")),
        ("check_expression", Role::Literal("boolean")),
        ("equality_expression", Role::Literal("boolean")),
        ("comparison_expression", Role::Literal("boolean")),
        ("user_type", Role::Hook(types::named)),
        ("function_type", Role::Hook(types::function)),
        ("nullable_type", Role::Hook(types::inner)),
        ("parenthesized_type", Role::Hook(types::inner)),
        ("receiver_type", Role::Hook(types::inner)),
        ("type_projection", Role::Hook(types::inner)),
    ]],
    attributes: &["annotation"],
    ..Syntax::PLAIN
};
