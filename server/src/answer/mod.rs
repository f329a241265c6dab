//! A tool's answer: one typed value that is rendered as text, as JSON or as a diagram.

mod diagram;
mod groups;
pub mod json;
pub mod labels;
mod line;
mod lists;
mod outline;
mod page;
mod records;
pub mod settings;
mod text;
mod words;

use serde::{Serialize, Serializer};

pub use magesnap_analysis::uses::Reference;
pub use magesnap_analysis::words::{abridged, clip, counted};

pub use self::diagram::Diagram;
pub use self::groups::{Group, Groups};
pub use self::line::{Line, Link, Style};
pub use self::lists::is_stock;
pub use self::outline::{NodeRow, Outline, write_extent};
pub use self::page::{Page, Paging};
pub use self::text::{StockModules, Text, spelled_out};
pub use self::words::{area_tag, bracketed, by_folder, in_area, labelled, off_tag};

/// As JSON, an answer is an object with `total` and `results`, which a flattened [`Page`] gives.
pub trait Answer: Serialize + 'static {
    /// The outcome first, then one fact a line, the most useful ones before the rest.
    fn render(&self, out: &mut Text);

    /// For tools that are marked [`with_diagram`](crate::tool::Tool::with_diagram).
    fn diagram(&self) -> Option<Diagram> {
        None
    }
}

/// A part of an answer, as text.
pub trait Render {
    fn write(&self, out: &mut Text);
}

/// Any [`Answer`], behind a pointer.
pub trait AnyAnswer {
    fn write_text(&self, out: &mut Text);
    fn to_json(&self) -> serde_json::Value;
    fn to_diagram(&self) -> Option<Diagram>;
}

impl<A: Answer> AnyAnswer for A {
    fn write_text(&self, out: &mut Text) {
        self.render(out);
    }

    fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).expect("an answer is plain JSON")
    }

    fn to_diagram(&self) -> Option<Diagram> {
        self.diagram()
    }
}

impl Serialize for dyn AnyAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}
