//! Any text is read as an error, with a message of one line and no empty frame.

#![no_main]

use magesnap_analysis::diagnosis::report;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let report = report::read(text);
    assert!(!report.message.contains('\n') && report.message.len() <= text.len());
    assert!(report.frames.iter().all(|frame| frame.call.is_some() || frame.location.is_some()));
});
