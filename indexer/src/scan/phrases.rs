//! The text that PHP and XML show to people, drawn from their other facts.

use magesnap_format::records::code::{Body, Call, CallKind, Code, Flags, Value, ValueId};
use magesnap_format::records::php::{Expression, Symbols, short_name};
use magesnap_format::records::phrase::{Phrase, PhraseKind};
use magesnap_format::records::xml::Element;

/// Stands for a part that is known only at run time.
const VALUE: &str = "%s";
/// Bounds the work on one argument, however its alternatives nest.
const MAX_STEPS: usize = 100;
/// Methods and functions that show or log their first argument as it is.
const REPORTERS: &[&str] = &[
    "trigger_error",
    "critical",
    "error",
    "warning",
    "addError",
    "addErrorMessage",
    "addNoticeMessage",
    "addSuccessMessage",
    "addWarningMessage",
];

pub fn of_php(symbols: &Symbols, code: &Code) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    for body in &code.bodies {
        for call in &body.calls {
            let Some(kind) = kind_of(code, body, call) else { continue };
            let mut texts = Texts { symbols, code, body, steps: 0 }.texts(call.argument(0));
            texts.retain(|text| match kind {
                PhraseKind::Untranslated => text.replace(VALUE, "").trim().contains(' '),
                _ => text.replace(VALUE, "").contains(char::is_alphabetic),
            });
            let is_thrown = call.flags.has(Flags::THROWN);
            let phrase = |text| Phrase { text, kind, line: call.line, is_thrown };
            phrases.extend(texts.into_iter().map(phrase));
        }
    }
    phrases
}

fn kind_of(code: &Code, body: &Body, call: &Call) -> Option<PhraseKind> {
    let class = code.text(call.receiver).map(short_name).unwrap_or_default();
    let is_message = match call.kind {
        CallKind::Function if call.name == "__" => return Some(PhraseKind::Php),
        CallKind::New if class == "Phrase" => return Some(PhraseKind::Php),
        CallKind::New | CallKind::Static => {
            call.flags.has(Flags::THROWN) || class.ends_with("Exception")
        }
        CallKind::Parent => code.class_of(body).is_some_and(|name| name.ends_with("Exception")),
        _ => REPORTERS.contains(&call.name.as_str()),
    };
    is_message.then_some(PhraseKind::Untranslated)
}

/// The texts that a value may be, as far as its own file tells.
struct Texts<'a> {
    symbols: &'a Symbols,
    code: &'a Code,
    body: &'a Body,
    steps: usize,
}

impl Texts<'_> {
    fn texts(&mut self, id: ValueId) -> Vec<String> {
        self.steps += 1;
        let (code, body, types) = (self.code, self.body, &self.symbols.types);
        let declared = |class: Option<&str>| types.iter().find(|it| Some(&*it.name) == class);
        match &code[id] {
            _ if self.steps > MAX_STEPS => Vec::new(),
            Value::Text(text) => vec![text.clone()],
            Value::Typed(inner, _) => self.texts(*inner),
            Value::Either(values) => values.iter().flat_map(|value| self.texts(*value)).collect(),
            Value::Concat(parts) => {
                let text = |part: &ValueId| match <[String; 1]>::try_from(self.texts(*part)) {
                    Ok([only]) => only,
                    Err(_) => VALUE.to_owned(),
                };
                vec![parts.iter().map(text).collect()]
            }
            Value::Result(position) => match body.calls.get(*position as usize) {
                Some(call) if call.name.ends_with("sprintf") => self.texts(call.argument(0)),
                _ => Vec::new(),
            },
            Value::Constant(class, name) => {
                let owner = code.text(*class).filter(|class| *class != "static");
                let constant =
                    declared(owner.or(code.class_of(body))).and_then(|it| it.constant(name));
                string(constant.map(|constant| &constant.value))
            }
            Value::Property(owner, name) if code[*owner] == Value::This => {
                let property = declared(code.class_of(body)).and_then(|it| it.property(name));
                string(property.and_then(|property| property.default.as_ref()))
            }
            _ => Vec::new(),
        }
    }
}

fn string(value: Option<&Expression>) -> Vec<String> {
    Vec::from_iter(value.and_then(Expression::to_text))
}

/// Mirrors `Setup\Module\I18n\Parser\Adapter\Xml`. The admin translates the labels of `system.xml`
/// whether they are marked or not.
pub fn of_xml(root: &Element) -> Vec<Phrase> {
    let always = if root.child("system").is_some() { "label comment tooltip" } else { "" };
    let mut phrases = Vec::new();
    let mut add = |text: &str, element: &Element| {
        if !text.trim().is_empty() {
            phrases.push(Phrase::new(PhraseKind::Xml, text.trim(), element.lines.start));
        }
    };
    for element in root.descendants() {
        let marked = element.attribute("translate").unwrap_or_default();
        if marked == "true" || element.attribute("translatable") == Some("true") {
            add(&element.text, element);
        }
        let names = || marked.split([' ', ',']).chain(always.split(' '));
        for child in element.children.iter().filter(|child| names().any(|it| it == child.name)) {
            add(&child.text, child);
        }
        for (_, value) in element.attributes.iter().filter(|(key, _)| names().any(|it| it == key)) {
            add(value, element);
        }
    }
    phrases.dedup();
    phrases
}
