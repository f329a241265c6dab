//! The snapshots that releases wrote: each folder in `tests/frozen` holds one.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::Itertools;
use serde_json::{Value, json};

use super::{HOW_TO_FREEZE, folder, may_freeze};
use crate::support::rivals::with_rivals;
use crate::support::sketch::draw;
use crate::support::{Shop, copy_tree, manifest};

pub const ARCHIVE: &str = "snapshot.tar.zst";
const SNAPSHOT: &str = "snapshot";

const SKETCHES: [&str; 5] = [
    include_str!("../wiring/di.txt"),
    include_str!("../graph/links.txt"),
    include_str!("../storefront/scripts.txt"),
    include_str!("../storefront/translations.txt"),
    include_str!("shop.txt"),
];

pub struct Sample {
    /// In the repository.
    pub folder: PathBuf,
    /// The fixture shop, whose snapshot is a whole copy of the sample's. Beside it lie the sample's
    /// archive, and this build's snapshot of the fixture as `fresh`.
    pub shop: Shop,
}

pub fn samples() -> &'static [Sample] {
    static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
        let entries = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
        entries.filter(|path| path.is_dir()).sorted().map(Sample::open).collect()
    });
    &SAMPLES
}

impl Sample {
    fn open(folder: PathBuf) -> Self {
        if !folder.join(SNAPSHOT).exists() && !folder.join(ARCHIVE).exists() {
            assert!(may_freeze(), "{} is empty; fill it with `{HOW_TO_FREEZE}`", folder.display());
            make(&folder);
        }
        let shop = Shop::new();
        copy_tree(&folder.join(SNAPSHOT), &shop.snapshot);
        fs::copy(folder.join(ARCHIVE), shop.beside(ARCHIVE)).unwrap();

        let model = &manifest_of(&shop.snapshot)["model"];
        shop.run(&["index", "-o", "fresh", "--model", model["name"].as_str().unwrap()]).succeeds();
        for blob in blobs_of(model) {
            fs::copy(shop.beside("fresh").join(&blob), shop.snapshot.join(&blob))
                .unwrap_or_else(|_| panic!("today's {} has no {}", model["name"], blob.display()));
        }
        Self { folder, shop }
    }
}

/// The shop of which a new sample is made.
pub fn sample_shop() -> Shop {
    let shop = with_rivals();
    for sketch in SKETCHES {
        draw(&shop, sketch);
    }
    shop.edit("app/etc/config.php", "'Lab_Off' => 1", "'Lab_Off' => 0");
    shop.write("app/code/Lab/Urn/Packed.php", [0; 64]);
    shop
}

/// The model's files are too large for the repository. Their names are their digests, so any
/// build's copies can take their place.
fn make(folder: &Path) {
    let shop = sample_shop();
    let faults = json!([{ "file": null, "line": 1, "message": "no start" }]);
    fs::write(shop.beside("report"), format!("magesnap:{faults}\n")).unwrap();
    let build =
        |command: &[&str]| shop.run(&[command, &["--php", "cat ../report"]].concat()).succeeds();
    build(&["snapshot", "save", ARCHIVE, "--no-vectors", "--snapshot", "without-vectors"]);
    build(&["index", "--vectors", "--engine", "rten"]);

    for blob in blobs_of(&manifest_of(&shop.snapshot)["model"]) {
        fs::remove_file(shop.snapshot.join(blob)).unwrap();
    }
    let snapshot = folder.join(SNAPSHOT);
    copy_tree(&shop.snapshot.join("blobs"), &snapshot.join("blobs"));
    fs::write(snapshot.join("manifest.json"), manifest(&shop.snapshot)).unwrap();
    fs::copy(shop.beside(ARCHIVE), folder.join(ARCHIVE)).unwrap();
}

pub fn manifest_of(snapshot: &Path) -> Value {
    serde_json::from_str(&manifest(snapshot)).unwrap()
}

fn blobs_of(model: &Value) -> impl Iterator<Item = PathBuf> {
    let blobs = model["blobs"].as_array().unwrap().iter();
    blobs.map(|blob| Path::new("blobs").join(blob["sha256"].as_str().unwrap()))
}
