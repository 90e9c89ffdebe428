//! Go.

mod constraints;
mod declarations;
mod expressions;
mod packages;
mod statements;

use codegraph_extract::{Role, Syntax};
use codegraph_facts::{Expr, Space};
use codegraph_resolve::{Inheritance, Library, Rules};

use crate::language::{Language, Reader, linked};
use crate::shared::text;

pub static GO: Language = Language {
    id: "go",
    extensions: &["go"],
    grammar: Some("go"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("go", tree_sitter_go::LANGUAGE), dialect: None },
    rules: &RULES,
};

pub static GO_MOD: Language = Language::manifest("go.mod", |name| name == "go.mod", packages::read_manifest, &RULES);

static LIBRARY: Library = Library::new(include_str!("library.txt"));

static RULES: Rules = Rules {
    import: packages::resolve,
    unbound: Some(packages::renamed_package),
    package: packages::full_name,
    labels: packages::labels,
    is_unlikely: constraints::is_unlikely_file,
    inheritance: Inheritance::Shallowest,
    extensions: true,
    implicit_interfaces: true,
    open_results: false,
    ..Rules::plain("go", &LIBRARY)
};

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("ERROR", Role::Hook(text::recover)),
        ("comment", Role::Comment),
        ("package_clause", Role::Hook(packages::clause)),
        ("import_spec", Role::Hook(packages::import)),
        ("function_declaration", Role::Hook(declarations::function)),
        ("method_declaration", Role::Hook(declarations::method)),
        ("method_elem", Role::Hook(declarations::interface_method)),
        ("func_literal", Role::Hook(declarations::anonymous_function)),
        ("function_type", Role::Hook(declarations::anonymous_function)),
        ("type_spec", Role::Hook(declarations::named_type)),
        ("type_alias", Role::Hook(declarations::alias)),
        ("struct_type", Role::Hook(declarations::anonymous_type)),
        ("interface_type", Role::Hook(declarations::anonymous_type)),
        ("field_declaration", Role::Hook(declarations::field)),
        ("var_spec", Role::Hook(statements::variables)),
        ("const_spec", Role::Hook(statements::variables)),
        ("short_var_declaration", Role::Hook(statements::short_variables)),
        ("receive_statement", Role::Hook(statements::short_variables)),
        ("range_clause", Role::Hook(statements::range)),
        ("type_switch_statement", Role::Hook(statements::type_switch)),
        ("block", Role::Block),
        ("if_statement", Role::Block),
        ("for_statement", Role::Block),
        ("expression_switch_statement", Role::Block),
        ("expression_case", Role::Block),
        ("default_case", Role::Block),
        ("communication_case", Role::Block),
        ("identifier", Role::Name(Space::ANY)),
        ("type_identifier", Role::Name(Space::ANY)),
        ("package_identifier", Role::Name(Space::ANY)),
        ("selector_expression", Role::Member("operand", "field", Space::ANY)),
        ("qualified_type", Role::Member("package", "name", Space::ANY)),
        ("call_expression", Role::Hook(expressions::call)),
        ("type_conversion_expression", Role::Hook(expressions::conversion)),
        ("composite_literal", Role::Hook(expressions::composite)),
        ("index_expression", Role::Hook(expressions::index)),
        ("type_instantiation_expression", Role::Hook(expressions::index)),
        ("unary_expression", Role::Hook(expressions::unary)),
        ("binary_expression", Role::Hook(expressions::binary)),
        ("slice_type", Role::Hook(expressions::container)),
        ("array_type", Role::Hook(expressions::container)),
        ("implicit_length_array_type", Role::Hook(expressions::container)),
        ("map_type", Role::Hook(expressions::container)),
        ("channel_type", Role::Hook(expressions::container)),
        ("type_assertion_expression", Role::Typed("type")),
        ("slice_expression", Role::Field("operand")),
        ("generic_type", Role::Apply),
        ("pointer_type", Role::First),
        ("parenthesized_type", Role::First),
        ("parenthesized_expression", Role::First),
        ("type_elem", Role::First),
        ("type_constraint", Role::First),
        ("negated_type", Role::First),
        ("variadic_argument", Role::Unary(Expr::Spread)),
        ("nil", Role::Null),
        ("interpreted_string_literal", Role::Literal("string")),
        ("raw_string_literal", Role::Literal("string")),
        ("int_literal", Role::Literal("int")),
    ]],
    opaque: &["interpreted_string_literal", "raw_string_literal"],
    wrappers: &["type_declaration", "var_declaration", "const_declaration"],
    attributes: &[],
    hoists: false,
    hoists_variables: false,
    members_in_scope: false,
    prepare: None,
    ignores_case: false,
};
