//! The floor under indexing: reads and parses the files named on standard input, and keeps nothing.
//!
//! It has the indexer's grammars and threads, and tree-sitter as it comes. It prints the milliseconds that it took.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::time::Instant;
use std::{fs, io};

use codegraph_languages::{Language, decode};

fn main() -> io::Result<()> {
    let mut paths = io::stdin().lines().collect::<io::Result<Vec<String>>>()?;
    // Largest first, so that no thread is left alone with a long file.
    paths.sort_by_cached_key(|path| Reverse(fs::metadata(path).map_or(0, |file| file.len())));
    let queue = Mutex::new(paths.iter());
    let next = || queue.lock().expect("no thread has failed").next();
    let began = Instant::now();
    codegraph_workspace::in_parallel(paths.len(), &|| {
        while let Some(path) = next() {
            let content = fs::read(path).expect("an indexed file can be read");
            if let Some(language) = Language::of_path(path) {
                language.dialect(&content).parse(&decode(&content));
            }
        }
    });
    println!("{}", began.elapsed().as_millis());
    Ok(())
}
