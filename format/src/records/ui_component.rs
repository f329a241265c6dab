//! UI components, merged across modules and themes.

use minicbor::{Decode, Encode};

use super::finding::Finding;
use super::ineffective::Ineffective;
use super::layout::{FileId, ROLE};
use super::place::Place;
use super::tree;
use crate::Table;

/// By [`design_key`](super::layout::design_key).
pub const UI_COMPONENTS: Table<UiComponent> = Table::new(ROLE, "ui_components");
/// By [`UiComponent::tree`], as four bytes with the highest first. Most themes share them.
pub const UI_TREES: Table<UiTree> = Table::new(ROLE, "ui_trees");
/// The UI components that hold a part of that name, such as a field or a column.
pub const UI_PARTS: Table<Vec<String>> = Table::new(ROLE, "ui_parts");
/// The blocks whose `jsLayout` holds a component of that name.
pub const JS_LAYOUT_PARTS: Table<Vec<String>> = Table::new(ROLE, "js_layout_parts");
/// The attributes that `definition.xml` gives each type of component, such as `column`.
pub const UI_TYPES: Table<Vec<(String, String)>> = Table::new(ROLE, "ui_types");

/// The block argument that holds a tree of JavaScript components.
pub const JS_LAYOUT: &str = "jsLayout";

#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct UiComponent {
    /// Nothing if no file of it takes effect.
    #[n(0)]
    pub tree: Option<u32>,
    /// Those of its files that declare blocks.
    #[n(1)]
    pub layout_files: Vec<FileId>,
    #[n(2)]
    pub ineffective: Vec<Ineffective>,
    #[n(3)]
    pub faults: Vec<Finding>,
}

#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct UiTree {
    /// In the order of the merge, so those of a component that it extends come first.
    #[n(0)]
    pub files: Vec<String>,
    #[n(1)]
    pub root: UiNode,
}

impl UiTree {
    pub fn place(&self, origin: Origin) -> Place {
        Place::new(self.files.get(origin.file as usize).map_or("", String::as_str), origin.line)
    }
}

/// A line of one of [`UiTree::files`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Encode, Decode)]
pub struct Origin {
    #[n(0)]
    pub file: u32,
    #[n(1)]
    pub line: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct UiNode {
    #[n(0)]
    pub name: String,
    /// The element's name: `listing`, `column`, `field`.
    #[n(1)]
    pub kind: String,
    /// Every declaration, the first one first.
    #[n(2)]
    pub origins: Vec<Origin>,
    #[n(3)]
    pub settings: Vec<UiSetting>,
    #[n(4)]
    pub children: Vec<UiNode>,
}

impl UiNode {
    pub fn setting(&self, key: &str) -> Option<&UiSetting> {
        self.settings.iter().find(|setting| setting.key == key)
    }

    /// This node and all below it, in order.
    pub fn descendants(&self) -> impl Iterator<Item = &UiNode> {
        tree::descendants(self, |node| &node.children)
    }
}

/// An attribute, or a leaf of `<settings>` or of an `<argument>`.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct UiSetting {
    /// The path of names to it, without `settings/` or `data/config/`: `dataProvider/class`.
    #[n(0)]
    pub key: String,
    #[n(1)]
    pub value: String,
    #[n(2)]
    pub origin: Origin,
    /// The other values that it had, oldest first.
    #[n(3)]
    pub replaced: Vec<(String, Origin)>,
}
