//! Turns a codebase into a graph of symbols and calls, and answers questions about it.
//!
//! A [`CodeGraph`] is a project on disk. It shares its index with the `codegraph` command. Each call of
//! [`graph`](CodeGraph::graph) gives a [`Graph`] that is as new as the files.
//!
//! ```
//! use codegraph::{CodeGraph, Filter};
//!
//! # let folder = tempfile::tempdir()?;
//! # let root = folder.path();
//! std::fs::write(root.join("money.py"), "def round_cents(x):\n    return round(x, 2)\n")?;
//! std::fs::write(root.join("cart.py"), "import money\ndef total(x):\n    return money.round_cents(x)\n")?;
//! std::fs::write(root.join("till.py"), "import cart\ndef settle():\n    cart.total(1)\n")?;
//!
//! let graph = CodeGraph::init(root)?.graph()?;
//! let id = &graph.search("roundCents", &Filter::default(), 1)[0].node.id;
//!
//! let callers: Vec<_> = graph.callers(id, 2).iter().map(|it| (it.node.name, it.edge.line)).collect();
//! assert_eq!(callers, [("total", 3), ("settle", 3)]);
//! assert!(graph.impact(id, 2).nodes.iter().any(|node| node.file_path == "till.py"));
//! assert!(graph.context("change how cents are rounded")?.contains("return round(x, 2)"));
//! assert_eq!(graph.json("files", serde_json::json!({}))?[0]["path"], "cart.py");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock};

use codegraph_workspace::{Options, Workspace};

pub use codegraph_api::{
    Confidence, Edge, EdgeKind, Error as ToolError, Filter, Graph, Hit, Impact, Neighbour, Node, NodeKind, Visibility,
};
pub use codegraph_workspace::{Error, Phase, Progress, Report};

type Observer = Arc<RwLock<Option<Box<dyn Fn(Progress) + Send + Sync>>>>;

/// A project on disk. Threads may share it, and other processes may use the same project meanwhile.
pub struct CodeGraph {
    workspace: Workspace,
    observer: Observer,
}

impl CodeGraph {
    /// Makes `root` a project, unless it is one. It is indexed at its first use.
    pub fn init(root: impl AsRef<Path>) -> Result<Self, Error> {
        Self::start(|options| Workspace::init(root.as_ref(), options))
    }

    /// The project at or above `path`.
    ///
    /// ```
    /// use codegraph::{CodeGraph, Error};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let root = folder.path();
    /// assert!(matches!(CodeGraph::open(root), Err(Error::NotIndexed(_))));
    /// CodeGraph::init(root)?.sync()?;
    ///
    /// std::fs::write(root.join("cart.py"), "def checkout(): pass")?;
    /// assert_eq!(CodeGraph::open(root)?.sync()?.files_added, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::start(|options| Workspace::open(path.as_ref(), options))
    }

    pub fn root(&self) -> &Path {
        self.workspace.root()
    }

    /// Builds the index from nothing. `progress` is called often, from any thread.
    ///
    /// ```
    /// use codegraph::{CodeGraph, Phase};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let root = folder.path();
    /// std::fs::write(root.join("cart.py"), "def checkout(): pass")?;
    /// let (sender, phases) = std::sync::mpsc::channel();
    /// let report = CodeGraph::init(root)?.index_all(move |progress| _ = sender.send(progress.phase))?;
    ///
    /// assert_eq!(report.files_added, 1);
    /// assert!(phases.iter().any(|phase| phase == Phase::Parsing));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn index_all(&self, progress: impl Fn(Progress) + Send + Sync + 'static) -> Result<Report, Error> {
        let observe = |observer| *self.observer.write().unwrap_or_else(PoisonError::into_inner) = observer;
        observe(Some(Box::new(progress)));
        let report = self.workspace.index_all();
        observe(None);
        report
    }

    /// Brings the index up to date and saves it. [`graph`](Self::graph) does not need this.
    pub fn sync(&self) -> Result<Report, Error> {
        self.workspace.sync()
    }

    /// The graph of the files as they are now.
    pub fn graph(&self) -> Result<Graph, Error> {
        self.workspace.read(|view| {
            // Its answers come after this call, when damage could no longer be mended by a rebuild.
            view.verify();
            view.clone().into()
        })
    }

    /// Follows file events, so that [`graph`](Self::graph) need not look at every file. Tells whether it can.
    ///
    /// ```
    /// use codegraph::{CodeGraph, Filter};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let root = folder.path();
    /// let project = CodeGraph::init(root)?;
    /// project.watch();
    /// assert!(project.graph()?.search("checkout", &Filter::default(), 5).is_empty());
    ///
    /// std::fs::write(root.join("cart.py"), "def checkout(): pass")?;
    /// assert_eq!(project.graph()?.search("checkout", &Filter::default(), 5).len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn watch(&self) -> bool {
        self.workspace.watch()
    }

    pub fn unwatch(&self) {
        self.workspace.unwatch();
    }

    fn start(open: impl FnOnce(Options) -> Result<Workspace, Error>) -> Result<Self, Error> {
        let observer = Observer::default();
        let current = Arc::clone(&observer);
        let tell = move |progress| current.read().iter().for_each(|it| it.iter().for_each(|tell| tell(progress)));
        Ok(Self { workspace: open(Options { force: false, progress: Some(Arc::new(tell)) })?, observer })
    }
}
