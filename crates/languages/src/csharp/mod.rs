//! C#.

mod declarations;
mod expressions;
mod namespaces;

use codegraph_extract::{Role, Syntax};
use codegraph_facts::{Decl, Expr};
use codegraph_resolve::{Library, Members, Overloads, Rules};

use crate::language::{Language, Reader, linked};
use crate::shared::{names, packages, text};
pub use namespaces::GLOBAL;

pub static CSHARP: Language = Language {
    id: "csharp",
    extensions: &["cs", "csx"],
    grammar: Some("c_sharp"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("csharp", tree_sitter_c_sharp::LANGUAGE), dialect: None },
    rules: &RULES,
};

pub static PROJECT: Language = Language::manifest("csproj", namespaces::is_project, namespaces::project, &RULES);

static LIBRARY: Library = Library::new(include_str!("library.txt"));

pub static RULES: Rules = Rules {
    submodule: Some(packages::foreign),
    hosts: Some(namespaces::global_usings),
    import: crate::embedded::razor::import,
    labels: namespaces::labels,
    members: Members::InScope,
    overloads: Overloads::BestInherited,
    inherits_constructors: false,
    open_results: false,
    protocols: &[(Decl::ELEMENT, &["GetEnumerator", "Current"])],
    ..Rules::plain("csharp", &LIBRARY)
};

pub static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("ERROR", Role::Hook(text::recover)),
        ("comment", Role::Comment),
        ("documentation_comment", Role::Comment),
        ("compilation_unit", Role::Hook(packages::global_file)),
        ("namespace_declaration", Role::Hook(namespaces::namespace)),
        ("file_scoped_namespace_declaration", Role::Hook(namespaces::namespace)),
        ("using_directive", Role::Hook(namespaces::using)),
        ("attribute_list", Role::Skip),
        ("global_attribute", Role::Skip),
        ("class_declaration", Role::Hook(declarations::class)),
        ("struct_declaration", Role::Hook(declarations::class)),
        ("record_declaration", Role::Hook(declarations::class)),
        ("interface_declaration", Role::Hook(declarations::class)),
        ("enum_declaration", Role::Hook(declarations::class)),
        ("enum_member_declaration", Role::Hook(declarations::enum_member)),
        ("delegate_declaration", Role::Hook(declarations::delegate)),
        ("extension_declaration", Role::Last),
        ("method_declaration", Role::Hook(declarations::method)),
        ("local_function_statement", Role::Hook(declarations::method)),
        ("constructor_declaration", Role::Hook(declarations::method)),
        ("destructor_declaration", Role::Hook(declarations::method)),
        ("operator_declaration", Role::Hook(declarations::method)),
        ("conversion_operator_declaration", Role::Hook(declarations::method)),
        ("field_declaration", Role::Hook(declarations::fields)),
        ("event_field_declaration", Role::Hook(declarations::fields)),
        ("property_declaration", Role::Hook(declarations::property)),
        ("event_declaration", Role::Hook(declarations::property)),
        ("indexer_declaration", Role::Hook(declarations::property)),
        ("variable_declaration", Role::Hook(expressions::locals)),
        ("declaration_expression", Role::Hook(expressions::variable)),
        ("declaration_pattern", Role::Hook(expressions::variable)),
        ("recursive_pattern", Role::Hook(expressions::variable)),
        ("catch_declaration", Role::Hook(expressions::variable)),
        ("foreach_statement", Role::Hook(expressions::for_each)),
        ("from_clause", Role::Hook(expressions::range_variable)),
        ("block", Role::Block),
        ("for_statement", Role::Block),
        ("using_statement", Role::Block),
        ("catch_clause", Role::Block),
        ("switch_section", Role::Block),
        ("query_expression", Role::Block),
        ("switch_expression_arm", Role::Sequence),
        ("switch_expression", Role::Hook(names::conditional)),
        ("conditional_expression", Role::Hook(names::conditional)),
        ("return_statement", Role::Return),
        ("subpattern", Role::Last),
        ("with_initializer", Role::Last),
        ("labeled_statement", Role::Last),
        ("goto_statement", Role::Skip),
        ("identifier", Role::Hook(expressions::name)),
        ("generic_name", Role::Hook(expressions::name)),
        ("qualified_name", Role::Hook(expressions::member)),
        ("member_access_expression", Role::Hook(expressions::member)),
        ("member_binding_expression", Role::Hook(expressions::member)),
        ("alias_qualified_name", Role::Field("name")),
        ("conditional_access_expression", Role::Hook(expressions::conditional_access)),
        ("invocation_expression", Role::Hook(expressions::call)),
        ("argument", Role::Hook(expressions::argument)),
        ("object_creation_expression", Role::Hook(expressions::construct)),
        ("implicit_object_creation_expression", Role::Hook(expressions::construct)),
        ("anonymous_object_creation_expression", Role::Hook(expressions::anonymous_object)),
        ("lambda_expression", Role::Hook(expressions::lambda)),
        ("anonymous_method_expression", Role::Hook(expressions::lambda)),
        ("assignment_expression", Role::Hook(expressions::assignment)),
        ("binary_expression", Role::Hook(expressions::binary)),
        ("as_expression", Role::Hook(names::cast)),
        ("cast_expression", Role::Typed("type")),
        ("default_expression", Role::Typed("type")),
        ("array_creation_expression", Role::Typed("type")),
        ("implicit_array_creation_expression", Role::Last),
        ("initializer_expression", Role::Collection("Array")),
        ("element_access_expression", Role::Unary(Expr::Index)),
        ("await_expression", Role::Unary(Expr::Await)),
        ("tuple_expression", Role::Group(Expr::Tuple)),
        ("parenthesized_expression", Role::First),
        ("arrow_expression_clause", Role::First),
        ("prefix_unary_expression", Role::First),
        ("postfix_unary_expression", Role::First),
        ("with_expression", Role::First),
        ("this", Role::This),
        ("base", Role::Super),
        ("null_literal", Role::Null),
        ("string_literal", Role::Literal("String")),
        ("verbatim_string_literal", Role::Literal("String")),
        ("raw_string_literal", Role::Literal("String")),
        ("interpolated_string_expression", Role::Literal("String")),
        ("character_literal", Role::Literal("char")),
        ("integer_literal", Role::Literal("int")),
        ("real_literal", Role::Literal("double")),
        ("boolean_literal", Role::Literal("bool")),
        ("is_pattern_expression", Role::Literal("bool")),
        ("typeof_expression", Role::Literal("Type")),
        ("predefined_type", Role::Hook(expressions::predefined)),
        ("array_type", Role::Hook(expressions::array)),
        ("tuple_type", Role::Group(Expr::Tuple)),
        ("tuple_element", Role::Hook(expressions::tuple_element)),
        ("nullable_type", Role::First),
        ("ref_type", Role::Last),
        ("scoped_type", Role::Last),
        ("type_parameter_constraint", Role::Field("type")),
    ]],
    opaque: &["string_literal", "raw_string_literal"],
    attributes: &["attribute_list"],
    hoists: true,
    prepare: Some(crate::c::without_directives),
    ..Syntax::PLAIN
};
