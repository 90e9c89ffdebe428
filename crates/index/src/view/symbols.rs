//! Symbols, by their number and by their public id.

use codegraph_facts::{Facts, FileId, NodeKind, Symbol, SymbolFlags, SymbolId};
use xxhash_rust::xxh3::xxh3_128;
use zerocopy::{FromBytes, Immutable, IntoBytes};

use crate::View;
use crate::layer::{NodeRow, key_of, name_of};

/// A symbol's number, below [`View::node_bound`]. It carries no order: an updated index numbers its symbols otherwise
/// than a fresh one, so break ties by path and [`Node::symbol`].
///
/// A symbol keeps its number when its file is edited, which is why edges into that file need no update.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, FromBytes, IntoBytes, Immutable)]
#[repr(transparent)]
pub struct NodeId(pub u32);

impl NodeId {
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// What is known of a symbol without opening its file's facts.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub id: NodeId,
    pub file: FileId,
    pub symbol: SymbolId,
    pub kind: NodeKind,
    pub flags: SymbolFlags,
}

impl View {
    /// For an id that this view gave out. To try any number, use [`try_node`](Self::try_node).
    #[inline]
    pub fn node(&self, id: NodeId) -> Node {
        self.try_node(id).unwrap_or_else(|| Node::from(NodeRow { id, ..NodeRow::default() }))
    }

    #[inline]
    pub fn try_node(&self, id: NodeId) -> Option<Node> {
        let mut rows = self.stack.levels().filter_map(|(level, layer)| Some((level, layer.node(id)?)));
        rows.find(|(level, row)| self.stack.has_facts(*level, row.file)).map(|(_, row)| row.into())
    }

    #[inline]
    pub fn node_id(&self, file: FileId, symbol: SymbolId) -> NodeId {
        let number = self.stack.file(file).and_then(|(layer, row)| layer.number(&row, symbol));
        number.filter(|id| id.index() < self.node_bound()).unwrap_or_default()
    }

    /// In the order of [`Facts::symbols`].
    pub fn nodes_of(&self, file: FileId) -> impl Iterator<Item = Node> {
        let nodes =
            self.stack.file(file).into_iter().flat_map(|(layer, row)| layer.numbers(&row).map(|id| layer.node(id)));
        nodes
            .flatten()
            .filter(move |row| { row.file } == file && { row.id }.index() < self.node_bound())
            .map(Node::from)
    }

    #[inline]
    pub fn symbol(&self, id: NodeId) -> Symbol {
        let node = self.node(id);
        self.facts(node.file).symbol(node.symbol)
    }

    /// For a file, the last part of its path. For a route, its method and full path.
    #[inline]
    pub fn name(&self, id: NodeId) -> &str {
        let node = self.node(id);
        let route = (node.kind == NodeKind::Route).then(|| self.route(id)).flatten();
        route.map_or_else(|| self.name_in_facts(node), |route| &route.name)
    }

    #[inline]
    pub(super) fn name_in_facts(&self, node: Node) -> &str {
        let Some((layer, row)) = self.stack.file(node.file) else { return "" };
        let facts = layer.facts(&row);
        name_of(layer.path(&row), facts, node.symbol, &facts.symbol(node.symbol))
    }

    /// For a file, its path.
    pub fn qualified_name(&self, id: NodeId) -> String {
        match self.node(id) {
            Node { file, symbol: SymbolId::FILE, .. } => self.path(file).to_owned(),
            Node { kind: NodeKind::Route | NodeKind::Component, .. } => self.name(id).to_owned(),
            Node { file, symbol, .. } => self.facts(file).qualified_name(symbol),
        }
    }

    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        let node = self.node(id);
        self.facts(node.file).parent(node.symbol).map(|parent| self.node_id(node.file, parent))
    }

    /// `<kind>:<32 hex digits>`, the same on every host and wherever the symbol moves within its file.
    pub fn public_id(&self, id: NodeId) -> String {
        let node = self.node(id);
        format!("{}:{:032x}", node.kind, digest(self.path(node.file), self.facts(node.file), node.symbol))
    }

    pub fn by_public_id(&self, id: &str) -> Option<NodeId> {
        let (kind, digits) = id.split_once(':').filter(|(_, digits)| digits.len() == 32)?;
        let (kind, wanted) = (kind.parse::<NodeKind>().ok()?, u128::from_str_radix(digits, 16).ok()?);
        let key = (wanted >> 96) as u32;
        let files = self.stack.layers.iter().flat_map(|layer| layer.manifest.by_path.get(&layer.blocks, key));
        files.map(|[_, file]| FileId(file)).find_map(|file| {
            let (path, facts) = (self.path(file), self.facts(file));
            let is_wanted = |node: &Node| node.kind == kind && digest(path, facts, node.symbol) == wanted;
            self.nodes_of(file).find(is_wanted).map(|node| node.id)
        })
    }
}

/// It starts with the key of the path, which leads back to the file. So ids need no table, and cost nothing to index.
fn digest(path: &str, facts: Facts<'_>, id: SymbolId) -> u128 {
    let (symbol, name) = (facts.symbol(id), facts.qualified_name(id));
    let parts = [path.as_bytes(), name.as_bytes(), symbol.kind().as_str().as_bytes(), &symbol.ordinal.to_le_bytes()];
    u128::from(key_of(path)) << 96 | xxh3_128(&parts.join(&0)) >> 32
}

impl From<NodeRow> for Node {
    #[inline]
    fn from(NodeRow { id, file, symbol, flags, kind }: NodeRow) -> Self {
        Self { id, file, symbol, flags, kind: NodeKind::from_repr(kind).unwrap_or(NodeKind::Variable) }
    }
}
