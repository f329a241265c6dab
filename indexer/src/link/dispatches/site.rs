//! The events that one call dispatches.

use magesnap_format::records::code::GAP;
use magesnap_format::records::code::{Body, Call, Code, Value, ValueId};
use magesnap_format::records::dispatch::{Dispatch, PayloadKey};
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use magesnap_format::{FileRef, Result};
use magesnap_lookup::context::Context;
use magesnap_lookup::di::Di;
use magesnap_lookup::receivers::Receivers;
use magesnap_lookup::strings::Strings;

use super::{each_call, payload, subjects};
use crate::link::Sources;

const EVENT_MANAGER: &str = r"Magento\Framework\Event\ManagerInterface";
const ENTITY_EVENTS: &str = r"Magento\Framework\EntityManager\EventManager::dispatchEntityEvent";
const METADATA_POOL: &str = r"Magento\Framework\EntityManager\MetadataPool";

#[derive(Clone, Copy)]
pub struct Site<'a> {
    shop: &'a Sources<'a>,
    file: &'a str,
    context: Context<'a>,
    call: &'a Call,
}

impl<'a> Site<'a> {
    pub fn new(
        shop: &'a Sources<'a>,
        file: FileRef<'a>,
        code: &'a Code,
        body: &'a Body,
        call: &'a Call,
    ) -> Self {
        Self { shop, file: &file.file.path, context: Context::new(code, body), call }
    }

    /// Controllers and other libraries have a `dispatch` too. Where the receiver is unknown, a name
    /// that is written out decides.
    pub fn dispatches(self) -> Result<Vec<Dispatch>> {
        let (types, name) = (self.shop.types(), self.call.argument(0));
        let is_manager = Receivers::new(types).is_on(self.context, self.call, EVENT_MANAGER)?;
        if is_manager == Some(false) {
            return Ok(Vec::new());
        }
        let mut found = match (&self.context.code[name], self.object_in_name()) {
            (Value::Text(event), _) => vec![self.dispatch(event, self.context)?],
            (_, Some(object)) => self.by_object(object)?,
            _ => self.by_own_class()?,
        };
        if is_manager.is_none() {
            found.retain(|it| it.event.starts_with(char::is_alphabetic) && it.event.contains('_'));
        } else if self.has_parameter_in_name() {
            let passed_on = self.passed_on()?;
            found.retain(|it| passed_on.is_empty() || it.event.contains(char::is_alphabetic));
            found.extend(passed_on);
        }
        Ok(found)
    }

    fn has_parameter_in_name(self) -> bool {
        self.parts().iter().any(|id| matches!(self.context.code[*id], Value::Parameter(_)))
    }

    /// The values that are joined to give the event's name.
    fn parts(self) -> Vec<ValueId> {
        match &self.context.code[self.call.argument(0)] {
            Value::Concat(parts) => parts.clone(),
            _ => vec![self.call.argument(0)],
        }
    }

    /// The `$model` of `$model->getEventPrefix() . '_saved'`.
    fn object_in_name(self) -> Option<ValueId> {
        let Value::Result(position) = self.context.code[*self.parts().first()?] else {
            return None;
        };
        let call = self.context.call(position).filter(|call| call.is_method())?;
        self.context.class(call.receiver).is_none().then_some(call.receiver)
    }

    fn by_object(self, object: ValueId) -> Result<Vec<Dispatch>> {
        let types = self.shop.types();
        let Some(declared) = Receivers::new(types).resolve(self.context, object)?.pop() else {
            return self.by_own_class();
        };
        let named = subjects::by_name(self.shop, &declared.class, None, |class, strings| {
            strings.resolve(self.context.assuming(object, class), self.call.argument(0))
        })?;
        let dispatches = named.into_iter().map(|named| {
            let mut dispatch = self.dispatch(&named.event, self.context)?;
            payload::narrow(&mut dispatch.payload, &declared.class, &named.class);
            Ok(Dispatch { objects: named.objects, ..dispatch })
        });
        dispatches.collect()
    }

    fn by_own_class(self) -> Result<Vec<Dispatch>> {
        let method = Some(self.context.body.name.as_str());
        let named = subjects::by_name(self.shop, self.context.this, method, |class, strings| {
            strings.resolve(self.context.on(class), self.call.argument(0))
        })?;
        let dispatches = named.into_iter().map(|mut named| {
            let dispatch = self.dispatch(&named.event, self.context.on(&named.class))?;
            if named.objects == [self.context.this] {
                named.objects.clear();
            }
            Ok(Dispatch { objects: named.objects, ..dispatch })
        });
        dispatches.collect()
    }

    /// A method that takes the name as a parameter dispatches for its callers in other files.
    fn passed_on(self) -> Result<Vec<Dispatch>> {
        let (types, Context { this, body, .. }) = (self.shop.types(), self.context);
        if body.name.is_empty() || types.is_a(this, EVENT_MANAGER)? {
            return Ok(Vec::new());
        }
        let through = format!("{this}::{}", body.name);
        each_call(self.shop, &body.name, |caller| {
            let is_on_it = Receivers::new(types).is_on(caller.context, caller.call, this)?;
            if caller.file == self.file || is_on_it != Some(true) {
                return Ok(Vec::new());
            }
            let inner = self.context.called_by(&caller.context, caller.call);
            let payload = match inner.code[self.call.argument(1)] {
                Value::Parameter(n) => {
                    payload::keys(types, caller.context, caller.call.argument(n as usize))?
                }
                _ => payload::keys(types, inner, self.call.argument(1))?,
            };
            let mut found = Vec::new();
            for event in Strings::new(types).resolve(inner, self.call.argument(0))? {
                let through = Some(through.clone());
                let dispatch = Dispatch { through, ..caller.with_payload(&event, payload.clone()) };
                match dispatch.through.as_deref() {
                    Some(ENTITY_EVENTS) => found.extend(self.for_each_entity(&dispatch)?),
                    _ => found.push(dispatch),
                }
            }
            Ok(found)
        })
    }

    /// The entity manager names its events after the types that its `MetadataPool` is given.
    fn for_each_entity(self, dispatch: &Dispatch) -> Result<Vec<Dispatch>> {
        let di = Di::new(self.shop.snapshot, self.shop.types());
        let entities = di.injected_items(METADATA_POOL, "metadata", Area::Global)?.into_iter();
        let for_entity = |entity: String| {
            let prefix = entity.to_lowercase().replace('\\', "_");
            let mut dispatch = dispatch.clone();
            for key in dispatch.payload.iter_mut().filter(|it| it.key == "entity") {
                key.class = Some(entity.clone());
            }
            Dispatch {
                event: dispatch.event.replacen(GAP, &prefix, 1),
                objects: vec![entity],
                ..dispatch
            }
        };
        Ok(entities.map(|entity| for_entity(entity.name)).collect())
    }

    fn dispatch(self, event: &str, context: Context<'_>) -> Result<Dispatch> {
        Ok(self
            .with_payload(event, payload::keys(self.shop.types(), context, self.call.argument(1))?))
    }

    fn with_payload(self, event: &str, payload: Vec<PayloadKey>) -> Dispatch {
        let Context { code, body, .. } = self.context;
        Dispatch {
            event: event.to_lowercase(),
            class: code.class_of(body).map(str::to_owned),
            method: body.name.clone(),
            place: Place::new(self.file, self.call.line),
            objects: Vec::new(),
            payload,
            through: None,
        }
    }
}
