//! An archive that verifies also loads, with every blob whole.

#![no_main]

use magesnap_format::{Store, archive};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("archive");
    std::fs::write(&path, with_sound_headers(bytes.to_vec())).unwrap();
    let Ok(manifest) = archive::verify(&path) else { return };
    let store = Store::lock(&dir.path().join("snapshot")).unwrap();
    assert_eq!(archive::load(&path, &store).unwrap(), manifest);
    manifest.blobs().for_each(|blob| blob.check(store.dir()).unwrap());
});

/// Mends the checksums of tar's headers, at which nearly every mutation of one would stop.
fn with_sound_headers(mut bytes: Vec<u8>) -> Vec<u8> {
    for header in bytes.chunks_exact_mut(512).filter(|block| block[257..].starts_with(b"ustar")) {
        header[148..156].fill(b' ');
        let sum: u32 = header.iter().map(|&byte| u32::from(byte)).sum();
        header[148..156].copy_from_slice(format!("{sum:07o}\0").as_bytes());
    }
    bytes
}
