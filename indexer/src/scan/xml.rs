//! Parses XML as strictly as libxml does, since a file that libxml rejects stops Magento.

use std::borrow::Cow;
use std::ops::Range;

use magesnap_format::records::facts::Section;
use magesnap_format::records::file::Diagnostic;
use magesnap_format::records::place::{Lines, Span};
use magesnap_format::records::xml::{Element, ElementSpans, Piece};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Error, Reader, XmlVersion};

use super::text::span_in;

const MAX_DEPTH: usize = 256;
/// How many named elements may lie above one that an outline lists.
const OUTLINE_DEPTH: usize = 2;
const NAMING_ATTRIBUTES: [&str; 6] = ["name", "id", "for", "url", "code", "topic"];
const BLANKS: [char; 4] = [' ', '\t', '\n', '\r'];

/// The root element of `text`, which is already decoded, whatever its declaration says.
pub fn parse(text: &str) -> Result<Element, Diagnostic> {
    let mut lines = LineCounter { text: text.as_bytes(), offset: 0, line: 1 };
    if let Some(offset) = text.bytes().position(|byte| is_forbidden(char::from(byte))) {
        let message = "a control character is not allowed in XML";
        return Err(Diagnostic::new(lines.at(offset), message).with_span(offset..offset + 1));
    }
    let mut reader = Reader::from_str(text);
    reader.config_mut().check_comments = true;
    let mut tree = Tree { text, ..Tree::default() };
    loop {
        let offset = reader.buffer_position() as usize;
        let event = reader.read_event();
        let start = lines.at(offset);
        let bytes = offset..reader.buffer_position() as usize;
        let end = lines.at(bytes.end);
        let outcome = match event {
            Ok(Event::Eof) => {
                let line = lines.at(text.len()) - u32::from(text.ends_with('\n'));
                return tree.finish().map_err(|message| Diagnostic::new(line, message));
            }
            Ok(Event::Decl(_)) if offset > 0 => {
                Err("nothing may come before the XML declaration".to_owned())
            }
            Ok(event) => tree.take(event, Lines { start, end }, bytes.clone()),
            Err(Error::IllFormed(fault)) => Err(fault.to_string()),
            Err(Error::Syntax(fault)) => Err(fault.to_string()),
            Err(error) => Err(error.to_string()),
        };
        if let Err(message) = outcome {
            let rest = text.get(offset..).unwrap_or_default();
            let fault = rest.trim_start_matches(BLANKS);
            let line = start + rest[..rest.len() - fault.len()].matches('\n').count() as u32;
            let conflict = fault.starts_with("<<<<<<<");
            let message = if conflict { "an unresolved merge conflict".into() } else { message };
            let written = text.get(bytes).unwrap_or_default().trim_matches(BLANKS);
            return Err(Diagnostic {
                span: span_in(text, written),
                ..Diagnostic::new(line, message)
            });
        }
    }
}

/// The elements near the top that a reader would name, such as `type Acme\Cart`.
pub fn outline(root: &Element) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut pending: Vec<_> = root.children.iter().rev().map(|child| (child, 0)).collect();
    while let Some((element, named_above)) = pending.pop() {
        let name = NAMING_ATTRIBUTES.iter().find_map(|key| element.attribute(key));
        let named = named_above + usize::from(name.is_some());
        if let Some(name) = name {
            let name = format!("{} {name}", element.name);
            sections.push(Section { name, lines: element.lines });
        }
        // Arguments and their items are values, not parts of a file.
        let parts = element.children.iter().filter(|child| child.attribute("xsi:type").is_none());
        if named <= OUTLINE_DEPTH {
            pending.extend(parts.rev().map(|child| (child, named)));
        }
    }
    sections
}

/// Counts lines as the reader moves forward. A lone carriage return starts none, as in libxml.
struct LineCounter<'a> {
    text: &'a [u8],
    offset: usize,
    line: u32,
}

impl LineCounter<'_> {
    fn at(&mut self, offset: usize) -> u32 {
        if let Some(passed) = self.text.get(self.offset..offset) {
            self.line += memchr::memchr_iter(b'\n', passed).count() as u32;
            self.offset = offset;
        }
        self.line
    }
}

#[derive(Default)]
struct Tree<'t> {
    text: &'t str,
    open: Vec<Element>,
    root: Option<Element>,
}

