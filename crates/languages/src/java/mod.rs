//! Java.

mod declarations;
mod expressions;
mod packages;

use codegraph_extract::{Node, Role, Syntax, Walker};
use codegraph_facts::{Decl, Expr, ExprId, Space};
use codegraph_resolve::{Library, Members, Overloads, Rules};

pub use self::declarations::{anonymous_class, enum_members, implied_method};
pub use self::packages::import_member;
use crate::language::{Language, Reader, linked};
use crate::shared::names::OBJECT;
use crate::shared::text;

pub static JAVA: Language = Language {
    id: "java",
    extensions: &["java"],
    grammar: Some("java"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("java", tree_sitter_java::LANGUAGE), dialect: None },
    rules: &RULES,
};

/// Java, Kotlin and Scala pass each other's values around, so they share one library and one set of rules.
static LIBRARY: Library = Library::new(concat!(
    include_str!("library.txt"),
    include_str!("../kotlin/library.txt"),
    include_str!("../scala/library.txt")
));

pub static RULES: Rules = Rules {
    prelude: Some("java.lang"),
    import: packages::resolve,
    submodule: Some(packages::inner),
    unbound: Some(packages::unbound),
    members: Members::InScope,
    overloads: Overloads::BestInherited,
    inherits_constructors: false,
    open_results: false,
    protocols: &[(Decl::ELEMENT, &["iterator", "next"])],
    ..Rules::plain("java", &LIBRARY)
};

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("ERROR", Role::Hook(text::recover)),
        ("line_comment", Role::Comment),
        ("block_comment", Role::Comment),
        ("program", Role::Hook(packages::file)),
        ("package_declaration", Role::Skip),
        ("module_declaration", Role::Skip),
        ("import_declaration", Role::Hook(packages::import)),
        ("modifiers", Role::Skip),
        ("marker_annotation", Role::Skip),
        ("annotation", Role::Skip),
        ("class_declaration", Role::Hook(declarations::class)),
        ("interface_declaration", Role::Hook(declarations::class)),
        ("enum_declaration", Role::Hook(declarations::class)),
        ("record_declaration", Role::Hook(declarations::class)),
        ("annotation_type_declaration", Role::Hook(declarations::class)),
        ("method_declaration", Role::Hook(declarations::method)),
        ("constructor_declaration", Role::Hook(declarations::method)),
        ("compact_constructor_declaration", Role::Hook(declarations::method)),
        ("annotation_type_element_declaration", Role::Hook(declarations::method)),
        ("field_declaration", Role::Hook(declarations::fields)),
        ("constant_declaration", Role::Hook(declarations::fields)),
        ("enum_constant", Role::Hook(declarations::enum_constant)),
        ("local_variable_declaration", Role::Hook(expressions::locals)),
        ("resource", Role::Hook(expressions::variable)),
        ("type_pattern", Role::Hook(expressions::variable)),
        ("record_pattern_component", Role::Hook(expressions::variable)),
        ("catch_formal_parameter", Role::Hook(expressions::variable)),
        ("enhanced_for_statement", Role::Hook(expressions::for_each)),
        ("instanceof_expression", Role::Hook(expressions::instance_test)),
        ("block", Role::Block),
        ("for_statement", Role::Block),
        ("catch_clause", Role::Block),
        ("try_with_resources_statement", Role::Block),
        ("switch_expression", Role::Hook(expressions::switch)),
        ("return_statement", Role::Return),
        ("labeled_statement", Role::Hook(expressions::labeled)),
        ("break_statement", Role::Skip),
        ("continue_statement", Role::Skip),
        ("identifier", Role::Name(OBJECT)),
        ("field_access", Role::Hook(expressions::field)),
        ("method_invocation", Role::Hook(expressions::call)),
        ("explicit_constructor_invocation", Role::Hook(expressions::delegation)),
        ("object_creation_expression", Role::Hook(expressions::construct)),
        ("method_reference", Role::Hook(expressions::method_reference)),
        ("lambda_expression", Role::Hook(expressions::lambda)),
        ("assignment_expression", Role::Hook(expressions::assignment)),
        ("binary_expression", Role::Hook(expressions::binary)),
        ("ternary_expression", Role::Hook(expressions::conditional)),
        ("cast_expression", Role::Hook(expressions::cast)),
        ("array_creation_expression", Role::Hook(expressions::array)),
        ("array_type", Role::Hook(expressions::array)),
        ("class_literal", Role::Hook(expressions::class_literal)),
        ("decimal_integer_literal", Role::Hook(expressions::number)),
        ("hex_integer_literal", Role::Hook(expressions::number)),
        ("decimal_floating_point_literal", Role::Hook(expressions::number)),
        ("array_access", Role::Unary(Expr::Index)),
        ("parenthesized_expression", Role::First),
        ("expression_statement", Role::First),
        ("unary_expression", Role::First),
        ("update_expression", Role::First),
        ("this", Role::This),
        ("super", Role::Super),
        ("null_literal", Role::Null),
        ("string_literal", Role::Literal("String")),
        ("character_literal", Role::Literal("char")),
        ("octal_integer_literal", Role::Literal("int")),
        ("binary_integer_literal", Role::Literal("int")),
        ("true", Role::Literal("boolean")),
        ("false", Role::Literal("boolean")),
        ("type_identifier", Role::Name(Space::TYPE)),
        ("scoped_type_identifier", Role::Hook(expressions::qualified_type)),
        ("scoped_identifier", Role::Member("scope", "name", Space::TYPE)),
        ("integral_type", Role::Hook(expressions::primitive)),
        ("floating_point_type", Role::Hook(expressions::primitive)),
        ("boolean_type", Role::Literal("boolean")),
        ("void_type", Role::Null),
        ("generic_type", Role::Apply),
        ("annotated_type", Role::Last),
        ("wildcard", Role::Last),
        ("catch_type", Role::Group(Expr::Both)),
        ("type_bound", Role::Group(Expr::Both)),
    ]],
    opaque: &["string_literal"],
    wrappers: &[],
    attributes: &["marker_annotation", "annotation"],
    hoists: false,
    hoists_variables: false,
    members_in_scope: true,
    prepare: None,
    ignores_case: false,
};

/// A type's name in Kotlin or Scala, which spell Java's primitives and its root in their own way.
pub fn standard_type(w: &mut Walker<'_>, name: Node<'_>) -> ExprId {
    match name.text() {
        "Unit" | "Nothing" => w.add(Expr::Null),
        "Any" | "AnyRef" => w.builtin("Object", &[]),
        word @ ("Int" | "Long" | "Short" | "Byte" | "Char" | "Float" | "Double" | "Boolean") => {
            w.builtin(&word.to_ascii_lowercase(), &[])
        }
        _ => w.name(name, Space::TYPE),
    }
}
