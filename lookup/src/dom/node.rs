//! An element of a merged file, in which everything knows where it was written.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::{Place, Span};
use magesnap_format::records::tree;
use magesnap_format::records::xml::{Element, Piece};

/// What PHP's `trim` removes.
pub const PHP_BLANKS: [char; 6] = [' ', '\t', '\n', '\r', '\0', '\x0b'];
#[derive(Debug, Clone, Default)]
pub struct Node {
    pub name: String,
    /// The first declaration.
    pub origin: Origin,
    /// The later declarations that were merged into it, in order.
    pub restated: Vec<Origin>,
    /// The earlier elements that it replaced whole because their type was another, oldest first.
    pub replaced: Vec<Node>,
    pub children: Vec<Node>,
    pub attributes: Vec<(String, Value)>,
    /// The element's own text and CDATA, joined and untrimmed. It is empty if there is none.
    pub content: Value,
    pub(super) pieces: Vec<Piece>,
    pub(super) index: Option<Box<ChildIndex>>,
}

/// The positions of a node's children, by name alone and by name and id.
#[derive(Debug, Clone, Default)]
pub struct ChildIndex {
    pub positions: HashMap<String, Vec<usize>>,
    /// How many children it covers. Those that were added later are indexed when next needed.
    pub covered: usize,
}

/// The value of an attribute, or the text of an element.
#[derive(Debug, Clone, Default)]
pub struct Value {
    pub text: String,
    /// The last declaration that gave it.
    pub origin: Origin,
    /// The other values that it had before, oldest first.
    pub replaced: Vec<(String, Origin)>,
}

/// A [`Place`] that is cheap to copy and knows its module.
#[derive(Debug, Clone, Default)]
pub struct Origin {
    source: Arc<OriginFile>,
    pub line: u32,
    /// The name of an element, the value of an attribute, or a text.
    span: Option<Span>,
}

#[derive(Debug, Default)]
struct OriginFile {
    path: String,
    module: Option<String>,
}

impl Origin {
    /// A place in a file that is not XML.
    pub fn at(place: &Place, module: Option<&str>) -> Self {
        let source = OriginFile { path: place.file.clone(), module: module.map(str::to_owned) };
        Self { source: Arc::new(source), line: place.line, span: place.span }
    }

    pub fn place(&self) -> Place {
        Place::new(self.file(), self.line).with_span(self.span)
    }

    pub fn file(&self) -> &str {
        &self.source.path
    }

    /// A file in `app/etc` has none.
    pub fn module(&self) -> Option<&str> {
        self.source.module.as_deref()
    }
}

impl Value {
    pub fn place(&self) -> Place {
        self.origin.place()
    }

    /// The values that it overrode, oldest first.
    pub fn ineffective(&self) -> impl Iterator<Item = Ineffective> {
        let overridden = self.replaced.iter();
        overridden.map(|(text, origin)| {
            Ineffective::new(text.trim(), Ineffective::OVERRIDDEN, origin.place())
        })
    }

    pub(super) fn set(&mut self, text: String, origin: &Origin) {
        let text = std::mem::replace(&mut self.text, text);
        let origin = std::mem::replace(&mut self.origin, origin.clone());
        if text != self.text && !text.trim().is_empty() {
            self.replaced.push((text, origin));
        }
    }

    pub(super) fn new(text: String, origin: &Origin) -> Self {
        Self { text, origin: origin.clone(), replaced: Vec::new() }
    }
}

impl Node {
    /// The root element of the file at `path`, as written.
    pub fn new(root: Element, path: &str, module: Option<&str>) -> Self {
        let source = OriginFile { path: path.to_owned(), module: module.map(str::to_owned) };
        Self::from_element(root, &Arc::new(source))
    }

    fn from_element(element: Element, source: &Arc<OriginFile>) -> Self {
        let line = element.lines.start;
        let at = |span| Origin { source: Arc::clone(source), line, span };
        let origin = at(element.name_span());
        let text_origin = at(element.text_span().or(origin.span));
        let origins: Vec<_> = element.value_spans().map(at).collect();
        let attributes = element.attributes.into_iter().zip(origins);
        let children = element.children.into_iter();
        Self {
            name: element.name,
            attributes: attributes.map(|((key, text), at)| (key, Value::new(text, &at))).collect(),
            children: children.map(|child| Self::from_element(child, source)).collect(),
            content: Value::new(element.text, &text_origin),
            pieces: element.pieces,
            origin,
            restated: Vec::new(),
            replaced: Vec::new(),
            index: None,
        }
    }

    /// Where it was first declared.
    pub fn place(&self) -> Place {
        self.origin.place()
    }

    /// Every declaration, in the order of the merge.
    pub fn origins(&self) -> impl DoubleEndedIterator<Item = &Origin> {
        std::iter::once(&self.origin).chain(&self.restated)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.value(name).map(|value| value.text.as_str())
    }

    pub fn string(&self, name: &str) -> Option<String> {
        self.attribute(name).map(str::to_owned)
    }

    /// Where an attribute got its value, or else where the element was first declared.
    pub fn place_of(&self, name: &str) -> Place {
        self.value(name).map_or_else(|| self.place(), Value::place)
    }

    /// An attribute with its origin and the values that it replaced.
    pub fn value(&self, name: &str) -> Option<&Value> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    /// An attribute that names a class, without its leading backslash.
    pub fn class(&self, name: &str) -> Option<&str> {
        self.attribute(name).map(|class| class.trim_start_matches('\\'))
    }

    /// Whether an attribute is `true` or `1`, the two spellings that `Stdlib\BooleanUtils` takes.
    pub fn is_true(&self, name: &str) -> bool {
        matches!(self.attribute(name), Some("true" | "1"))
    }

    /// The element's own text, trimmed.
    pub fn text(&self) -> &str {
        self.content.text.trim_matches(PHP_BLANKS)
    }

    pub fn child(&self, name: &str) -> Option<&Node> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn child_text(&self, name: &str) -> Option<String> {
        self.child(name).map(|child| child.text().to_owned())
    }

    /// The elements at `path` by their attribute `id`, as a converter's PHP array holds them: of
    /// two with one id the later stays, in the position of the earlier.
    pub fn keyed(&self, path: &str, id: &str) -> IndexMap<&str, &Node> {
        self.select(path).map(|node| (node.attribute(id).unwrap_or_default(), node)).collect()
    }

    /// The elements at a path of names below this one, such as `event/observer`. `*` is any name.
    pub fn select(&self, path: &str) -> std::vec::IntoIter<&Node> {
        let below = path.split('/').fold(vec![self], |parents, name| {
            let children = parents.into_iter().flat_map(|parent| &parent.children);
            children.filter(|child| name == "*" || child.name == name).collect()
        });
        below.into_iter()
    }

    /// This element and all below it, in order.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        tree::descendants(self, |node| &node.children)
    }

    /// This declaration as answers list it, if its attribute `disabled` is true.
    pub fn disabled(&self, what: impl Into<String>) -> Option<Ineffective> {
        self.is_true("disabled")
            .then(|| Ineffective::new(what, Ineffective::DISABLED, self.place_of("disabled")))
    }

    /// This declaration of a disabled module, as answers list it.
    pub fn module_off(&self, what: impl Into<String>) -> Ineffective {
        Ineffective::new(what, Ineffective::MODULE_OFF, self.place())
    }
}
