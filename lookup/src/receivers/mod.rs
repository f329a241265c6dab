//! The classes that a symbolic [`Value`] may be an object of. The linker and the server both ask here.
//!
//! Nothing is stored: a question reads the few types that it needs, so an edit costs no work.

mod conventions;
mod hints;
mod properties;
mod returns;
mod wiring;

use std::cell::Cell;

use crate::context::Context;
use crate::types::Types;
pub use hints::Object;
use hints::union;
use magesnap_format::records::code::{Call, CallKind, Value, ValueId};
use magesnap_format::records::file::Area;
use magesnap_format::records::php::TypeKind;
use magesnap_format::{Result, Snapshot};
use wiring::Wiring;

/// These bound one question, whatever cycles the code has.
const MAX_STEPS: u32 = 250;
const MAX_DEPTH: u32 = 40;

#[derive(Clone, Copy)]
pub struct Receivers<'a> {
    types: &'a Types<'a>,
    wiring: Option<Wiring<'a>>,
}

impl<'a> Receivers<'a> {
    /// Goes by PHP alone, so a link stage needs only the types.
    pub fn new(types: &'a Types<'a>) -> Self {
        Self { types, wiring: None }
    }

    /// Also asks the configuration of a finished snapshot where PHP does not tell. For a template,
    /// the context must be [`Context::in_file`].
    pub fn wired(snapshot: &'a Snapshot, types: &'a Types<'a>, area: Area) -> Self {
        Self { types, wiring: Some(Wiring::new(snapshot, types, area)) }
    }

    /// What a value may be. It is empty if that is not known, or if the value is no object.
    pub fn resolve(self, context: Context<'_>, value: ValueId) -> Result<Vec<Object>> {
        let mut found = Question::new(self).value(context, value)?;
        found.retain(|object| object.lists == 0);
        Ok(found)
    }

    /// What a call is made on. Of several classes, those that have the method are meant.
    pub fn of_call(self, context: Context<'_>, call: &Call) -> Result<Vec<Object>> {
        if call.kind == CallKind::New {
            return Question::new(self).created(context, call);
        }
        self.having(self.resolve(context, call.receiver)?, &call.name)
    }

    /// The objects behind what [`Self::resolve`] found for a receiver, after the preferences of the area.
    pub fn built_for_call(self, found: &[Object], call: &Call) -> Result<Vec<Object>> {
        let (question, mut built) = (Question::new(self), Vec::new());
        let found = found.iter().cloned();
        let (injected, declared): (Vec<_>, Vec<_>) = found.partition(|it| it.built_as.is_some());
        for object in declared {
            built = question.combined(built, vec![question.preferred(object)?])?;
        }
        self.having(question.combined(built, injected)?, &call.name)
    }

    fn having(self, found: Vec<Object>, method: &str) -> Result<Vec<Object>> {
        if found.len() < 2 {
            return Ok(found);
        }
        let mut having = Vec::new();
        for object in &found {
            having.extend(self.types.method(&object.class, method)?.map(|_| object.clone()));
        }
        Ok(if having.is_empty() { found } else { having })
    }

    /// The object that stands behind a type in this area: its preference, or the type itself.
    pub fn built(self, object: Object) -> Result<Object> {
        Question::new(self).preferred(object)
    }

    /// Whether a call is made on an `instanceof` `ancestor`, or `None` if its receiver is unknown.
    pub fn is_on(self, context: Context<'_>, call: &Call, ancestor: &str) -> Result<Option<bool>> {
        let found = self.of_call(context, call)?;
        for object in &found {
            if self.types.is_a(&object.class, ancestor)? {
                return Ok(Some(true));
            }
        }
        Ok((!found.is_empty()).then_some(false))
    }
}

/// One question, with the work that it has left.
struct Question<'a> {
    types: &'a Types<'a>,
    wiring: Option<Wiring<'a>>,
    steps: Cell<u32>,
    depth: Cell<u32>,
}

impl<'a> Question<'a> {
    fn new(Receivers { types, wiring }: Receivers<'a>) -> Self {
        Self { types, wiring, steps: Cell::new(0), depth: Cell::new(0) }
    }

    fn value(&self, context: Context<'_>, id: ValueId) -> Result<Vec<Object>> {
        if self.steps.get() >= MAX_STEPS || self.depth.get() >= MAX_DEPTH {
            return Ok(Vec::new());
        }
        self.steps.update(|steps| steps + 1);
        self.depth.update(|depth| depth + 1);
        let found = self.evaluate(context, id);
        self.depth.update(|depth| depth - 1);
        found
    }

