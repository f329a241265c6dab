//! A manifest that is accepted survives being written, and names no file outside its folder.

#![no_main]

use std::path::Path;

use magesnap_format::Manifest;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let dir = Path::new("snapshot");
    let Ok(manifest) = Manifest::parse(bytes, dir) else { return };
    assert_eq!(Manifest::parse(&manifest.to_bytes(), dir).unwrap(), manifest);
    assert!(manifest.blobs().all(|blob| blob.path(dir).parent() == Some(&dir.join("blobs"))));
    assert!(manifest.sizes().len() <= manifest.blobs().count());
});
