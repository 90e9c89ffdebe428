//! The questions that the libraries offer: as methods for Rust, and as unlisted tools for JavaScript.

mod tools;

use std::collections::HashSet;

use codegraph_index::{NodeId, View};
use codegraph_query::{Definition, calls, impact, search};
use codegraph_tools::{Map, Project, Registry};
use serde::Serialize;
use serde_json::{Value, json};

pub use codegraph_facts::{Confidence, EdgeKind, NodeKind, Visibility};
pub use codegraph_query::search::Filter;
pub use codegraph_tools::Error;
pub use codegraph_tools::json::{Edge, Node};
pub use tools::added_to;

/// A project's graph at one moment. It never changes, and a clone is cheap.
///
/// Symbols are named by [`Node::id`]. An id that no symbol has gives an empty result.
#[derive(Clone)]
pub struct Graph(View);

/// A symbol that a search found. A higher score is a better match.
#[derive(Serialize)]
pub struct Hit<'a> {
    pub node: Node<'a>,
    pub score: f32,
}

/// A caller or a callee, with the first call that links it.
#[derive(Serialize)]
pub struct Neighbour<'a> {
    pub node: Node<'a>,
    pub edge: Edge<'a>,
}

/// A symbol with its members, and all that depends on them.
#[derive(Default, Serialize)]
pub struct Impact<'a> {
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge<'a>>,
    /// The id of the symbol that was asked about.
    pub roots: Vec<String>,
}

impl From<View> for Graph {
    fn from(view: View) -> Self {
        Self(view)
    }
}

impl Graph {
    /// The best matches of a name, a part of one or a misspelling.
    pub fn search(&self, text: &str, filter: &Filter, limit: usize) -> Vec<Hit<'_>> {
        let found = search::search(&self.0, text, filter, limit).into_iter().take(limit);
        found.map(|it| Hit { node: Node::of(&self.0, it.id), score: it.score }).collect()
    }

    pub fn node(&self, id: &str) -> Option<Node<'_>> {
        Some(Node::of(&self.0, self.0.by_public_id(id)?))
    }

    /// What calls a symbol, directly or through a member that it overrides, up to `depth` calls away. Nearest first.
    pub fn callers(&self, id: &str, depth: usize) -> Vec<Neighbour<'_>> {
        self.neighbours(id, depth, |it| calls::callers(&self.0, it).calls, |edge| edge.source)
    }

    /// What a symbol calls, up to `depth` calls away. Nearest first.
    pub fn callees(&self, id: &str, depth: usize) -> Vec<Neighbour<'_>> {
        self.neighbours(id, depth, |it| calls::callees(&self.0, it), |edge| edge.target)
    }

    /// What a change of a symbol can affect, up to `depth` steps away.
    pub fn impact(&self, id: &str, depth: usize) -> Impact<'_> {
        let view = &self.0;
        let Some(start) = view.by_public_id(id) else { return Impact::default() };
        let starts = impact::with_members(view, &[start]);
        let dependents = impact::dependents(view, &starts, depth);
        let ids = starts.iter().copied().chain(dependents.iter().map(|it| it.id));
        Impact {
            nodes: ids.map(|id| Node::of(view, id)).collect(),
            edges: dependents.iter().map(|it| Edge::of(view, &it.edge)).collect(),
            roots: vec![id.to_owned()],
        }
    }

    /// What to know before starting a task, as Markdown with source.
    pub fn context(&self, task: &str) -> Result<String, Error> {
        self.text("context", json!({ "task": task }))
    }

    /// The text of any tool that needs only the index. Names and arguments are those of MCP, without the prefix.
    pub fn text(&self, tool: &str, arguments: Value) -> Result<String, Error> {
        self.ask(tool, arguments, false)
    }

    /// The same as the tool's command prints it with `--json`.
    pub fn json(&self, tool: &str, arguments: Value) -> Result<Value, Error> {
        serde_json::from_str(&self.ask(tool, arguments, true)?).map_err(|error| Error::Failed(error.to_string()))
    }

    fn ask(&self, name: &str, arguments: Value, json: bool) -> Result<String, Error> {
        let tool =
            Registry::default().get(name).ok_or_else(|| Error::Argument(format!("there is no tool `{name}`")))?;
        let arguments: Map<_, _> =
            serde_json::from_value(arguments).map_err(|_| Error::Argument("arguments must be an object".into()))?;
        tool.ask(&Project::in_memory(&self.0), &arguments, json)
    }

    fn neighbours<'a>(
        &'a self,
        id: &str,
        depth: usize,
        sites: impl Fn(&Definition) -> Vec<calls::Site<'a>>,
        far_end: fn(&codegraph_index::Edge) -> NodeId,
    ) -> Vec<Neighbour<'a>> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        let mut level = Vec::from_iter(self.0.by_public_id(id));
        for _ in 0..depth.min(self.0.node_bound()) {
            let sites = level.iter().flat_map(|&id| sites(&Definition { id, roots: vec![id] }));
            let edges: Vec<_> = sites.filter_map(|site| site.edge).filter(|it| seen.insert(far_end(it))).collect();
            level = edges.iter().map(far_end).collect();
            let neighbour = |it| Neighbour { node: Node::of(&self.0, far_end(it)), edge: Edge::of(&self.0, it) };
            found.extend(edges.iter().map(neighbour));
        }
        found
    }
}
