//! Tells which file each part of a patch changes.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::text::regex;

/// A file that is deleted has only its old name.
static HEADERS: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?m)^--- (?:a/)?(\S+)[^\n]*\n\+\+\+ (?:/dev/null|(?:b/)?(\S+))[^\n]*")
});

static MARKS: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^[+-]"));

pub fn is_patch(path: &str) -> bool {
    path.ends_with(".patch") || path.ends_with(".diff")
}

/// With a space for the sign that opens an added or a removed line.
pub fn without_marks(part: &str) -> Cow<'_, str> {
    MARKS.replace_all(part, " ")
}

/// Each with the path of its file. What comes before the first has an empty path.
pub fn parts(text: &str) -> Vec<(&str, Range<usize>)> {
    let (mut parts, mut path, mut start) = (Vec::new(), "", 0);
    for header in HEADERS.captures_iter(text) {
        parts.push((path, start..header.get_match().start()));
        path = header.get(2).or(header.get(1)).map_or("", |it| it.as_str());
        start = header.get_match().end();
    }
    parts.push((path, start..text.len()));
    parts
}
