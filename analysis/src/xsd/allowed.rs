//! The elements, attributes and values that a schema allows at a place.

use itertools::Itertools;
use magesnap_format::records::file::File;
use magesnap_format::records::xml::Element;
use xsd_schema::namespace::context::NamespaceContextSnapshot;
use xsd_schema::schema::DerivationSet;
use xsd_schema::validation::SchemaInfo;
use xsd_schema::{NameId, TypeKey, XmlTypeCode};

use super::compile::ORIGINAL;
use super::{Run, TYPE, Validator, reader_of, with_schema};
use crate::{Result, Shop};

/// What may be written in the innermost element around a cursor. Each list is sorted.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Allowed {
    /// The children that may follow those before the cursor.
    pub elements: Vec<String>,
    /// With `xsi:type`, where there are types to choose from.
    pub attributes: Vec<AllowedAttribute>,
    /// Its text, if the schema lists the choices.
    pub values: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct AllowedAttribute {
    pub name: String,
    pub is_required: bool,
    /// Empty unless the schema lists the choices.
    pub values: Vec<String>,
}

/// `root` is the tree of `file`, or of an editor's text for it, and `offset` a byte of that text.
/// There is no answer for a file without a schema.
pub fn allowed_at(
    shop: &Shop<'_>,
    file: &File,
    root: &Element,
    offset: u32,
) -> Result<Option<Allowed>> {
    let hint = root.attribute("xsi:noNamespaceSchemaLocation");
    let reader = reader_of(shop.snapshot.components()?, file, hint);
    let Some(schema) = reader.and_then(|it| it.per_file.or(it.merged)) else { return Ok(None) };
    with_schema(shop, &schema, |validator| Ok(validator.allowed_at(root, offset)))
}

impl Validator<'_> {
    fn allowed_at(&self, root: &Element, offset: u32) -> Allowed {
        let (mut run, mut element) = (self.start(), root);
        let has_ended = |it: &&Element| it.span().is_some_and(|span| span.end <= offset);
        let has_begun = |it: &&Element| it.span().is_some_and(|span| span.start < offset);
        while let Some(inner) = element.children.iter().find(|it| !has_ended(it)).filter(has_begun)
        {
            enter(&mut run, &element.name, element.attribute(TYPE));
            element.children.iter().take_while(has_ended).for_each(|it| pass(&mut run, &it.name));
            element = inner;
        }
        let info = open(&mut run, &element.name, element.attribute(TYPE));
        let mut attributes = Vec::new();
        for expected in run.get_expected_attributes() {
            let name = self.name(expected.local_name).to_owned();
            let values = self.values(run.validate_attribute(&name, "", "").schema_type);
            attributes.push(AllowedAttribute { name, is_required: expected.required, values });
        }
        let kinds = self.kinds(&info);
        if !kinds.is_empty() {
            attributes.push(AllowedAttribute {
                name: TYPE.to_owned(),
                is_required: false,
                values: kinds,
            });
        }
        attributes.sort();
        run.validate_end_of_attributes_novalue();
        element.children.iter().take_while(has_ended).for_each(|it| pass(&mut run, &it.name));
        Allowed {
            elements: self.expected_elements(&run),
            attributes,
            values: self.values(info.schema_type),
        }
    }

    pub(super) fn name(&self, name: NameId) -> &str {
        self.schema.name_table.resolve_ref(name)
    }

    fn names(&self, names: impl Iterator<Item = NameId>) -> Vec<String> {
        names.map(|name| self.name(name).to_owned()).sorted().dedup().collect()
    }

    pub(super) fn expected_elements(&self, run: &Run<'_>) -> Vec<String> {
        self.names(run.get_expected_elements().into_iter().map(|it| it.local_name))
    }

    pub(super) fn roots(&self) -> Vec<String> {
        let names = self.schema.arenas.elements.values().filter_map(|it| it.name);
        self.names(names.filter(|name| self.schema.lookup_element(None, *name).is_some()))
    }

    /// The values of `xsi:type` for an element.
    pub(super) fn kinds(&self, element: &SchemaInfo) -> Vec<String> {
        let arenas = &self.schema.arenas;
        let declared = element.element_decl.and_then(|key| arenas.elements.get(key)?.resolved_type);
        let Some(declared) = declared.filter(|it| !self.schema.is_any_type(*it)) else {
            return Vec::new();
        };
        self.names(arenas.complex_types.iter().filter_map(|(key, kind)| {
            let key = TypeKey::Complex(key);
            let fits = self.schema.is_type_derived_from(key, declared, DerivationSet::empty());
            let name = kind.name.filter(|it| !self.name(*it).contains(ORIGINAL));
            name.filter(|_| fits && key != declared && !kind.is_abstract)
        }))
    }

    /// The values of a type that lists them.
    pub(super) fn values(&self, kind: Option<TypeKey>) -> Vec<String> {
        let arenas = &self.schema.arenas;
        let base = |kind: &TypeKey| match *kind {
            TypeKey::Simple(key) => arenas.simple_types.get(key)?.resolved_base_type,
            TypeKey::Complex(_) if self.schema.is_any_type(*kind) => None,
            TypeKey::Complex(key) => arenas.complex_types.get(key)?.resolved_base_type,
        };
        let listed =
            std::iter::successors(kind, base).filter_map(|it| it.as_simple()).find_map(|key| {
                if self.schema.get_type_code(key) == Some(XmlTypeCode::Boolean) {
                    return Some(vec!["false".to_owned(), "true".to_owned()]);
                }
                let values = &arenas.simple_types.get(key)?.facets.enumeration.as_ref()?.values;
                Some(values.iter().cloned().sorted().collect())
            });
        listed.unwrap_or_default()
    }
}

fn open(run: &mut Run<'_>, name: &str, kind: Option<&str>) -> SchemaInfo {
    run.validate_element(name, "", kind, None, &NamespaceContextSnapshot::default())
}

/// Goes into an element, whatever its attributes.
pub(super) fn enter(run: &mut Run<'_>, name: &str, kind: Option<&str>) {
    open(run, name, kind);
    run.validate_end_of_attributes_novalue();
}

/// Goes past an element, whatever it holds.
pub(super) fn pass(run: &mut Run<'_>, name: &str) {
    enter(run, name, None);
    run.validate_end_element_novalue();
}
