//! What each language marks as callable from another, and what it declares to be written in another.

use std::ops::Range;

use codegraph_extract::{Node, Walker};
use codegraph_facts::{
    Decl, DeclFlags, DeclId, EdgeKind, Expr, ExprId, Name, NodeKind, Space, SymbolFlags, SymbolId, Wire, WireKind,
};
use memchr::memmem;
use rustc_hash::FxHashMap;

use super::places::Places;
use super::values::last_word;
use super::{C, JAVASCRIPT, LOADER, Offers, PYTHON, REACT_NATIVE, TAURI};
use crate::shared::text::{is_word_char, pascal_case, unquoted};

/// How far up from an entry its table is looked for, past any `#if` around it.
const MAX_CONDITIONS: usize = 6;
const REACT_MACROS: [&str; 3] = ["RCT_EXPORT_METHOD", "RCT_REMAP_METHOD", "RCT_EXPORT_BLOCKING_SYNCHRONOUS_METHOD"];

/// The name of `#[name("text", key = "text", word)]`, and its arguments as key and text.
pub fn attribute(text: &str) -> (&str, impl Iterator<Item = (&str, &str)>) {
    let inside = text.trim_start_matches(['#', '[']).trim_end_matches(']');
    // What a condition or `unsafe` wraps is the attribute that counts.
    let inside =
        inside.strip_prefix("unsafe(").or(inside.strip_prefix("cfg_attr(").and_then(after_condition)).unwrap_or(inside);
    let (name, arguments) = inside.split_at(inside.find(['(', '=']).unwrap_or(inside.len()));
    let mut is_quoted = false;
    let arguments = arguments.trim_start_matches(['(', '=']).trim_end_matches(')').split(move |letter| {
        is_quoted ^= letter == '"';
        letter == ',' && !is_quoted
    });
    let pair = |argument| match str::split_once(argument, '=').filter(|(key, _)| !key.contains('"')) {
        Some((key, value)) => (key.trim(), unquoted(value.trim())),
        None => ("", unquoted(argument.trim())),
    };
    (last_word(name), arguments.map(pair))
}

fn after_condition(text: &str) -> Option<&str> {
    let mut depth = 0;
    let comma = text.find(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ',' && depth == 0
    });
    Some(text[comma? + 1..].trim_start())
}

fn has(w: &Walker<'_>, names: &[&str]) -> bool {
    names.iter().any(|name| w.facts.find(Name::new(name)).is_some())
}

fn camel_case(name: &str) -> String {
    let pascal = pascal_case(name);
    name.chars().take(1).chain(pascal.chars().skip(1)).collect()
}

fn state(w: &mut Walker<'_>, kind: WireKind, name: &str, symbol: SymbolId) {
    let (mut wire, own) = (Wire::new(kind), w.facts.symbols[symbol.index()]);
    (wire.label, wire.text, wire.symbol) = (w.facts.intern(C), w.facts.intern(name), symbol);
    (wire.line, wire.column) = (own.name_line, own.name_column);
    w.facts.wires.push(wire);
}

fn export_to_c(w: &mut Walker<'_>, offers: &mut Offers, name: &str, symbol: SymbolId) {
    offers.function(&mut w.facts, C, name, symbol, ExprId::UNKNOWN);
    state(w, WireKind::Supply, name, symbol);
}

fn instance_of(w: &mut Walker<'_>, class: DeclId) -> ExprId {
    let class = w.facts.add(Expr::Decl(class));
    w.facts.add(Expr::Instance(class))
}

/// The attributes above a Rust item.
#[derive(Clone, Copy)]
struct Attributes<'t>(Node<'t>);

impl<'t> Attributes<'t> {
    fn texts(self) -> impl Iterator<Item = &'t str> {
        self.0.before().take_while(|sibling| sibling.is("attribute_item")).map(Node::text)
    }

    fn has(self, name: &str) -> bool {
        self.texts().any(|text| attribute(text).0 == name)
    }

    fn has_word(self, word: &str) -> bool {
        self.texts().any(|text| attribute(text).1.any(|(key, value)| key == word || key.is_empty() && value == word))
    }

    /// The name that other languages see.
    fn name(self, bridge: &str) -> String {
        let own = self.0.field("name").map_or("", Node::text).trim_start_matches("r#");
        let key = if bridge == PYTHON { "name" } else { "js_name" };
        let renamed = self.texts().find_map(|text| attribute(text).1.find(|argument| argument.0 == key));
        match renamed {
            Some((_, name)) => name.to_owned(),
            None if self.has("napi") && self.0.is("function_item") && bridge != PYTHON => camel_case(own),
            None => own.to_owned(),
        }
    }

    fn bridges(self) -> impl Iterator<Item = &'static str> {
        let marks =
            [(PYTHON, &["pyfunction", "pyfn", "pyclass", "pymethods"][..]), (JAVASCRIPT, &["wasm_bindgen", "napi"])];
        marks.into_iter().filter(move |(_, names)| names.iter().any(|name| self.has(name))).map(|mark| mark.0)
    }
}

