//! What both fuzz targets do with an index once they have one.

use codegraph_facts::terms::Term;
use codegraph_index::View;
use codegraph_tools::{Project, Registry};
use serde_json::json;

/// Reads the view in every way, directly and through each tool. Any answer will do, but not a panic or a hang.
pub fn ask_everything(view: &View, json: bool) {
    view.counts();
    for file in view.files() {
        view.source(file.id);
        view.whole_facts(file.id);
        view.is_deprioritized(file.path);
        view.possible_in(file.id).for_each(|possible| _ = view.possible_named(possible.name).count());
        for node in view.nodes_of(file.id).take(50) {
            view.by_public_id(&view.public_id(node.id));
            view.named(view.name(node.id));
            view.postings(Term::of(view.name(node.id))).count();
            view.parent(node.id);
            view.incoming(node.id).chain(view.outgoing(node.id)).for_each(|edge| _ = view.qualified_name(edge.source));
        }
    }
    view.names_near("setle", 2);
    view.names_containing("e", 10);

    let values =
        json!({ "query": "Cart.pay settle", "task": "pay", "symbol": "settle", "from": "pay", "to": "settle" });
    for tool in Registry::default().tools() {
        let takes = |name: &str| tool.parameters.iter().any(|parameter| parameter.name() == name);
        let arguments = values.as_object().into_iter().flatten().filter(|(name, _)| takes(name));
        let arguments = arguments.map(|(name, value)| (name.clone(), value.clone())).collect();
        let _ = tool.ask(&Project::in_memory(view), &arguments, json);
    }
}
