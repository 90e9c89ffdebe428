//! Names by prefix, part and spelling.

use fastrand::Rng;

use crate::{indexed, sync};

#[test]
fn names_are_found_in_any_case_and_only_while_they_exist() {
    let (host, mut index) =
        indexed(&[("a.py", "def getUser(): pass\ndef Größe(): pass\n"), ("b.py", "class GetUsers: pass")]);
    let view = index.view();
    assert_eq!((view.named("getuser").len(), view.named_ignoring_case("GETUSER").len()), (0, 1));
    assert_eq!(view.named_ignoring_case("GRÖßE"), view.named("Größe"));
    assert_eq!(view.names_starting_with("GetU", 9), ["getuser", "getusers"]);
    assert_eq!(view.names_containing("ÖßE", 9), ["größe"]);
    assert_eq!(view.names_near("getsuer", 2), [("getuser".to_owned(), 1), ("getusers".to_owned(), 2)]);

    host.write("a.py", "def getUnit(): pass\n");
    sync(&mut index);
    assert_eq!(index.view().names_starting_with("getu", 2), ["getunit", "getusers"]);
    assert_eq!(index.view().named("getUser"), []);
}

/// There are enough names to fill several sets.
#[test]
fn searches_agree_with_trying_every_name() {
    let mut random = Rng::with_seed(1);
    let mut word = |shortest| (0..random.usize(shortest..10)).map(|_| random.char('u'..='z')).collect::<String>();
    let mut names: Vec<String> = (0..30_000).map(|_| word(2)).collect();
    let (_, index) =
        indexed(&[("a.py", &names.iter().map(|name| format!("def {name}(): pass\n")).collect::<String>())]);
    names.push("a.py".into());
    names.sort();
    names.dedup();
    assert!(names.len() > 17_000);

    for asked in (0..25).map(|_| word(1)) {
        let such_that =
            |test: &dyn Fn(&str) -> bool| names.iter().filter(|name| test(name)).cloned().collect::<Vec<_>>();
        assert_eq!(index.view().names_starting_with(&asked, usize::MAX), such_that(&|name| name.starts_with(&asked)));
        assert_eq!(index.view().names_containing(&asked, usize::MAX), such_that(&|name| name.contains(&asked)));
        let mut near: Vec<_> =
            names.iter().map(|name| (name.clone(), edits(name.as_bytes(), asked.as_bytes()))).collect();
        near.retain(|name| name.1 <= 2);
        near.sort_by_key(|name| name.1);
        assert_eq!(index.view().names_near(&asked, 2), near, "{asked}");
    }
}

/// The optimal string alignment distance, by the textbook's table.
fn edits(a: &[u8], b: &[u8]) -> u32 {
    let mut table = [[0; 11]; 11];
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            table[i][j] = if i == 0 || j == 0 {
                (i + j) as u32
            } else {
                let is_swap = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
                let swapped = if is_swap { table[i - 2][j - 2] + 1 } else { u32::MAX };
                let replaced = table[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1]);
                swapped.min(replaced).min(table[i - 1][j] + 1).min(table[i][j - 1] + 1)
            };
        }
    }
    table[a.len()][b.len()]
}
