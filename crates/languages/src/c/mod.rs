//! C and C++, which share headers and so one set of rules.

mod annotations;
mod conditionals;
mod declarations;
mod declarators;
mod expressions;
mod functions;
mod includes;
mod preprocessor;
pub mod tokens;
mod types;

use codegraph_extract::{Role, Syntax};
use codegraph_facts::{Decl, Expr, Space};
use codegraph_resolve::{Library, Members, Overloads, Rules};

pub use self::conditionals::straighten;
pub use self::declarations::declaration;
pub use self::declarators::Declarator;
use crate::language::{Language, Reader, linked};
use crate::shared::text;
pub use expressions::call;

pub static C: Language = Language {
    id: "c",
    extensions: &["c", "h"],
    grammar: Some("c"),
    reader: Reader::Source { syntax: &PLAIN, linked: linked!("c", tree_sitter_c::LANGUAGE), dialect: Some(dialect) },
    rules: &RULES,
};

pub static CPP: Language = Language {
    id: "cpp",
    extensions: &["cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "ipp", "inl", "tpp"],
    grammar: Some("cpp"),
    reader: Reader::Source { syntax: &WITH_CLASSES, linked: linked!("cpp", tree_sitter_cpp::LANGUAGE), dialect: None },
    rules: &RULES,
};

/// C++ shows in a line that starts as no line of C does.
fn dialect(source: &str) -> Option<&'static Language> {
    if source.contains("__device__ ") || source.contains("__global__ void") {
        return Some(&crate::embedded::CUDA);
    }

    if crate::objc::is_objc(source) {
        return Some(&crate::objc::OBJC);
    }
    let is_cpp = |line: &str| {
        let line = line.trim_ascii();
        let opens = |keyword| {
            line.strip_prefix(keyword)
                .is_some_and(|rest: &str| rest.starts_with(|c: char| c == '{' || c.is_alphabetic()))
        };
        let is_declaration = (opens("class ") || opens("namespace "))
            && (line.ends_with(['{', ';', '}']) || line.split(' ').count() == 2 && !line.ends_with('.'));
        is_declaration
            || ["template <", "template<", "using namespace "].iter().any(|start| line.starts_with(start))
            || line == "public:"
            || opens("enum ") && line.contains(" : ") && line.ends_with('{')
    };
    (source.lines().any(is_cpp) || source.contains("std::")).then_some(&CPP)
}

/// Rewrites what the grammars cannot take: conditionals that split a statement, and macros used as keywords.
pub fn prepare(source: &str) -> Option<String> {
    let mut text = source.as_bytes().to_vec();
    conditionals::straighten(&mut text);
    annotations::remove(&mut text);
    String::from_utf8(text).ok()
}

/// For languages whose `#if` only chooses code: keeps every branch that fits beside the others, and no directive.
pub fn without_directives(source: &str) -> Option<String> {
    memchr::memmem::find(source.as_bytes(), b"#if")?;
    let mut text = source.as_bytes().to_vec();
    conditionals::straighten(&mut text);
    for line in text.split_mut(|&byte| byte == b'\n') {
        let starts = |directive: &&str| line.trim_ascii_start().starts_with(directive.as_bytes());
        if ["#if", "#else", "#elif", "#endif", "#error", "#warning"].iter().any(starts) {
            tokens::blank(line);
        }
    }
    String::from_utf8(text).ok()
}

static LIBRARY: Library = Library::new(include_str!("library.txt"));

pub static RULES: Rules = C_RULES;

pub const C_RULES: Rules = Rules {
    import: includes::resolve,
    submodule: Some(includes::standard_member),
    unbound: Some(includes::unbound),
    labels: includes::labels,
    is_header: includes::is_header,
    is_unlikely: includes::is_for_another_system,
    members: Members::InScope,
    overloads: Overloads::BestFit,
    extensions: true,
    inherits_constructors: false,
    converting_constructors: true,
    prototypes: true,
    argument_namespaces: true,
    open_results: false,
    bare_pointers: true,
    protocols: &[
        (Decl::UNWRAP, &["operator->"]),
        (Decl::INDEX, &["operator[]"]),
        (Decl::ELEMENT, &["begin", "operator*"]),
    ],
    ..Rules::plain("c", &LIBRARY)
};

pub const SYNTAX: Syntax = Syntax {
    roles: &[],
    opaque: &["string_literal", "raw_string_literal", "char_literal", "attribute_specifier", "attribute_declaration"],
    wrappers: &["template_declaration"],
    attributes: &[],
    hoists: false,
    hoists_variables: false,
    members_in_scope: true,
    prepare: Some(prepare),
    ignores_case: false,
};

