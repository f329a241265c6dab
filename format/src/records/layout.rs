//! Layout files as lists of instructions, and the files that each handle has in each theme.
//!
//! A page is any set of handles in any theme, so pages are not stored: the server replays the
//! instructions of the few files that one needs.

use minicbor::{Decode, Encode};

use super::file::Area;
use super::finding::Finding;
use super::ineffective::Ineffective;
use super::place::Place;
use crate::words::word_enum;
use crate::{Role, Table};

pub const ROLE: Role = Role("layout");

/// By [`FileId`], as four bytes with the highest first.
pub const LAYOUT_FILES: Table<LayoutFile> = Table::new(ROLE, "files");
/// By [`design_key`].
pub const HANDLES: Table<Handle> = Table::new(ROLE, "handles");
/// By the name of a block or container, whether or not anything declares it.
pub const ELEMENTS: Table<ElementEntry> = Table::new(ROLE, "elements");
/// By the template's path without its module, since a block may leave that out.
pub const TEMPLATE_USES: Table<Vec<TemplateUse>> = Table::new(ROLE, "template_uses");

pub type FileId = u32;

/// The key of a handle or UI component in the design of that key.
pub fn design_key(design: &str, name: &str) -> String {
    format!("{design} {name}")
}

#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Handle {
    /// In the order of the merge: `layout` files, and then `page_layout` files.
    #[n(0)]
    pub files: Vec<FileId>,
    /// Files that an override replaces, and those of modules that are off.
    #[n(1)]
    pub ineffective: Vec<Ineffective>,
    /// The handles that pull it in with `<update>`.
    #[n(2)]
    pub included_by: Vec<String>,
    /// Overrides that match no file, and updates that lead back to it.
    #[n(3)]
    pub faults: Vec<Finding>,
}

word_enum! {
    /// Where a file lies, below `view/<area>/` or a theme's folder for a module.
    Folder {
        0 Layout = "layout",
        1 PageLayout = "page_layout",
        /// Only the blocks of its `<htmlContent>` are layout.
        2 UiComponent = "ui_component",
    }
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct LayoutFile {
    #[n(0)]
    pub path: String,
    /// The file's name without `.xml`.
    #[n(1)]
    pub handle: String,
    #[n(2)]
    pub folder: Folder,
    /// The module that it is for, even if it lies in a theme.
    #[n(3)]
    pub module: String,
    /// Whether the root is `<page>`, as opposed to the `<layout>` of a fragment.
    #[n(4)]
    pub is_page: bool,
    /// The root's `layout` attribute.
    #[n(5)]
    pub page_layout: Option<Named>,
    #[n(6)]
    pub updates: Vec<Named>,
    /// In the order in which Magento reads them.
    #[n(7)]
    pub instructions: Vec<Instruction>,
    #[n(8)]
    pub assets: Vec<Asset>,
    /// Equal for files of equal content, of which Magento merges only the first.
    #[n(9)]
    pub digest: u64,
    /// What Magento cannot read in it, or passes over.
    #[n(10)]
    pub faults: Vec<Finding>,
}

impl LayoutFile {
    pub fn place(&self, line: u32) -> Place {
        Place::new(&self.path, line)
    }
}

/// A name on a line of the file.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Named {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub line: u32,
}

/// A `<css>`, `<script>`, `<link>`, `<font>` or `<remove>` in `<head>`.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Asset {
    #[n(0)]
    pub source: String,
    #[n(1)]
    pub is_removal: bool,
    #[n(2)]
    pub line: u32,
    #[cbor(n(3), default)]
    pub is_font: bool,
}

word_enum! {
    Tag {
        0 Block = "block",
        1 Container = "container",
        2 UiComponent = "uiComponent",
        3 ReferenceBlock = "referenceBlock",
        4 ReferenceContainer = "referenceContainer",
        5 Move = "move",
    }
}

