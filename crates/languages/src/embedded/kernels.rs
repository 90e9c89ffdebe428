//! CUDA and Metal, which are C++ once their keywords and a kernel's launch settings are blanked.

use codegraph_extract::{Node, Role, Syntax, Walker};
use codegraph_facts::ExprId;

use super::markup::balanced;
use crate::c::{self, CLASSES, RULES, SHARED, SYNTAX};
use crate::language::{Language, Reader, linked};
use crate::shared::text::words;

pub static CUDA: Language = cpp("cuda", &["cu", "cuh"], &CUDA_SYNTAX);
pub static METAL: Language = cpp("metal", &["metal"], &METAL_SYNTAX);

const fn cpp(id: &'static str, extensions: &'static [&'static str], syntax: &'static Syntax) -> Language {
    let reader = Reader::Source { syntax, linked: linked!("cpp", tree_sitter_cpp::LANGUAGE), dialect: None };
    Language { id, extensions, grammar: Some("cpp"), reader, rules: &RULES }
}

static CUDA_SYNTAX: Syntax =
    Syntax { roles: &[SHARED, CLASSES, &[("call_expression", Role::Hook(launch))]], prepare: Some(cuda), ..SYNTAX };
static METAL_SYNTAX: Syntax = Syntax { roles: &[SHARED, CLASSES], prepare: Some(metal), ..SYNTAX };

const CUDA_KEYWORDS: &str = "__global__ __device__ __host__ __shared__ __constant__ __managed__ __restrict__ \
    __forceinline__ __noinline__ __grid_constant__ __launch_bounds__ __align__ __cluster_dims__ __maxnreg__";
const METAL_KEYWORDS: &str = "kernel vertex fragment device constant thread threadgroup threadgroup_imageblock ray_data \
    object_data";
/// Launch settings are a few short expressions.
const MAX_LAUNCH: usize = 1000;

fn blank(text: &mut [u8]) {
    text.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}

/// Blanks each stretch from `open` to `close`.
fn blank_between(source: &str, text: &mut [u8], [open, close]: [&str; 2]) {
    for (start, _) in source.match_indices(open) {
        let near = &source.as_bytes()[start..source.len().min(start + MAX_LAUNCH)];
        let length = memchr::memmem::find(near, close.as_bytes()).filter(|&it| !near[..it].contains(&b';'));
        blank(&mut text[start..length.map_or(start, |length| start + length + close.len())]);
    }
}

fn cuda(source: &str) -> Option<String> {
    let mut text = source.as_bytes().to_vec();
    let is_keyword = |word: &str| word.starts_with("__") && CUDA_KEYWORDS.split(' ').any(|keyword| keyword == word);
    for (start, word) in words(source).filter(|(_, word)| is_keyword(word)) {
        let after = &source.as_bytes()[start + word.len()..source.len().min(start + MAX_LAUNCH)];
        let arguments = if after.starts_with(b"(") { (balanced(after, *b"()") + 1).min(after.len()) } else { 0 };
        blank(&mut text[start..start + word.len() + arguments]);
    }
    blank_between(source, &mut text, ["<<<", ">>>"]);
    c::prepare(&String::from_utf8(text).ok()?)
}

fn metal(source: &str) -> Option<String> {
    let mut text = source.as_bytes().to_vec();
    for (start, word) in words(source).filter(|(_, word)| METAL_KEYWORDS.split(' ').any(|keyword| keyword == *word)) {
        // Before anything but a type, it is the name of a variable.
        if source[start + word.len()..].trim_start().starts_with(|it: char| it.is_alphabetic() || it == '_') {
            blank(&mut text[start..start + word.len()]);
        }
    }
    blank_between(source, &mut text, ["[[", "]]"]);
    c::prepare(&String::from_utf8(text).ok()?)
}

/// The settings between a kernel's name and its arguments may hold calls too.
fn launch(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if let Some((kernel, arguments)) = node.field("function").zip(node.field("arguments")) {
        let gap = w.source().get(kernel.range().end..arguments.range().start).unwrap_or_default();
        if let Some((space, settings)) = gap.trim_end().strip_suffix(">>>").and_then(|gap| gap.split_once("<<<")) {
            const LEAD: &str = "int _[] = {";
            let (text, offset) = (format!("{LEAD}{settings}}};"), kernel.range().end + space.len() + 3);
            w.embedded(node, (&text, LEAD.len()), offset, |w, root, _| {
                root.descendants().find(|it| it.is("initializer_list")).map(|list| w.visit(list))
            });
        }
    }
    c::call(w, node)
}
