//! Dart.

mod declarations;
mod expressions;
mod libraries;

use codegraph_extract::{Role, Syntax};
use codegraph_facts::{Decl, Expr};
use codegraph_resolve::{Library, Members, Rules};

use crate::language::{Language, Reader, linked};
use crate::shared::{names, text};

pub static DART: Language = Language {
    id: "dart",
    extensions: &["dart"],
    grammar: Some("dart"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("dart", tree_sitter_dart::LANGUAGE), dialect: None },
    rules: &RULES,
};

pub static PUBSPEC: Language = Language::manifest("pubspec", |name| name == "pubspec.yaml", libraries::pubspec, &RULES);

static LIBRARY: Library = Library::new(include_str!("library.txt"));

static RULES: Rules = Rules {
    import: libraries::resolve,
    hosts: Some(libraries::owner),
    labels: libraries::labels,
    members: Members::InScope,
    inherits_constructors: false,
    open_results: false,
    protocols: &[(Decl::INDEX, &["[]"])],
    ..Rules::plain("dart", &LIBRARY)
};

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("ERROR", Role::Hook(text::recover)),
        ("comment", Role::Comment),
        ("documentation_comment", Role::Comment),
        ("block_comment", Role::Comment),
        ("documentation_block_comment", Role::Comment),
        ("annotation", Role::Skip),
        ("library_name", Role::Skip),
        ("label", Role::Skip),
        ("import_specification", Role::Hook(libraries::directive)),
        ("library_export", Role::Hook(libraries::directive)),
        ("part_directive", Role::Hook(libraries::directive)),
        ("part_of_directive", Role::Hook(libraries::part_of)),
        ("class_declaration", Role::Hook(declarations::class)),
        ("mixin_declaration", Role::Hook(declarations::class)),
        ("enum_declaration", Role::Hook(declarations::class)),
        ("extension_declaration", Role::Hook(declarations::class)),
        ("extension_type_declaration", Role::Hook(declarations::class)),
        ("enum_entry", Role::Hook(declarations::enum_entry)),
        ("type_alias", Role::Hook(declarations::alias)),
        ("declaration", Role::Hook(declarations::member)),
        ("method_declaration", Role::Hook(declarations::member)),
        ("function_declaration", Role::Hook(declarations::member)),
        ("getter_declaration", Role::Hook(declarations::member)),
        ("setter_declaration", Role::Hook(declarations::member)),
        ("local_function_declaration", Role::Hook(declarations::member)),
        ("external_function_declaration", Role::Hook(declarations::member)),
        ("top_level_variable_declaration", Role::Hook(declarations::member)),
        ("initialized_variable_declaration", Role::Hook(expressions::locals)),
        ("variable_pattern", Role::Hook(expressions::locals)),
        ("for_statement", Role::Hook(expressions::for_loop)),
        ("for_element", Role::Hook(expressions::for_loop)),
        ("if_statement", Role::Hook(expressions::conditional)),
        ("catch_clause", Role::Hook(expressions::catch)),
        ("block", Role::Block),
        ("try_statement", Role::Block),
        ("return_statement", Role::Return),
        ("throw_expression", Role::Exit),
        ("function_body", Role::Last),
        ("function_expression_body", Role::Last),
        ("identifier", Role::Hook(names::read)),
        ("identifier_dollar_escaped", Role::Hook(names::read)),
        ("member_expression", Role::Hook(expressions::member)),
        ("null_aware_member_expression", Role::Hook(expressions::member)),
        ("assignable_expression", Role::Hook(expressions::member)),
        ("call_expression", Role::Hook(expressions::call)),
        ("cascade", Role::Hook(expressions::cascade)),
        ("new_expression", Role::Hook(expressions::construct)),
        ("const_object_expression", Role::Hook(expressions::construct)),
        ("constructor_invocation", Role::Hook(expressions::construct)),
        ("named_argument", Role::Hook(expressions::named_argument)),
        ("function_expression", Role::Hook(expressions::closure)),
        ("logical_and_expression", Role::Hook(expressions::logical)),
        ("logical_or_expression", Role::Hook(expressions::logical)),
        ("assignment_expression", Role::Hook(names::assignment)),
        ("conditional_expression", Role::Hook(names::conditional)),
        ("type_cast_expression", Role::Hook(names::cast)),
        ("instantiation_expression", Role::Apply),
        ("if_null_expression", Role::Group(Expr::Both)),
        ("index_expression", Role::Unary(Expr::Index)),
        ("await_expression", Role::Unary(Expr::Await)),
        ("null_assertion_expression", Role::First),
        ("parenthesized_expression", Role::First),
        ("unary_expression", Role::Last),
        ("type_cast", Role::Last),
        ("this", Role::This),
        ("super", Role::Super),
        ("null_literal", Role::Null),
        ("list_literal", Role::Hook(expressions::list)),
        ("string_literal", Role::Literal("String")),
        ("decimal_integer_literal", Role::Literal("int")),
        ("type", Role::Hook(expressions::written)),
        ("function_type", Role::Hook(expressions::function_type)),
    ]],
    wrappers: &["member_declaration"],
    attributes: &["annotation"],
    ..Syntax::PLAIN
};
