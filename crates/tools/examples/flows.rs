//! Measures how many of the functions on a flow `explore` shows.
//!
//! It takes a file of questions, such as `fitted.txt` beside it, and a folder that holds each project that the file
//! names. A function counts as shown if two of its lines are.

use std::path::Path;
use std::sync::Arc;

use codegraph_index::{DiskHost, Index, NodeId, STACK_SIZE, View};
use codegraph_query::question::Question;
use codegraph_query::relations::is_code;
use codegraph_query::{Weights, lookup};
use codegraph_tools::explore::{Budget, Exploration, explore};

fn main() {
    let [_, questions, projects] = &std::env::args().collect::<Vec<_>>()[..] else {
        eprintln!("usage: flows QUESTIONS PROJECTS");
        std::process::exit(2);
    };
    let questions = std::fs::read_to_string(questions).expect("the questions can be read");
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE);
        thread.spawn_scoped(scope, || measure(&questions, Path::new(projects))).expect("a thread can start");
    });
}

fn measure(questions: &str, projects: &Path) {
    let (weights, mut shown, mut sizes) = (Weights::default(), Vec::new(), Vec::new());
    for section in questions.split("\n# ").skip(1) {
        let lines: Vec<&str> = section.lines().collect();
        let name = lines[0].split(' ').next().unwrap_or_default();
        let mut index = Index::new(Arc::new(DiskHost::new(projects.join(name))));
        index.sync(&|_| {}).unwrap_or_else(|error| panic!("{name}: {error}"));
        let view = index.view();
        for flow in lines[1..].chunks_exact(2) {
            let question = Question::read(view, flow[0], &weights);
            let answer = explore(view, &question, &weights, Budget { chars: 12_000, files: 12 });
            sizes.push(answer.text.len());
            for hop in flow[1].split_whitespace() {
                let is_shown = lookup(view, hop).into_iter().any(|id| shows(view, &answer, id));
                shown.push(is_shown);
                if !is_shown {
                    println!("missing {hop}  {}", flow[0]);
                }
            }
        }
    }
    let percent = 100.0 * shown.iter().filter(|&&is_shown| is_shown).count() as f64 / shown.len() as f64;
    let mean = sizes.iter().sum::<usize>() / sizes.len();
    println!("{percent:.1}% of {} functions in {} flows, mean {mean} characters", shown.len(), sizes.len());
}

fn shows(view: &View, answer: &Exploration, id: NodeId) -> bool {
    let (node, symbol) = (view.node(id), view.symbol(id));
    let lines = answer.excerpts.iter().filter(|excerpt| excerpt.file == node.file).flat_map(|excerpt| &excerpt.lines);
    let has_body = is_code(node.kind) && !symbol.is(codegraph_facts::SymbolFlags::DECLARATION);
    has_body && lines.filter(|line| (symbol.start_line..=symbol.end_line).contains(line)).count() >= 2
}
