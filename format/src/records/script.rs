//! What a script, or the markup of a template, asks of the browser.

use minicbor::{Decode, Encode};

use crate::words::word_enum;

/// The file in which a module or a theme configures RequireJS.
pub const CONFIG_FILE: &str = "requirejs-config.js";

/// Something outside the file that it names.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Use {
    #[n(0)]
    pub kind: UseKind,
    /// As written. In a URL, [`GAP`](super::code::GAP) stands for a computed part.
    #[n(1)]
    pub name: String,
    /// The method of a [`UseKind::Call`], or the property that holds a [`UseKind::Template`].
    #[n(2)]
    pub member: Option<String>,
    #[n(3)]
    pub line: u32,
}

impl Use {
    pub fn new(kind: UseKind, name: impl Into<String>, line: u32) -> Self {
        Self { kind, name: name.into(), member: None, line }
    }
}

word_enum! {
    UseKind {
        /// A dependency in `define([...])`.
        0 Define = "define",
        1 Require = "require",
        /// Also the `mageInit` binding and `$(...).mage()`.
        2 MageInit = "data-mage-init",
        3 MagentoInit = "x-magento-init",
        4 Component = "component",
        /// A Knockout template.
        5 Template = "template",
        /// A call of a dependency, or of one of its methods.
        6 Call = "call",
        /// A path that may be one of the REST API, with or without its version.
        7 Url = "url",
        /// The HTTP method in the options of a request.
        8 Verb = "verb",
        /// The id that `define('id', ...)` gives a module.
        9 Name = "name",
        /// The name that `$.widget()` gives a widget.
        10 Widget = "widget",
        /// A script that a layout puts in the head of the page, without RequireJS.
        11 Asset = "script tag",
    }
}

impl UseKind {
    /// Whether the name is an id that RequireJS is asked for.
    pub fn loads_module(self) -> bool {
        use UseKind::{Component, Define, MageInit, MagentoInit, Require};
        matches!(self, Define | Require | MageInit | MagentoInit | Component)
    }
}

/// Whether a property such as `template` or `bodyTmpl` holds a Knockout template.
pub fn holds_template(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    !key.contains('/')
        && ["template", "templates", "templatepath", "tmpl", "tpl"]
            .iter()
            .any(|end| key.ends_with(end))
}

/// Whether a string could be the id of a module or a template, as opposed to markup or a selector.
pub fn is_id(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || "./@".contains(c))
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./@!:".contains(&byte))
}

/// A string that could be a name, or a property in snake case, where a script first has it.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Word {
    #[n(0)]
    pub text: String,
    #[n(1)]
    pub line: u32,
}

/// What a [`CONFIG_FILE`] passes to `require.config()`, as far as that is known without a browser.
#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Configuration {
    /// The arguments of the file's own calls, and then its `config` variable.
    #[n(0)]
    pub objects: Vec<Literal>,
    /// By line.
    #[n(1)]
    pub doubts: Vec<(u32, Doubt)>,
}

word_enum! {
    /// Why only the browser knows a part of the configuration.
    Doubt {
        0 Computed = "this value is computed",
        1 Changed = "this code may change the configuration",
        2 Conditional = "this is set under a condition",
    }
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Literal {
    #[n(0)]
    pub data: Data,
    /// The line of its key, if it has one.
    #[n(1)]
    pub line: u32,
    /// Whether it is set only if some condition holds in the browser.
    #[n(2)]
    pub is_conditional: bool,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
#[cbor(flat)]
pub enum Data {
    #[n(0)]
    Unknown,
    /// `null` or `undefined`.
    #[n(1)]
    Null,
    #[n(2)]
    Bool(#[n(0)] bool),
    #[n(3)]
    Number,
    #[n(4)]
    Text(#[n(0)] String),
    #[n(5)]
    Function,
    #[n(6)]
    List(#[n(0)] Vec<Literal>),
    /// In the order in which the keys were first set.
    #[n(7)]
    Object(#[n(0)] Vec<(String, Literal)>),
}

impl Literal {
    pub fn new(data: Data, line: u32) -> Self {
        Self { data, line, is_conditional: false }
    }

    pub fn text(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data { Some(text) } else { None }
    }

    pub fn items(&self) -> &[Literal] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    pub fn fields(&self) -> &[(String, Literal)] {
        if let Data::Object(fields) = &self.data { fields } else { &[] }
    }

    pub fn field(&self, key: &str) -> Option<&Literal> {
        self.fields().iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }
}
