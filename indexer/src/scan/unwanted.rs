//! The texts that a snapshot is better without, as far as only their content tells.

use std::sync::LazyLock;

use itertools::Itertools;
use magesnap_format::records::file::Language;
use regex::Regex;

use super::dialect::{Dialect, is_installed};
use super::text::regex;
use super::{is_code, is_patch};

const SMALLEST_BUNDLE: usize = 20 << 10;
/// On average. Nobody writes lines this long.
const MINIFIED_LINE: usize = 500;
/// So many e-mail addresses are a list of people, and no longer a team's contacts.
const MANY_PEOPLE: usize = 10;
/// So many records are an export, and no longer an example.
const MANY_RECORDS: usize = 3;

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
static EMAIL: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?-u)\b[\w.+-]+@[a-zA-Z][\w-]*(?:\.[\w-]+)*\.[a-zA-Z]{2,}\b"));
/// A field of a person, and the first character of its value if that follows.
static PERSONAL: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(?i-u:(first[_ -]?name|last[_ -]?name|surname|phone|street|post(?:al)?[_ -]?code|password_hash|\bdob)\b)",
        r#"(["']?(?:[ \t]*(?::|=>?)[ \t]*\[?["']?|>(?:<!\[CDATA\[)?)[\p{Lu}\d+])?"#,
    ))
});
/// These list the people who wrote the code.
static CREDITS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)(?:\A|/)(?:authors|change|codeowners|contribut|copying|credits|history|licen[cs]e|maintainers|notice|package\.)[^/]*\z",
    )
});

/// Why the text is left out, if it is.
pub fn reason(path: &str, language: Language, text: &str) -> Option<&'static str> {
    let is_data = language == Language::Text && !is_code(path);
    match language {
        _ if is_patch(path) => None,
        _ if is_data && SQL_ROWS.is_match(text) => {
            Some("it has rows of a database, which may hold secrets")
        }
        _ if is_data && KUBERNETES_SECRET.is_match(text) => Some("it is a Kubernetes secret"),
        _ if has_customers(path, language, text) => {
            Some("it has people's data, as an export of customers does")
        }
        Language::JavaScript | Language::Style | Language::Source | Language::Text => {
            is_bundle(text).then_some("it is minified or bundled")
        }
        _ => None,
    }
}

fn has_customers(path: &str, language: Language, text: &str) -> bool {
    // Code and prose have examples, so one record is too few there.
    let records = match (Dialect::of(path, language), language) {
        _ if is_installed(path) => return false,
        (Some(Dialect::Settings), _) | (Some(Dialect::Code), Language::Xml) => 1,
        (Some(Dialect::Code), Language::Php) if text.contains("function") => return false,
        (Some(Dialect::Prose), _) | (Some(Dialect::Code), Language::Html | Language::Php) => {
            MANY_RECORDS
        }
        _ => return false,
    };
    let emails = EMAIL.find_iter(text).map(|it| it.as_str()).filter(|it| !it.starts_with("git@"));
    let people = emails.unique().take(MANY_PEOPLE).count();
    let fields = PERSONAL
        .captures_iter(text)
        .map(|it| (it[1].to_lowercase(), it.get(2).is_some()))
        .collect_vec();
    let filled = fields.iter().filter(|(_, has_value)| *has_value).counts_by(|(name, _)| name);
    let is_table = people >= MANY_RECORDS && fields.iter().unique_by(|(name, _)| name).count() > 1;
    people == MANY_PEOPLE && !CREDITS.is_match(path)
        || is_table
        || people >= records && filled.len() > 1
        || records == 1 && filled.values().filter(|count| **count >= MANY_RECORDS).count() > 1
}

fn is_bundle(text: &str) -> bool {
    let lines = || memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
    text.len() > SMALLEST_BUNDLE
        && (text.len() / lines() > MINIFIED_LINE || text.contains("function __webpack_require__("))
        && !WIRED.is_match(text)
}
