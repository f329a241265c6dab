//! The symbolic values that stand for receivers and arguments.

use minicbor::{Decode, Encode};

/// A value of one file's [`super::Code`], counted from 1. The default is [`Value::Unknown`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
#[cbor(transparent)]
pub struct ValueId(#[n(0)] pub u32);

impl ValueId {
    pub const UNKNOWN: Self = Self(0);
}

/// What an expression gives, as far as its own body tells.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Encode, Decode)]
#[cbor(flat)]
pub enum Value {
    #[n(0)]
    Unknown,
    #[n(1)]
    Null,
    #[n(2)]
    Bool(#[n(0)] bool),
    #[n(3)]
    Int(#[n(0)] i64),
    /// A string literal, or several joined by `.`. A very long one is cut, and ends in `…`.
    #[n(4)]
    Text(#[n(0)] String),
    /// `Name::class`, or the class of a call. `self` and `parent` are replaced; `static` stays.
    #[n(5)]
    Class(#[n(0)] String),
    /// A constant of a `Class`.
    #[n(6)]
    Constant(#[n(0)] ValueId, #[n(1)] String),
    /// Parts joined by `.`, or interpolated.
    #[n(7)]
    Concat(#[n(0)] Vec<ValueId>),
    /// The keys and values of an array literal. A missing key is `Unknown`.
    #[n(8)]
    Array(#[n(0)] Vec<(ValueId, ValueId)>),
    /// An array after `$array[key] = value`.
    #[n(9)]
    With {
        #[n(0)]
        array: ValueId,
        #[n(1)]
        key: ValueId,
        #[n(2)]
        value: ValueId,
    },
    #[n(10)]
    This,
    /// A parameter of the body, by position.
    #[n(11)]
    Parameter(#[n(0)] u32),
    /// A variable that a template or a script is given, such as `block`.
    #[n(12)]
    Given(#[n(0)] String),
    /// What a call of the same body returns, by its position in [`super::Body::calls`].
    #[n(13)]
    Result(#[n(0)] u32),
    /// A property of an object or of a `Class`.
    #[n(14)]
    Property(#[n(0)] ValueId, #[n(1)] String),
    /// An element of an array by its key, which is `Unknown` in a `foreach`.
    #[n(15)]
    Element(#[n(0)] ValueId, #[n(1)] ValueId),
    /// A value with the type hint that `@var`, `instanceof`, `catch` or a closure gives it.
    #[n(16)]
    Typed(#[n(0)] ValueId, #[n(1)] String),
    /// One of these, depending on a condition.
    #[n(17)]
    Either(#[n(0)] Vec<ValueId>),
}
