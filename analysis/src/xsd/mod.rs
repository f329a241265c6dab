//! The XML schemas of a shop: which of them Magento holds a file to, what they reject, and what
//! they allow at a place.

mod allowed;
mod compile;
mod fault;
mod readers;
mod walk;
mod wording;

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use magesnap_format::records::component::Components;
use xsd_schema::SchemaSet;
use xsd_schema::validation::{
    SchemaValidator, ValidationError, ValidationFlags, ValidationRoot, ValidationRuntime,
    ValidationSink, ValidationWarning,
};

pub use self::allowed::{Allowed, AllowedAttribute, allowed_at};
pub use self::fault::{Fault, Part};
pub use self::readers::{Reader, Validation, reader_of};
use crate::{Result, Shop};

const TYPE: &str = "xsi:type";

/// The path in the shop that a `urn:` stands for. Mirrors `Config\Dom\UrnResolver`.
pub fn urn_path(components: &Components, urn: &str) -> Option<String> {
    let (vendor, rest) = urn.strip_prefix("urn:")?.split_once(':')?;
    let (component, path) = match rest.split_once(':')? {
        ("module", rest) => rest.split_once(':').map(|(name, path)| (name.to_owned(), path))?,
        (library, path) => (format!("{vendor}/{library}"), path),
    };
    magesnap_lookup::paths::resolve(&components.named(&component)?.path, path)
}

/// A schema that is ready to judge files.
pub struct Validator<'a> {
    schema: &'a SchemaSet,
    validator: SchemaValidator<'a>,
    /// The type that a root is read as, whatever its name and attributes.
    root_type: Option<xsd_schema::TypeKey>,
}

/// By path. A compiled schema is for one thread at a time.
#[derive(Default)]
struct Compiled(Mutex<HashMap<String, Arc<Slot>>>);

/// Empty until it is asked for.
type Slot = Mutex<Option<Option<SchemaSet>>>;

/// Gives `judge` the schema at `path`, which is compiled once for each snapshot. There is no result
/// if the shop lacks the schema or a part of it, or if it is no valid schema.
pub fn with_schema<T>(
    shop: &Shop<'_>,
    path: &str,
    judge: impl FnOnce(&Validator<'_>) -> Result<T>,
) -> Result<Option<T>> {
    let compiled = shop.cached(|| Ok(Compiled::default()))?;
    let slot = {
        let mut slots = compiled.0.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(slots.entry(path.to_owned()).or_default())
    };
    let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
    if slot.is_none() {
        *slot = Some(compile::schema(shop, path)?);
    }
    let Some(Some(schema)) = &*slot else { return Ok(None) };
    let root_type = readers::root_type(path)
        .and_then(|name| schema.lookup_type(None, schema.name_table.add(name)));
    let validator = SchemaValidator::new(schema, ValidationFlags::empty());
    if !validator.content_model_failures().is_empty() {
        return Ok(None);
    }
    judge(&Validator { schema, validator, root_type }).map(Some)
}

type Run<'a> = ValidationRuntime<'a, Errors>;

#[derive(Default)]
struct Errors(Vec<ValidationError>);

impl ValidationSink for Errors {
    fn on_error(&mut self, error: ValidationError) {
        self.0.push(error);
    }

    fn on_warning(&mut self, _: ValidationWarning) {}
}

impl Validator<'_> {
    fn start(&self) -> Run<'_> {
        let mut run = self.validator.start_run(Errors::default());
        run.set_validation_root(self.root_type.map(ValidationRoot::Type).unwrap_or_default());
        run
    }
}
