//! Where a symbolic [`Value`] is read, which decides the strings and the objects that it may be.

use magesnap_format::records::code::{Body, Call, Code, Value, ValueId};

/// The body that a value belongs to, and the object that it runs on.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub code: &'a Code,
    pub body: &'a Body,
    /// The class of `$this`: the one that declares the body, or one below it.
    pub this: &'a str,
    /// The name that the object manager built `$this` for, if it is that very object that runs.
    pub(crate) built_as: Option<&'a str>,
    /// The path of the file, by which a template's blocks are found.
    pub(crate) file: &'a str,
    /// The event that an observer runs for.
    pub(crate) event: Option<&'a str>,
    /// One more value whose class is taken as known.
    assumed: Option<(ValueId, &'a str)>,
    /// The call that led here, which gives the parameters their values.
    pub(crate) caller: Option<(&'a Context<'a>, &'a Call)>,
}

impl<'a> Context<'a> {
    pub fn new(code: &'a Code, body: &'a Body) -> Self {
        let this = code.class_of(body).unwrap_or_default();
        let (built_as, file, event, assumed, caller) = Default::default();
        Self { code, body, this, built_as, file, event, assumed, caller }
    }

    pub fn in_file(self, file: &'a str) -> Self {
        Self { file, ..self }
    }

    /// The same body, run on the object that is built for a class or a virtual type.
    pub fn built_as(self, type_name: Option<&'a str>) -> Self {
        Self { built_as: type_name, ..self }
    }

    /// The name whose `di.xml` arguments `$this` has.
    pub fn type_name(self) -> &'a str {
        self.built_as.unwrap_or(self.this)
    }

    pub fn observing(self, event: Option<&'a str>) -> Self {
        Self { event, ..self }
    }

    pub fn called_by(self, caller: &'a Context<'a>, call: &'a Call) -> Self {
        Self { caller: Some((caller, call)), ..self }
    }

    /// The same body, where `value` is an object of `class`.
    pub fn assuming(self, value: ValueId, class: &'a str) -> Self {
        Self { assumed: Some((value, class)), ..self }
    }

    /// The same body, run on an object of a subclass.
    pub fn on(self, this: &'a str) -> Self {
        Self { this, ..self }
    }

    /// The class that a value is or is an object of, if that is `$this` or written out.
    pub fn class(self, id: ValueId) -> Option<&'a str> {
        match &self.code[id] {
            Value::Class(name) if name != "static" => Some(name),
            Value::Class(_) | Value::This => Some(self.this),
            _ => self.assumed.filter(|(value, _)| *value == id).map(|(_, class)| class),
        }
    }

    pub fn call(self, position: u32) -> Option<&'a Call> {
        self.body.calls.get(position as usize)
    }
}
