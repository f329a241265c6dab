//! What `di.xml` comes to in each area, with all inheritance already applied.
//!
//! Keys are names as Magento holds them: in their exact case, without a leading backslash.

use minicbor::{Decode, Encode};

use super::file::Area;
use super::ineffective::Ineffective;
use super::place::Place;
use crate::words::word_enum;
use crate::{Role, Table};

pub const DI: Role = Role("di");

/// For each name that is configured or inherits something: the global setup if it has one, and then
/// that of each area in which it differs.
pub const SETUPS: Table<Vec<(Area, Setup)>> = Table::new(DI, "setups");
/// For each name that a `di.xml` configures or mentions.
pub const DECLARATIONS: Table<Declarations> = Table::new(DI, "declarations");
/// The names that have a virtual type or a preference but no class, by their lower case.
pub const ALIASES: Table<String> = Table::new(DI, "aliases");
/// The types that PHP cannot load, each with the ancestor that is missing.
pub const UNLOADABLE: Table<String> = Table::new(DI, "unloadable");
/// The plugins that have a method for a method name, which is in lower case here.
pub const PLUGINS_BY_METHOD: Table<Vec<Id>> = Table::new(DI, "plugins_by_method");
/// For each class that has plugins, what they aim at. With it a chain needs no PHP facts.
pub const TARGETS: Table<Vec<Target>> = Table::new(DI, "targets");
/// The method names that this release's interceptors leave alone.
pub const UNINTERCEPTED: Table<Vec<String>> = Table::new(DI, "unintercepted");
/// Whether they also leave alone the methods that PHP itself declares.
pub const SKIPS_INTERNAL_METHODS: Table<bool> = Table::new(DI, "skips_internal_methods");

// Thousands of classes inherit the same few of these, so each is stored once, under its `Id`.
pub const ARGUMENTS: Table<Argument> = Table::new(DI, "arguments");
pub const PLUGINS: Table<Plugin> = Table::new(DI, "plugins");
pub const INTERCEPTIONS: Table<Interception> = Table::new(DI, "interceptions");

/// A key, as four bytes with the highest first.
pub type Id = u32;

/// What the object manager holds for one name in one area.
#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Setup {
    #[n(0)]
    pub preference: Option<Redirect>,
    /// The type that it is based on, if the name is a virtual type.
    #[n(1)]
    pub base: Option<Redirect>,
    #[n(2)]
    pub arguments: Vec<Id>,
    #[n(3)]
    pub interception: Option<Id>,
    /// Where it is declared `shared="false"`.
    #[n(4)]
    pub not_shared: Option<Place>,
    /// It inherits through more levels than are followed, so its arguments and plugins are unknown.
    #[n(5)]
    #[cbor(default)]
    pub is_too_deep: bool,
}

impl Setup {
    /// The one that holds in `area`, of a row of [`SETUPS`].
    pub fn in_area(setups: &[(Area, Self)], area: Area) -> Option<&Self> {
        setups.iter().rfind(|(own, _)| [area, Area::Global].contains(own)).map(|(_, setup)| setup)
    }
}

/// One preference, or one virtual type's base.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Redirect {
    #[n(0)]
    pub to: String,
    #[n(1)]
    pub place: Place,
    /// Oldest first.
    #[n(2)]
    pub overridden: Vec<Ineffective>,
}

/// A constructor argument, or an item of an array.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Argument {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub value: Value,
    /// Where the value was given. For an array that is where it was first declared.
    #[n(2)]
    pub place: Place,
    /// The constant that gave the value.
    #[n(3)]
    pub constant: Option<String>,
    #[n(4)]
    pub overridden: Vec<Ineffective>,
    /// The type or virtual type that it was declared for. An item has none.
    #[n(5)]
    pub owner: Option<String>,
}

impl Argument {
    /// One that overrides nothing, and has neither a constant nor an owner.
    pub fn new(name: &str, value: Value, place: &Place) -> Self {
        let (name, place) = (name.to_owned(), place.clone());
        Self { name, value, place, constant: None, overridden: Vec::new(), owner: None }
    }

