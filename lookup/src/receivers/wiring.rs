//! What only the configuration tells of a value.

use super::{Object, union};
use crate::context::Context;
use crate::design::ViewId;
use crate::di::Di;
use crate::generated::{Generated, Generator};
use crate::layouts;
use crate::types::Types;
use magesnap_format::records::di::{Argument, Value};
use magesnap_format::records::dispatch::DISPATCHES;
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use magesnap_format::{Result, Snapshot};

const TEMPLATE_ENGINE: &str = r"Magento\Framework\View\TemplateEngine\Php";

#[derive(Clone, Copy)]
pub(super) struct Wiring<'a> {
    snapshot: &'a Snapshot,
    di: Di<'a>,
    types: &'a Types<'a>,
    area: Area,
}

impl<'a> Wiring<'a> {
    pub fn new(snapshot: &'a Snapshot, types: &'a Types<'a>, area: Area) -> Self {
        Self { snapshot, di: Di::new(snapshot, types), types, area }
    }

    /// The object that the object manager gives for a name. A proxy passes calls on to its source.
    pub fn built(self, name: &str) -> Result<Object> {
        let mut built = self.di.built(name, self.area)?;
        if self.types.shared_lineage(&built.class)?.is_empty()
            && let Some(Generated { generator: Generator::Proxy, source }) =
                Generated::parse(&built.class)
        {
            built = self.di.built(&source, self.area)?;
        }
        Ok(Object { built_as: Some(built.type_name), ..Object::new(&built.class) })
    }

    /// The object that `di.xml` gives a constructor parameter, or the members of a pool.
    pub fn injected(self, type_name: &str, parameter: &str) -> Result<Vec<Object>> {
        self.argument(type_name, parameter)?.map_or(Ok(Vec::new()), |value| self.objects(&value))
    }

    /// What a factory is told to make in place of the class that it is named for.
    pub fn instance_of_factory(self, type_name: &str) -> Result<Option<Object>> {
        match self.argument(type_name, "instanceName")? {
            Some(Value::Text(name)) => self.built(name.trim().trim_start_matches('\\')).map(Some),
            _ => Ok(None),
        }
    }

    /// A variable that a template is given. Its `$this` passes calls on to the block.
    pub fn given(self, context: Context<'_>, name: &str) -> Result<Vec<Object>> {
        let Some(template) = self.template(context)? else { return Ok(Vec::new()) };
        if matches!(name, "block" | "this") {
            return self.blocks(&template);
        }
        let Some(Value::Array(variables)) = self.argument(TEMPLATE_ENGINE, "blockVariables")?
        else {
            return Ok(Vec::new());
        };
        union(variables.iter().filter(|it| it.name == name).map(|it| self.objects(&it.value)))
    }

    /// The blocks that layout draws a template with, or else those that have it as `$_template`.
    fn blocks(self, template: &ViewId) -> Result<Vec<Object>> {
        let uses = layouts::template_uses(self.snapshot, template)?.into_iter();
        let mut classes =
            Vec::from_iter(uses.filter(|it| it.argument.is_none()).flat_map(|it| it.classes));
        if classes.is_empty() {
            let mentions = layouts::template_mentions(self.snapshot, template)?.into_iter();
            classes.extend(mentions.filter(|it| it.is_default).filter_map(|it| it.class));
        }
        union(classes.iter().map(|class| Ok(vec![self.built(class)?])))
    }

    /// The objects that layout hands a template's block under a key.
    pub fn view_models(self, context: Context<'_>, key: &str) -> Result<Vec<Object>> {
        let Some(template) = self.template(context)? else { return Ok(Vec::new()) };
        let models = layouts::template_uses(self.snapshot, &template)?
            .into_iter()
            .flat_map(|it| it.view_models);
        union(
            models.filter(|(name, _)| name == key).map(|(_, class)| Ok(vec![self.built(&class)?])),
        )
    }

    fn template(self, context: Context<'_>) -> Result<Option<ViewId>> {
        if !context.file.ends_with(".phtml") {
            return Ok(None);
        }
        let components = self.snapshot.components()?;
        Ok(self.snapshot.file(context.file)?.and_then(|file| ViewId::of_file(components, &file)))
    }

    /// What the events of an observer carry under a key.
    pub fn payload(self, context: Context<'_>, key: &str) -> Result<Vec<Object>> {
        let events = match context.event {
            Some(event) => vec![event.to_owned()],
            None => {
                let entries = self.snapshot.entry_points_of(context.this)?.into_iter();
                entries.filter(|it| it.kind == Subject::Event).map(|it| it.name).collect()
            }
        };
        union(events.iter().map(|event| {
            let dispatches = self.snapshot.get(&DISPATCHES, event)?.into_iter().flatten();
            let keys = dispatches.flat_map(|it| it.payload).filter(|it| it.key == key);
            Ok(keys.filter_map(|it| Some(Object::new(&it.class?))).collect())
        }))
    }

    fn argument(self, type_name: &str, name: &str) -> Result<Option<Value>> {
        let arguments = self.di.arguments(type_name, self.area)?;
        Ok(arguments.into_iter().find(|argument| argument.name == name).map(|it| it.value))
    }

    fn objects(self, value: &Value) -> Result<Vec<Object>> {
        match value {
            Value::Object { instance, .. } => Ok(vec![Object {
                is_injected: true,
                ..self.built(instance.trim_start_matches('\\'))?
            }]),
            Value::Array(items) => {
                let members =
                    union(items.iter().map(|Argument { value, .. }| self.objects(value)))?;
                Ok(members.into_iter().map(Object::listed).collect())
            }
            _ => Ok(Vec::new()),
        }
    }
}
