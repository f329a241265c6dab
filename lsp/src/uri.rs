//! From the editor's URIs to files, and back.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

const ENCODED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// Nothing for another scheme than `file`.
pub fn file_of(uri: &str) -> Option<PathBuf> {
    path_of(uri, cfg!(windows)).map(PathBuf::from)
}

fn path_of(uri: &str, has_drives: bool) -> Option<String> {
    let rest = uri.strip_prefix("file:")?;
    let local = ["//localhost", "//"]
        .iter()
        .find_map(|host| rest.strip_prefix(host).filter(|path| path.starts_with('/')));
    let path = percent_decode_str(local.unwrap_or(rest)).decode_utf8().ok()?;
    // A drive stands after a slash, and another host after two.
    Some(
        path.strip_prefix('/')
            .filter(|it| has_drives && !it.starts_with('/'))
            .unwrap_or(&path)
            .into(),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drives_and_shares_of_windows_go_both_ways() {
        for (uri, path, own) in [
            ("file:///c%3A/My%20Shop/di.xml", "c:/My Shop/di.xml", "file:///c:/My%20Shop/di.xml"),
            ("file://localhost/C:/shop", "C:/shop", "file:///C:/shop"),
            ("file:/C:/shop", "C:/shop", "file:///C:/shop"),
            ("file://host/share/shop", "//host/share/shop", "file://host/share/shop"),
        ] {
            assert_eq!(path_of(uri, true).unwrap(), path);
            assert_eq!(of_file(Path::new(path)).0, own);
        }
        assert_eq!(path_of("untitled:Untitled-1", true), None);
    }
}
