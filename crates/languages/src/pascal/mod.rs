//! Pascal and Delphi. Names are compared in lower case.

mod declarations;
mod directives;
mod expressions;

use codegraph_extract::{Role, Syntax};
use codegraph_facts::{Decl, Expr, Facts, Space};
use codegraph_resolve::{Files, Library, Members, Overloads, Rules, Source, Target};

use crate::language::{Language, Reader, linked};
use crate::shared::{paths, text};

pub static PASCAL: Language = Language {
    id: "pascal",
    extensions: &["pas", "pp", "dpr", "dpk", "lpr"],
    grammar: Some("pascal"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("pascal", tree_sitter_pascal::LANGUAGE), dialect: None },
    rules: &RULES,
};

static LIBRARY: Library = Library::new(include_str!("library.txt"));

static RULES: Rules = Rules {
    root: "tobject",
    import: unit,
    labels: unit_name,
    exports: Some(Space::EXPORT),
    members: Members::InScope,
    overloads: Overloads::BestInherited,
    extensions: true,
    open_results: false,
    protocols: &[(Decl::ELEMENT, &["getenumerator", "current"])],
    ..Rules::plain("pascal", &LIBRARY)
};

/// A unit has the name of its file.
fn unit_name(path: &str, _: Facts<'_>, label: &mut dyn FnMut(&str)) {
    label(&paths::stem(paths::file_name(path)).to_ascii_lowercase());
}

fn unit<'a>(files: &mut dyn Files<'a>, from: Source<'a>, name: &str) -> Target<'a> {
    paths::target(paths::nearest(
        from.path(),
        files.labelled(name).into_iter().filter(|unit| unit.path() != from.path()),
    ))
}

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("ERROR", Role::Hook(text::recover)),
        ("comment", Role::Comment),
        ("pp", Role::Comment),
        ("moduleName", Role::Skip),
        ("rttiAttributes", Role::Skip),
        ("declLabels", Role::Skip),
        ("asm", Role::Skip),
        ("unit", Role::Hook(declarations::unit)),
        ("program", Role::Hook(declarations::unit)),
        ("library", Role::Hook(declarations::unit)),
        ("declUses", Role::Skip),
        ("declType", Role::Hook(declarations::named_type)),
        ("declProc", Role::Hook(declarations::routine)),
        ("defProc", Role::Hook(declarations::routine)),
        ("declVar", Role::Hook(declarations::variables)),
        ("declField", Role::Hook(declarations::variables)),
        ("declConst", Role::Hook(declarations::variables)),
        ("declProp", Role::Hook(declarations::variables)),
        ("declProcRef", Role::Hook(expressions::routine_type)),
        ("lambda", Role::Hook(expressions::closure)),
        ("varDef", Role::Hook(expressions::local)),
        ("exceptionHandler", Role::Hook(expressions::local)),
        ("assignment", Role::Hook(expressions::assignment)),
        ("foreach", Role::Hook(expressions::for_each)),
        ("with", Role::Hook(expressions::with)),
        ("statement", Role::Hook(expressions::statement)),
        ("identifier", Role::Hook(expressions::read)),
        ("exprDot", Role::Hook(expressions::read)),
        ("inherited", Role::Hook(expressions::read)),
        ("exprTpl", Role::Hook(expressions::generic)),
        ("exprCall", Role::Hook(expressions::call)),
        ("exprBinary", Role::Hook(expressions::binary)),
        ("exprUnary", Role::Hook(expressions::unary)),
        ("exprSubscript", Role::Unary(Expr::Index)),
        ("exprParens", Role::First),
        ("literalString", Role::Literal("string")),
        ("literalNumber", Role::Literal("integer")),
        ("kTrue", Role::Literal("boolean")),
        ("kFalse", Role::Literal("boolean")),
        ("kNil", Role::Null),
        ("declString", Role::Literal("string")),
        ("typeref", Role::Hook(expressions::written)),
        ("declArray", Role::Hook(expressions::array)),
        ("declMetaClass", Role::Hook(expressions::class_reference)),
        ("type", Role::Last),
        ("defaultValue", Role::Last),
    ]],
    hoists: true,
    prepare: Some(directives::prepare),
    ignores_case: true,
    ..Syntax::PLAIN
};
