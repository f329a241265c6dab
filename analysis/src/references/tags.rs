//! The values of an XML text, with the tags around each. A parser gives nothing for a file that is
//! half typed, which in an editor is the normal case.

use magesnap_format::records::place::Span;

use crate::Result;

/// Deeper tags count as empty, which bounds the work for a value.
const MAX_DEPTH: usize = 256;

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
    let (mut open, mut at) = (Vec::<Tag<'t>>::new(), 0);
    while let Some(start) = text[at..].find('<').map(|found| at + found + 1) {
        let rest = &text[start..];
        let up_to = |end: &str| rest.find(end).map_or(text.len(), |found| start + found);
        let closes = rest.starts_with('/');
        let name_start = start + usize::from(closes);
        at = end_of(text, name_start, |c| c.is_alphanumeric() || "_:.-".contains(c));
        let name = &text[name_start..at];
        if rest.starts_with("!--") {
            at = up_to("-->");
        } else if let Some(data) = rest.strip_prefix("![CDATA[") {
            at = up_to("]]>");
            visit(&open, Part::Text, trimmed(text, text.len() - data.len(), at))?;
        } else if closes {
            open.truncate(open.iter().rposition(|it| it.name == name).unwrap_or(open.len()));
        } else if !name.is_empty() {
            let name_span = Span::from(name_start..at);
            open.push(Tag { name, attributes: attributes(text, &mut at), text });
            visit(&open, Part::Name, name_span)?;
            for &(key, span) in &open[open.len() - 1].attributes {
                visit(&open, Part::Attribute(key), span)?;
            }
            let has_content = text[at..].starts_with('>') && !text[..at].ends_with('/');
            if has_content && open.len() <= MAX_DEPTH {
                visit(&open, Part::Text, trimmed(text, at + 1, end_of(text, at, |c| c != '<')))?;
            } else {
                open.pop();
            }
        }
    }
    Ok(())
}

/// Reads up to the end of the tag, or to the next one. A value whose quote is open is one word.
fn attributes<'t>(text: &'t str, at: &mut usize) -> Vec<(&'t str, Span)> {
    let mut found = Vec::new();
    loop {
        let key_end = end_of(text, *at, |c| !matches!(c, '=' | '<' | '>'));
        let key = text[*at..key_end].split_whitespace().next_back().unwrap_or_default();
        *at = key_end;
        if !text[key_end..].starts_with('=') {
            return found;
        }
        *at = end_of(text, key_end + 1, char::is_whitespace);
        let Some(quote @ ('"' | '\'')) = text[*at..].chars().next() else { continue };
        let start = *at + 1;
        let closing = end_of(text, start, |c| c != quote && c != '<');
        let is_closed = text[closing..].starts_with(quote);
        let is_word = |c: char| !c.is_whitespace() && c != '<' && c != '>';
        let end = if is_closed { closing } else { end_of(text, start, is_word) };
        found.push((key, trimmed(text, start, end)));
        *at = end + usize::from(is_closed);
    }
}

fn end_of(text: &str, start: usize, is_part: impl Fn(char) -> bool) -> usize {
    text.len() - text[start..].trim_start_matches(is_part).len()
}

fn trimmed(text: &str, start: usize, end: usize) -> Span {
    let end = start + text[start..end].trim_end().len();
    Span::from(end - text[start..end].trim_start().len()..end)
}
