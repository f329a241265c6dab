//! From type hints to objects, and how several things that are said of one value add up.

use super::Question;
use crate::builtin::Builtin;
use crate::context::Context;
use crate::generated::{Generated, Generator};
use crate::types::Types;
use magesnap_format::Result;
use magesnap_format::records::php::classes_in;

/// A value that may be more things than this is as good as unknown.
const MAX_OBJECTS: usize = 64;

/// An object of a class, or of one below it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Object {
    pub class: String,
    /// The class or virtual type that the object manager was asked for, if that is known.
    pub built_as: Option<String>,
    /// Made by `new`, so no preference or plugin applies.
    pub is_new: bool,
    /// Named by an argument in `di.xml`.
    pub is_injected: bool,
    /// How many arrays deep it lies: 1 for `Item[]`.
    pub(super) lists: u8,
}

impl Object {
    pub fn new(class: &str) -> Self {
        Self {
            class: class.to_owned(),
            built_as: None,
            is_new: false,
            is_injected: false,
            lists: 0,
        }
    }

    pub(super) fn this(context: Context<'_>) -> Option<Self> {
        let built_as = context.built_as.map(str::to_owned);
        (!context.this.is_empty()).then(|| Self { built_as, ..Self::new(context.this) })
    }

    pub(super) fn listed(self) -> Self {
        Self { lists: self.lists.saturating_add(1), ..self }
    }

    /// Whether the shop or PHP declares the class, or Magento would generate it.
    pub fn exists(&self, types: &Types<'_>) -> Result<bool> {
        Ok(!types.shared_lineage(&self.class)?.is_empty()
            || Builtin::named(&self.class).is_some()
            || Generated::find(types, &self.class)?.is_some())
    }
}

impl Question<'_> {
    /// The classes in a hint. `this` is what `$this`, `static` and `self` stand for.
    pub(super) fn hinted(&self, hint: &str, this: Option<&Object>) -> Result<Vec<Object>> {
        let mut found = Vec::new();
        for written in hint.split(['?', '|', '&', '(', ')']) {
            let name = written.trim_end_matches("[]");
            let object = match name {
                "$this" | "static" | "self" => this.cloned(),
                _ => classes_in(name).next().map(|name| self.named(name)).transpose()?,
            };
            let lists = u8::try_from((written.len() - name.len()) / 2).unwrap_or(u8::MAX);
            found.extend(object.map(|object| Object { lists, ..object }));
        }
        Ok(found)
    }

    /// A proxy or an interceptor stands for the class that it is made from.
    pub(super) fn named(&self, name: &str) -> Result<Object> {
        if let Some(class) = self.types.shared_lineage(name)?.first() {
            return Ok(Object::new(&class.name));
        }
        Ok(match Generated::parse(name) {
            Some(Generated { generator: Generator::Proxy | Generator::Interceptor, source }) => {
                Object::new(&source)
            }
            _ => Object::new(name.trim_start_matches('\\')),
        })
    }

    /// A declared type together with what the doc comment adds to it.
    pub(super) fn declared(
        &self,
        native: &Option<String>,
        documented: &Option<String>,
        this: Option<&Object>,
    ) -> Result<Vec<Object>> {
        let read = |hint: &Option<String>| self.hinted(hint.as_deref().unwrap_or_default(), this);
        self.combined(read(native)?, read(documented)?)
    }

    /// What holds of a value that both lists describe. A class gives way to one below it, and one
    /// that does not exist, as old doc comments name them, to one that does.
    pub(super) fn combined(&self, first: Vec<Object>, second: Vec<Object>) -> Result<Vec<Object>> {
        if first.is_empty() || second.is_empty() {
            return Ok(if first.is_empty() { second } else { first });
        }
        let first = self.not_above(first, &second)?;
        let second = self.not_above(second, &first)?;
        let (all, mut existing) = (union([Ok(first), Ok(second)])?, Vec::new());
        for object in &all {
            existing.extend(object.exists(self.types)?.then(|| object.clone()));
        }
        Ok(if existing.is_empty() { all } else { existing })
    }

    fn not_above(&self, objects: Vec<Object>, others: &[Object]) -> Result<Vec<Object>> {
        let mut kept = Vec::new();
        'objects: for object in objects {
            for other in others.iter().filter(|other| other.lists == object.lists) {
                if self.types.is_a(&other.class, &object.class)? {
                    continue 'objects;
                }
            }
            kept.push(object);
        }
        Ok(kept)
    }

    /// `found`, unless none of it exists and `other` gives something.
    pub(super) fn or_else(
        &self,
        found: Vec<Object>,
        other: impl FnOnce() -> Result<Vec<Object>>,
    ) -> Result<Vec<Object>> {
        for object in &found {
            if object.exists(self.types)? {
                return Ok(found);
            }
        }
        let other = other()?;
        Ok(if other.is_empty() { found } else { other })
    }
}

pub(super) fn union(lists: impl IntoIterator<Item = Result<Vec<Object>>>) -> Result<Vec<Object>> {
    let mut all = Vec::new();
    for list in lists {
        for object in list? {
            if all.len() < MAX_OBJECTS && !all.contains(&object) {
                all.push(object);
            }
        }
    }
    Ok(all)
}
