//! What the bodies of a PHP file or template do: their calls, and the names that they mention.
//!
//! Nothing here depends on another file, so receivers and arguments are symbolic [`Value`]s. A
//! local variable never appears: it is replaced by what was assigned to it. To turn a value into
//! strings, with constants and properties followed, ask `Strings` of the lookup crate.
//!
//! | Source | Record |
//! | --- | --- |
//! | `$this->getTable('quote')` | a `Method` call on `This` with the argument `Text("quote")` |
//! | `__('Hello %1', $name)` | a `Function` call named `__` |
//! | `throw new Failure('No')` | a `New` call on `Class("Failure")` that is [`Flags::THROWN`] |
//! | `$item->addData(['qty' => null])` | a call with an `Array`; see [`Code::items`] |
//! | `$row['sku']`, `Config::XML_PATH` | a [`Mention`] |
//!
//! The values of class constants and the defaults of properties are in [`super::php::Symbols`].
//!
//! Development files are only skimmed. Each method lists once what it calls, apart from PHPUnit's
//! assertions and stubbing, with an unknown receiver. The one argument kept is a leading class, or
//! the name in `->method('name')`. Its mentions are the classes that it names.

mod value;

use std::ops::{BitOr, Index};

use minicbor::{Decode, Encode};

pub use self::value::{Value, ValueId};
use super::list;
use super::place::Lines;

/// Stands in a string for a part that only the running shop knows.
pub const GAP: &str = "*";

#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Code {
    /// Equal values are stored once, and a value refers only to values before it.
    #[cbor(n(0), decode_with = "list::decode")]
    pub values: Vec<Value>,
    #[cbor(n(1), decode_with = "list::decode")]
    pub bodies: Vec<Body>,
}

