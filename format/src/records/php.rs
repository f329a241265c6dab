//! What a PHP file declares.
//!
//! Class names are fully qualified, without a leading backslash. A type hint is text in which each
//! class is spelled that way: `?Acme\Cart`, `Acme\Item[]|null`, `static`.

use minicbor::{Decode, Encode};

pub use super::expression::{ArrayItem, Expression};
use super::file::Diagnostic;
use super::list;
use super::place::{Lines, Span};
use crate::words::word_enum;

#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Symbols {
    #[cbor(n(0), decode_with = "list::decode")]
    pub types: Vec<Type>,
    #[n(1)]
    pub functions: Vec<Method>,
    #[cbor(n(2), default)]
    pub aliases: Vec<ClassAlias>,
    /// What PHP refuses, or warns of, as it compiles a file that did parse.
    #[cbor(n(3), default)]
    pub faults: Vec<Diagnostic>,
}

/// A call of `class_alias` outside any function.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct ClassAlias {
    #[n(0)]
    pub name: String,
    /// The type that it is another name for.
    #[n(1)]
    pub class: String,
    #[n(2)]
    pub conditions: Vec<Condition>,
}

/// What `class_exists` or its like must say of a type for a declaration to run.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Condition {
    #[n(0)]
    pub class: String,
    #[n(1)]
    pub exists: bool,
}

/// A named class, interface, trait or enum.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Type {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub kind: TypeKind,
    #[n(2)]
    pub modifiers: Modifiers,
    /// From the line of the name to the closing brace.
    #[n(3)]
    pub lines: Lines,
    /// The prose that opens the doc comment, on one line.
    #[n(4)]
    pub summary: String,
    /// The class that it extends.
    #[n(5)]
    pub parent: Option<String>,
    /// What a class implements or an interface extends, in the order written.
    #[cbor(n(6), decode_with = "list::decode")]
    pub interfaces: Vec<String>,
    #[n(7)]
    pub traits: Vec<String>,
    #[cbor(n(8), decode_with = "list::decode")]
    pub methods: Vec<Method>,
    /// Promoted constructor parameters are among them.
    #[cbor(n(9), decode_with = "list::decode")]
    pub properties: Vec<Property>,
    /// An enum's cases are among them.
    #[cbor(n(10), decode_with = "list::decode")]
    pub constants: Vec<Constant>,
    /// Methods that only `@method` tags declare, which `__call` serves.
    #[n(11)]
    pub magic_methods: Vec<Method>,
    /// Properties that the constructor fills although a parent declares them, or nothing does.
    #[n(12)]
    pub assigned_properties: Vec<Property>,
    #[n(13)]
    pub name_span: Option<Span>,
    #[cbor(n(14), default)]
    pub adaptations: Vec<Adaptation>,
    #[cbor(n(15), default)]
    pub conditions: Vec<Condition>,
}

/// A rule in the braces after `use Trait`: `A::method insteadof B` or `method as private alias`.
#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Adaptation {
    /// The trait before `::`.
    #[n(0)]
    pub from: Option<String>,
    #[n(1)]
    pub method: String,
    #[n(2)]
    pub instead_of: Vec<String>,
    #[n(3)]
    pub alias: Option<String>,
    #[n(4)]
    pub visibility: Option<Modifiers>,
}

impl Type {
    pub fn empty(name: &str, kind: TypeKind) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            modifiers: Modifiers::default(),
            lines: Lines::default(),
            summary: String::new(),
            parent: None,
            interfaces: Vec::new(),
            traits: Vec::new(),
            methods: Vec::new(),
            properties: Vec::new(),
            constants: Vec::new(),
            magic_methods: Vec::new(),
            assigned_properties: Vec::new(),
            name_span: None,
            adaptations: Vec::new(),
            conditions: Vec::new(),
        }
    }

    /// PHP ignores the case of method names.
    pub fn method(&self, name: &str) -> Option<&Method> {
        self.methods.iter().find(|method| method.name.eq_ignore_ascii_case(name))
    }

    pub fn constant(&self, name: &str) -> Option<&Constant> {
        self.constants.iter().find(|constant| constant.name == name)
    }

    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name == name)
    }
}

/// A class name without its namespace.
pub fn short_name(class: &str) -> &str {
    class.rsplit('\\').next().unwrap_or(class)
}

/// The alternatives of a type hint that name a class, each with any `[]` after it.
pub fn classes_in(hint: &str) -> impl Iterator<Item = &str> {
    let is_class = |one: &&str| one.contains(|c: char| c == '\\' || c.is_uppercase());
    hint.split(['?', '|', '&', '(', ')']).filter(is_class)
}

/// The first of `hints` that names a class, or else the very first.
pub fn best_hint<H: AsRef<str>>(hints: impl IntoIterator<Item = H>) -> Option<H> {
    hints.into_iter().min_by_key(|hint| classes_in(hint.as_ref()).next().is_none())
}

word_enum! {
    TypeKind {
        0 Class = "class",
        1 Interface = "interface",
        2 Trait = "trait",
        3 Enum = "enum",
    }
}

