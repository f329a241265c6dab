//! What an update keeps of the last build, because it cannot make it again unasked.

use magesnap_format::records::finding::NATIVE;
use magesnap_format::{Manifest, Result, Store};

/// The findings of Magento's own readers stay while no file changes.
pub fn add_to(manifest: &mut Manifest, store: &Store) -> Result<()> {
    let Ok(last) = Manifest::read(store.dir()) else { return Ok(()) };
    let is_made_anew = manifest.linked.iter().any(|entry| entry.blob.is(NATIVE));
    if !is_made_anew
        && last.segments == manifest.segments
        && let Some(entry) = last.linked.into_iter().find(|entry| entry.blob.is(NATIVE))
        && store.adopt(store.dir(), &entry.blob)?
    {
        manifest.linked.push(entry);
    }
    Ok(())
}