pub fn rust(w: &mut Walker<'_>, root: Node<'_>) {
    let marks = ["pyfunction", "pyclass", "pymethods", "pymodule", "wasm_bindgen", "napi"];
    let has_text = |text: &&str| memmem::find(w.source().as_bytes(), text.as_bytes()).is_some();
    if !has(w, &marks) && !["extern \"", "extern {", "::command", "#[command", "pyo3"].iter().any(has_text) {
        return;
    }
    let (places, mut offers) = (Places::of(w), Offers::default());
    let items: Vec<Node<'_>> =
        root.descendants().filter(|node| node.kind().ends_with("_item") && !node.is("attribute_item")).collect();
    let symbol_of = |w: &mut Walker<'_>, item: Node<'_>| places.symbol_named_at(w, item.field("name")?.range().start);
    let mut classes: FxHashMap<(&str, &str), DeclId> = FxHashMap::default();
    for &item in items.iter().filter(|item| matches!(item.kind(), "struct_item" | "enum_item")) {
        for (bridge, symbol) in Attributes(item).bridges().zip(symbol_of(w, item).into_iter().cycle()) {
            let class = offers.class(&mut w.facts, bridge, &Attributes(item).name(bridge), symbol);
            classes.insert((bridge, item.field("name").map_or("", Node::text)), class);
        }
    }
    for &item in &items {
        let (attributes, own) = (Attributes(item), item.field("name").map_or("", Node::text));
        let around = item.parent().and_then(Node::parent);
        let owner = around.filter(|around| around.is("impl_item"));
        let Some(symbol) = symbol_of(w, item) else { continue };
        if attributes.has("pymodule") {
            offers.module(&mut w.facts, PYTHON, last_word(&attributes.name(PYTHON)));
        }
        let is_plain_extern = |block: Node<'_>| block.is("foreign_mod_item") && !Attributes(block).has("wasm_bindgen");
        let linked =
            |key: &str| attributes.texts().find(|it| attribute(it).0 == key).and_then(|it| attribute(it).1.next());
        if item.is("function_signature_item") && around.is_some_and(is_plain_extern) {
            state(w, WireKind::Send, linked("link_name").map_or(own, |name| name.1), symbol);
        }
        if !item.is("function_item") {
            continue;
        }
        if attributes.has("no_mangle") || attributes.has("export_name") {
            export_to_c(w, &mut offers, linked("export_name").map_or(own, |name| name.1), symbol);
        }
        if attributes.has("command") && !attributes.texts().any(|text| text.contains("poise")) {
            offers.function(&mut w.facts, TAURI, own, symbol, ExprId::UNKNOWN);
        }
        for bridge in Attributes(owner.unwrap_or(item)).bridges() {
            let type_name = owner.and_then(|owner| owner.field("type")).map(|name| last_word(name.text()));
            let class = type_name.map(|name| {
                *classes
                    .entry((bridge, name))
                    .or_insert_with(|| offers.class(&mut w.facts, bridge, name, SymbolId::NONE))
            });
            let mut written = item.field("return_type").map_or("", Node::text).split(|letter| !is_word_char(letter));
            let is_plain = !written.clone().any(|word| matches!(word, "Vec" | "HashMap"));
            let made =
                written.find_map(|word| if word == "Self" { class } else { classes.get(&(bridge, word)).copied() });
            let result = made.filter(|_| is_plain).map_or(ExprId::UNKNOWN, |made| instance_of(w, made));
            let name = attributes.name(bridge);
            match class {
                None => offers.function(&mut w.facts, bridge, &name, symbol, result),
                Some(class) if attributes.has("new") || attributes.has_word("constructor") => {
                    let constructor = Offers::member(&mut w.facts, class, Decl::CONSTRUCTOR, symbol, ExprId::UNKNOWN);
                    w.flag(constructor, DeclFlags::CONSTRUCTOR);
                }
                Some(class) if attributes.has("getter") || attributes.has_word("getter") => {
                    let getter = Offers::member(&mut w.facts, class, name.trim_start_matches("get_"), symbol, result);
                    w.flag(getter, DeclFlags::GETTER);
                }
                Some(class) => _ = Offers::member(&mut w.facts, class, &name, symbol, result),
            }
        }
    }
    offers.finish(&mut w.facts);
}