/// Keywords and doc tags, as a set of bits. What is neither private nor protected is public.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Encode, Decode)]
#[cbor(transparent)]
pub struct Modifiers(#[n(0)] u16);

impl Modifiers {
    pub const PROTECTED: Self = Self(1);
    pub const PRIVATE: Self = Self(1 << 1);
    pub const STATIC: Self = Self(1 << 2);
    pub const ABSTRACT: Self = Self(1 << 3);
    pub const FINAL: Self = Self(1 << 4);
    pub const READONLY: Self = Self(1 << 5);
    /// The `@deprecated` tag.
    pub const DEPRECATED: Self = Self(1 << 6);
    /// The `@api` tag.
    pub const API: Self = Self(1 << 7);
    /// A method of PHP's own, whose return type an override may still leave out.
    pub const TENTATIVE: Self = Self(1 << 8);

    /// What a keyword in lower case says. `private(set)` limits who may write a property, and not
    /// who sees it.
    pub fn of_keyword(keyword: &str) -> Self {
        match keyword {
            "protected" => Self::PROTECTED,
            "private" => Self::PRIVATE,
            "static" => Self::STATIC,
            "abstract" => Self::ABSTRACT,
            "final" => Self::FINAL,
            "readonly" => Self::READONLY,
            _ => Self::default(),
        }
    }

    pub fn with_visibility(self, visibility: Self) -> Self {
        Self(self.0 & !(Self::PROTECTED.0 | Self::PRIVATE.0) | visibility.0)
    }

    pub fn is_less_visible_than(self, other: Self) -> bool {
        let secrecy = |it: Self| (it.has(Self::PRIVATE), it.has(Self::PROTECTED));
        secrecy(self) > secrecy(other)
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn insert(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn is_public(self) -> bool {
        !self.has(Self::PROTECTED) && !self.has(Self::PRIVATE)
    }

    pub fn visibility(self) -> &'static str {
        match self {
            _ if self.has(Self::PRIVATE) => "private",
            _ if self.has(Self::PROTECTED) => "protected",
            _ => "public",
        }
    }
}

/// A method or a function.
#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Method {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub modifiers: Modifiers,
    /// From the line of the name to the end of the body.
    #[n(2)]
    pub lines: Lines,
    #[n(3)]
    pub summary: String,
    #[cbor(n(4), decode_with = "list::decode")]
    pub parameters: Vec<Parameter>,
    #[n(5)]
    pub returns: Option<String>,
    /// The `@return` hint, where it says more than `returns`.
    #[n(6)]
    pub documented_returns: Option<String>,
    #[n(7)]
    pub name_span: Option<Span>,
    #[cbor(n(8), default)]
    pub returns_reference: bool,
    /// Whether its body has a `yield`, or a `return` with a value. A test's body is not read.
    #[n(9)]
    pub returns_value: Option<bool>,
    #[n(10)]
    pub doc: Option<DocBlock>,
}

/// The tags in a method's doc comment. Their types are with the method and its parameters.
#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct DocBlock {
    /// The variable of each `@param`, in order. It is empty where the tag names none.
    #[cbor(n(0), decode_with = "list::decode")]
    pub parameters: Vec<String>,
    #[n(1)]
    pub has_return: bool,
    /// Whether it says `@inheritdoc`.
    #[n(2)]
    pub inherits: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Parameter {
    /// Without the `$`.
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub hint: Option<String>,
    /// The default value as written, cut short if it is long.
    #[n(2)]
    pub default: Option<String>,
    #[n(3)]
    pub variadic: bool,
    #[n(4)]
    pub line: u32,
    /// The `@param` hint, where it says more than `hint`.
    #[n(5)]
    pub documented_hint: Option<String>,
    #[n(6)]
    pub name_span: Option<Span>,
    #[cbor(n(7), default)]
    pub by_reference: bool,
    /// The default of a constructor's parameter, if it is an array with items or a class constant.
    #[n(8)]
    pub default_value: Option<Expression>,
}

impl Parameter {
    /// The declared type, unless only the documented one names a class.
    pub fn best_hint(&self) -> Option<&str> {
        best_hint(self.hint.iter().chain(&self.documented_hint).map(String::as_str))
    }

    /// The one class that the hint names, which is what the object manager injects.
    pub fn class(&self) -> Option<&str> {
        const KEYWORDS: &str = "array bool callable false float int iterable mixed object parent \
                                self string true";
        let hint = self.hint.as_deref()?.trim_start_matches('?');
        let hint = hint.trim_start_matches("null|").trim_end_matches("|null");
        let is_keyword = KEYWORDS.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(hint));
        (!is_keyword && !hint.contains(['|', '&'])).then_some(hint)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Property {
    /// Without the `$`.
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub modifiers: Modifiers,
    #[n(2)]
    pub line: u32,
    /// The best that the file tells: the declared type, what the constructor assigns, or `@var`.
    #[n(3)]
    pub hint: Option<String>,
    #[n(4)]
    pub default: Option<Expression>,
    /// The constructor parameter that fills it.
    #[n(5)]
    pub parameter: Option<String>,
    #[n(6)]
    pub name_span: Option<Span>,
    #[n(7)]
    pub declared_hint: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Constant {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub line: u32,
    #[n(2)]
    pub value: Expression,
    #[n(3)]
    pub name_span: Option<Span>,
    #[cbor(n(4), default)]
    pub modifiers: Modifiers,
}
