//! What a file returns, and which file `require` names.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, Decl, DeclId, EdgeKind, Expr, ExprId, Space};
use codegraph_resolve::{Files, Source, Target};

use crate::shared::paths;
use crate::shared::text::unquoted;

pub fn returning(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let value = w.lower(node.first());
    if w.scope() == DeclId::FILE {
        w.glob(value, BindingFlags::empty());
        w.bind_in(DeclId::FILE, Decl::CALL, value, Space::EXPORT, BindingFlags::empty());
    }
    w.returns(value);
    w.exit()
}

/// The argument is a dotted name, a relative path, or in Roblox a path of objects such as `script.Parent.Name`.
pub fn require(w: &mut Walker<'_>, argument: Node<'_>) -> ExprId {
    let specifier =
        if argument.is("string") { Some(unquoted(argument.text()).to_owned()) } else { object_path(w, argument) };
    let Some(specifier) = specifier else { return w.visit(argument) };
    let (module, name) = (w.module(&specifier), w.facts.intern(&specifier));
    w.refer_at(EdgeKind::Imports, name, argument.range().start, module);
    module
}

/// The alias that keeps the path of the object in a variable.
fn path_alias(name: &str) -> String {
    format!("{name}/")
}

/// Lets later paths start from a variable that holds an object of the project's tree.
pub fn note_object(w: &mut Walker<'_>, name: Node<'_>, value: Node<'_>) {
    if let Some(path) = object_path(w, value).filter(|path| path.starts_with(SCRIPT)) {
        let path = w.module(&path);
        w.alias(&path_alias(name.text()), path, Space::VALUE);
    }
}

const SCRIPT: &str = "script";

fn object_path(w: &mut Walker<'_>, node: Node<'_>) -> Option<String> {
    let (first, rest) = Some(node).filter(|node| node.is_path())?.text().split_once('.')?;
    let start = match w.local(&path_alias(first), Space::VALUE).map(|path| w.facts.expr(path)) {
        Some(Expr::Module(path)) => w.facts.text(path),
        _ if first == SCRIPT => SCRIPT,
        _ => return Some(rest.to_owned()),
    };
    let steps = rest.split('.').map(|step| if step == "Parent" { ".." } else { step });
    Some([start].into_iter().chain(steps).collect::<Vec<_>>().join("/"))
}

pub fn resolve<'a>(files: &mut dyn Files<'a>, from: Source<'a>, specifier: &str) -> Target<'a> {
    let own = paths::stem(from.path());
    let own = own.strip_suffix("/init").unwrap_or(own);
    let exact = match specifier.strip_prefix("script/").or(specifier.strip_prefix("@self/")) {
        Some(relative) => paths::join(own, relative),
        None if specifier.starts_with('.') => paths::join(paths::folder(own), specifier),
        None => None,
    };
    let path = exact.clone().unwrap_or_else(|| specifier.replace('.', "/"));
    let candidates = [".lua", ".luau", "/init.lua", "/init.luau"].map(|ending| [&path, ending].concat());
    paths::target(
        candidates
            .iter()
            .find_map(|path| if exact.is_some() { files.file(path) } else { paths::by_ending(files, from, path) }),
    )
}