/// The functions of a file by name, for tables that list them.
fn functions(w: &Walker<'_>) -> FxHashMap<String, SymbolId> {
    let symbols = w.facts.symbols.iter().enumerate();
    let bodies = symbols.filter(|(_, symbol)| symbol.kind().is_callable() && !symbol.is(SymbolFlags::DECLARATION));
    bodies.map(|(index, symbol)| (w.facts.text(symbol.name).to_owned(), SymbolId::at(index))).collect()
}

/// Each place where a text follows a mark, with the word that it starts with.
fn after<'s>(source: &'s str, mark: &'static str) -> impl Iterator<Item = (&'s str, Range<usize>)> {
    memmem::find_iter(source.as_bytes(), mark).map(move |at| {
        let start = source.len() - source[at + mark.len()..].trim_start_matches(['(', '"', ' ']).len();
        let word = source[start..].split(|letter| !is_word_char(letter)).next().unwrap_or_default();
        (word, start..start + word.len())
    })
}

/// Python's tables of methods, and the calls of pybind11 and nanobind.
pub fn c(w: &mut Walker<'_>, root: Node<'_>) {
    if !has(w, &["PyMethodDef", "PyModuleDef", "def"]) {
        return;
    }
    let (source, known, mut offers) = (w.source(), functions(w), Offers::default());
    for mark in ["PyInit_", "PYBIND11_MODULE", "NB_MODULE"] {
        after(source, mark).for_each(|(name, _)| offers.module(&mut w.facts, PYTHON, name));
    }
    // A type names its table of methods after its own name.
    let types: Vec<(usize, &str)> = memmem::find_iter(source.as_bytes(), ".tp_name")
        .map(|at| (at, last_word(source[at..].split('"').nth(1).unwrap_or_default())))
        .collect();
    let owners: FxHashMap<&str, &str> = after(source, ".tp_methods =")
        .filter_map(|(table, place)| Some((table, types[..types.partition_point(|it| it.0 < place.start)].last()?.1)))
        .collect();
    let (mut classes, places) = (FxHashMap::<&str, DeclId>::default(), Places::of(w));
    for node in root.descendants().filter(|node| matches!(node.kind(), "initializer_list" | "argument_list")) {
        let Some((name, function)) = node.first().filter(|it| it.is("string_literal")).zip(node.children().nth(1))
        else {
            continue;
        };
        let is_table = |table: &Node<'_>| table.field("type").is_some_and(|it| it.text().ends_with("PyMethodDef"));
        let table = node.ancestors().take(MAX_CONDITIONS).find(is_table).and_then(|table| table.field("declarator"));
        let table = table.map(|declarator| last_word(declarator.text().split('[').next().unwrap_or_default()));
        let is_bound = node.before().next().is_some_and(|callee| callee.text().ends_with(".def"));
        let owner = match table {
            Some(table) => owners.get(table).copied(),
            None if is_bound => node.parent().and_then(|call| call.text().split_once("class_<")?.1.split('"').nth(1)),
            None => continue,
        };
        let scope = match owner {
            Some(owner) => {
                *classes.entry(owner).or_insert_with(|| offers.class(&mut w.facts, PYTHON, owner, SymbolId::NONE))
            }
            None => offers.scope(&mut w.facts, PYTHON),
        };
        let name = unquoted(name.text());
        // For a closure, or a function of another file, the entry is what Python calls, and it leads on from there.
        let symbol = known.get(last_word(function.text())).filter(|_| !function.is("lambda_expression")).copied();
        let symbol = symbol.unwrap_or_else(|| places.carve(w, NodeKind::Function, name, node.range()));
        Offers::member(&mut w.facts, scope, name, symbol, ExprId::UNKNOWN);
    }
    offers.finish(&mut w.facts);
}

pub fn go(w: &mut Walker<'_>, _: Node<'_>) {
    if has(w, &["C"]) {
        let (known, mut offers) = (functions(w), Offers::default());
        for (name, &symbol) in after(w.source(), "\n//export ").filter_map(|(name, _)| Some((name, known.get(name)?))) {
            export_to_c(w, &mut offers, name, symbol);
        }
        offers.finish(&mut w.facts);
    }
}

