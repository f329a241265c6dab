//! The model or table that a question about a key is narrowed to.

use foldhash::HashSet;
use magesnap_format::records::file::Area;
use magesnap_lookup::generated::{Generated, Generator};
use magesnap_lookup::receivers::{Object, Receivers};

use super::queries::TableUse;
use super::table_classes::Part;
use super::tables;
use crate::uses::Reference;
use crate::{Result, Shop, classes};

#[derive(Default)]
pub struct Focus {
    pub table: Option<String>,
    pub models: Vec<String>,
    /// The classes and `Class::method`s that query the table.
    symbols: HashSet<String>,
    /// Without a table, all of a model's module counts as near it.
    module: Option<String>,
}

/// How the class that a call is made on relates to the models.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Same,
    /// It is not known, or is a base class such as `DataObject`.
    Possible,
    Other,
}

impl Focus {
    pub fn on_table(shop: &Shop<'_>, table: &str) -> Result<Self> {
        let (usages, classes) = tables::usages(shop, table)?;
        let queries = usages.into_iter().filter(|(group, _)| *group != TableUse::Other);
        let owners = classes.iter().map(|it| it.class.clone());
        let symbols = queries.filter_map(|(_, it)| it.symbol).chain(owners).collect();
        let models = classes.into_iter().filter(|it| it.part == Part::Model).map(|it| it.class);
        Ok(Self { table: Some(table.to_owned()), models: models.collect(), symbols, module: None })
    }

    pub fn on_model(self, shop: &Shop<'_>, given: &str) -> Result<Self> {
        let class = String::from(classes::resolve(shop, given)?);
        let module = shop.types.class(&class)?.and_then(|it| it.file_class.component.clone());
        let mut models = vec![receivers(shop).built(Object::new(&class))?.class, class];
        models.dedup();
        Ok(Self { models, module: module.filter(|_| self.table.is_none()), ..self })
    }

    pub fn is_everything(&self) -> bool {
        self.table.is_none() && self.models.is_empty()
    }

    /// Whether a query or an array key there is likely to be about the model's rows.
    pub fn is_near(&self, reference: &Reference) -> bool {
        let symbol = reference.symbol.as_deref().unwrap_or_default();
        self.is_everything()
            || self.symbols.contains(symbol)
            || symbol.split_once("::").is_some_and(|(class, _)| self.symbols.contains(class))
            || (self.module.is_some() && self.module == reference.module)
    }

    pub fn relation(&self, shop: &Shop<'_>, class: &str) -> Result<Relation> {
        if self.is_everything() {
            return Ok(Relation::Same);
        }
        // Extension attributes are set on a generated companion of the model's interface.
        let is_extension = |made: &Generated| {
            matches!(made.generator, Generator::Extension | Generator::ExtensionInterface)
        };
        let class =
            Generated::parse(class).filter(is_extension).map_or(class.to_owned(), |it| it.source);
        let built = receivers(shop).built(Object::new(&class))?.class;
        let mut relation = Relation::Other;
        for model in &self.models {
            if shop.types.is_a(&class, model)? || shop.types.is_a(&built, model)? {
                return Ok(Relation::Same);
            }
            if shop.types.is_a(model, &class)? {
                relation = Relation::Possible;
            }
        }
        Ok(relation)
    }
}

pub fn receivers<'a>(shop: &'a Shop<'_>) -> Receivers<'a> {
    Receivers::wired(shop.snapshot, &shop.types, Area::Global)
}
