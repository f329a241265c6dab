//! The fixture with the module of `tests/club`, which has a symbol of each kind that is renamed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Shop, copy_tree};

pub const CLUB: &str = "app/code/Teahouse/Club";

/// Each file with its bytes, and each folder.
pub type Tree = BTreeMap<PathBuf, Option<Vec<u8>>>;

pub fn shop() -> Shop {
    let shop = Shop::new();
    shop.add_module("Teahouse_Club", &[]);
    copy_tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join("club"), &shop.root);
    shop.index();
    shop
}

pub fn tree(root: &Path) -> Tree {
    let (mut tree, mut folders) = (Tree::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            tree.insert(path.strip_prefix(root).unwrap().to_owned(), fs::read(&path).ok());
            folders.extend(path.is_dir().then_some(path));
        }
    }
    tree
}

#[track_caller]
pub fn assert_same(tree: &Tree, expected: &Tree) {
    for path in tree.keys().chain(expected.keys()) {
        let [found, wanted] = [tree, expected].map(|it| it.get(path));
        let shown =
            [found, wanted].map(|it| it.map(|it| it.as_deref().map(String::from_utf8_lossy)));
        assert!(found == wanted, "{} is\n{:?}\nand not\n{:?}", path.display(), shown[0], shown[1]);
    }
}
