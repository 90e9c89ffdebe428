//! Forged snapshots. Checksums are off in this build, since a forger would mend them.

#![no_main]

use std::sync::{Arc, LazyLock};

use codegraph_index::{Fold, Index, MemoryHost};

const FILES: [(&str, &str); 5] = [
    (
        "shop/till.py",
        "class Till:\n    def settle(self, x):\n        \"Takes the money.\"\n        return x.charge()\n",
    ),
    ("cart.py", "from shop.till import Till\nclass Cart(Till):\n    def pay(self):\n        self.settle(Till())\n"),
    ("Cargo.toml", "[package]\nname = \"shop\"\n"),
    (
        "src/lib.rs",
        "mod till;\ntrait Pay { fn pay(&self); }\nimpl Pay for till::Till { fn pay(&self) { self.settle() } }",
    ),
    ("src/till.rs", "pub struct Till;\nimpl Till { pub fn settle(&self) {} }\n"),
];

/// A saved snapshot, and a stored index of two layers.
static SOUND: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let host = Arc::new(MemoryHost::from_iter(FILES));
    let mut index = Index::new(host.clone());
    index.sync(&|_| {}).unwrap();
    host.write(FILES[0].0, ["def other(): pass\n", FILES[0].1].concat());
    index.sync(&|_| {}).unwrap();
    let mut saved = Vec::new();
    index.save(&mut saved).unwrap();
    [saved, index.to_bytes()]
});

// Random bytes would never pass for a snapshot, so the input is a list of changes to a sound one.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, changes)) = input.split_first() else { return };
    let is_saved = choice % 4 == 0;
    let mut bytes = SOUND[usize::from(!is_saved)].clone();
    for &[low, high, value] in changes.as_chunks().0 {
        let place = usize::from(u16::from_le_bytes([low, high])) % bytes.len();
        bytes[place] = value;
    }
    let host = Arc::new(MemoryHost::from_iter(FILES));
    let opened = if is_saved { Index::load(bytes.into()) } else { Index::from_bytes(host.clone(), bytes.into()) };
    let Ok(mut index) = opened else { return };
    codegraph_fuzz::ask_everything(index.view(), choice >= 0x80);

    // An update resolves against the forged facts.
    host.write("user.py", "from cart import Cart\nCart().settle(1)\n");
    host.write(FILES[4].0, "pub struct Till;");
    let _ = index.sync(&|_| {});
    if let Ok(fold) = Fold::of(index.view()) {
        index.adopt(fold);
        index.view().counts();
    }
});
