//! `find_graphql`: the types and fields of the stitched schema.

mod entries;

use magesnap_format::records::entry_point::{ROLE, Subject};
use magesnap_format::records::graphql::{
    GRAPHQL_FIELD_OWNERS, GRAPHQL_TYPES, GraphQlKind, GraphQlType,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::entries::{Field, Outline};
use crate::answer::{Answer, Paging, Text};
use crate::listing::{Entry, Fit, Found, Listing, Query};
use crate::tool::Tool;
use crate::tools::wiring::handlers;
use magesnap_analysis::{Result, Shop};

/// Enough for every field of the largest types, as far as the text has room.
const FIELDS_OF_A_TYPE: usize = 200;

pub fn tool() -> Tool {
    let description = "GraphQL types and fields with their resolvers and cache identities. For what a resolver does: trace_flow.";
    Tool::new("find_graphql", description, run)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// `Type`, `Type.field`, a field, or words of a name or of a resolver class.
    query: String,
    schema_type: Option<SchemaType>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum SchemaType {
    Type,
    Query,
    Mutation,
    Interface,
    Resolver,
}

impl SchemaType {
    /// Whether it asks for types, as opposed to fields.
    fn is_type(self) -> bool {
        matches!(self, Self::Type | Self::Interface)
    }
}

#[derive(Serialize)]
struct Schema {
    #[serde(flatten)]
    listing: Listing,
    /// The type that was asked for by name. The results are then its fields.
    #[serde(rename = "type")]
    asked: Option<Outline>,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<Schema> {
    let query = Query::new(&args.query, None);
    let mut found = Found::resting_on(shop, ROLE, &["schema.graphqls"])?;
    found.add_switched_off(shop, Subject::GraphQl, &query.text)?;
    let named = type_named(shop, &query.text, args.schema_type.is_some())?;
    if let Some(named) = named.filter(|_| args.schema_type.is_none_or(SchemaType::is_type)) {
        let outline = Outline::new(&named);
        for field in named.fields {
            found.add(Fit::Name, Field::in_type(&named.name, field));
        }
        let paging = Paging { limit: args.paging.limit.or(Some(FIELDS_OF_A_TYPE)), ..args.paging };
        return Ok(Schema { listing: found.into_parts(paging), asked: Some(outline) });
    }
    match query.text.split_once('.') {
        Some((owner, name)) => find_in_type(shop, owner, name, &mut found)?,
        None => search(shop, &query, args.schema_type, &mut found)?,
    }
    Ok(Schema {
        listing: found.into_listing("GraphQL type or field", &query, args.paging)?,
        asked: None,
    })
}

/// `products` is a field and `Products` a type, so case counts unless a type is surely meant.
fn type_named(shop: &Shop<'_>, name: &str, in_any_case: bool) -> Result<Option<GraphQlType>> {
    let exact = shop.snapshot.get(&GRAPHQL_TYPES, name)?;
    if exact.is_some() || !in_any_case {
        return Ok(exact);
    }
    let key =
        shop.snapshot.keys(&GRAPHQL_TYPES)?.into_iter().find(|key| key.eq_ignore_ascii_case(name));
    Ok(key.map(|key| shop.snapshot.get(&GRAPHQL_TYPES, key)).transpose()?.flatten())
}

fn find_in_type(shop: &Shop<'_>, owner: &str, name: &str, found: &mut Found) -> Result<()> {
    let Some(owner) = type_named(shop, owner, true)? else {
        let owners = shop.snapshot.keys(&GRAPHQL_TYPES)?;
        found.miss_all(owners.iter().map(|owner| format!("{owner}.{name}")));
        return Ok(());
    };
    let is_there = owner.fields.iter().any(|field| field.name == name);
    let query = Query::new(name, None);
    for field in owner.fields {
        match query.fit(&field.name).filter(|_| !is_there || field.name == name) {
            Some(fit) => found.add(fit, Field::new(&owner.name, field)),
            None => found.miss(&format!("{}.{}", owner.name, field.name)),
        }
    }
    Ok(())
}

fn search(
    shop: &Shop<'_>,
    query: &Query,
    only: Option<SchemaType>,
    found: &mut Found,
) -> Result<()> {
    if !only.is_some_and(SchemaType::is_type) {
        search_fields(shop, query, only, found)?;
    }
    if only.is_none_or(SchemaType::is_type) {
        for (fit, fitting) in found.rows(shop, query, &GRAPHQL_TYPES)? {
            if only != Some(SchemaType::Interface) || fitting.kind == GraphQlKind::Interface {
                found.add(fit.max(Fit::Name), Outline::new(&fitting));
            }
        }
    }
    Ok(())
}

/// A field that fits, before its type is decoded.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Wanted {
    owner: String,
    /// In lower case.
    name: String,
    fit: Fit,
}

/// Queries and mutations come first.
fn search_fields(
    shop: &Shop<'_>,
    query: &Query,
    only: Option<SchemaType>,
    found: &mut Found,
) -> Result<()> {
    let only_resolved = only == Some(SchemaType::Resolver);
    let mut wanted = by_name(shop, query, found)?;
    if wanted.is_empty() || only_resolved {
        wanted.extend(by_resolver(shop, query)?);
    }
    wanted.retain(|it| match only {
        Some(SchemaType::Query) => it.owner == "Query",
        Some(SchemaType::Mutation) => it.owner == "Mutation",
        _ => true,
    });
    wanted.sort();
    wanted.sort_by_key(|it| !is_root(&it.owner));
    for group in wanted.chunk_by(|a, b| a.owner == b.owner) {
        let Some(owner) = shop.snapshot.get(&GRAPHQL_TYPES, &group[0].owner)? else { continue };
        for field in owner.fields.into_iter().filter(|it| !only_resolved || it.resolver.is_some()) {
            if let Some(wanted) = group.iter().find(|it| it.name.eq_ignore_ascii_case(&field.name))
            {
                found.add(wanted.fit, Field::new(&owner.name, field));
            }
        }
    }
    Ok(())
}

/// When many types have a field, only queries and mutations get detail.
fn by_name(shop: &Shop<'_>, query: &Query, found: &mut Found) -> Result<Vec<Wanted>> {
    let mut wanted = Vec::new();
    for name in shop.snapshot.keys(&GRAPHQL_FIELD_OWNERS)? {
        let Some(fit) = query.fit(name) else {
            found.miss(name);
            continue;
        };
        let owners = shop.snapshot.get(&GRAPHQL_FIELD_OWNERS, name)?.unwrap_or_default();
        let has_few = owners.len() <= 2;
        for owner in owners {
            let fit = if has_few || is_root(&owner) { fit } else { Fit::Name };
            wanted.push(Wanted { owner, name: name.to_owned(), fit });
        }
    }
    Ok(wanted)
}

fn by_resolver(shop: &Shop<'_>, query: &Query) -> Result<Vec<Wanted>> {
    let resolved = handlers::by_class(shop, Subject::GraphQl, query)?;
    let names = resolved.iter().filter_map(|entry| entry.name.split_once('.'));
    let wanted = names.map(|(owner, name)| Wanted {
        owner: owner.to_owned(),
        name: name.to_lowercase(),
        fit: Fit::Text,
    });
    Ok(wanted.collect())
}

fn is_root(name: &str) -> bool {
    name == "Query" || name == "Mutation"
}

impl Answer for Schema {
    fn render(&self, out: &mut Text) {
        if let Some(outline) = &self.asked {
            outline.summary(out);
            out.nested(|out| outline.detail(out));
        }
        self.listing.render(out);
    }
}
