//! Objective-C: C, with classes and messages.

mod bridge;
mod classes;
mod macros;
mod messages;

use codegraph_extract::{Role, Syntax};
use codegraph_resolve::{Library, Rules};

pub use self::bridge::{bind_bridged, selector_of};
use crate::c;
use crate::language::{Language, Reader, linked};

pub static OBJC: Language = Language {
    id: "objc",
    extensions: &["m", "mm"],
    grammar: Some("objc"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("objc", tree_sitter_objc::LANGUAGE), dialect: None },
    rules: &RULES,
};

/// Whether a header has a line that starts as no line of C or C++ does.
pub fn is_objc(source: &str) -> bool {
    let starts = |mark: &str| {
        memchr::memmem::find_iter(source.as_bytes(), mark).any(|at| at == 0 || source.as_bytes()[at - 1] == b'\n')
    };
    ["@interface ", "@protocol ", "#import "].into_iter().any(starts)
}

static LIBRARY: Library = Library::new(include_str!("library.txt"));

static RULES: Rules = Rules { library: &LIBRARY, extends_foreign: true, argument_namespaces: false, ..c::C_RULES };

static SYNTAX: Syntax = Syntax {
    roles: &[
        c::SHARED,
        &[
            ("class_interface", Role::Hook(classes::interface)),
            ("protocol_declaration", Role::Hook(classes::interface)),
            ("class_implementation", Role::Hook(classes::interface)),
            ("method_declaration", Role::Hook(classes::method)),
            ("method_definition", Role::Hook(classes::method)),
            ("struct_declaration", Role::Hook(classes::variables)),
            ("property_attributes_declaration", Role::Skip),
            ("property_implementation", Role::Skip),
            ("class_declaration", Role::Skip),
            ("protocol_forward_declaration", Role::Skip),
            ("module_import", Role::Skip),
            ("identifier", Role::Hook(messages::name)),
            ("message_expression", Role::Hook(messages::send)),
            ("call_expression", Role::Hook(messages::call)),
            ("field_expression", Role::Hook(messages::property)),
            ("selector_expression", Role::Hook(messages::selector)),
            ("block_literal", Role::Hook(messages::block)),
            ("for_statement", Role::Hook(messages::for_loop)),
            ("type_identifier", Role::Hook(classes::named_type)),
            ("typedefed_specifier", Role::Hook(classes::named_type)),
            ("generic_specifier", Role::Hook(classes::named_type)),
            ("type_name", Role::Hook(classes::written_type)),
            ("method_type", Role::First),
            ("array_literal", Role::Collection("NSArray")),
            ("dictionary_literal", Role::Literal("NSDictionary")),
            ("string_literal", Role::Literal("NSString")),
        ],
    ],
    opaque: &["string_literal"],
    prepare: Some(macros::prepare),
    ..Syntax::PLAIN
};
