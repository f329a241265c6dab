//! The elements, attributes and values that a file's schema allows at a cursor in half-typed XML.

use magesnap_format::records::file::File;
use magesnap_format::records::place::Span;
use magesnap_format::records::xml::{Element, ElementSpans};

use super::Candidate;
use crate::references::tags::{self, Part, Tag};
use crate::xsd::{self, Allowed};
use crate::{Result, Shop};

/// The attributes that bear on what is allowed.
const TELLING: [&str; 2] = ["xsi:type", "xsi:noNamespaceSchemaLocation"];

/// With the word at the cursor, which they replace.
pub fn allowed(
    shop: &Shop<'_>,
    file: &File,
    text: &str,
    offset: usize,
) -> Result<Option<(Span, Vec<Candidate>)>> {
    let Some((before, after)) = text.split_at_checked(offset) else { return Ok(None) };
    let is_name = |c: char| c.is_alphanumeric() || "_:.-".contains(c);
    let is_comment = before.rfind("<!--") > before.rfind("-->");
    let before = before.trim_end_matches(is_name);
    let rest = after.trim_start_matches(is_name);
    let span = Span::from(before.len()..text.len() - rest.len());
    let Some((above, tag)) = before.rsplit_once('<').filter(|_| !is_comment) else {
        return Ok(None);
    };
    let ask = |up_to: &str, own: Option<&str>| -> Result<Allowed> {
        let Some(root) = tree(up_to, own)? else { return Ok(Allowed::default()) };
        Ok(xsd::allowed_at(shop, file, &root, 1)?.unwrap_or_default())
    };
    let plain = |words: Vec<String>| words.into_iter().map(|it| Candidate::new(it, None)).collect();
    let own = text[above.len() + 1..].split('<').next().unwrap_or_default();
    let candidates = if tag.starts_with(['/', '?', '!']) {
        Vec::new()
    } else if tag.is_empty() {
        plain(ask(above, None)?.elements)
    } else if tag.contains('>') {
        plain(ask(before, None)?.values)
    } else if let Some(key) = tag.strip_suffix(['"', '\'']).and_then(|it| it.strip_suffix('=')) {
        let key = key.split_whitespace().next_back().unwrap_or_default();
        // A type that is half typed would leave the element without any.
        let own = if key == TELLING[0] { tag.split_whitespace().next() } else { Some(own) };
        let attribute = ask(above, own)?.attributes.into_iter().find(|it| it.name == key);
        plain(attribute.map(|it| it.values).unwrap_or_default())
    } else if tag.ends_with(char::is_whitespace) && tag.matches('"').count() % 2 == 0 {
        let mut attributes = ask(above, Some(own))?.attributes;
        let is_written = |name: &str| {
            own.split_whitespace().any(|it| it.split_once('=').is_some_and(|it| it.0 == name))
        };
        attributes.retain(|it| !is_written(&it.name));
        attributes.sort_by_key(|it| !it.is_required);
        let tail = if rest.starts_with('=') { ("", "") } else { ("=\"", "\"") };
        let candidate = |it: xsd::AllowedAttribute| Candidate {
            detail: it.is_required.then(|| "required".to_owned()),
            tail: (tail.0.to_owned(), tail.1.to_owned()),
            ..Candidate::new(it.name, None)
        };
        attributes.into_iter().map(candidate).collect()
    } else {
        Vec::new()
    };
    Ok(Some((span, candidates)))
}

/// The elements that are open at the end of `text`, each with its earlier children, and inside them
/// the tag `own`. Their spans tell only whether they have ended by byte 1.
fn tree(text: &str, own: Option<&str>) -> Result<Option<Element>> {
    let element = |tag: &Tag<'_>| {
        let telling =
            TELLING.iter().filter_map(|it| Some(((*it).into(), tag.attribute(it)?.into())));
        Element {
            name: tag.name.to_owned(),
            attributes: telling.collect(),
            spans: Some(ElementSpans::default()),
            ..Element::default()
        }
    };
    // A last tag shows which are open. Each level has the elements so far, the open one last.
    let mut levels: Vec<Vec<Element>> = Vec::new();
    tags::each_part(&format!("{text}<{}", own.unwrap_or("_")), |tags, part, _| {
        if let (Part::Name, Some(tag)) = (part, tags.last()) {
            levels.resize_with(tags.len(), Vec::new);
            levels[tags.len() - 1].push(element(tag));
        }
        Ok(())
    })?;
    let mut children = Vec::new();
    if own.is_none() {
        children = levels.pop().unwrap_or_default();
        children.pop();
    }
    for mut level in levels.into_iter().rev() {
        if let Some(open) = level.last_mut() {
            open.spans = Some(ElementSpans { length: 2, ..ElementSpans::default() });
            open.children = children;
        }
        children = level;
    }
    Ok(children.pop())
}