/// React Native's modules, which state their name in `getName`.
pub fn jvm(w: &mut Walker<'_>, _: Node<'_>) {
    if !has(w, &["ReactMethod", "ReactModule"]) {
        return;
    }
    let (source, places) = (w.source(), Places::of(w));
    let Some((_, getter)) = after(source, "getName()").next() else { return };
    let given = source[getter.start..]
        .split(['}', ';'])
        .next()
        .unwrap_or_default()
        .trim_start_matches(|c| c != '=' && c != '{');
    let given = given.trim_start_matches(['{', '=']).trim_start().lines().next().unwrap_or_default();
    let constant = || source.split_once(&format!("{} = \"", last_word(given)))?.1.split('"').next();
    let Some(name) = given.split('"').nth(1).or_else(constant) else { return };
    let owner = w.facts.symbols[places.symbol_at(w, getter.start - 2).index()].parent;
    let is_exported = |at: usize| {
        let span = w.spans()[at].clone();
        w.facts.symbols[at].is(SymbolFlags::OVERRIDE)
            || source[span.start as usize..span.end as usize].contains("@ReactMethod")
    };
    let is_method =
        |&at: &usize| { w.facts.symbols[at].parent } == owner && w.facts.symbols[at].kind() == NodeKind::Method;
    let methods = (0..w.facts.symbols.len()).filter(is_method).filter(|&at| is_exported(at));
    let methods = methods.map(|at| (w.facts.text(w.facts.symbols[at].name).to_owned(), SymbolId::at(at))).collect();
    react_native_module(w, name, owner, methods);
}

/// React Native's modules, whose macros were rewritten as plain methods for the grammar.
pub fn objective_c(w: &mut Walker<'_>, _: Node<'_>) {
    let source = w.source();
    let Some((given, place)) = after(source, "RCT_EXPORT_MODULE").next() else { return };
    let class = after(&source[..place.start], "@implementation ").last().map_or("", |(class, _)| class);
    let name = if given.is_empty() { class.trim_start_matches("RCT") } else { given };
    let places = Places::of(w);
    let exported = REACT_MACROS.into_iter().flat_map(|mark| after(source, mark));
    let methods = exported.map(|(method, place)| (method.to_owned(), places.symbol_at(w, place.start))).collect();
    react_native_module(w, name, places.symbol_at(w, place.start), methods);
}

fn react_native_module(w: &mut Walker<'_>, name: &str, symbol: SymbolId, methods: Vec<(String, SymbolId)>) {
    let mut offers = Offers::default();
    let module = offers.class(&mut w.facts, REACT_NATIVE, name, symbol);
    w.flag(module, DeclFlags::LITERAL);
    for (name, method) in methods {
        Offers::member(&mut w.facts, module, &name, method, ExprId::UNKNOWN);
    }
    offers.finish(&mut w.facts);
}

/// Makes `NativeModules` the bridge to React Native's modules, and notes a generated loader of a native module.
pub fn javascript(w: &mut Walker<'_>, root: Node<'_>) {
    if has(w, &["nativeBinding"]) && w.source().contains(".node") {
        w.facts.set(LOADER, "");
    }
    let Some(name) = w.facts.find(Name::new("NativeModules")) else { return };
    let imported = w.facts.references.iter().filter(|it| { it.name } == name && it.kind() == EdgeKind::Imports);
    if let Some(expr) = imported.map(|reference| reference.expr).find(|expr| expr.is_known()) {
        let bridge = w.facts.intern(REACT_NATIVE);
        w.facts.replace(expr, Expr::Module(bridge));
        look_past_types(w, root, expr);
    }
}

/// A type that is written for a native module only describes it. In this file, a value of that type is the module first.
fn look_past_types(w: &mut Walker<'_>, root: Node<'_>, bridge: ExprId) {
    let places = Places::of(w);
    for node in root.descendants().filter(|node| node.is("member_expression")) {
        let Some(name) = node.text().strip_prefix("NativeModules.").filter(|name| name.chars().all(is_word_char))
        else {
            continue;
        };
        let written =
            node.parent().and_then(|outer| if outer.is("as_expression") { outer.last() } else { outer.field("type") });
        let Some(first) = written.and_then(|written| places.references_in(w, written.range()).first().copied()) else {
            continue;
        };
        let (typed, module) = (w.instance(first.expr), w.implied_member(bridge, name, Space::TERM));
        if let described @ Expr::Instance(_) = w.facts.expr(typed) {
            let parts = [module, w.facts.add(described)];
            let both = Expr::Both(w.facts.list(&parts));
            w.facts.replace(typed, both);
        }
    }
}
