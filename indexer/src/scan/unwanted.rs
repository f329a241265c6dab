//! The texts that a snapshot is better without, as far as only their content tells.

use std::sync::LazyLock;

use magesnap_format::records::file::Language;
use regex::Regex;

use super::text::regex;
use super::{is_code, is_patch};

const SMALLEST_BUNDLE: usize = 20 << 10;
/// On average. Nobody writes lines this long.
const MINIFIED_LINE: usize = 500;

/// RequireJS learns of modules from such a bundle, so answers about other scripts rest on it.
static WIRED: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?:^|[^.0-9A-Za-z_])define\(\s*["']|["']Magento_"#));
static SQL_ROWS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?mi)^[ \t]*(?:(?:INSERT|REPLACE)\s+(?:IGNORE\s+)?INTO\s|UPDATE\s+\S+\s+SET\s|COPY\s.*FROM stdin|INSERT\s+\[)|;[ \t]*INSERT\s+INTO\s",
    )
});
static KUBERNETES_SECRET: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?m)^[ \t]*"?kind"?:\s*["']?Secret["',\s]"#));

/// Why the text is left out, if it is.
pub fn reason(path: &str, language: Language, text: &str) -> Option<&'static str> {
    let is_data = language == Language::Text && !is_code(path);
    match language {
        _ if is_patch(path) => None,
        _ if is_data && SQL_ROWS.is_match(text) => {
            Some("it has rows of a database, which may hold secrets")
        }
        _ if is_data && KUBERNETES_SECRET.is_match(text) => Some("it is a Kubernetes secret"),
        Language::JavaScript | Language::Style | Language::Source | Language::Text => {
            is_bundle(text).then_some("it is minified or bundled")
        }
        _ => None,
    }
}

fn is_bundle(text: &str) -> bool {
    let lines = || memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
    text.len() > SMALLEST_BUNDLE
        && (text.len() / lines() > MINIFIED_LINE || text.contains("function __webpack_require__("))
        && !WIRED.is_match(text)
}
