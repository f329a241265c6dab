//! The strings that a symbolic [`Value`] may stand for, with constants, properties and the
//! object's own methods followed. The linker and the server both ask here.

use std::cell::Cell;

use crate::context::Context;
use crate::types::Types;
use magesnap_format::Result;
use magesnap_format::records::code::{Call, CallKind, GAP, Value, ValueId};
use magesnap_format::records::php::{Expression, Parameter};

const MAX_STRINGS: usize = 32;
/// Bounds the depth as well as the work, whatever cycles the code has.
const MAX_STEPS: u32 = 300;

/// Gives the string that is injected into a constructor parameter, by the parameter's name.
pub type Injected<'a> = &'a dyn Fn(&str) -> Option<String>;

/// What to take from the body of a method that is called, given the value that it returns.
type Read<S> = fn(&S, Context<'_>, ValueId) -> Result<Vec<String>>;

pub struct Strings<'a> {
    types: &'a Types<'a>,
    injected: Injected<'a>,
    steps_left: Cell<u32>,
}

impl<'a> Strings<'a> {
    pub fn new(types: &'a Types<'a>) -> Self {
        Self::with_arguments(types, &|_| None)
    }

    pub fn with_arguments(types: &'a Types<'a>, injected: Injected<'a>) -> Self {
        Self { types, injected, steps_left: Cell::new(0) }
    }

    /// At least one string, in which [`GAP`] marks what is not known.
    pub fn resolve(&self, context: Context<'_>, id: ValueId) -> Result<Vec<String>> {
        self.steps_left.set(MAX_STEPS);
        self.at_least_one(context, id)
    }

    /// The same, without those that have an unknown part.
    pub fn known(&self, context: Context<'_>, id: ValueId) -> Result<Vec<String>> {
        Ok(self.resolve(context, id)?.into_iter().filter(|text| !text.contains(GAP)).collect())
    }

    /// The keys that an array may have.
    pub fn keys(&self, context: Context<'_>, array: ValueId) -> Result<Vec<String>> {
        self.steps_left.set(MAX_STEPS);
        Ok(distinct(self.array_keys(context, array)?))
    }

    /// What a call of a function such as `sprintf` gives.
    pub fn given_by(&self, context: Context<'_>, call: &Call) -> Result<Vec<String>> {
        self.steps_left.set(MAX_STEPS);
        Ok(distinct(self.function(context, call)?))
    }

    /// The strings that a method of `class` joins when `call` calls it, itself or in the methods
    /// that it calls on `$this`: the path that `getConfigData('title')` reads, for example.
    pub fn joined_by(&self, context: Context<'_>, call: &Call, class: &str) -> Result<Vec<String>> {
        self.steps_left.set(MAX_STEPS);
        Ok(distinct(self.entered(context, call, class, Self::joined)?))
    }

    fn joined(&self, context: Context<'_>, _returned: ValueId) -> Result<Vec<String>> {
        let Context { code, body, .. } = context;
        let mentioned = body.mentions.iter().map(|mention| mention.value);
        let wholes = mentioned.filter(|id| matches!(code[*id], Value::Concat(_)));
        let calls = body.calls.iter().filter(|call| !call.arguments.is_empty() && self.step());
        union(wholes.map(|id| self.strings(context, id)).chain(calls.map(|call| match call.kind {
            CallKind::Function => self.function(context, call),
            _ => self.returned(context, call, Self::joined),
        })))
    }

    /// Spends one step, and tells whether there was one left.
    fn step(&self) -> bool {
        self.steps_left.replace(self.steps_left.get().saturating_sub(1)) > 0
    }

    fn at_least_one(&self, context: Context<'_>, id: ValueId) -> Result<Vec<String>> {
        let found = distinct(self.strings(context, id)?);
        Ok(if found.is_empty() { gap() } else { found })
    }

    fn strings(&self, context: Context<'_>, id: ValueId) -> Result<Vec<String>> {
        if !self.step() {
            return Ok(gap());
        }
        Ok(match &context.code[id] {
            Value::Null => Vec::new(),
            Value::Text(text) => vec![text.clone()],
            Value::Int(number) => vec![number.to_string()],
            Value::Class(_) => Vec::from_iter(context.class(id).map(str::to_owned)),
            Value::Constant(..) => self.constant(context, id)?.as_ref().map_or_else(gap, scalar),
            Value::Concat(parts) => {
                product(parts.iter().map(|part| self.at_least_one(context, *part)))?
            }
            Value::Either(values) => union(values.iter().map(|id| self.strings(context, *id)))?,
            Value::Typed(value, _) => self.strings(context, *value)?,
            Value::Property(owner, name) => match context.class(*owner) {
                Some(class) => self.property(class, name)?,
                None => gap(),
            },
            Value::Parameter(position) => self.parameter(context, *position as usize)?,
            Value::Result(position) => match context.call(*position) {
                Some(call) if call.kind == CallKind::Function => self.function(context, call)?,
                Some(call) => self.returned(context, call, Self::strings)?,
                None => gap(),
            },
            Value::Element(array, key) => self.element(context, *array, *key)?,
            _ => gap(),
        })
    }

