//! Whether a call can reach a method.

use std::sync::Arc;

use magesnap_analysis::{Result, Shop, classes, files, near};
use magesnap_format::records::code::{Body, Call, CallKind, Code, Flags, Value};
use magesnap_format::records::facts::Index;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_lookup::types::{Linked, Memo};

use super::source::{any_below, knows_members};

const BLOCK: &str = r"Magento\Framework\View\Element\AbstractBlock";
const VIEW_MODEL: &str = r"Magento\Framework\View\Element\Block\ArgumentInterface";
/// Their `__call` throws for all but an accessor.
const DATA_OBJECTS: [&str; 2] =
    [r"Magento\Framework\DataObject", r"Magento\Framework\Session\SessionManager"];

/// Whether a type below may serve a call, by `Class::method`.
#[derive(Default)]
struct ServedBelow(Memo<bool>);

/// The body that calls are made in.
pub struct Site<'a> {
    pub shop: &'a Shop<'a>,
    pub code: &'a Code,
    pub body: &'a Body,
    pub caller: Option<&'a Linked>,
}

impl Site<'_> {
    pub fn is_judged(&self, call: &Call) -> bool {
        match self.code.untyped(call.receiver) {
            Value::Class(name) if call.kind == CallKind::New => name != "static",
            // The `$this` of a template is its engine, which has methods beside the block's.
            Value::Given(name) if name == "this" => false,
            _ => call.is_method(),
        }
    }

    /// What is wrong with a call, if it fails on each of the receiver's types.
    pub fn fault(&self, call: &Call, types: &[Arc<Linked>]) -> Result<Option<(Severity, String)>> {
        let Some(first) = types.first() else { return Ok(None) };
        let (class, name) = (&first.class.name, &call.name);
        if call.kind == CallKind::New {
            let fault = || (Severity::Error, format!("{class} is not a class that `new` can make"));
            return Ok((!classes::is_concrete(&first.class)).then(fault));
        }
        // The iterators that wrap another pass unknown calls on to it.
        let is_open = |it: &Linked| {
            it.class.is_builtin() || it.class.kind == TypeKind::Enum || it.is_a("OuterIterator")
        };
        let is_tested =
            |it: &Value| matches!(it, Value::Text(text) if text.rsplit("::").next() == Some(name));
        if types.iter().any(|it| self.is_served(call, it) || is_open(it)) {
            return Ok(None);
        }
        for linked in types {
            if self.may_be_served_below(call, linked)? || !knows_members(self.shop, linked)? {
                return Ok(None);
            }
        }
        let is_vouched = self.is_vouched_for(call, class);
        if self.code.values.iter().any(is_tested) || !is_vouched && !self.is_likely(call, first)? {
            return Ok(None);
        }
        let fault = match first.method(name) {
            None => format!("{class} has no method {name}()"),
            Some(method) if method.is_abstract() && call.kind == CallKind::Parent => {
                format!("{class}::{name}() is abstract")
            }
            Some(method) if call.kind == CallKind::Static && method.modifiers.is_public() => {
                format!("{class}::{name}() is not static")
            }
            Some(method) => {
                format!("{}::{name}() is {}", method.owner.name, method.modifiers.visibility())
            }
        };
        // Another module may extend an abstract class.
        let is_unfinished =
            self.code[call.receiver] == Value::This && !classes::is_concrete(&first.class);
        let is_sure =
            is_vouched && !is_unfinished && !call.flags.has(Flags::GUARDED | Flags::IN_CLOSURE);
        Ok(Some((if is_sure { Severity::Error } else { Severity::Warning }, fault)))
    }

    /// Whether the call is likelier to be wrong than the doc comment that gives the receiver's type.
    fn is_likely(&self, call: &Call, receiver: &Linked) -> Result<bool> {
        let is_made = match self.code.untyped(call.receiver) {
            Value::Given(name) if name == "block" && !receiver.is_a(BLOCK) => return Ok(false),
            Value::Result(position) => {
                self.body.calls.get(*position as usize).is_some_and(|it| it.name == "require")
            }
            _ => false,
        };
        if is_made || receiver.is_a(VIEW_MODEL) || receiver.method(&call.name).is_some() {
            return Ok(true);
        }
        // Any getter may be that of a `DataObject`.
        let is_slip = || near::closest(&call.name, receiver.methods().map(|it| &it.name)).is_some();
        Ok((!is_accessor(call) || is_slip())
            && files::holding(self.shop, Index::Method, &call.name)?.is_empty())
    }

    fn is_served(&self, call: &Call, receiver: &Linked) -> bool {
        let is_caller_a = |class: &str| self.caller.is_some_and(|it| it.is_a(class));
        // A closure may be bound to any object, and an anonymous class counts as one.
        let is_unbound = call.flags.has(Flags::IN_CLOSURE);
        let has_object =
            call.kind != CallKind::Static || is_unbound || is_caller_a(&receiver.class.name);
        let is_declared = receiver.method(&call.name).is_some_and(|method| {
            let is_visible = match method.modifiers {
                it if it.is_public() || is_unbound => true,
                it if it.has(Modifiers::PRIVATE) => {
                    self.caller.is_some_and(|it| it.class.name == method.owner.name)
                }
                _ => self.caller.is_some_and(|it| {
                    it.method(&call.name).is_some() || receiver.is_a(&it.class.name)
                }),
            };
            is_visible
                && (has_object || method.modifiers.has(Modifiers::STATIC))
                && !(call.kind == CallKind::Parent && method.is_abstract())
        });
        is_declared
            || has_object && call.name != "__construct" && is_served_by_magic(call, receiver)
            || call.kind != CallKind::Method && receiver.method("__callStatic").is_some()
    }

    fn may_be_served_below(&self, call: &Call, receiver: &Linked) -> Result<bool> {
        if matches!(&self.code[call.receiver], Value::Class(name) if name != "static") {
            return Ok(false);
        }
        let (shop, class) = (self.shop, &receiver.class);
        let served = shop.cached(|| Ok(ServedBelow::default()))?;
        served.0.get_or_make(&format!("{}::{}", class.name, call.name), || {
            // Thousands of types lie below these, and one of them has a `__call` for anything.
            if DATA_OBJECTS.iter().any(|it| receiver.is_a(it))
                && files::holding(shop, Index::Method, &call.name)?.is_empty()
            {
                return Ok(false);
            }

            let serves = |it: &Linked| {
                it.method(&call.name).is_some_and(|it| {
                    receiver.method(&call.name).is_none_or(|own| own.place() != it.place())
                }) || is_served_by_magic(call, it)
            };
            let is_unfinished =
                class.kind == TypeKind::Interface && shop.types.subtypes(&class.name)?.is_empty();
            Ok(is_unfinished || any_below(shop, &class.name, serves)?)
        })
    }

    /// Whether PHP itself vouches that the receiver is a `class`.
    pub fn is_vouched_for(&self, call: &Call, class: &str) -> bool {
        let is_declared =
            |hint: Option<&str>| hint.is_some_and(|it| it.eq_ignore_ascii_case(class));
        let parameter = |method: &str, is_it: &dyn Fn(usize, &str) -> bool| {
            let parameters = self
                .caller
                .and_then(|it| it.method(method))
                .into_iter()
                .flat_map(|it| &it.parameters);
            is_declared(
                parameters
                    .enumerate()
                    .find(|(position, it)| is_it(*position, &it.name))
                    .and_then(|(_, it)| it.class()),
            )
        };
        match &self.code[call.receiver] {
            Value::Class(_) | Value::This => true,
            Value::Result(position) => {
                self.body.calls.get(*position as usize).is_some_and(|it| it.kind == CallKind::New)
            }
            Value::Parameter(index) => {
                parameter(&self.body.name, &|position, _| position == *index as usize)
            }
            Value::Property(owner, name) if self.code[*owner] == Value::This => {
                let property =
                    self.caller.and_then(|it| it.lineage.iter().find_map(|it| it.property(name)));
                property.is_some_and(|it| {
                    is_declared(it.declared_hint.as_deref())
                        || parameter("__construct", &|_, name| {
                            it.parameter.as_deref() == Some(name)
                        })
                })
            }
            _ => false,
        }
    }
}

fn is_accessor(call: &Call) -> bool {
    ["get", "set", "uns", "has"].iter().any(|start| call.name.starts_with(start))
}

fn is_served_by_magic(call: &Call, receiver: &Linked) -> bool {
    receiver
        .method("__call")
        .is_some_and(|it| is_accessor(call) || !DATA_OBJECTS.contains(&&*it.owner.name))
}
