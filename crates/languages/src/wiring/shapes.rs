//! The few forms of syntax that frameworks are used through, and their kinds of node in each grammar.

use rustc_hash::FxHashMap;

pub type Shapes = FxHashMap<&'static str, Shape>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Name,
    /// The last child is a member of the first.
    Member,
    /// The first child is called with the others.
    Call,
    /// A call that has its receiver and its name as fields.
    Method,
    /// Its children are arguments of the call around it.
    Arguments,
    /// Is or holds a call that says something about a definition.
    Annotation,
    /// An annotation that the grammar leaves as text.
    Attribute,
    /// A markup element, read as a call with its attributes and `children`.
    Element,
    /// Tokens that the grammar leaves as text, such as a macro's arguments.
    Tokens,
    Text,
    /// An expression inside a string.
    Hole,
    /// Joins strings or lists, if its operator is `+` or `.`.
    Sum,
    List,
    Map,
    /// A key and a value, or just a value.
    Pair,
    Function,
    Assign,
    /// Runs the file that its last string names.
    Include,
    /// Has the fields `left`, `right` and `body`.
    Loop,
    /// Stands for its first child.
    First,
    Last,
    Skip,
}

use Shape::{
    Annotation, Arguments, Assign, Attribute, Call, Element, First, Function, Hole, Include, Last, List, Loop, Map,
    Member, Method, Name, Pair, Skip, Sum, Text, Tokens,
};

type Table = &'static [(Shape, &'static str)];

pub const NONE: Table = &[];

pub const JAVASCRIPT: Table = &[
    (Name, "identifier this shorthand_property_identifier"),
    (Member, "member_expression"),
    (Call, "call_expression new_expression"),
    (Arguments, "arguments"),
    (Annotation, "decorator"),
    (Element, "jsx_element jsx_self_closing_element"),
    (Text, "string template_string"),
    (Hole, "template_substitution"),
    (Sum, "binary_expression"),
    (List, "array"),
    (Map, "object"),
    (Pair, "pair jsx_attribute"),
    (Function, "arrow_function function_expression function_declaration method_definition"),
    (Assign, "variable_declarator assignment_expression public_field_definition field_definition"),
    (First, "parenthesized_expression await_expression as_expression satisfies_expression non_null_expression"),
    (Loop, "for_in_statement"),
    (First, "jsx_expression spread_element"),
    (Skip, "type_arguments type_annotation import_statement interface_declaration type_alias_declaration"),
];

pub const PYTHON: Table = &[
    (Name, "identifier"),
    (Member, "attribute"),
    (Call, "call"),
    (Arguments, "argument_list"),
    (Annotation, "decorator"),
    (Text, "string"),
    (Hole, "interpolation"),
    (Sum, "binary_operator concatenated_string"),
    (List, "list tuple set"),
    (Pair, "keyword_argument"),
    (Function, "function_definition lambda"),
    (Assign, "assignment"),
    (Loop, "for_statement"),
    (First, "parenthesized_expression await list_splat"),
    (Skip, "import_statement import_from_statement"),
];

pub const GO: Table = &[
    (Name, "identifier"),
    (Member, "selector_expression"),
    (Call, "call_expression"),
    (Arguments, "argument_list"),
    (Text, "interpreted_string_literal raw_string_literal"),
    (Sum, "binary_expression"),
    (Function, "function_declaration method_declaration func_literal"),
    (Assign, "short_var_declaration assignment_statement var_spec const_spec"),
    (First, "parenthesized_expression unary_expression"),
    (Skip, "import_declaration type_declaration type_arguments"),
];

pub const RUST: Table = &[
    (Name, "identifier self"),
    (Member, "field_expression scoped_identifier"),
    (Call, "call_expression macro_invocation"),
    (Arguments, "arguments"),
    (Attribute, "attribute_item"),
    (Tokens, "token_tree"),
    (Text, "string_literal raw_string_literal"),
    (List, "array_expression"),
    (Function, "function_item closure_expression"),
    (Assign, "let_declaration assignment_expression const_item static_item"),
    (First, "parenthesized_expression await_expression try_expression generic_function"),
    (Last, "reference_expression"),
    (Skip, "use_declaration type_arguments"),
];

pub const JAVA: Table = &[
    (Name, "identifier"),
    (Member, "field_access scoped_identifier"),
    (Method, "method_invocation"),
    (Arguments, "argument_list annotation_argument_list"),
    (Annotation, "annotation marker_annotation"),
    (Text, "string_literal"),
    (Sum, "binary_expression"),
    (List, "element_value_array_initializer"),
    (Pair, "element_value_pair"),
    (Function, "method_declaration lambda_expression"),
    (Assign, "variable_declarator"),
    (First, "parenthesized_expression"),
    (Skip, "import_declaration type_arguments"),
];

pub const KOTLIN: Table = &[
    (Name, "simple_identifier"),
    (Member, "navigation_expression"),
    (Call, "call_expression constructor_invocation"),
    (Arguments, "call_suffix value_arguments"),
    (Annotation, "annotation"),
    (Text, "string_literal"),
    (List, "collection_literal"),
    (Pair, "value_argument"),
    (Function, "annotated_lambda"),
    (Skip, "import_list type_arguments"),
];

pub const CSHARP: Table = &[
    (Name, "identifier"),
    (Member, "member_access_expression"),
    (Call, "invocation_expression object_creation_expression"),
    (Arguments, "argument_list attribute_argument_list"),
    (Annotation, "attribute"),
    (Text, "string_literal verbatim_string_literal interpolated_string_expression"),
    (Hole, "interpolation"),
    (Sum, "binary_expression"),
    (List, "collection_expression initializer_expression"),
    (Pair, "argument attribute_argument"),
    (Function, "method_declaration local_function_statement lambda_expression"),
    (Assign, "variable_declarator assignment_expression"),
    (First, "parenthesized_expression await_expression"),
    (Skip, "using_directive"),
];

pub const PHP: Table = &[
    (Name, "name variable_name"),
    (Member, "class_constant_access_expression member_access_expression"),
    (Call, "function_call_expression object_creation_expression"),
    (Method, "member_call_expression scoped_call_expression"),
    (Arguments, "arguments"),
    (Text, "string encapsed_string"),
    (Sum, "binary_expression"),
    (List, "array_creation_expression"),
    (Pair, "argument array_element_initializer"),
    (Function, "anonymous_function arrow_function method_declaration function_definition"),
    (Assign, "assignment_expression"),
    (First, "parenthesized_expression"),
    (Include, "require_expression require_once_expression include_expression"),
    (Skip, "namespace_use_declaration"),
];

pub const RUBY: Table = &[
    (Name, "identifier constant"),
    (Method, "call"),
    (Arguments, "argument_list"),
    (Text, "string simple_symbol bare_symbol bare_string"),
    (Hole, "interpolation"),
    (List, "array symbol_array string_array hash"),
    (Pair, "pair"),
    (Function, "do_block block method"),
    (Assign, "assignment"),
];

pub const SWIFT: Table = &[
    (Name, "simple_identifier"),
    (Member, "navigation_expression"),
    (Call, "call_expression"),
    (Arguments, "call_suffix value_arguments"),
    (Text, "line_string_literal"),
    (List, "array_literal"),
    (Pair, "value_argument"),
    (Function, "function_declaration lambda_literal"),
    (Assign, "property_declaration"),
    (Last, "try_expression await_expression"),
    (Skip, "import_declaration"),
];
