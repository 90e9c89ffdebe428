//! What a framework joins by a string where the language would use a name: a URL, an event, a foreign function.

use strum::FromRepr;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::{ExprId, SymbolId, Text, WireId};

/// One statement about routes or bridges. Its [kind](WireKind) says which fields count.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C, packed)]
pub struct Wire {
    pub text: Text,
    /// HTTP methods joined by `|`, or the name of a bridge.
    pub label: Text,
    pub symbol: SymbolId,
    pub expr: ExprId,
    pub parent: WireId,
    pub subject: WireId,
    pub line: u32,
    pub column: u16,
    pub flags: WireFlags,
    kind: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum WireKind {
    /// A router or a prefix: all that is under it has `text` in its path.
    Group,
    /// A group that is also the route `symbol`, for the methods in `label`.
    Route,
    /// A group that stands for the router that `expr` names.
    Outer,
    /// The group `subject` is under `parent`.
    Nest,
    /// The router that `expr` names is under `parent`. Without one, it is that of the file whose path ends in `text`.
    Mount,
    /// The group `subject` is the router that others know as `symbol`, or as what `expr` names.
    Anchor,
    /// The constant that `expr` names takes the place of `text` in the file's paths.
    Fill,
    /// The route or listener `symbol` hands over to what `expr` names. A tuple lists candidates.
    Handler,
    /// `symbol` asks for the URL `text`, with the method in `label`.
    Request,
    /// `symbol` calls what the bridge `label` offers under the name `text`.
    Send,
    /// `symbol` is the body of what the languages behind the bridge `label` only declare as `text`.
    Supply,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(transparent)]
pub struct WireFlags(u8);

bitflags::bitflags! {
    impl WireFlags: u8 {
        /// A path of just `/` adds a slash to its prefix.
        const KEEPS_SLASH = 1;
        /// No prefix goes before this path.
        const ABSOLUTE = 1 << 1;
        /// This prefix takes the place of the one that a router under it has of its own.
        const REPLACES = 1 << 2;
        /// A prefix for the whole application.
        const GLOBAL = 1 << 3;
        /// Comes under the nearest global prefix.
        const UNDER_GLOBAL = 1 << 4;
        /// Added for the place of the file, and not for its content. These wires and their symbols come last.
        const BY_PATH = 1 << 5;
        /// A request through a client that may have a base URL of its own.
        const RELATIVE = 1 << 6;
        /// `[controller]` and `[action]` in the path stand for the names of the handler and its type.
        const NAMES_HANDLER = 1 << 7;
    }
}

impl Wire {
    /// The name of a bridge starts with this, as no name or import does. A file's scope of that name is what it offers.
    pub const BRIDGE: &str = "@@";
    /// What every bridge scope binds, so that one look-up tells whether a project has the bridge at all.
    pub const ANY_OFFER: &str = "@any";
    /// A native module is offered under its name after this.
    pub const MODULE: &str = "@module ";
    /// The method of a route that takes all of them.
    pub const ANY_METHOD: &str = "ANY";
    /// The method of a route that shows a page and answers no program's request.
    pub const PAGE: &str = "PAGE";

    pub fn new(kind: WireKind) -> Self {
        Self {
            text: Text::EMPTY,
            label: Text::EMPTY,
            symbol: SymbolId::NONE,
            expr: ExprId::UNKNOWN,
            parent: WireId::NONE,
            subject: WireId::NONE,
            line: 1,
            column: 0,
            flags: WireFlags::empty(),
            kind: kind as u8,
        }
    }

    pub fn kind(&self) -> WireKind {
        WireKind::from_repr(self.kind).unwrap_or(WireKind::Group)
    }

    pub fn is(&self, flags: WireFlags) -> bool {
        { self.flags }.intersects(flags)
    }
}

/// A URL's path under a prefix. It starts with a slash, and has just one between the two.
pub fn join_url(prefix: &str, path: &str, flags: WireFlags) -> String {
    let prefix = if flags.contains(WireFlags::ABSOLUTE) { "" } else { prefix };
    if path.is_empty() || path == "/" && !flags.contains(WireFlags::KEEPS_SLASH) {
        return if prefix.is_empty() { "/" } else { prefix }.to_owned();
    }
    [prefix.trim_end_matches('/'), "/", path.trim_start_matches('/')].concat()
}
