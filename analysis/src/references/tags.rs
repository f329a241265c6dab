//! The values of an XML text, with the tags around each. A parser gives nothing for a file that is
//! half typed, which in an editor is the normal case.

use std::sync::LazyLock;

use magesnap_format::records::place::Span;
use regex::Regex;

use crate::Result;

/// Deeper tags count as empty, which bounds the work for a value.
const MAX_DEPTH: usize = 256;
/// A value whose quote is still open ends with its line or its tag.
const ATTRIBUTE: &str = r#"([\w:.-]+)\s*=\s*(?:"([^"<]*)"|'([^'<]*)'|["']([^\s<>]*))"#;

static ATTRIBUTES: LazyLock<Regex> = LazyLock::new(|| regex(ATTRIBUTE));
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let tag = format!(r"<(?<closes>/)?(?<tag>[\w:.-]+)(?<rest>(?:{ATTRIBUTE}|[^<>])*)>?");
    regex(&format!(r"(?s)<!--.*?-->|<\?.*?\?>|<!\[CDATA\[(?<data>.*?)\]\]>|{tag}"))
});

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

pub struct Tag<'t> {
    pub name: &'t str,
    attributes: Vec<(&'t str, Span)>,
    text: &'t str,
}

impl<'t> Tag<'t> {
    pub fn attribute(&self, name: &str) -> Option<&'t str> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|(_, span)| span.text(self.text))
    }
}

/// A part of the last of some nested tags.
#[derive(Clone, Copy, PartialEq)]
pub enum Part<'t> {
    Name,
    Attribute(&'t str),
    /// What follows the opening tag, trimmed, even if it is empty.
    Text,
}

/// Shows `visit` each part of each tag, with the open tags from the root on.
pub fn each_part<'t>(
    text: &'t str,
    mut visit: impl FnMut(&[Tag<'t>], Part<'t>, Span) -> Result<()>,
) -> Result<()> {
    let mut open: Vec<Tag<'t>> = Vec::new();
    for found in MARKUP.captures_iter(text) {
        if let Some(data) = found.name("data").filter(|_| !open.is_empty()) {
            visit(&open, Part::Text, trimmed(text, data.start(), data.end()))?;
        }
        let (Some(name), Some(rest)) = (found.name("tag"), found.name("rest")) else { continue };
        if found.name("closes").is_some() {
            open.truncate(
                open.iter().rposition(|it| it.name == name.as_str()).unwrap_or(open.len()),
            );
            continue;
        }
        let attributes = ATTRIBUTES.captures_iter(rest.as_str()).filter_map(|it| {
            let value = it.iter().skip(2).flatten().next()?;
            let span = trimmed(text, rest.start() + value.start(), rest.start() + value.end());
            Some((it.get(1)?.as_str(), span))
        });
        open.push(Tag { name: name.as_str(), attributes: attributes.collect(), text });
        visit(&open, Part::Name, name.range().into())?;
        for &(key, span) in &open[open.len() - 1].attributes {
            visit(&open, Part::Attribute(key), span)?;
        }
        let is_closed = text[rest.end()..].starts_with('>');
        if !is_closed || rest.as_str().ends_with('/') || open.len() > MAX_DEPTH {
            open.pop();
        } else {
            let start = rest.end() + 1;
            let end = text[start..].find('<').map_or(text.len(), |length| start + length);
            visit(&open, Part::Text, trimmed(text, start, end))?;
        }
    }
    Ok(())
}

fn trimmed(text: &str, start: usize, end: usize) -> Span {
    let end = start + text[start..end].trim_end().len();
    Span::from(end - text[start..end].trim_start().len()..end)
}