impl Tag {
    pub fn declares(self) -> bool {
        matches!(self, Self::Block | Self::Container | Self::UiComponent)
    }
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Instruction {
    #[n(0)]
    pub tag: Tag,
    /// The element that it declares, changes or moves. It is empty for an anonymous one.
    #[n(1)]
    pub name: String,
    #[n(2)]
    pub line: u32,
    /// The position of the instruction that holds it.
    #[n(3)]
    pub parent: Option<u32>,
    /// All but the name, as written.
    #[n(4)]
    pub attributes: Vec<(String, String)>,
    #[n(5)]
    pub arguments: Vec<Argument>,
    #[n(6)]
    pub actions: Vec<Action>,
    /// Magento passes over it if the file is read as the page layout, where only containers and
    /// moves may stand at the top.
    #[n(7)]
    pub is_lost_in_page_layout: bool,
    /// The name of the `<htmlContent>` that holds it. A later file's blocks for that name replace it.
    #[n(8)]
    pub content: Option<String>,
}

impl Instruction {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The `class` attribute, without a leading backslash.
    pub fn class(&self) -> Option<&str> {
        let class = self.attribute("class")?.trim_start_matches('\\');
        (!class.is_empty()).then_some(class)
    }

    /// An attribute such as `remove`, as PHP's `FILTER_VALIDATE_BOOLEAN` reads it.
    pub fn flag(&self, name: &str) -> Option<bool> {
        let value = self.attribute(name).filter(|value| !value.is_empty())?.trim();
        Some(["1", "true", "on", "yes"].iter().any(|word| word.eq_ignore_ascii_case(value)))
    }

    /// The templates that it gives its block, each with its line, the weakest first.
    pub fn templates(&self) -> impl Iterator<Item = (&str, u32)> {
        let argument = self.arguments.iter().filter(|argument| argument.name == "template");
        let attribute = self.attribute("template").map(|template| (template, self.line));
        let actions = self.actions.iter().filter_map(Action::template);
        let all = argument.filter_map(Argument::text).chain(attribute);
        all.chain(actions.filter_map(Argument::text)).filter(|(template, _)| !template.is_empty())
    }
}

/// An argument, or an item of an array.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Argument {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub kind: ArgumentKind,
    /// The text, or the attribute that stands for it: a URL's path, a helper, an option model.
    #[n(2)]
    pub value: String,
    #[n(3)]
    pub line: u32,
    #[n(4)]
    pub items: Vec<Argument>,
}

word_enum! {
    ArgumentKind {
        0 String = "string",
        1 Array = "array",
        2 Boolean = "boolean",
        3 Number = "number",
        4 Null = "null",
        5 Object = "object",
        6 Url = "url",
        7 Helper = "helper",
        8 Options = "options",
    }
}

impl Argument {
    /// The value of a string, with its line.
    pub fn text(&self) -> Option<(&str, u32)> {
        (self.kind == ArgumentKind::String).then_some((self.value.as_str(), self.line))
    }

    /// This argument and all items below it, each with its path: `jsLayout/components/cart`.
    pub fn descendants(&self) -> impl Iterator<Item = (String, &Argument)> {
        let mut pending = vec![(self.name.clone(), self)];
        std::iter::from_fn(move || {
            let (path, argument) = pending.pop()?;
            let items = argument.items.iter().rev();
            pending.extend(items.map(|item| (format!("{path}/{}", item.name), item)));
            Some((path, argument))
        })
    }
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Action {
    #[n(0)]
    pub method: String,
    #[n(1)]
    pub arguments: Vec<Argument>,
    #[n(2)]
    pub ifconfig: Option<String>,
    #[n(3)]
    pub line: u32,
}

impl Action {
    /// The argument of a `setTemplate`, which is passed by position, whatever its name.
    pub fn template(&self) -> Option<&Argument> {
        self.arguments.first().filter(|_| self.method.eq_ignore_ascii_case("setTemplate"))
    }
}

/// What the files of all themes and areas say of one name.
#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct ElementEntry {
    /// Those that declare, change or move it.
    #[n(0)]
    pub files: Vec<FileId>,
    /// The classes, templates and view models that they give it, for a search.
    #[n(1)]
    pub texts: Vec<String>,
}

/// A place where layout names a template.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct TemplateUse {
    /// Nothing if neither the template nor the block's class tells.
    #[n(0)]
    pub module: Option<String>,
    /// Empty for an anonymous block.
    #[n(1)]
    pub block: String,
    /// The classes that the block is declared with.
    #[n(2)]
    pub classes: Vec<String>,
    /// The block's `object` arguments, each with its class.
    #[n(3)]
    pub view_models: Vec<(String, String)>,
    /// The argument that names it, if it is not the template of the block itself.
    #[n(4)]
    pub argument: Option<String>,
    #[n(5)]
    pub handle: String,
    /// Nothing for `base`.
    #[n(6)]
    pub area: Option<Area>,
    #[n(7)]
    pub place: Place,
    #[n(8)]
    pub file: FileId,
}