    fn evaluate(&self, context: Context<'_>, id: ValueId) -> Result<Vec<Object>> {
        match &context.code[id] {
            Value::This => Ok(Vec::from_iter(Object::this(context))),
            Value::Class(name) => self.hinted(name, Object::this(context).as_ref()),
            Value::Constant(class, name) => self.enum_case(context, *class, name),
            Value::Parameter(position) => self.parameter(context, *position as usize),
            Value::Given(name) => self.wiring.map_or(Ok(Vec::new()), |w| w.given(context, name)),
            Value::Result(position) => self.result(context, *position),
            Value::Property(owner, name) => {
                let owners = self.value(context, *owner)?;
                union(owners.iter().map(|owner| self.property(context, owner, name)))
            }
            Value::Element(array, key) => self.element(context, *array, *key),
            Value::Array(_) | Value::With { .. } => {
                // An array with named keys is a record, whose items have nothing in common.
                let items = context.code.items(id).into_iter();
                let items = items.filter(|(key, _)| !matches!(context.code[*key], Value::Text(_)));
                let objects = union(items.map(|(_, item)| self.item(context, item)))?;
                Ok(objects.into_iter().map(Object::listed).collect())
            }
            Value::Typed(value, hint) => {
                let hinted = self.hinted(hint, Object::this(context).as_ref())?;
                self.combined(hinted, self.value(context, *value)?)
            }
            Value::Either(values) => union(values.iter().map(|id| self.value(context, *id))),
            _ => Ok(Vec::new()),
        }
    }

    /// An item or an argument, where `Name::class` is a string and no object.
    fn item(&self, context: Context<'_>, id: ValueId) -> Result<Vec<Object>> {
        match context.code[id] {
            Value::Class(_) => Ok(Vec::new()),
            _ => self.value(context, id),
        }
    }

    fn enum_case(&self, context: Context<'_>, class: ValueId, name: &str) -> Result<Vec<Object>> {
        let Some(class) = context.class(class) else { return Ok(Vec::new()) };
        let class = self.types.class(class)?;
        let owner = class.filter(|it| it.kind == TypeKind::Enum && it.constant(name).is_some());
        Ok(Vec::from_iter(owner.map(|it| Object::new(&it.name))))
    }

    /// The hints of the method or of one that it overrides, narrowed by what is passed.
    fn parameter(&self, context: Context<'_>, position: usize) -> Result<Vec<Object>> {
        let (code, body) = (context.code, context.body);
        let mut methods =
            self.types.declarations_of(code.class_of(body).unwrap_or_default(), &body.name)?;
        // A constructor need not take what its parent's takes.
        if body.name == "__construct" {
            methods.truncate(1);
        }
        let (this, mut hinted) = (Object::this(context), Vec::new());
        for parameter in methods.iter().filter_map(|method| method.parameters.get(position)) {
            let found =
                self.declared(&parameter.hint, &parameter.documented_hint, this.as_ref())?;
            if parameter.variadic {
                return Ok(found.into_iter().map(|it| Object { lists: 1, ..it }).collect());
            }
            hinted = self.or_else(hinted, || Ok(found))?;
        }
        if let Some((caller, call)) = context.caller {
            let passed = self.item(*caller, call.argument(position))?;
            let passed = passed.into_iter().map(|it| self.preferred(it)).collect::<Result<_>>()?;
            return self.combined(hinted, passed);
        }
        if methods.first().is_none_or(|method| method.modifiers.is_public()) {
            return Ok(hinted);
        }
        self.or_else(hinted, || self.passed_by_own_calls(context, position))
    }

    /// What the other methods of the file pass. For one that is not public, that is nearly all.
    fn passed_by_own_calls(&self, context: Context<'_>, position: usize) -> Result<Vec<Object>> {
        let Context { code, body, .. } = context;
        let calls = code.calls_of(&body.name).filter(|(caller, call)| {
            code[call.receiver] == Value::This && caller.name != body.name
        });
        union(calls.map(|(caller, call)| {
            self.item(Context::new(code, caller).on(context.this), call.argument(position))
        }))
    }

    fn element(&self, context: Context<'_>, array: ValueId, key: ValueId) -> Result<Vec<Object>> {
        let wanted = context.code.text(key);
        let mut items = context.code.items(array);
        items.retain(|(key, _)| wanted.is_none() || context.code.text(*key) == wanted);
        let written = union(items.into_iter().map(|(_, item)| self.item(context, item)))?;
        let holders = self.value(context, array)?;
        // `$model['key']` reads a field, which is no item of the object.
        let holders = holders.into_iter().filter(|it| it.lists > 0 || wanted.is_none());
        self.combined(self.elements(holders.collect())?, written)
    }

    /// What a `foreach` over `holders` gives. `Collection|Item[]` is the usual way to say `Item`.
    fn elements(&self, holders: Vec<Object>) -> Result<Vec<Object>> {
        let (lists, objects): (Vec<_>, Vec<_>) = holders.into_iter().partition(|it| it.lists > 0);
        let listed = lists.into_iter().map(|it| Object { lists: it.lists - 1, ..it }).collect();
        self.combined(listed, union(objects.iter().map(|object| self.items_of(object)))?)
    }

    /// The class that the object manager builds for a type, where the configuration is known.
    fn preferred(&self, object: Object) -> Result<Object> {
        match self.wiring {
            Some(wiring) if object.built_as.is_none() && !object.is_new => {
                Ok(Object { lists: object.lists, ..wiring.built(&object.class)? })
            }
            _ => Ok(object),
        }
    }
}
