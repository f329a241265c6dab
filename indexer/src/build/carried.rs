//! What an update keeps of the last build, because it cannot make it again unasked.

use magesnap_format::records::finding::NATIVE;
use magesnap_format::search::feedback::READS;
use magesnap_format::{Manifest, Result, Store};

/// What search has learnt stays. The findings of Magento's own readers stay while no file changes.
pub fn add_to(manifest: &mut Manifest, store: &Store) -> Result<()> {
    let Ok(last) = Manifest::read(store.dir()) else { return Ok(()) };
    let is_unchanged = last.segments == manifest.segments;
    for entry in last.linked {
        let holds = entry.blob.is(READS.role) || entry.blob.is(NATIVE) && is_unchanged;
        let is_made_anew = manifest.linked.iter().any(|new| new.blob.role == entry.blob.role);
        if holds && !is_made_anew && store.adopt(store.dir(), &entry.blob)? {
            manifest.linked.push(entry);
        }
    }
    Ok(())
}
