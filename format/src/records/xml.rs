//! A parsed XML file.

use minicbor::{Decode, Encode};

use super::place::Lines;
use super::tree;

#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Element {
    #[n(0)]
    pub name: String,
    /// In the file's order, with prefixes as written (`xsi:type`) and references decoded.
    #[n(1)]
    pub attributes: Vec<(String, String)>,
    #[n(2)]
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
