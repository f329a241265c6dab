//! What a watch needs to know of a walk.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use super::rules::Rules;
use super::{Root, Tree, WalkOptions, links};

/// The folders that a walk enters, the root among them, and the links that it meets there.
pub fn folders_and_links(root: &Path, options: &WalkOptions) -> (Vec<String>, Vec<String>) {
    let Ok(root) = root.canonicalize() else { return Default::default() };
    let listing = links::list_following(&root, &Rules::new(Root::saved(&root), options));
    (listing.folders, listing.followed)
}

impl Tree {
    /// It changes with any file, and with all that the walk makes of files that it does not list.
    pub fn digest(&self) -> u64 {
        let Self { files, skipped, components, findings, magento_version, env_php } = self;
        let mut hasher = DefaultHasher::new();
        files.iter().for_each(|file| (&file.path, file.stamp).hash(&mut hasher));
        let classes = Vec::from_iter(files.iter().map(|file| &file.class));
        let rest = (classes, skipped, components, findings, magento_version, env_php);
        minicbor::to_vec(rest).ok().hash(&mut hasher);
        hasher.finish()
    }
}
