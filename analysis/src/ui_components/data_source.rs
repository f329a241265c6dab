//! From a grid's or form's data source to its provider, collection and table.

use magesnap_format::records::di::{Argument, Value};
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use magesnap_format::records::schema::DB_TABLES;
use magesnap_lookup::context::Context;
use magesnap_lookup::di::Built;
use magesnap_lookup::receivers::Receivers;
use magesnap_lookup::strings::Strings;

use super::fillers::fillers;
use super::part::UiPart;
use crate::layout::Remark;
use crate::{Result, Shop};

/// It asks the pool of its `reporting`, by default [`COLLECTIONS`], for the collection of its name.
const GRID_PROVIDER: &str = r"Magento\Framework\View\Element\UiComponent\DataProvider\DataProvider";
const COLLECTIONS: &str =
    r"Magento\Framework\View\Element\UiComponent\DataProvider\CollectionFactory";

/// One remark for each step that the files tell. There is none unless `source` is a data source.
pub fn follow_data_source(shop: &Shop<'_>, area: Area, source: &UiPart) -> Result<Vec<Remark>> {
    let Some(declared) = source.setting("dataProvider/class") else { return Ok(Vec::new()) };
    let mut trail = Trail { shop, area, steps: Vec::new() };
    let provider = trail.enter("data provider", &declared.value, &declared.place)?;
    let name = source.value("dataProvider/name").unwrap_or(&source.name);
    if let Some((collection, place)) = trail.collection(&provider, name)? {
        let collection = trail.enter("collection", &collection, &place)?;
        trail.add_table(&collection)?;
    } else {
        // A provider that reads a repository does so in its own `getSearchResult`.
        let search = shop.types.method(&provider.class, "getSearchResult")?;
        let search = search.filter(|method| method.owner.name == provider.class);
        let method = search.or(shop.types.method(&provider.class, "getData")?);
        trail.steps.extend(method.map(|method| Remark {
            what: format!("no collection is configured; the data comes from {}()", method.name),
            place: method.place(),
        }));
    }
    trail.add_modifiers(&provider)?;
    Ok(trail.steps)
}

/// A class or a table, and the line that names it.
type Named = (String, Place);

struct Trail<'a> {
    shop: &'a Shop<'a>,
    area: Area,
    steps: Vec<Remark>,
}

