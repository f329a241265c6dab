//! Finds the shop from anywhere in its project, and the folder of its snapshot.

use std::path::{Path, PathBuf};
use std::{env, fs};

use itertools::Itertools;

pub const HELP: &str = "The shop [default: $MAGENTO_ROOT, else the one around the current folder]";

/// The root that is [`named`]. Otherwise the shop that holds the current folder, the only shop just
/// below it, the extension that holds it, or the current folder itself.
pub fn seek(given: Option<PathBuf>) -> PathBuf {
    let elsewhere = |here: PathBuf| around(&here).filter(|root| *root != here);
    named(given).or_else(|| elsewhere(env::current_dir().ok()?)).unwrap_or_else(|| ".".into())
}

/// The root that is given or in the environment.
pub fn named(given: Option<PathBuf>) -> Option<PathBuf> {
    given.or_else(|| variable("MAGENTO_ROOT"))
}

/// The snapshot's folder: the one that is named, else its place in `root`.
pub fn snapshot_folder(given: Option<PathBuf>, root: &Path) -> PathBuf {
    named_snapshot(given).unwrap_or_else(|| root.join(".magesnap/snapshot"))
}

/// The snapshot's folder that is given or in the environment.
pub fn named_snapshot(given: Option<PathBuf>) -> Option<PathBuf> {
    given.or_else(|| variable("MAGESNAP_SNAPSHOT"))
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// The same search from any folder.
pub fn around(here: &Path) -> Option<PathBuf> {
    let above = |is_root: fn(&Path) -> bool| here.ancestors().find(|folder| is_root(folder));
    let below = || {
        let folders = fs::read_dir(here).ok()?.flatten().map(|entry| entry.path());
        folders.filter(|folder| is_shop(folder)).exactly_one().ok()
    };
    let extension = || above(|folder| folder.join("registration.php").is_file());
    above(is_shop).map(Path::to_owned).or_else(below).or_else(|| extension().map(Path::to_owned))
}

fn is_shop(folder: &Path) -> bool {
    ["app/etc/config.php", "app/etc/di.xml"].iter().any(|file| folder.join(file).is_file())
        // The package from which Composer fills the root looks like a shop itself.
        && !folder.ends_with("magento2-base")
}
