//! An index as bytes: whole, damaged, cut short, or from another version.

use codegraph_index::{Bytes, Error, Index};

use crate::graph::{assert_same, describe};
use crate::{SHOP, indexed, sync};

fn saved(index: &Index) -> Vec<u8> {
    let mut bytes = Vec::new();
    index.save(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_saved_snapshot_has_the_graph_and_the_sources_but_nothing_deleted() {
    let (host, mut index) = indexed(&SHOP);
    host.write("other.py", "def later(): pass\n");
    sync(&mut index);
    let bytes = saved(&index);
    assert!(!bytes.windows(9).any(|window| window == b"unrelated"));
    let loaded = Index::load(bytes.into()).unwrap();
    assert_same(loaded.view(), index.view(), "");
    assert_eq!(loaded.view().source(loaded.view().file_at("app.py").unwrap().id).unwrap(), SHOP[1].1);
}

#[test]
fn a_damaged_saved_snapshot_is_mended_from_its_sources_or_refused() {
    let (_, index) = indexed(&SHOP);
    let (bytes, expected) = (saved(&index), describe(index.view()));
    let index_start = bytes.windows(7).position(|window| window == b"CGINDEX").unwrap();
    for place in (0..bytes.len()).step_by(7) {
        let mut flipped = bytes.clone();
        flipped[place] ^= 0x40;
        for damaged in [flipped, bytes[..place].to_vec()] {
            match Index::load(damaged.into()) {
                Ok(loaded) => assert!(describe(loaded.view()) == expected, "at {place}"),
                Err(_) => assert!(place < index_start, "at {place}"),
            }
        }
    }
    assert!(matches!(Index::load(Bytes::from_static(b"PK\x03\x04")), Err(Error::NotASnapshot)));
}

#[test]
fn a_stored_index_reads_no_file_again_and_refuses_any_damage() {
    let (host, index) = indexed(&SHOP);
    let bytes = index.to_bytes();
    let mut restored = Index::from_bytes(host.clone(), bytes.clone().into()).unwrap();
    sync(&mut restored);
    assert_eq!(restored.revision(), 0);
    for place in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[place] ^= 1;
        assert!(Index::from_bytes(host.clone(), damaged.into()).is_err(), "at {place}");
    }
}

#[test]
fn damage_shows_when_it_is_read_and_not_before() {
    let filler: String = (0..2000).map(|number| format!("def filler{number}(): pass\n")).collect();
    let (host, index) = indexed(&[SHOP[0], ("filler.py", &filler)]);
    let mut layer = index.layers().next().unwrap().1.to_vec();
    let place = layer.windows(10).position(|window| window == b"filler1000").unwrap();
    layer[place] = b'k';

    let mut restored = Index::restore(host.clone(), &index.state(), |_| Some(layer.clone().into())).unwrap();
    assert_eq!(restored.view().named("round_cents").len(), 1);
    assert!(!restored.view().is_damaged());
    assert_eq!(restored.view().named("filler1000"), []);
    assert!(restored.view().is_damaged());
    host.write("new.py", "");
    assert!(matches!(restored.sync(&|_| {}), Err(Error::Damaged)));
}
