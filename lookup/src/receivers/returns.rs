//! What calls give: by return types and `@return`, or by the body where those do not tell.

use super::{Object, Question, union};
use crate::context::Context;
use crate::strings::Strings;
use crate::types::Member;
use magesnap_format::Result;
use magesnap_format::records::code::{Call, CallKind, Value};

const SCALARS: [&str; 7] = ["bool", "false", "float", "int", "null", "string", "void"];

impl Question<'_> {
    /// Goes along a chain in a loop, since a fluent one may be hundreds of calls long.
    pub(super) fn result(&self, context: Context<'_>, mut position: u32) -> Result<Vec<Object>> {
        let mut chain = Vec::new();
        let mut found = loop {
            let Some(call) = context.call(position) else { return Ok(Vec::new()) };
            match call.kind {
                CallKind::New => break self.created(context, call)?,
                CallKind::Function => break self.function(context, call)?,
                _ => chain.push(call),
            }
            match context.code[call.receiver] {
                Value::Result(earlier) if earlier < position => position = earlier,
                _ => break self.value(context, call.receiver)?,
            }
        };
        for call in chain.into_iter().rev() {
            let receivers = found.iter().filter(|object| object.lists == 0);
            let returned = union(receivers.map(|receiver| self.returned(context, call, receiver)))?;
            found = self.combined(returned, self.view_models(context, call)?)?;
        }
        Ok(found)
    }

    pub(super) fn created(&self, context: Context<'_>, call: &Call) -> Result<Vec<Object>> {
        let classes = Strings::new(self.types).known(context, call.receiver)?;
        let classes = classes.iter().filter(|class| !class.is_empty());
        classes.map(|class| Ok(Object { is_new: true, ..self.named(class)? })).collect()
    }

    fn function(&self, context: Context<'_>, call: &Call) -> Result<Vec<Object>> {
        let first = || self.item(context, call.argument(0));
        let lists = |mut objects: Vec<Object>| {
            objects.retain(|object| object.lists > 0);
            objects
        };
        Ok(match call.name.as_str() {
            "current" | "reset" | "end" | "next" | "array_shift" | "array_pop" | "array_first"
            | "array_last" | "array_find" => self.elements(first()?)?,
            "array_values"
            | "array_filter"
            | "array_reverse"
            | "array_slice"
            | "array_unique"
            | "array_diff_key"
            | "array_intersect_key" => lists(first()?),
            "array_merge" | "array_replace" => {
                lists(union(call.arguments.iter().map(|list| self.item(context, *list)))?)
            }
            "iterator_to_array" => {
                self.elements(first()?)?.into_iter().map(Object::listed).collect()
            }
            "__" => vec![Object::new(r"Magento\Framework\Phrase")],
            "date_create" => vec![Object::new("DateTime")],
            "simplexml_load_string" | "simplexml_load_file" if call.arguments.len() == 1 => {
                vec![Object::new("SimpleXMLElement")]
            }
            _ => Vec::new(),
        })
    }

    fn returned(&self, context: Context<'_>, call: &Call, on: &Object) -> Result<Vec<Object>> {
        // `parent::load()` looks the method up in the parent, but runs on this object.
        let own = Object::this(context).filter(|_| call.kind == CallKind::Parent);
        let this = own.as_ref().unwrap_or(on);
        if let Some(found) = self.by_convention(context, call, this)? {
            return Ok(found);
        }
        let methods = self.types.declarations_of(&on.class, &call.name)?;
        let Some(method) = methods.first() else { return self.undeclared(context, call, this) };
        let is_scalar =
            |hint: &str| hint.split(['?', '|']).all(|it| it.is_empty() || SCALARS.contains(&it));
        if method.returns.as_deref().is_some_and(is_scalar) {
            return Ok(Vec::new());
        }
        let mut found = self.promised(&methods, this)?;
        // Older code documents `return $this` with the name of a class.
        if let [only] = &found[..]
            && only.lists == 0
            && only != this
            && self.types.is_a(&this.class, &only.class)?
            && self.returns_this(method, this)?
        {
            found = vec![this.clone()];
        }
        let found = self.narrowed_by_class_argument(context, call, found)?;
        let found = self.or_else(found, || self.tagged(this, &call.name))?;
        self.or_else(found, || match self.types.body(method)? {
            Some((code, body)) => {
                let inner = Context::new(code, body).on(&this.class).called_by(&context, call);
                self.item(inner.built_as(this.built_as.as_deref()), body.returns)
            }
            None => Ok(Vec::new()),
        })
    }

    /// What the nearest of the declarations that names a class says, as `@inheritdoc` has it.
    pub(super) fn promised(&self, methods: &[Member], this: &Object) -> Result<Vec<Object>> {
        methods.iter().try_fold(Vec::new(), |found, method| {
            self.or_else(found, || {
                self.declared(&method.returns, &method.documented_returns, Some(this))
            })
        })
    }

    /// An interface's method that gives its own type is taken for fluent if it is a setter.
    fn returns_this(&self, method: &Member, this: &Object) -> Result<bool> {
        let Some((code, body)) = self.types.body(method)? else {
            return Ok(method.name.starts_with("set"));
        };
        let returned = self.item(Context::new(code, body).on(&this.class), body.returns)?;
        Ok(returned.iter().any(|object| object.class == this.class))
    }

    /// What an `@method` tag says.
    fn tagged(&self, this: &Object, name: &str) -> Result<Vec<Object>> {
        let lineage = self.types.shared_lineage(&this.class)?;
        let mut tags = lineage.iter().flat_map(|class| &class.magic_methods);
        let tag = tags.find(|method| method.name.eq_ignore_ascii_case(name));
        let hint = tag.and_then(|method| method.documented_returns.as_deref());
        self.hinted(hint.unwrap_or_default(), Some(this))
    }

    /// A method that the type lacks is magic, or belongs to the class that is built for the type.
    fn undeclared(&self, context: Context<'_>, call: &Call, this: &Object) -> Result<Vec<Object>> {
        let is_setter = call.name.starts_with("set") || call.name.starts_with("uns");
        if is_setter && self.types.method(&this.class, "__call")?.is_some() {
            return Ok(vec![this.clone()]);
        }
        self.or_else(self.tagged(this, &call.name)?, || {
            let built = self.preferred(this.clone())?;
            if built.class == this.class {
                Ok(Vec::new())
            } else {
                self.returned(context, call, &built)
            }
        })
    }
}