impl Tree<'_> {
    fn take(&mut self, event: Event<'_>, lines: Lines, bytes: Range<usize>) -> Result<(), String> {
        match &event {
            Event::Text(_) | Event::GeneralRef(_) => self.widen_text(bytes.clone()),
            Event::CData(_) => {
                self.widen_text(bytes.start + "<![CDATA[".len()..bytes.end - "]]>".len())
            }
            _ => {}
        }
        match event {
            Event::Start(tag) => return self.start(&tag, lines, bytes.start),
            Event::Empty(tag) => {
                self.start(&tag, lines, bytes.start)?;
                self.end(lines.end, bytes.end);
            }
            Event::End(_) => self.end(lines.end, bytes.end),
            Event::Text(text) => match &*text.xml10_content() {
                text if text.contains("]]>") => return Err("`]]>` is not allowed in text".into()),
                text if self.open.is_empty() && is_blank(text) => {}
                text => push_text(self.current()?, text),
            },
            Event::GeneralRef(reference) => push_text(self.current()?, &resolve(&reference)?),
            Event::CData(text) => {
                push_piece(self.current()?, Piece::Cdata(text.xml10_content().into_owned()));
            }
            Event::PI(instruction) if instruction.target().eq_ignore_ascii_case("xml") => {
                return Err("the XML declaration is malformed".into());
            }
            Event::Comment(_) | Event::PI(_) => {
                if let Some(element) = self.open.last_mut() {
                    push_piece(element, Piece::Comment);
                }
            }
            Event::DocType(_) if self.root.is_some() || !self.open.is_empty() => {
                return Err("a DOCTYPE must come before the root element".into());
            }
            Event::DocType(text) if text.xml10_content().contains("<!ENTITY") => {
                return Err("entity declarations are not supported".into());
            }
            Event::Decl(declaration) if declaration.version().is_err() => {
                return Err("the XML declaration must begin with a version".into());
            }
            Event::Decl(_) | Event::DocType(_) | Event::Eof => {}
        }
        Ok(())
    }

    fn current(&mut self) -> Result<&mut Element, String> {
        self.open.last_mut().ok_or_else(|| "there is text outside the root element".to_owned())
    }

    /// Takes more bytes into the span of the open element's text, unless they are blank.
    fn widen_text(&mut self, bytes: Range<usize>) {
        let written = self.text.get(bytes).unwrap_or_default().trim_matches(BLANKS);
        if let Some(spans) = self.open.last_mut().and_then(|element| element.spans.as_mut())
            && let Some(rest) = self.text.get(spans.start as usize..)
            && let Some(span) = span_in(rest, written).filter(|_| !written.is_empty())
        {
            spans.text.get_or_insert(span).end = span.end;
        }
    }

    fn start(&mut self, tag: &BytesStart<'_>, lines: Lines, start: usize) -> Result<(), String> {
        let name = checked_name(tag.name().0)?;
        if self.root.is_some() {
            return Err(format!("<{name}> comes after the end of the root element"));
        }
        if self.open.len() == MAX_DEPTH {
            return Err(format!("elements are nested more than {MAX_DEPTH} deep"));
        }
        let written = attributes(tag, self.text.get(start..).unwrap_or_default());
        let (attributes, values) =
            written.map_err(|fault| format!("in <{name}>: {fault}"))?.into_iter().unzip();
        let spans = Some(ElementSpans { start: start as u32, values, ..ElementSpans::default() });
        self.open.push(Element { name, attributes, lines, spans, ..Element::default() });
        Ok(())
    }

    fn end(&mut self, line: u32, end: usize) {
        let Some(mut element) = self.open.pop() else { return };
        element.lines.end = line;
        element.spans.iter_mut().for_each(|spans| spans.length = end as u32 - spans.start);
        if !element.children.is_empty() && is_blank(&element.text) {
            (element.text, element.pieces) = Default::default();
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(element),
            None => self.root = Some(element),
        }
    }

    fn finish(self) -> Result<Element, String> {
        if let Some(Element { name, lines, .. }) = self.open.last() {
            return Err(format!("<{name}> of line {} is never closed", lines.start));
        }
        self.root.ok_or_else(|| "the file has no root element".to_owned())
    }
}

fn push_text(element: &mut Element, text: &str) {
    element.text.push_str(text);
    match element.pieces.last_mut() {
        Some(Piece::Text(last)) => last.push_str(text),
        Some(_) => element.pieces.push(Piece::Text(text.to_owned())),
        None => {}
    }
}

fn push_piece(element: &mut Element, piece: Piece) {
    if element.pieces.is_empty() && !element.text.is_empty() {
        element.pieces.push(Piece::Text(element.text.clone()));
    }
    if let Piece::Cdata(text) = &piece {
        element.text.push_str(text);
        // libxml joins sections that touch.
        if let Some(Piece::Cdata(last)) = element.pieces.last_mut() {
            return last.push_str(text);
        }
    }
    element.pieces.push(piece);
}

type Attribute = (String, String);

