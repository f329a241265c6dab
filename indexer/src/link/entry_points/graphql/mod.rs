//! Stitches the modules' `schema.graphqls` files, as `GraphQlSchemaStitching\GraphQlReader` does.

mod check;
mod read;
mod unions;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use indexmap::map::Entry;
use magesnap_format::Result;
use magesnap_format::records::entry_point::{EntryPoint, Subject};
use magesnap_format::records::file::Area;
use magesnap_format::records::graphql::{
    GRAPHQL_FIELD_OWNERS, GRAPHQL_TYPES, GraphQlField, GraphQlKind, GraphQlType,
};
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use rayon::prelude::*;

use super::Linker;
use crate::link::dom::Origin;
use crate::link::release::GraphQlRules;

/// In the order of their first declarations.
type Types = IndexMap<String, GraphQlType>;

pub fn link(linker: &mut Linker<'_>) -> Result<()> {
    let shop = linker.shop;
    let files: Vec<_> = (shop.components.modules())
        .filter_map(|module| {
            Some((module.enabled, shop.file(&module.join("etc/schema.graphqls"))?))
        })
        .collect();
    let schemas = files.par_iter().map(|(_, file)| Ok(read::schema(&file.path, &file.text()?)));
    let schemas: Vec<_> = schemas.collect::<Result<_>>()?;

    let rules = GraphQlRules::read(shop)?;
    let enabled = files.iter().zip(&schemas).filter(|((is_enabled, _), _)| *is_enabled);
    let enabled = Vec::from_iter(enabled.map(|(_, schema)| schema));
    if linker.references.is_whole_shop() {
        linker.out.findings.extend(check::faults(&enabled, &rules));
    }
    linker.out.findings.extend(unions::faults(&enabled, &rules));

    let mut types = Types::new();
    for ((is_enabled, _), schema) in files.iter().zip(schemas) {
        if !is_enabled {
            schema.types.iter().for_each(|declared| note_off(linker, declared));
            continue;
        }
        linker.out.findings.extend(schema.findings);
        for declared in schema.types {
            match types.entry(declared.name.clone()) {
                Entry::Vacant(vacant) => drop(vacant.insert(declared)),
                Entry::Occupied(known) => merge_type(linker, known.into_mut(), declared),
            }
        }
    }
    let mut owners: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for declared in types.values() {
        enter_resolvers(linker, declared)?;
        for field in &declared.fields {
            owners.entry(field.name.to_lowercase()).or_default().push(declared.name.clone());
        }
    }
    copy_interface_fields(&mut types);
    linker.out.count("graphql_types", types.len());
    linker.out.put_all(&GRAPHQL_FIELD_OWNERS, &owners);
    types.iter().for_each(|(name, stitched)| linker.out.put(&GRAPHQL_TYPES, name, stitched));
    Ok(())
}

fn note_off(linker: &mut Linker<'_>, declared: &GraphQlType) {
    let types = declared.places.iter().map(|place| (declared.name.clone(), place));
    let fields =
        declared.fields.iter().map(|it| (format!("{}.{}", declared.name, it.name), &it.place));
    for (name, place) in types.chain(fields) {
        let ignored = Ineffective::new(&name, Ineffective::MODULE_OFF, place.clone());
        linker.note_off(Subject::GraphQl, &name, ignored);
    }
}

/// `array_replace_recursive`: what a later declaration leaves out stays as it was.
fn merge_type(linker: &mut Linker<'_>, known: &mut GraphQlType, later: GraphQlType) {
    known.kind = later.kind;
    known.description = later.description.or(known.description.take());
    known.type_resolver = later.type_resolver.or(known.type_resolver.take());
    known.places.extend(later.places);
    extend_new(&mut known.interfaces, later.interfaces);
    if known.kind == GraphQlKind::Union {
        // A union's types are a list, so they are replaced position by position.
        let replaced = later.members.len().min(known.members.len());
        known.members.splice(..replaced, later.members);
    } else {
        extend_new(&mut known.members, later.members);
    }
    for field in later.fields {
        match known.fields.iter_mut().find(|earlier| earlier.name == field.name) {
            Some(earlier) => merge_field(linker, &known.name, earlier, field),
            None => known.fields.push(field),
        }
    }
}

