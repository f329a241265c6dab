//! `find_graphql`: the types and fields of the stitched schema.

mod clients;
mod entries;

use magesnap_analysis::graphql::{is_root, type_named};
use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::{Result, Shop, config, graphql};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::graphql::{GraphQlField, GraphQlKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::clients::Snapshots;
use self::entries::{Field, Outline};
use crate::answer::{Answer, Paging, Text, json};
use crate::listing::{Entry, Found, Listing};
use crate::tool::{Call, Tool};

/// Enough for every field of the largest types, as far as the text has room.
const FIELDS_OF_A_TYPE: usize = 200;

pub fn tool() -> Tool {
    let description = "GraphQL types and fields with their resolvers, cache identities and the clients' queries that select them. For what a resolver does: trace_flow.";
    Tool::serving("find_graphql", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// `Type`, `Type.field`, a field, words of a name or of a resolver class, or the name or file of a client's query.
    pub query: String,
    pub schema_type: Option<SchemaType>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SchemaType {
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
pub struct Schema {
    #[serde(flatten)]
    listing: Listing,
    /// The type that was asked for by name. The results are then its fields.
    #[serde(rename = "type", with = "json")]
    asked: Option<Outline>,
}

/// A field that fits, with its type.
type Fitting = (Fit, (String, GraphQlField));

pub fn run(call: &Call<'_>, args: Args) -> Result<Schema> {
    let beside = clients::beside(call);
    let snapshots = Snapshots::new(call, &beside);
    let (schema_snapshot, shop) = snapshots.with_schema()?;
    let query = Query::new(&args.query, None);
    let mut found = Found::about(shop, Subject::GraphQl, &query.text)?;
    let named = type_named(shop, &query.text, args.schema_type.is_some())?;
    if let Some(named) = named.filter(|_| args.schema_type.is_none_or(SchemaType::is_type)) {
        let outline = Outline::new(&named);
        for field in named.fields {
            found.add(Fit::Name, Field::in_type(&named.name, field));
        }
        let paging = Paging { limit: args.paging.limit.or(Some(FIELDS_OF_A_TYPE)), ..args.paging };
        return Ok(Schema { listing: found.into_parts(paging), asked: Some(outline) });
    }
    let fields = match query.text.split_once('.') {
        Some((owner, name)) => find_in_type(shop, owner, name, &mut found)?,
        None if args.schema_type.is_some_and(SchemaType::is_type) => Vec::new(),
        None => search_fields(shop, &query, args.schema_type, &mut found)?,
    };
    found.add_all(fields, |(owner, field), in_detail| {
        let selected_by = in_detail.then(|| snapshots.selecting(&owner, &field)).transpose()?;
        let mut field = Field::new(&owner, field);
        field.selected_by = selected_by.unwrap_or_default();
        Ok(field)
    })?;
    if !query.text.contains('.') && args.schema_type.is_none_or(SchemaType::is_type) {
        search_types(shop, &query, args.schema_type, &mut found)?;
    }
    if !found.is_empty() {
        found
            .notes
            .extend(schema_snapshot.map(|name| format!("The schema is in snapshot {name}.")));
    }
    snapshots.operations(&query.text)?.into_iter().for_each(|it| found.add(Fit::Exact, it));
    Ok(Schema {
        listing: found.into_listing("GraphQL type or field", &query, args.paging)?,
        asked: None,
    })
}

fn find_in_type(
    shop: &Shop<'_>,
    owner: &str,
    name: &str,
    found: &mut Found,
) -> Result<Vec<Fitting>> {
    let Some(owner) = type_named(shop, owner, true)? else {
        let owners = graphql::type_names(shop)?;
        found.miss_all(owners.iter().map(|owner| format!("{owner}.{name}")));
        return Ok(Vec::new());
    };
    let is_there = owner.fields.iter().any(|field| field.name == name);
    let (query, mut fields) = (Query::new(name, None), Vec::new());
    for field in owner.fields {
        match query.fit(&field.name).filter(|_| !is_there || field.name == name) {
            Some(fit) => fields.push((fit, (owner.name.clone(), field))),
            None => found.miss(&format!("{}.{}", owner.name, field.name)),
        }
    }
    Ok(fields)
}

fn search_types(
    shop: &Shop<'_>,
    query: &Query,
    only: Option<SchemaType>,
    found: &mut Found,
) -> Result<()> {
    for (fit, name) in found.fitting(query, graphql::type_names(shop)?) {
        let Some(fitting) = type_named(shop, name, false)? else { continue };
        if only != Some(SchemaType::Interface) || fitting.kind == GraphQlKind::Interface {
            found.add(fit.max(Fit::Name), Outline::new(&fitting));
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
) -> Result<Vec<Fitting>> {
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
    let mut fields = Vec::new();
    for group in wanted.chunk_by(|a, b| a.owner == b.owner) {
        let Some(owner) = type_named(shop, &group[0].owner, false)? else { continue };
        for field in owner.fields.into_iter().filter(|it| !only_resolved || it.resolver.is_some()) {
            if let Some(wanted) = group.iter().find(|it| it.name.eq_ignore_ascii_case(&field.name))
            {
                fields.push((wanted.fit, (owner.name.clone(), field)));
            }
        }
    }
    Ok(fields)
}

/// When many types have a field, only queries and mutations get detail.
fn by_name(shop: &Shop<'_>, query: &Query, found: &mut Found) -> Result<Vec<Wanted>> {
    let mut wanted = Vec::new();
    for (fit, name) in found.fitting(query, graphql::field_names(shop)?) {
        let owners = graphql::types_with(shop, name)?;
        let has_few = owners.len() <= 2;
        for owner in owners {
            let fit = if has_few || is_root(&owner) { fit } else { Fit::Name };
            wanted.push(Wanted { owner, name: name.to_owned(), fit });
        }
    }
    Ok(wanted)
}

fn by_resolver(shop: &Shop<'_>, query: &Query) -> Result<Vec<Wanted>> {
    let resolved = config::entry_points_like(shop, Subject::GraphQl, query)?;
    let names = resolved.iter().filter_map(|entry| entry.name.split_once('.'));
    let wanted = names.map(|(owner, name)| Wanted {
        owner: owner.to_owned(),
        name: name.to_lowercase(),
        fit: Fit::Text,
    });
    Ok(wanted.collect())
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