    /// The value of the one called `name`, if that is a string.
    pub fn text_among<'a>(arguments: &'a [Self], name: &str) -> Option<&'a str> {
        match &arguments.iter().find(|argument| argument.name == name)?.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub enum Value {
    #[n(0)]
    Null,
    #[n(1)]
    Bool(#[n(0)] bool),
    /// As written, since Magento passes the text on.
    #[n(2)]
    Number(#[n(0)] String),
    #[n(3)]
    Text(#[n(0)] String),
    #[n(4)]
    Object {
        #[n(0)]
        instance: String,
        #[n(1)]
        shared: Option<bool>,
        /// Only the releases that sort inherited items keep it, and only the linker needs it.
        #[cbor(skip)]
        sort_order: Option<String>,
    },
    /// The name of a parameter that the application is started with.
    #[n(5)]
    InitParameter(#[n(0)] Box<Value>),
    #[n(6)]
    Array(#[n(0)] Vec<Argument>),
    /// A constant whose value only PHP could tell.
    #[n(7)]
    Unknown,
}

impl Value {
    /// A few words for it, without the items of an array.
    pub fn summary(&self) -> String {
        match self {
            Self::Null => "null".to_owned(),
            Self::Bool(value) => value.to_string(),
            Self::Number(text) => text.clone(),
            Self::Text(text) => format!("\"{}\"", text.replace('\n', "\\n")),
            Self::Object { instance, .. } => instance.clone(),
            Self::InitParameter(name) => format!("init parameter {}", name.summary()),
            Self::Array(items) if items.is_empty() => "[]".to_owned(),
            Self::Array(items) => format!("array of {}", items.len()),
            Self::Unknown => "a value that only PHP can tell".to_owned(),
        }
    }
}

/// The plugins of a type, its own and those that it inherits.
#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Interception {
    /// In Magento's order, with the disabled ones.
    #[n(0)]
    pub plugins: Vec<Id>,
    /// By [`Hook::method`], sorted.
    #[n(1)]
    pub chains: Vec<(String, Vec<Step>)>,
}

/// A method that plugins aim at, as one class has it.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Target {
    /// The [`Hook::method`].
    #[n(0)]
    pub key: String,
    /// As the class spells it.
    #[n(1)]
    pub name: String,
    /// Its declaration, if a file of the shop has one.
    #[n(2)]
    pub place: Option<Place>,
    #[n(3)]
    pub obstacle: Option<Obstacle>,
}

impl Target {
    /// Whether the plugins run.
    pub fn is_open(&self) -> bool {
        self.obstacle.is_none()
    }
}

/// Why no plugin can run for a method.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Encode, Decode, thiserror::Error)]
#[cbor(index_only)]
pub enum Obstacle {
    #[n(0)]
    #[error("the class implements NoninterceptableInterface")]
    Noninterceptable,
    #[n(1)]
    #[error("the class has no such method")]
    Missing,
    #[n(2)]
    #[error("the method is not public")]
    NotPublic,
    #[n(3)]
    #[error("the method is static")]
    Static,
    #[n(4)]
    #[error("the method is final")]
    Final,
    #[n(5)]
    #[error("Magento never intercepts a method of this name")]
    Excluded,
    #[n(6)]
    #[error("the class spells the method in another case, which Magento heeds")]
    Spelling,
    #[n(7)]
    #[error("PHP itself declares the method, and this release intercepts no such method")]
    Internal,
}

/// One plugin method of a chain. A chain lists them in the order in which a call enters them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Encode, Decode)]
pub struct Step {
    #[n(0)]
    pub plugin: Id,
    #[n(1)]
    pub kind: HookKind,
    /// How many `around` methods it runs inside.
    #[n(2)]
    pub depth: u32,
}

/// A plugin, after every declaration of its name that applies to a type.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Encode, Decode)]
pub struct Plugin {
    #[n(0)]
    pub name: String,
    /// As declared, so it may be a virtual type.
    #[n(1)]
    pub class: String,
    /// The type that the declaration which gave the class is for.
    #[n(2)]
    pub target: String,
    #[n(3)]
    pub area: Area,
    #[n(4)]
    pub place: Place,
    #[n(5)]
    pub sort_order: i64,
    /// The declaration that gave the sort order, if it is another.
    #[n(6)]
    pub sorted_at: Option<Place>,
    /// Why it does not run, and the declaration that is the cause.
    #[n(7)]
    pub off: Option<Ineffective>,
    /// The classes that it had before.
    #[n(8)]
    pub overridden: Vec<Ineffective>,
    #[n(9)]
    pub hooks: Vec<Hook>,
    /// The class that runs, if a virtual type or a preference makes it another.
    #[n(10)]
    pub built: Option<String>,
}

/// A public method of a plugin class that Magento takes for a plugin method.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Encode, Decode)]
pub struct Hook {
    #[n(0)]
    pub kind: HookKind,
    /// The method that it is for: `save` for `beforeSave`.
    #[n(1)]
    pub method: String,
    /// Its own name and parameters, with short class names.
    #[n(2)]
    pub signature: String,
    #[n(3)]
    pub place: Place,
    /// An `around` that makes no use of `$proceed`, so nothing inside it runs.
    #[n(4)]
    pub never_proceeds: bool,
}

impl Hook {
    /// Its own name, such as `beforeSave`.
    pub fn name(&self) -> &str {
        self.signature.split('(').next().unwrap_or_default()
    }
}

word_enum! {
    HookKind {
        0 Before = "before",
        1 Around = "around",
        2 After = "after",
    }
}

/// PHP's `lcfirst`. Magento matches plugin methods by it, and heeds the case of the rest.
pub fn hook_key(method: &str) -> String {
    let mut key = method.to_owned();
    if let Some(first) = key.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    key
}

/// What the files say of a name, as opposed to what it comes to.
#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Declarations {
    /// Its `<type>` and `<virtualType>` elements.
    #[n(0)]
    pub places: Vec<(Area, Place)>,
    #[n(1)]
    pub mentions: Vec<Mention>,
    /// Preferences for it, and virtual types of its name, in modules that are off.
    #[n(2)]
    pub idle_redirects: Vec<(Area, Ineffective)>,
    /// Arguments for it in modules that are off.
    #[n(3)]
    pub idle_arguments: Vec<(Area, Ineffective)>,
    /// Plugins for it that no type gets, such as those of modules that are off.
    #[n(4)]
    pub idle_plugins: Vec<Id>,
}

/// A place where `di.xml` uses a name for something else.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Mention {
    #[n(0)]
    pub kind: MentionKind,
    /// The name that is being configured.
    #[n(1)]
    pub owner: String,
    /// The plugin's name, or the argument's with those of its items: `pool/default`.
    #[n(2)]
    pub member: Option<String>,
    #[n(3)]
    pub area: Area,
    #[n(4)]
    pub place: Place,
}

word_enum! {
    MentionKind {
        0 Preference = "preference",
        1 VirtualType = "virtual_type",
        2 Plugin = "plugin",
        /// An argument of the type `object`.
        3 Object = "object",
        /// A `string` argument that is its name, as factories and pools take them.
        4 Text = "string",
    }
}
