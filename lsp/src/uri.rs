//! From the editor's URIs to files, and back.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

const ENCODED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// Nothing for another scheme than `file`.
pub fn file_of(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let local = ["//localhost", "//"]
        .iter()
        .find_map(|host| rest.strip_prefix(host).filter(|path| path.starts_with('/')));
    let path = percent_decode_str(local.unwrap_or(rest)).decode_utf8().ok()?;
    // A drive stands after a slash.
    Some(
        path.strip_prefix('/').filter(|_| cfg!(windows) && local.is_some()).unwrap_or(&path).into(),
    )
}

pub fn of_file(file: &Path) -> Uri {
    let path = file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let start = if path.starts_with("//") {
        ""
    } else if path.starts_with('/') {
        "//"
    } else {
        "///"
    };
    Uri(format!("file:{start}{}", percent_encode(path.as_bytes(), ENCODED)))
}