static PLAIN: Syntax = Syntax { roles: &[SHARED], ..SYNTAX };
static WITH_CLASSES: Syntax = Syntax { roles: &[SHARED, CLASSES], ..SYNTAX };

pub const SHARED: &[(&str, Role)] = &[
    ("ERROR", Role::Hook(text::recover)),
    ("comment", Role::Comment),
    ("translation_unit", Role::Hook(declarations::file)),
    ("preproc_include", Role::Hook(includes::directive)),
    ("preproc_def", Role::Hook(preprocessor::definition)),
    ("preproc_function_def", Role::Hook(preprocessor::definition)),
    ("preproc_if", Role::Hook(preprocessor::conditional)),
    ("preproc_ifdef", Role::Hook(preprocessor::conditional)),
    ("preproc_call", Role::Skip),
    ("function_definition", Role::Hook(functions::definition)),
    ("declaration", Role::Hook(declarations::declaration)),
    ("field_declaration", Role::Hook(declarations::declaration)),
    ("type_definition", Role::Hook(types::typedef)),
    ("struct_specifier", Role::Hook(types::record)),
    ("union_specifier", Role::Hook(types::record)),
    ("enum_specifier", Role::Hook(types::record)),
    ("compound_statement", Role::Block),
    ("for_statement", Role::Block),
    ("return_statement", Role::Return),
    ("identifier", Role::Name(Space::TERM)),
    ("call_expression", Role::Hook(expressions::call)),
    ("field_expression", Role::Hook(expressions::field)),
    ("pointer_expression", Role::Hook(expressions::pointer)),
    ("binary_expression", Role::Hook(expressions::binary)),
    ("conditional_expression", Role::Hook(expressions::conditional)),
    ("compound_literal_expression", Role::Hook(expressions::compound_literal)),
    ("initializer_list", Role::Hook(expressions::initializers)),
    ("number_literal", Role::Hook(expressions::number)),
    ("subscript_expression", Role::Unary(Expr::Index)),
    ("cast_expression", Role::Typed("type")),
    ("assignment_expression", Role::Field("left")),
    ("comma_expression", Role::Field("right")),
    ("parenthesized_expression", Role::First),
    ("update_expression", Role::First),
    ("sizeof_expression", Role::Literal("int")),
    ("unary_expression", Role::Literal("int")),
    ("string_literal", Role::Literal("chars")),
    ("concatenated_string", Role::Literal("chars")),
    ("char_literal", Role::Literal("char")),
    ("true", Role::Literal("bool")),
    ("false", Role::Literal("bool")),
    ("null", Role::Null),
    ("type_identifier", Role::Name(Space::TYPE)),
    ("primitive_type", Role::Hook(types::primitive)),
    ("sized_type_specifier", Role::Literal("int")),
    ("type_descriptor", Role::Hook(types::descriptor)),
];

pub const CLASSES: &[(&str, Role)] = &[
    ("class_specifier", Role::Hook(types::record)),
    ("alias_declaration", Role::Hook(types::alias)),
    ("concept_definition", Role::Hook(types::alias)),
    ("namespace_definition", Role::Hook(declarations::namespace)),
    ("namespace_alias_definition", Role::Hook(declarations::namespace_alias)),
    ("using_declaration", Role::Hook(declarations::using)),
    ("friend_declaration", Role::Hook(declarations::friend)),
    ("template_parameter_list", Role::Skip),
    ("if_statement", Role::Block),
    ("while_statement", Role::Block),
    ("for_range_loop", Role::Hook(expressions::for_each)),
    ("catch_clause", Role::Hook(functions::catch)),
    ("lambda_expression", Role::Hook(functions::lambda)),
    ("field_initializer", Role::Hook(expressions::member_initializer)),
    ("new_expression", Role::Hook(expressions::construct)),
    ("qualified_identifier", Role::Hook(expressions::qualified)),
    ("template_function", Role::Hook(expressions::qualified)),
    ("template_type", Role::Apply),
    ("namespace_identifier", Role::Name(Space::TYPE)),
    ("dependent_type", Role::First),
    ("decltype", Role::Unary(Expr::TypeOf)),
    ("co_await_expression", Role::Unary(Expr::Await)),
    ("parameter_pack_expansion", Role::Unary(Expr::Spread)),
    ("raw_string_literal", Role::Literal("chars")),
    ("this", Role::This),
];
