//! Any PHP is read, and the values that redaction would replace lie apart, inside the text.

#![no_main]

use magesnap_indexer::scan::{decode, php};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = decode(bytes) else { return };
    for read in [php::scan, php::skim] {
        read(&text, &mut Default::default());
    }
    php::returned_value(&text);
    let leaves = php::returned_leaves(&text).unwrap_or_default();
    assert!(leaves.iter().all(|leaf| text.get(leaf.bytes.clone()).is_some()));
    assert!(leaves.is_sorted_by(|first, second| first.bytes.end <= second.bytes.start));
});
