//! A parsed XML file.

use minicbor::{Decode, Encode};

use super::list;
use super::place::{Lines, Span};
use super::tree;

#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Element {
    #[n(0)]
    pub name: String,
    /// In the file's order, with prefixes as written (`xsi:type`) and references decoded.
    #[cbor(n(1), decode_with = "list::decode")]
    pub attributes: Vec<(String, String)>,
    #[cbor(n(2), decode_with = "list::decode")]
    pub children: Vec<Element>,
    /// The element's own text and CDATA, joined and untrimmed. Whitespace that only lies between
    /// child elements is dropped.
    #[n(3)]
    pub text: String,
    #[n(4)]
    pub lines: Lines,
    /// How comments and CDATA sections divide the text, which changes how Magento merges and reads
    /// it. It is empty for plain text, and for an element that only holds other elements.
    #[n(5)]
    pub pieces: Vec<Piece>,
    #[n(6)]
    pub spans: Option<ElementSpans>,
}

/// Where an element and its parts are written. The parts count from the element's `<`, which keeps
/// their numbers small.
#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct ElementSpans {
    #[n(0)]
    pub start: u32,
    #[n(1)]
    pub length: u32,
    /// Inside the quotes of each attribute.
    #[cbor(n(2), decode_with = "list::decode")]
    pub values: Vec<Span>,
    /// From the first to the last character of its own text that is not blank.
    #[n(3)]
    pub text: Option<Span>,
}

/// A DOM node inside an element that is not an element itself.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub enum Piece {
    #[n(0)]
    Text(#[n(0)] String),
    #[n(1)]
    Cdata(#[n(0)] String),
    /// A comment or a processing instruction.
    #[n(2)]
    Comment,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// From its `<` to the end of its closing tag.
    pub fn span(&self) -> Option<Span> {
        self.part(|spans| Some(Span { start: 0, end: spans.length }))
    }

    pub fn name_span(&self) -> Option<Span> {
        self.part(|_| Some(Span::from(1..1 + self.name.len())))
    }

    pub fn value_span(&self, attribute: &str) -> Option<Span> {
        let position = self.attributes.iter().position(|(key, _)| key == attribute)?;
        self.value_spans().nth(position)?
    }

    /// One for each attribute.
    pub fn value_spans(&self) -> impl Iterator<Item = Option<Span>> {
        (0..self.attributes.len()).map(|at| self.part(|spans| spans.values.get(at).copied()))
    }

    pub fn text_span(&self) -> Option<Span> {
        self.part(|spans| spans.text)
    }

    fn part(&self, pick: impl FnOnce(&ElementSpans) -> Option<Span>) -> Option<Span> {
        let spans = self.spans.as_ref()?;
        Some(pick(spans)?.moved_by(spans.start))
    }

    pub fn children_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Element> {
        self.children.iter().find(|child| child.name == name)
    }

    /// This element and all below it, in the file's order.
    pub fn descendants(&self) -> impl Iterator<Item = &Element> {
        tree::descendants(self, |element| &element.children)
    }
}
