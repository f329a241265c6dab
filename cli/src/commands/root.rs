//! Finds the shop from anywhere in its project.

use std::path::{Path, PathBuf};
use std::{env, fs};

use itertools::Itertools;
use magesnap_analysis::paths;

pub const HELP: &str = "The shop [default: $MAGENTO_ROOT, else the one around the current folder]";

/// The root that is given or in the environment. Otherwise the shop that holds the current folder,
/// the only shop just below it, or the extension that holds it.
pub fn seek(given: Option<PathBuf>) -> PathBuf {
    let is_given = given.is_some();
    let root = paths::root_or_default(given);
    match env::current_dir() {
        Ok(here) if !is_given && root == Path::new(".") => around(&here).unwrap_or(root),
        _ => root,
    }
}

fn around(here: &Path) -> Option<PathBuf> {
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