    fn constant(&self, context: Context<'_>, id: ValueId) -> Result<Option<Expression>> {
        let Value::Constant(class, name) = &context.code[id] else { return Ok(None) };
        context.class(*class).map_or(Ok(None), |class| self.types.constant(class, name))
    }

    /// What the class assigns to a property, and its default unless a constructor replaces that.
    fn property(&self, class: &str, name: &str) -> Result<Vec<String>> {
        let (mut found, mut is_constructed) = (Vec::new(), false);
        let lineage = self.types.shared_lineage(class)?;
        for owner in lineage.iter() {
            let Some(code) = self.types.code_assigning(owner, name)? else { continue };
            for body in code.bodies.iter().filter(|body| code.class_of(body) == Some(&owner.name)) {
                let constructs = matches!(body.name.as_str(), "__construct" | "_construct");
                if constructs && is_constructed {
                    continue;
                }
                for assignment in body.assignments.iter().filter(|one| one.property == name) {
                    let values =
                        self.strings(Context::new(code, body).on(class), assignment.value)?;
                    is_constructed |= constructs && values.iter().any(|text| text != GAP);
                    found.extend(values);
                }
            }
        }
        let declared = lineage.iter().find_map(|owner| owner.property(name));
        if let Some(property) = declared.filter(|_| !is_constructed) {
            if let Some(parameter) = &property.parameter {
                let constructor = self.types.method(class, "__construct")?;
                let mut parameters = constructor.iter().flat_map(|method| &method.parameters);
                let default = parameters.find(|it| it.name == *parameter).and_then(quoted_default);
                found.extend((self.injected)(parameter).or(default));
            }
            if let Some(default) = &property.default {
                found.extend(scalar(&self.types.evaluate(default, class)?));
            }
        }
        Ok(found)
    }

    /// What the caller passes. Without one it is what is injected, or what the file's own calls pass.
    fn parameter(&self, context: Context<'_>, position: usize) -> Result<Vec<String>> {
        if let Some((caller, call)) = context.caller
            && let Some(argument) = call.arguments.get(position)
        {
            return self.strings(*caller, *argument);
        }
        let (code, body) = (context.code, context.body);
        let class = code.class_of(body).unwrap_or_default();
        let Some(method) = self.types.method(class, &body.name)? else { return Ok(gap()) };
        let Some(parameter) = method.parameters.get(position) else { return Ok(gap()) };
        if context.caller.is_some() {
            return Ok(or_gap(quoted_default(parameter)));
        }
        if body.name == "__construct" {
            return Ok(or_gap(self.constructor_argument(parameter)));
        }
        let own_calls = code.calls_of(&body.name).filter(|(_, c)| code[c.receiver] == Value::This);
        let mut found = union(own_calls.map(|(body, call)| {
            self.strings(Context::new(code, body).on(context.this), call.argument(position))
        }))?;
        // Another file may pass anything to a public method.
        found.extend((method.modifiers.is_public() || found.is_empty()).then(|| GAP.to_owned()));
        Ok(found)
    }

    fn constructor_argument(&self, parameter: &Parameter) -> Option<String> {
        (self.injected)(&parameter.name).or_else(|| quoted_default(parameter))
    }

    /// Reads what a method of `$this`, or a static one, returns.
    fn returned(&self, context: Context<'_>, call: &Call, read: Read<Self>) -> Result<Vec<String>> {
        match context.class(call.receiver).filter(|_| call.is_method()) {
            Some(class) => self.entered(context, call, class, read),
            None => Ok(gap()),
        }
    }

    fn entered(
        &self,
        context: Context<'_>,
        call: &Call,
        class: &str,
        read: Read<Self>,
    ) -> Result<Vec<String>> {
        let Some(method) = self.types.method(class, &call.name)? else { return Ok(gap()) };
        let Some((code, body)) = self.types.body(&method)? else { return Ok(gap()) };
        let this = if call.kind == CallKind::Parent { context.this } else { class };
        read(self, Context::new(code, body).on(this).called_by(&context, call), body.returns)
    }

    fn function(&self, context: Context<'_>, call: &Call) -> Result<Vec<String>> {
        let change: fn(&str) -> String = match call.name.as_str() {
            "strtolower" => str::to_ascii_lowercase,
            "strtoupper" => str::to_ascii_uppercase,
            "trim" => |text| text.trim().to_owned(),
            "__" | "strval" => str::to_owned,
            "sprintf" => return self.formatted(context, call),
            _ => return Ok(gap()),
        };
        Ok(self.strings(context, call.argument(0))?.iter().map(|text| change(text)).collect())
    }

    fn formatted(&self, context: Context<'_>, call: &Call) -> Result<Vec<String>> {
        let mut found = Vec::new();
        for format in self.at_least_one(context, call.argument(0))? {
            found.extend(product(format_parts(&format).into_iter().map(|part| match part {
                FormatPart::Text(text) => Ok(vec![text.to_owned()]),
                FormatPart::Argument(position) => {
                    self.at_least_one(context, call.argument(position))
                }
                FormatPart::Converted => Ok(gap()),
            }))?);
        }
        Ok(found)
    }

