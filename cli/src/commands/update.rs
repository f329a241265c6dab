//! Brings a shop's snapshot up to date before a command answers from it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use magesnap_format::Manifest;
use magesnap_indexer::build::{self, BuildOptions, Progress};
use magesnap_server::mount::Mount;
use magesnap_server::root;

use super::index::BuildFlags;
use super::inform;

#[derive(clap::Args)]
pub struct UpdateFlags {
    /// Update even a snapshot that is named, or build one that is missing
    #[arg(long)]
    fresh: bool,

    #[command(flatten, next_help_heading = "For the update")]
    flags: BuildFlags,
}

impl UpdateFlags {
    /// The snapshot that the command means, updated if it is the shop's own.
    pub fn mount(self, snapshot: Option<PathBuf>, given_root: Option<PathBuf>) -> Result<Mount> {
        // One that is named may be of another shop or release, which an update would overwrite.
        let is_own = snapshot.is_none()
            && (root::named_snapshot(None).is_none() || root::named(given_root.clone()).is_some());
        let root = root::seek(given_root.clone());
        let dir = root::snapshot_folder(snapshot, &root);
        let last = Manifest::read(&dir).ok();
        let mount = |root| Mount::new(Mount::DEFAULT_NAME, dir.clone(), root);
        let is_due = self.fresh || is_own && last.is_some();
        if !is_due {
            return Ok(mount(given_root));
        }
        // A snapshot from CI knows the packages that this checkout has not installed.
        if !self.fresh && last.as_ref().is_some_and(holds_vendor) && !root.join("vendor").exists() {
            inform("warning: the snapshot is not updated, as it holds a vendor/ that is not here");
            return Ok(mount(given_root));
        }
        let options = options(self.flags, &root, &dir, last.as_ref());
        match build::in_turn(&options, &Progress::on_stderr(), build::build) {
            Ok(_) => {}
            Err(error) if self.fresh => return Err(error),
            // The folder may be read-only, and what it holds is still worth asking.
            Err(error) => inform(format_args!(
                "warning: the answer may be stale, as the snapshot cannot be updated: {error:#}"
            )),
        }
        Ok(mount(Some(root)))
    }
}

fn holds_vendor(manifest: &Manifest) -> bool {
    manifest.segments.iter().any(|segment| segment.first_path.starts_with("vendor/"))
}

/// Those with which the `last` snapshot was built, but for what `flags` say.
fn options(
    mut flags: BuildFlags,
    root: &Path,
    dir: &Path,
    last: Option<&Manifest>,
) -> BuildOptions {
    let places = (Some(root.to_owned()), Some(dir.to_owned()));
    let Some(last) = last else { return flags.options(places.0, places.1) };
    flags.repeat(&last.flags, root);
    // A question neither drops a snapshot's vectors nor waits for a whole shop's.
    flags.vectors |= last.model.is_some();
    let wants_vectors = flags.vectors;
    let options = flags.options(places.0, places.1);
    let model = options.model.clone().filter(|_| wants_vectors).map(|model| match &last.model {
        Some(entry) => model.like_snapshot(dir, entry),
        None => model,
    });
    BuildOptions { model, carry_over: true, ..options }
}
