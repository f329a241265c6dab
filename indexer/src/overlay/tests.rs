//! An overlay holds what a build of the saved files would.

use std::fs;
use std::path::Path;

use magesnap_format::Scope;
use magesnap_format::records::facts::Facts;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;
use crate::walk::WalkOptions;

#[derive(Debug, Clone)]
enum Edit {
    DropLine(Index),
    Rename(Index),
    Copy,
    Remove,
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        3 => any::<Index>().prop_map(Edit::DropLine),
        3 => any::<Index>().prop_map(Edit::Rename),
        1 => Just(Edit::Copy),
        1 => Just(Edit::Remove),
    ]
}

impl Edit {
    fn apply(&self, path: &str, text: &str) -> (String, Option<Vec<u8>>) {
        let mut lines = Vec::from_iter(text.split_inclusive('\n').chain([""]).map(str::to_owned));
        match self {
            Self::DropLine(line) => line.get_mut(&mut lines).clear(),
            Self::Rename(line) => *line.get_mut(&mut lines) = line.get(&lines).replace('e', "a"),
            Self::Copy => return (path.replace('.', "Twin."), Some(text.into())),
            Self::Remove => return (path.to_owned(), None),
        }
        (path.to_owned(), Some(lines.concat().into()))
    }
}

fn options(root: &Path, output: &Path) -> BuildOptions {
    BuildOptions {
        root: root.to_owned(),
        output: output.to_owned(),
        base: None,
        threads: None,
        model: None,
        force: false,
        walk: WalkOptions::default(),
        php: None,
        flags: Default::default(),
        carry_over: false,
    }
}

fn index(options: &BuildOptions) -> Snapshot {
    build::build(options, &Progress::silent()).unwrap();
    Snapshot::open(&options.output).unwrap()
}

/// All that an analysis can read.
fn contents(snapshot: &Snapshot) -> Vec<String> {
    let files = snapshot.files(Scope::All).unwrap().into_iter().map(|file| {
        assert_eq!(snapshot.file(&file.path).unwrap().unwrap().hash, file.hash);
        format!("{:?} {} {:?}", file.file, file.text().unwrap(), Facts::read(file).unwrap())
    });
    let linked = snapshot.manifest().linked.iter();
    files.chain(linked.map(|it| format!("{} {}", it.blob.role, it.content))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn equals_a_build_of_the_saved_files(edits in prop::collection::vec((any::<Index>(), edit()), 1..5)) {
        let folder = tempfile::tempdir().unwrap();
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/shop");
        let original = options(&fixture, &folder.path().join("original"));
        let base = index(&original);
        let files = base.files(Scope::All).unwrap();
        let own = Vec::from_iter(files.iter().filter(|file| file.class.own));

        let (mut unsaved, mut typed) = (Unsaved::new(), base.successor(base.manifest().clone()));
        for (file, edit) in edits {
            let path = &file.get(&own).path;
            unsaved.extend([edit.apply(path, &fs::read_to_string(fixture.join(path)).unwrap())]);
            typed = from_snapshot(&original, &typed, &unsaved).unwrap();
        }
        let walked = from_disk(&original, None, &unsaved, &Progress::silent()).unwrap();

        let copy = options(&folder.path().join("shop"), &folder.path().join("saved"));
        let mut all = Unsaved::new();
        let mut folders = vec![fixture.clone()];
        while let Some(inner) = folders.pop() {
            for path in fs::read_dir(inner).unwrap().map(|entry| entry.unwrap().path()) {
                match fs::read(&path) {
                    Ok(bytes) => drop(all.insert(walk::relative_to(&path, &fixture).unwrap(), Some(bytes))),
                    Err(_) => folders.push(path),
                }
            }
        }
        all.extend(unsaved);
        for (path, bytes) in all.into_iter().filter_map(|(path, bytes)| Some((copy.root.join(path), bytes?))) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        let saved = contents(&index(&copy));
        for overlay in [contents(&typed), contents(&walked)] {
            prop_assert_eq!(overlay.iter().zip(&saved).find(|(a, b)| a != b), None);
            prop_assert_eq!(overlay.len(), saved.len());
        }
    }
}
