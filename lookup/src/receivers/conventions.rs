//! Where Magento's framework gives a narrower class than it declares.

use super::{Object, Question, union};
use crate::context::Context;
use crate::generated::{Generated, Generator};
use crate::strings::Strings;
use magesnap_format::Result;
use magesnap_format::records::code::{Call, Value};
use magesnap_format::records::php::Expression;

const STATIC_OBJECT_MANAGER: &str = r"Magento\Framework\App\ObjectManager";
const OBJECT_MANAGERS: [&str; 2] =
    [r"Magento\Framework\ObjectManagerInterface", STATIC_OBJECT_MANAGER];
const RESULT_FACTORY: &str = r"Magento\Framework\Controller\ResultFactory";
const COLLECTION: &str = r"Magento\Framework\Data\Collection";
const EVENT: &str = r"Magento\Framework\Event";
const OBSERVER: &str = r"Magento\Framework\Event\Observer";
const MODEL: &str = r"Magento\Framework\Model\AbstractModel";

impl Question<'_> {
    /// What a call gives by a rule of the framework, if one applies.
    pub(super) fn by_convention(
        &self,
        context: Context<'_>,
        call: &Call,
        on: &Object,
    ) -> Result<Option<Vec<Object>>> {
        let is_a = |ancestor| self.types.is_a(&on.class, ancestor);
        let found = match call.name.as_str() {
            "getInstance" if on.class == STATIC_OBJECT_MANAGER => vec![on.clone()],
            "get" | "create" if self.types.is_any(&on.class, &OBJECT_MANAGERS)? => {
                return self.classes_in_argument(context, call, 0).map(Some);
            }
            // A template asks `$this` for a helper, and Hyvä's `$viewModels` for a view model.
            "helper" | "require" if context.body.name.is_empty() => {
                self.classes_in_argument(context, call, 0)?
            }
            "create" if is_a(RESULT_FACTORY)? => self.result_of_type(context, call)?,
            "create" => self.made_by_factory(on)?,
            "getFirstItem"
            | "getLastItem"
            | "getItemById"
            | "getItemByColumnValue"
            | "getNewEmptyItem"
            | "fetchItem"
                if is_a(COLLECTION)? =>
            {
                self.initialised_with(on)?
            }
            "getItems" | "getItemsByColumnValue" if is_a(COLLECTION)? => {
                self.initialised_with(on)?.into_iter().map(Object::listed).collect()
            }
            "getResource" | "_getResource" if is_a(MODEL)? => self.initialised_with(on)?,
            // `AbstractModel` names the collection after the resource model.
            "getCollection" | "getResourceCollection"
                if self.inherits(on, &call.name, MODEL)? =>
            {
                let resources = self.initialised_with(on)?;
                self.existing(resources.iter().map(|it| format!(r"{}\Collection", it.class)))?
            }
            "getEvent" if on.class == OBSERVER => vec![Object::new(EVENT)],
            _ if on.class == OBSERVER || on.class == EVENT => self.payload(context, call)?,
            _ => Vec::new(),
        };
        Ok((!found.is_empty()).then_some(found))
    }

    /// `createBlock(Grid::class)` gives a `Grid`, since that is a kind of what it declares.
    pub(super) fn narrowed_by_class_argument(
        &self,
        context: Context<'_>,
        call: &Call,
        declared: Vec<Object>,
    ) -> Result<Vec<Object>> {
        let position =
            call.arguments.iter().position(|id| matches!(context.code[*id], Value::Class(_)));
        let Some(position) = position else { return Ok(declared) };
        let named = self.classes_in_argument(context, call, position)?;
        for (narrow, wide) in named.iter().flat_map(|it| declared.iter().map(move |d| (it, d))) {
            if wide.lists == 0
                && wide.class != context.this
                && self.types.is_a(&narrow.class, &wide.class)?
            {
                return Ok(vec![narrow.clone()]);
            }
        }
        Ok(declared)
    }

    /// What a `foreach` over an object gives.
    pub(super) fn items_of(&self, object: &Object) -> Result<Vec<Object>> {
        let promised =
            |method| self.promised(&self.types.declarations_of(&object.class, method)?, object);
        let is_collection = self.types.is_a(&object.class, COLLECTION)?;
        let items = if is_collection { self.initialised_with(object)? } else { Vec::new() };
        let items = self.or_else(items, || promised("current"))?;
        self.or_else(items, || {
            let lists = union([promised("getIterator"), promised("getItems")])?.into_iter();
            Ok(lists.filter(|it| it.lists == 1).map(|it| Object { lists: 0, ..it }).collect())
        })
    }

    fn payload(&self, context: Context<'_>, call: &Call) -> Result<Vec<Object>> {
        let asked = self.wiring.zip(key_read(context, call));
        asked.map_or(Ok(Vec::new()), |(wiring, key)| wiring.payload(context, &key))
    }

    /// What a call on a template's block gives if it reads an argument of the layout, whether or not
    /// the block's class is known.
    pub(super) fn view_models(&self, context: Context<'_>, call: &Call) -> Result<Vec<Object>> {
        let receiver = context.code.untyped(call.receiver);
        let is_block = matches!(receiver, Value::Given(name) if name == "block" || name == "this");
        let asked = self.wiring.zip(key_read(context, call)).filter(|_| is_block);
        asked.map_or(Ok(Vec::new()), |(wiring, key)| wiring.view_models(context, &key))
    }

    fn inherits(&self, object: &Object, method: &str, from: &str) -> Result<bool> {
        Ok(self.types.method(&object.class, method)?.is_some_and(|it| it.owner.name == from))
    }

    fn classes_in_argument(
        &self,
        context: Context<'_>,
        call: &Call,
        position: usize,
    ) -> Result<Vec<Object>> {
        let names = Strings::new(self.types).known(context, call.argument(position))?;
        names.iter().filter(|name| !name.is_empty()).map(|name| self.named(name)).collect()
    }

    fn existing(&self, names: impl IntoIterator<Item = String>) -> Result<Vec<Object>> {
        let classes = names.into_iter().filter_map(|name| self.types.class(&name).transpose());
        classes.map(|class| Ok(Object::new(&class?.name))).collect()
    }

    fn made_by_factory(&self, factory: &Object) -> Result<Vec<Object>> {
        let generated =
            Generated::parse(&factory.class).filter(|it| it.generator == Generator::Factory);
        let Some(Generated { source, .. }) = generated else { return Ok(Vec::new()) };
        if let Some((wiring, type_name)) = self.wiring.zip(factory.built_as.as_deref())
            && let Some(made) = wiring.instance_of_factory(type_name)?
        {
            return Ok(vec![made]);
        }
        // A factory that somebody wrote says itself what it returns.
        let is_written = !self.types.shared_lineage(&factory.class)?.is_empty();
        Ok(if is_written { Vec::new() } else { vec![self.named(&source)?] })
    }

    /// `ResultFactory` keeps the class for each type of result in `$typeMap`.
    fn result_of_type(&self, context: Context<'_>, call: &Call) -> Result<Vec<Object>> {
        let factory = self.types.class(RESULT_FACTORY)?;
        let map = factory.as_ref().and_then(|class| class.property("typeMap")?.default.as_ref());
        let map = map.map(|map| self.types.evaluate(map, RESULT_FACTORY)).transpose()?;
        let Some(Expression::Array(items)) = map else { return Ok(Vec::new()) };
        let asked = Strings::new(self.types).known(context, call.argument(0))?;
        let is_asked = |key: &Expression| key.to_text().is_some_and(|key| asked.contains(&key));
        let items = items.iter().filter(|item| item.key.as_ref().is_some_and(is_asked));
        self.existing(items.filter_map(|item| item.value.to_text()))
    }

    /// The class that `_init()` is given first: a model's resource, or a collection's model.
    fn initialised_with(&self, object: &Object) -> Result<Vec<Object>> {
        for method in self.types.declarations_of(&object.class, "_construct")? {
            let Some((code, body)) = self.types.body(&method)? else { continue };
            let (strings, context) =
                (Strings::new(self.types), Context::new(code, body).on(&object.class));
            let calls = body.calls.iter().filter(|call| call.name == "_init");
            let found =
                union(calls.map(|call| self.existing(strings.known(context, call.argument(0))?)))?;
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }
}

/// The key that `getData('view_model')` or `getViewModel()` reads.
fn key_read(context: Context<'_>, call: &Call) -> Option<String> {
    match call.name.strip_prefix("get")? {
        "Data" | "DataByKey" => context.code.text(call.argument(0)).map(str::to_owned),
        name => Some(underscored(name)),
    }
}

/// Mirrors `DataObject::_underscore`: each capital and each run of digits starts a word.
fn underscored(name: &str) -> String {
    let mut key = String::new();
    for c in name.chars() {
        let follows_digit = key.ends_with(|last: char| last.is_ascii_digit());
        if c.is_ascii_uppercase() || c.is_ascii_digit() && !follows_digit {
            key.push('_');
        }
        key.push(c.to_ascii_lowercase());
    }
    key.trim_matches('_').to_owned()
}
