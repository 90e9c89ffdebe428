//! All that a view can say, in a form that two indexes of the same files must share.

use codegraph_facts::terms;
use codegraph_index::{Edge, NodeId, View};

/// Also checks that the view's look-ups agree with each other.
pub fn describe(view: &View) -> Vec<String> {
    let mut rows = vec![format!("{:?}", view.counts()), format!("{:?}", view.statistics())];
    rows.extend(view.skipped().iter().map(|skip| format!("skipped {skip:?}")));
    rows.extend(view.warnings().iter().cloned());
    rows.extend(view.names_starting_with("", usize::MAX).iter().map(|name| format!("name {name}")));
    let label =
        |id: NodeId| format!("{} {} {}", view.path(view.node(id).file), view.qualified_name(id), view.public_id(id));
    let edge = |Edge { source, target, kind, confidence, file, line, column }| {
        let receiver = view.receiver_at(file, line, column);
        format!(
            "{}:{line}:{column} {} {kind} {} {confidence} {receiver:?}",
            view.path(file),
            label(source),
            label(target)
        )
    };
    let mut all_terms = Vec::new();
    for file in view.files() {
        assert_eq!(view.file_at(file.path).map(|found| found.id), Some(file.id));
        assert_eq!(view.nodes_of(file.id).count(), file.symbol_count);
        rows.push(format!("file {} {} {:x}", file.path, file.language.id, file.content_hash));
        all_terms.extend(terms::postings(file.path, view.facts(file.id)).into_iter().map(|posting| posting.0));
        for node in view.nodes_of(file.id) {
            assert_eq!(view.node_id(file.id, node.symbol), node.id);
            assert_eq!(view.by_public_id(&view.public_id(node.id)), Some(node.id), "{}", label(node.id));
            assert_eq!(view.named(view.name(node.id)).iter().filter(|&&id| id == node.id).count(), 1);
            rows.push(format!("node {} {:?}", label(node.id), view.symbol(node.id)));
            rows.extend(view.outgoing(node.id).map(|found| format!("out {}", edge(found))));
            rows.extend(view.incoming(node.id).map(|found| format!("in {}", edge(found))));
        }
        for found in view.possible_in(file.id) {
            let namesakes = view.possible_named(found.name).count();
            rows.push(format!(
                "possible {}:{} {} {} of {namesakes}",
                found.line,
                found.column,
                label(found.source),
                found.name
            ));
        }
    }
    all_terms.sort();
    all_terms.dedup();
    for term in all_terms {
        let postings = view.postings(term);
        rows.extend(
            postings.map(|found| format!("{term:?} {} {:?} {}", view.path(found.file), found.presence, found.length)),
        );
    }
    assert!(!view.is_damaged());
    rows.sort();
    rows
}

#[track_caller]
pub fn assert_same(actual: &View, expected: &View, context: &str) {
    let (actual, expected) = (describe(actual), describe(expected));
    let only_in = |these: &[String], those: &[String]| -> Vec<String> {
        these.iter().filter(|row| those.binary_search(row).is_err()).take(8).cloned().collect()
    };
    assert!(
        actual == expected,
        "{context}\nextra: {:#?}\nmissing: {:#?}",
        only_in(&actual, &expected),
        only_in(&expected, &actual)
    );
}