/// A method or function with its closures, or the code of a file outside those.
#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Body {
    /// The [`Value::Class`] that declares it; see [`Code::class_of`].
    #[n(0)]
    pub class: ValueId,
    /// Empty for a template or a script. A property's hooks are named `$property`.
    #[n(1)]
    pub name: String,
    #[n(2)]
    pub lines: Lines,
    /// Cyclomatic complexity, as PHPMD counts it.
    #[n(3)]
    pub complexity: u32,
    /// In the order in which they run: a call comes after its receiver and its arguments.
    #[cbor(n(4), decode_with = "list::decode")]
    pub calls: Vec<Call>,
    #[cbor(n(5), decode_with = "list::decode")]
    pub mentions: Vec<Mention>,
    /// What its `return` statements give, as one value.
    #[n(6)]
    pub returns: ValueId,
    #[cbor(n(7), decode_with = "list::decode")]
    pub assignments: Vec<Assignment>,
    /// The positions of the parameters whose variables it never names.
    #[n(8)]
    pub unused_parameters: Vec<u32>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Call {
    #[n(0)]
    pub kind: CallKind,
    /// Empty if it is computed at run time.
    #[n(1)]
    pub name: String,
    #[n(2)]
    pub receiver: ValueId,
    /// In the order written, named ones too.
    #[cbor(n(3), decode_with = "list::decode")]
    pub arguments: Vec<ValueId>,
    /// The line of the name.
    #[n(4)]
    pub line: u32,
    #[n(5)]
    pub flags: Flags,
    /// The byte at which the name starts, or the class of a `new`.
    #[n(6)]
    pub offset: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
pub enum CallKind {
    /// `$receiver->name()`.
    #[n(0)]
    Method,
    /// `Receiver::name()`, with `self` and `static`.
    #[n(1)]
    Static,
    /// `parent::name()`. The receiver is the parent class.
    #[n(2)]
    Parent,
    /// `new Receiver()`, named `__construct`.
    #[n(3)]
    New,
    /// `name()`, without its namespace. Tests such as `isset`, `count` and `is_array` are left out.
    #[n(4)]
    Function,
    /// `$receiver()`, named `__invoke`.
    #[n(5)]
    Invoke,
}

/// Where a call stands and how it is written, as a set of bits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Encode, Decode)]
#[cbor(transparent)]
pub struct Flags(#[n(0)] u16);

impl Flags {
    /// Some path through the body goes around it. An earlier `return` does not count.
    pub const CONDITIONAL: Self = Self(1);
    pub const IN_LOOP: Self = Self(1 << 1);
    /// The receiver is written as a method call: the second call of `->a()->b()`.
    pub const CHAINED: Self = Self(1 << 2);
    /// It uses `?->`, or an earlier condition of the body tests the receiver as it is written.
    pub const GUARDED: Self = Self(1 << 3);
    /// Anywhere inside a `throw`.
    pub const THROWN: Self = Self(1 << 4);
    pub const IN_CLOSURE: Self = Self(1 << 5);
    pub const IN_CATCH: Self = Self(1 << 6);
    /// An argument is `...$list`, so their number is not known.
    pub const SPREAD: Self = Self(1 << 7);
    pub const NAMED_ARGUMENTS: Self = Self(1 << 8);
    /// `name(...)`, which makes a closure and passes nothing yet.
    pub const CALLABLE: Self = Self(1 << 9);

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A place where a `Text`, `Constant`, `Class` or whole `Concat` is written. Texts with fewer than
/// two letters are left out, and so is the class of a call.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Mention {
    #[n(0)]
    pub value: ValueId,
    #[n(1)]
    pub line: u32,
    #[n(2)]
    pub usage: Usage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
pub enum Usage {
    #[n(0)]
    Other,
    #[n(1)]
    Argument,
    /// `['here' => $value]`.
    #[n(2)]
    ArrayKey,
    /// `[$key => 'here']` or `['here']`.
    #[n(3)]
    ArrayValue,
    /// `$row['here']`, also in `isset`.
    #[n(4)]
    KeyRead,
    /// `$row['here'] = $value`, or `unset`.
    #[n(5)]
    KeyWritten,
    /// Beside a comparison, or after `case`.
    #[n(6)]
    Compared,
    /// A part of a `Concat`.
    #[n(7)]
    Part,
    /// After `instanceof`.
    #[n(8)]
    Tested,
    #[n(9)]
    Caught,
}

/// `$this->property = value`, or the same of a static property. An element that is set gives a
/// [`Value::With`].
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Assignment {
    #[n(0)]
    pub property: String,
    #[n(1)]
    pub value: ValueId,
    #[n(2)]
    pub line: u32,
}

impl Index<ValueId> for Code {
    type Output = Value;

    fn index(&self, id: ValueId) -> &Value {
        self.values.get((id.0 as usize).wrapping_sub(1)).unwrap_or(&Value::Unknown)
    }
}

impl Code {
    /// The string of a `Text` or the name of a `Class`.
    pub fn text(&self, id: ValueId) -> Option<&str> {
        match &self[id] {
            Value::Text(text) | Value::Class(text) => Some(text),
            _ => None,
        }
    }

    pub fn class_of(&self, body: &Body) -> Option<&str> {
        self.text(body.class)
    }

    /// Every value, with its id.
    pub fn numbered(&self) -> impl Iterator<Item = (ValueId, &Value)> {
        (1..).map(ValueId).zip(&self.values)
    }

    /// The values that stand for parameters, in whichever body.
    pub fn parameters(&self) -> impl Iterator<Item = ValueId> {
        self.numbered().filter(|(_, value)| matches!(value, Value::Parameter(_))).map(|(id, _)| id)
    }

    /// A value without the type hints that were put on it.
    pub fn untyped(&self, id: ValueId) -> &Value {
        let mut value = &self[id];
        while let Value::Typed(inner, _) = value {
            value = &self[*inner];
        }
        value
    }

    /// The position of a method's body. An abstract method has none.
    pub fn position_of(&self, class: &str, method: &super::php::Method) -> Option<usize> {
        self.bodies.iter().position(|body| {
            body.lines.start == method.lines.start
                && body.name == method.name
                && self.class_of(body) == Some(class)
        })
    }

    /// Each call of `name`, in any case, with its body.
    pub fn calls_of<'a>(&'a self, name: &str) -> impl Iterator<Item = (&'a Body, &'a Call)> {
        let calls = self.bodies.iter().flat_map(|body| body.calls.iter().map(move |c| (body, c)));
        calls.filter(move |(_, call)| call.name.eq_ignore_ascii_case(name))
    }

    /// The keys and values that an array may hold, however the body built it.
    pub fn items(&self, array: ValueId) -> Vec<(ValueId, ValueId)> {
        let mut items = Vec::new();
        // Taking the latest value first visits each once, however many paths lead to it.
        let mut pending = std::collections::BTreeSet::from([array]);
        while let Some(id) = pending.pop_last() {
            let inner = match &self[id] {
                Value::Array(literal) => {
                    items.extend(literal.iter().rev());
                    continue;
                }
                Value::With { array, key, value } => {
                    items.push((*key, *value));
                    std::slice::from_ref(array)
                }
                Value::Typed(inner, _) => std::slice::from_ref(inner),
                Value::Either(alternatives) => alternatives,
                _ => continue,
            };
            pending.extend(inner.iter().filter(|inner| **inner < id));
        }
        items.reverse();
        items
    }
}

impl Body {
    /// Whether it calls the method that it overrides.
    pub fn calls_parent(&self) -> bool {
        let is_namesake = |call: &Call| call.name.eq_ignore_ascii_case(&self.name);
        self.calls.iter().any(|call| call.kind == CallKind::Parent && is_namesake(call))
    }

    /// The classes that it calls, takes constants of or names, each with the line. A string counts
    /// whatever it holds.
    pub fn classes_named<'a>(&'a self, code: &'a Code) -> impl Iterator<Item = (&'a str, u32)> {
        let receivers = self.calls.iter().map(|call| (call.receiver, call.line));
        let mentioned = self.mentions.iter().map(|mention| match code[mention.value] {
            Value::Constant(class, _) => (class, mention.line),
            _ => (mention.value, mention.line),
        });
        let named = receivers.chain(mentioned);
        named.filter_map(|(value, line)| Some((code.text(value)?.trim_start_matches('\\'), line)))
    }
}

impl Call {
    pub fn argument(&self, position: usize) -> ValueId {
        self.arguments.get(position).copied().unwrap_or_default()
    }

    /// Whether it calls a method that is known by name, and is no `new`.
    pub fn is_method(&self) -> bool {
        matches!(self.kind, CallKind::Method | CallKind::Static | CallKind::Parent)
            && !self.name.is_empty()
    }
}
