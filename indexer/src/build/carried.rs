//! What an update keeps of the last build, because it cannot make it again unasked.

use magesnap_format::records::finding::NATIVE;
use magesnap_format::{Manifest, Store};

/// The findings of Magento's own readers stay while no file changes.
pub fn add_to(manifest: &mut Manifest, store: &Store) {
    let Ok(last) = Manifest::read(store.dir()) else { return };
    let is_made_anew = manifest.linked.iter().any(|entry| entry.blob.is(NATIVE));
    if !is_made_anew
        && last.segments == manifest.segments
        && let Some(entry) = last.linked.into_iter().find(|entry| entry.blob.is(NATIVE))
        && entry.blobs().all(|blob| store.adopt(store.dir(), blob).unwrap_or(false))
    {
        manifest.linked.push(entry);
    }
}
