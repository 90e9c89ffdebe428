//! PHP.

mod declarations;
mod expressions;
mod namespaces;
mod phpdoc;

use codegraph_extract::{Role, Syntax};
use codegraph_facts::{Decl, Expr, Space};
use codegraph_resolve::{Library, Rules};

use crate::language::{Language, Reader, linked};
use crate::shared::{names, packages, paths, text};

pub static PHP: Language = Language {
    id: "php",
    extensions: &["php", "phtml", "module", "install", "theme", "inc"],
    grammar: Some("php"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("php", tree_sitter_php::LANGUAGE_PHP), dialect: None },
    rules: &RULES,
};

static LIBRARY: Library = Library::new(include_str!("library.txt"));

pub static RULES: Rules = Rules {
    import: namespaces::resolve,
    submodule: Some(packages::foreign),
    labels: paths::label_by_name,
    protocols: &[
        (Decl::INDEX, &["offsetGet"]),
        (Decl::ELEMENT, &["getIterator", "@element"]),
        (Decl::ELEMENT, &["current"]),
    ],
    ..Rules::plain("php", &LIBRARY)
};

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("ERROR", Role::Hook(text::recover)),
        ("comment", Role::Comment),
        ("php_tag", Role::Skip),
        ("declare_statement", Role::Skip),
        ("attribute_list", Role::Skip),
        ("program", Role::Hook(namespaces::file)),
        ("namespace_use_declaration", Role::Hook(namespaces::import)),
        ("require_expression", Role::Hook(namespaces::include)),
        ("require_once_expression", Role::Hook(namespaces::include)),
        ("include_expression", Role::Hook(namespaces::include)),
        ("include_once_expression", Role::Hook(namespaces::include)),
        ("class_declaration", Role::Hook(declarations::class)),
        ("interface_declaration", Role::Hook(declarations::class)),
        ("trait_declaration", Role::Hook(declarations::class)),
        ("enum_declaration", Role::Hook(declarations::class)),
        ("use_declaration", Role::Skip),
        ("enum_case", Role::Hook(declarations::enum_case)),
        ("const_declaration", Role::Hook(declarations::variables)),
        ("property_declaration", Role::Hook(declarations::variables)),
        ("method_declaration", Role::Hook(declarations::function)),
        ("function_definition", Role::Hook(declarations::function)),
        ("anonymous_function", Role::Hook(expressions::closure)),
        ("arrow_function", Role::Hook(expressions::closure)),
        ("expression_statement", Role::Hook(expressions::statement)),
        ("assignment_expression", Role::Hook(expressions::assignment)),
        ("augmented_assignment_expression", Role::Hook(expressions::assignment)),
        ("foreach_statement", Role::Hook(expressions::for_each)),
        ("if_statement", Role::Hook(expressions::conditional)),
        ("catch_clause", Role::Hook(expressions::catch)),
        ("while_statement", Role::Block),
        ("case_statement", Role::Block),
        ("return_statement", Role::Return),
        ("throw_expression", Role::Exit),
        ("continue_statement", Role::Exit),
        ("variable_name", Role::Hook(expressions::variable)),
        ("name", Role::Hook(namespaces::constant)),
        ("qualified_name", Role::Hook(namespaces::constant)),
        ("named_type", Role::Hook(namespaces::named_type)),
        ("member_access_expression", Role::Hook(expressions::member)),
        ("nullsafe_member_access_expression", Role::Hook(expressions::member)),
        ("scoped_property_access_expression", Role::Hook(expressions::member)),
        ("class_constant_access_expression", Role::Hook(expressions::member)),
        ("function_call_expression", Role::Hook(expressions::call)),
        ("member_call_expression", Role::Hook(expressions::call)),
        ("nullsafe_member_call_expression", Role::Hook(expressions::call)),
        ("scoped_call_expression", Role::Hook(expressions::call)),
        ("object_creation_expression", Role::Hook(expressions::construct)),
        ("argument", Role::Hook(expressions::argument)),
        ("binary_expression", Role::Hook(expressions::binary)),
        ("conditional_expression", Role::Hook(names::conditional)),
        ("variadic_unpacking", Role::Unary(Expr::Spread)),
        ("subscript_expression", Role::Unary(Expr::Index)),
        ("parenthesized_expression", Role::First),
        ("clone_expression", Role::First),
        ("optional_type", Role::First),
        ("array_element_initializer", Role::Last),
        ("array_creation_expression", Role::Collection("Array")),
        ("union_type", Role::Group(Expr::Either)),
        ("type_list", Role::Group(Expr::Either)),
        ("intersection_type", Role::Group(Expr::Both)),
        ("primitive_type", Role::Hook(expressions::primitive)),
        ("string", Role::Literal("string")),
        ("encapsed_string", Role::Literal("string")),
        ("heredoc", Role::Literal("string")),
        ("integer", Role::Literal("int")),
        ("boolean", Role::Literal("bool")),
        ("null", Role::Null),
        ("named_label_statement", Role::Skip),
        ("goto_statement", Role::Skip),
        ("static_variable_declaration", Role::Field("value")),
        ("text", Role::Skip),
    ]],
    attributes: &["attribute_list"],
    members_in_scope: false,
    ..Syntax::PLAIN
};

/// A property and a method may have one name.
const PROPERTY: Space = Space::FIELD;
