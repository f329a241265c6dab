//! Any text is read as a diff, in which each file has a path and no line is used twice.

#![no_main]

use magesnap_analysis::patch::unified;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files = unified::read(text);
    assert!(files.iter().all(|file| !file.path().is_empty()));
    let hunks = files.iter().flat_map(|file| &file.hunks);
    assert!(hunks.map(|hunk| 1 + hunk.lines.len()).sum::<usize>() <= text.lines().count());
});