    fn element(&self, context: Context<'_>, array: ValueId, key: ValueId) -> Result<Vec<String>> {
        let wanted = context.code.text(key);
        let fits = |key: Option<&str>| wanted.is_none() || key == wanted;
        if let Some(Expression::Array(items)) = self.constant(context, array)? {
            let items = items.iter();
            let items =
                items.filter(|i| fits(i.key.as_ref().and_then(Expression::to_text).as_deref()));
            return Ok(items.flat_map(|item| scalar(&item.value)).collect());
        }
        let items = context.code.items(array).into_iter();
        let items = items.filter(|(key, _)| fits(context.code.text(*key)));
        let found = union(items.map(|(_, value)| self.strings(context, value)))?;
        Ok(if found.is_empty() { gap() } else { found })
    }

    fn array_keys(&self, context: Context<'_>, array: ValueId) -> Result<Vec<String>> {
        if !self.step() {
            return Ok(gap());
        }
        let keys_of =
            |arrays: &[ValueId]| union(arrays.iter().map(|a| self.array_keys(context, *a)));
        match &context.code[array] {
            Value::Null => Ok(Vec::new()),
            Value::Array(items) => union(items.iter().map(|(key, _)| self.strings(context, *key))),
            Value::With { array, key, .. } => {
                union([keys_of(&[*array]), self.strings(context, *key)])
            }
            Value::Typed(array, _) => keys_of(&[*array]),
            Value::Either(arrays) => keys_of(arrays),
            Value::Result(position) => match context.call(*position) {
                Some(call) if call.name == "array_merge" => keys_of(&call.arguments),
                Some(call) if call.name == "compact" => {
                    union(call.arguments.iter().map(|name| self.strings(context, *name)))
                }
                Some(call) => self.returned(context, call, Self::array_keys),
                None => Ok(gap()),
            },
            _ => Ok(gap()),
        }
    }
}

/// A part of a format of `sprintf`.
enum FormatPart<'a> {
    Text(&'a str),
    /// The argument at this position of the call, as it is.
    Argument(usize),
    /// An argument that is padded, cut or written in another base.
    Converted,
}

fn format_parts(format: &str) -> Vec<FormatPart<'_>> {
    let (mut parts, mut rest, mut positions) = (Vec::new(), format, 1..);
    while let Some((text, after)) = rest.split_once('%')
        && let Some(end) = after.find(|c: char| c.is_ascii_alphabetic() || c == '%')
    {
        parts.push(FormatPart::Text(text));
        let (options, kind) = (&after[..end], &after[end..=end]);
        rest = &after[end + 1..];
        if kind == "%" {
            parts.push(FormatPart::Text(kind));
            continue;
        }
        let (position, options) = match options.split_once('$') {
            Some((number, options)) => (number.parse().ok(), options),
            None => (positions.next(), options),
        };
        let is_plain = options.is_empty() && matches!(kind, "s" | "d" | "u");
        parts.push(
            position.filter(|_| is_plain).map_or(FormatPart::Converted, FormatPart::Argument),
        );
    }
    parts.push(FormatPart::Text(rest));
    parts
}

/// A format of `sprintf` with a [`GAP`] for each of its arguments.
pub fn format_pattern(format: &str) -> String {
    let parts = format_parts(format).into_iter();
    parts.map(|part| if let FormatPart::Text(text) = part { text } else { GAP }).collect()
}

fn quoted_default(parameter: &Parameter) -> Option<String> {
    Some(parameter.default.as_deref()?.strip_prefix('\'')?.strip_suffix('\'')?.to_owned())
}

fn gap() -> Vec<String> {
    vec![GAP.to_owned()]
}

fn or_gap(text: Option<String>) -> Vec<String> {
    text.map_or_else(gap, |text| vec![text])
}

fn scalar(value: &Expression) -> Vec<String> {
    match value {
        Expression::Null => Vec::new(),
        value => or_gap(value.to_text()),
    }
}

fn union(lists: impl IntoIterator<Item = Result<Vec<String>>>) -> Result<Vec<String>> {
    Ok(lists.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

/// Every way to join one string from each part.
fn product(mut parts: impl Iterator<Item = Result<Vec<String>>>) -> Result<Vec<String>> {
    parts.try_fold(vec![String::new()], |heads, tails| {
        let tails = tails?;
        let join = |head: &String, tail: &String| match tail.strip_prefix(GAP) {
            Some(rest) if head.ends_with(GAP) => format!("{head}{rest}"),
            _ => format!("{head}{tail}"),
        };
        Ok(distinct(heads.iter().flat_map(|h| tails.iter().map(move |t| join(h, t))).collect()))
    })
}

/// Those past [`MAX_STRINGS`] become one [`GAP`].
fn distinct(strings: Vec<String>) -> Vec<String> {
    let mut kept: Vec<String> = Vec::new();
    for text in strings {
        let text = if kept.len() < MAX_STRINGS { text } else { GAP.to_owned() };
        if !kept.contains(&text) {
            kept.push(text);
        }
    }
    kept
}