fn extend_new(known: &mut Vec<String>, later: Vec<String>) {
    for name in later {
        if !known.contains(&name) {
            known.push(name);
        }
    }
}

fn merge_field(
    linker: &mut Linker<'_>,
    owner: &str,
    known: &mut GraphQlField,
    later: GraphQlField,
) {
    if let Some(resolver) = later.resolver.filter(|it| Some(it) != known.resolver.as_ref()) {
        let place = std::mem::replace(&mut known.place, later.place);
        if let Some(earlier) = known.resolver.replace(resolver) {
            let shop = linker.shop;
            let origin = |place: &Place| {
                let file = shop.file(&place.file);
                Origin::at(place, file.and_then(|it| it.file.class.component.as_deref()))
            };
            let subject = format!("the resolver of {owner}.{}", known.name);
            linker.check_order(&subject, &origin(&place), &origin(&known.place));
            known.ineffective.push(Ineffective::new(earlier, Ineffective::OVERRIDDEN, place));
        }
    }
    known.returns = later.returns;
    known.cache_identity = later.cache_identity.or(known.cache_identity.take());
    known.cacheable = later.cacheable.or(known.cacheable);
    known.description = later.description.or(known.description.take());
    known.deprecated = later.deprecated.or(known.deprecated.take());
    for argument in later.arguments {
        match known.arguments.iter_mut().find(|earlier| earlier.name == argument.name) {
            Some(earlier) => {
                earlier.takes = argument.takes;
                earlier.default = argument.default.or(earlier.default.take());
            }
            None => known.arguments.push(argument),
        }
    }
}

/// A field that the type declares itself hides the interface's whole, resolver and all. Of two
/// interfaces with one field, the one that was declared first wins.
fn copy_interface_fields(types: &mut Types) {
    let mut pairs = Vec::new();
    for (index, declared) in types.values().enumerate() {
        let interfaces = declared.interfaces.iter().filter_map(|name| types.get_index_of(name));
        pairs.extend(interfaces.map(|interface| (interface, index)));
    }
    pairs.sort_unstable();
    for (interface, implementor) in pairs {
        let Ok([(_, interface), (_, implementor)]) =
            types.get_disjoint_indices_mut([interface, implementor])
        else {
            continue;
        };
        interface.members.push(implementor.name.clone());
        for field in interface.fields.iter().filter(|field| field.interface.is_none()) {
            match implementor.fields.iter_mut().find(|own| own.name == field.name) {
                None => {
                    let interface = Some(interface.name.clone());
                    implementor.fields.push(GraphQlField { interface, ..field.clone() });
                }
                Some(own) => {
                    let hidden =
                        field.resolver.as_ref().filter(|&it| Some(it) != own.resolver.as_ref());
                    let reason = format!("not inherited from {}", interface.name);
                    own.ineffective
                        .extend(hidden.map(|it| Ineffective::new(it, reason, field.place.clone())));
                }
            }
        }
    }
}

fn enter_resolvers(linker: &mut Linker<'_>, declared: &GraphQlType) -> Result<()> {
    let mut enter =
        |name: &str, class: &Option<String>, method: &str, place: &Place| -> Result<()> {
            let Some(class) = class.clone() else { return Ok(()) };
            linker.check_class(&class, place, &format!("the GraphQL schema of {name}"))?;
            let (name, method, place) = (name.to_owned(), method.to_owned(), place.clone());
            let (kind, area) = (Subject::GraphQl, Area::Graphql);
            linker.enter_unchecked(EntryPoint { kind, name, area, class, method, place });
            Ok(())
        };
    if let Some(place) = declared.places.first() {
        enter(&declared.name, &declared.type_resolver, "resolveType", place)?;
    }
    for field in
        declared.fields.iter().filter(|it| it.resolver.is_some() || it.cache_identity.is_some())
    {
        let name = format!("{}.{}", declared.name, field.name);
        enter(&name, &field.resolver, "resolve", &field.place)?;
        enter(&name, &field.cache_identity, "getIdentities", &field.place)?;
    }
    Ok(())
}