/// Each comes with the span of its value in `source`, which holds the tag.
fn attributes(tag: &BytesStart<'_>, source: &str) -> Result<Vec<(Attribute, Span)>, String> {
    if !values_are_spaced(tag.attributes_raw()) {
        return Err("attributes need a space between them".into());
    }
    let decoded = tag.attributes().map(|attribute| {
        let attribute = attribute.map_err(|error| match error {
            AttrError::Duplicated(..) => "an attribute is given twice",
            _ => "an attribute is not written as name=\"value\"",
        })?;
        let name = checked_name(attribute.key.0)?;
        let span = span_in(source, &attribute.value).unwrap_or_default();
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).ok();
        match value.filter(|value| !value.contains(is_forbidden)) {
            Some(value) if !attribute.value.contains('<') => Ok(((name, value.into_owned()), span)),
            _ => Err(format!("the value of {name} holds a bare `<` or `&`, or an unknown entity")),
        }
    });
    decoded.collect()
}

/// quick-xml takes `a="1"b="2"`, which libxml does not.
fn values_are_spaced(mut attributes: &str) -> bool {
    while let Some(open) = attributes.find(['"', '\'']) {
        let (quote, value) = attributes[open..].split_at(1);
        attributes = value.split_once(quote).map_or("", |(_, rest)| rest);
        if !attributes.is_empty() && !attributes.starts_with(BLANKS) {
            return false;
        }
    }
    true
}

fn checked_name(name: &str) -> Result<String, String> {
    let starts = |c: char| c.is_ascii_alphabetic() || matches!(c, '_' | ':') || c >= '\u{c0}';
    let continues = |c: char| starts(c) || matches!(c, '0'..='9' | '-' | '.' | '\u{b7}');
    if name.starts_with(starts) && name.chars().all(continues) {
        Ok(name.to_owned())
    } else {
        Err(format!("`{name:.40}` is not a valid name"))
    }
}

fn resolve(reference: &BytesRef<'_>) -> Result<Cow<'static, str>, String> {
    let name = reference.xml10_content();
    let resolved = match reference.resolve_char_ref() {
        Ok(Some(character)) if !is_forbidden(character) => Some(character.to_string().into()),
        Ok(None) => resolve_xml_entity(&name).map(Cow::from),
        _ => None,
    };
    resolved.ok_or_else(|| "an `&` starts no entity that XML knows; write it as `&amp;`".into())
}

fn is_forbidden(character: char) -> bool {
    character < ' ' && !BLANKS.contains(&character)
}

fn is_blank(text: &str) -> bool {
    text.trim_start_matches(BLANKS).is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rejects_what_libxml_rejects_at_its_line() {
        let too_deep = "<a>".repeat(MAX_DEPTH + 1);
        for (text, line, said) in [
            ("", 1, "no root"),
            ("<a>\n<b/>\n", 2, "<a> of line 1 is never closed"),
            ("<a>\r\n<b>\r\n</a>", 3, "</b>"),
            ("<a>\nthis & that</a>", 2, "reference"),
            ("<a>&nbsp;</a>", 1, "&amp;"),
            ("\n<?xml version=\"1.0\"?><a/>", 2, "before the XML declaration"),
            ("<a/>\n\nrest", 3, "outside the root"),
            ("<a/><b/>", 1, "after the end"),
            ("<a>\n<<<<<<< HEAD\n=======\n>>>>>>> topic\n</a>", 2, "merge conflict"),
            ("<a b='1' b='2'/>", 1, "twice"),
            ("<a b='1'c='2'/>", 1, "space"),
            ("<a b='<'/>", 1, "bare"),
            ("<a><!-- -- --></a>", 1, "--"),
            ("<a>\n\u{1}</a>", 2, "control"),
            ("<!DOCTYPE a [<!ENTITY e 'x'>]><a/>", 1, "entity declarations"),
            (&too_deep, 1, "256 deep"),
        ] {
            let fault = parse(text).unwrap_err();
            assert!(fault.line == line && fault.message.contains(said), "{text:?}: {fault:?}");
        }
    }

    #[test]
    fn normalises_values_and_keeps_the_pieces_of_text() {
        let root = parse("<a>\r\n<b c='1\r\n&#10;&lt;'>x&amp;<!-- -->\r\n<![CDATA[&]]></b></a>");
        let root = root.unwrap();
        let leaf = &root.children[0];
        assert_eq!((root.text.as_str(), leaf.text.as_str()), ("", "x&\n&"));
        assert_eq!(leaf.attribute("c"), Some("1 \n<"));
        assert_eq!(leaf.lines, Lines { start: 2, end: 4 });
        let text = |text: &str| Piece::Text(text.to_owned());
        assert_eq!(leaf.pieces, [text("x&"), Piece::Comment, text("\n"), Piece::Cdata("&".into())]);
    }

    #[test]
    fn an_outline_names_parts_and_not_values() {
        let text = "<config><type name='A'><arguments><argument name='x' xsi:type='null'/>\
                    </arguments><plugin name='p'/></type><preference for='B'/></config>";
        let names: Vec<_> = outline(&parse(text).unwrap()).into_iter().map(|s| s.name).collect();
        assert_eq!(names, ["type A", "plugin p", "preference B"]);
    }
}
