//! One thing that a schema rejects.

use magesnap_format::records::place::Place;
use magesnap_lookup::dom::Origin;

#[derive(Debug, Clone)]
pub struct Fault {
    pub part: Part,
    /// An element's name, or a value. That of an attribute stands for the attribute's name too.
    pub place: Place,
    /// Every declaration of the element, in the order of the merge.
    pub declared: Vec<Origin>,
    pub message: String,
    /// What was probably meant in place of the part.
    pub meant: Option<String>,
}

/// What is at fault.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Part {
    /// One that the schema does not know at all.
    Element,
    Attribute(String),
    Value,
    /// Something is missing or out of place, which a merge with other files may mend.
    Structure,
    /// A value is repeated or refers to nothing, which a merge may mend too.
    Key,
}