impl Trail<'_> {
    fn enter(&mut self, role: &str, name: &str, place: &Place) -> Result<Built> {
        let name = name.trim().trim_start_matches('\\');
        let built = self.shop.di().built(name, self.area)?;
        let real =
            if built.class == name { String::new() } else { format!(", built as {}", built.class) };
        self.steps.push(Remark { what: format!("{role} {name}{real}"), place: place.clone() });
        Ok(built)
    }

    fn named_by(&self, type_name: &str, name: &str) -> Result<Option<Named>> {
        Ok(self.shop.di().argument(type_name, name, self.area)?.and_then(named))
    }

    /// The one that is registered for a grid, or else what the provider keeps as `$collection`.
    fn collection(&self, provider: &Built, name: &str) -> Result<Option<Named>> {
        let types = &self.shop.types;
        if types.is_a(&provider.class, GRID_PROVIDER)? {
            let reporting = self.named_by(&provider.type_name, "reporting")?;
            let pool = reporting
                .map(|(it, _)| self.named_by(&it, "collectionFactory"))
                .transpose()?
                .flatten();
            let pool = pool.as_ref().map_or(COLLECTIONS, |(pool, _)| pool);
            let registered = self.shop.di().items(pool, "collections", self.area)?.into_iter();
            return Ok(registered.filter(|item| item.name == name).find_map(named));
        }
        let receivers = Receivers::wired(self.shop.snapshot, types, self.area);
        for owner in types.lineage(&provider.class)? {
            let code = types.code(&owner)?;
            for body in &code.bodies {
                let context = Context::new(code, body).on(&provider.class);
                let context = context.built_as(Some(&provider.type_name));
                for assignment in body.assignments.iter().filter(|it| it.property == "collection") {
                    if let Some(object) =
                        receivers.resolve(context, assignment.value)?.into_iter().next()
                    {
                        let place = Place::new(&owner.file, assignment.line);
                        return Ok(Some((object.built_as.unwrap_or(object.class), place)));
                    }
                }
            }
        }
        Ok(None)
    }

    fn add_table(&mut self, collection: &Built) -> Result<()> {
        let mut table = self.named_by(&collection.type_name, "mainTable")?;
        if table.is_none() {
            table = self.default_of(&collection.class, "mainTable")?;
        }
        if table.is_none() {
            table = self.passed(&collection.class, &["setMainTable"], 0)?;
        }
        if table.is_none()
            && let Some((resource, place)) = self.passed(&collection.class, &["_init"], 1)?
        {
            let resource = self.enter("resource model", &resource, &place)?.class;
            table = self.passed(&resource, &["_init", "_setMainTable"], 0)?;
            if table.is_none() {
                // The tables of an EAV entity are named after its type, by convention.
                let entity = self.passed(&resource, &["setType"], 0)?;
                table = entity.map(|(entity, place)| (format!("{entity}_entity"), place));
            }
        }
        if let Some((name, named_at)) = table {
            let declared = self.shop.snapshot.get(&DB_TABLES, &name)?.map(|table| table.place);
            let what = match declared {
                Some(_) => format!("table {name}"),
                None => format!("table {name}, which no db_schema.xml declares"),
            };
            self.steps.push(Remark { what, place: declared.unwrap_or(named_at) });
            self.steps.extend(fillers(self.shop, &name)?);
        }
        Ok(())
    }

    /// The literal default of a constructor parameter.
    fn default_of(&self, class: &str, parameter: &str) -> Result<Option<Named>> {
        let Some(constructor) = self.shop.types.method(class, "__construct")? else {
            return Ok(None);
        };
        let parameter = constructor.parameters.iter().find(|it| it.name == parameter);
        Ok(parameter.and_then(|parameter| {
            let quoted = parameter.default.as_deref()?.strip_prefix(['\'', '"'])?;
            let place = Place::new(&constructor.owner.file, parameter.line);
            Some((quoted.trim_end_matches(['\'', '"']).to_owned(), place))
        }))
    }

    /// What the nearest class passes to one of its own `methods`, in its last such call.
    fn passed(&self, class: &str, methods: &[&str], position: usize) -> Result<Option<Named>> {
        let types = &self.shop.types;
        for owner in types.lineage(class)? {
            let code = types.code(&owner)?;
            let calls: Vec<_> = methods.iter().flat_map(|method| code.calls_of(method)).collect();
            for (body, call) in calls.into_iter().rev() {
                let context = Context::new(code, body).on(class);
                if context.class(call.receiver) == Some(class)
                    && let Some(text) =
                        Strings::new(types).known(context, call.argument(position))?.pop()
                {
                    return Ok(Some((text, Place::new(&owner.file, call.line))));
                }
            }
        }
        Ok(None)
    }

    fn add_modifiers(&mut self, provider: &Built) -> Result<()> {
        let Some((pool, _)) = self.named_by(&provider.type_name, "pool")? else {
            return Ok(());
        };
        let built = self.shop.di().built(&pool, self.area)?;
        let modifiers = self.shop.di().items(&built.type_name, "modifiers", self.area)?;
        if let Some(first) = modifiers.first() {
            let count = modifiers.len();
            let noun = if count == 1 { "modifier" } else { "modifiers" };
            let what =
                format!("changed at run time by {count} {noun}; see find_di_wiring for {pool}");
            self.steps.push(Remark { what, place: first.place.clone() });
        }
        Ok(())
    }
}

/// The class or the text that an argument gives.
fn named(argument: Argument) -> Option<Named> {
    match argument.value {
        Value::Text(name) | Value::Object { instance: name, .. } => Some((name, argument.place)),
        _ => None,
    }
}
