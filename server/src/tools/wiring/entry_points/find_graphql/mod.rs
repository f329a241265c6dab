//! `find_graphql`: the types and fields of the stitched schema.

use itertools::Itertools;
use magesnap_format::records::entry_point::{ROLE, Subject};
use magesnap_format::records::graphql::{
    GRAPHQL_FIELD_OWNERS, GRAPHQL_TYPES, GraphQlField, GraphQlKind, GraphQlType,
};
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::handlers;
use super::listing::{Entry, Fit, Found, Listing, Query, labelled, write_losers};
use crate::answer::{Answer, Paging, Text, clip, counted};
use crate::tool::Tool;
use crate::{Result, Shop};

/// Enough for every field of the largest types, as far as the text has room.
const FIELDS_OF_A_TYPE: usize = 200;

pub fn tool() -> Tool {
    let description = "GraphQL types and fields with their resolvers and cache identities. For what a resolver does: trace_flow.";
    Tool::new("find_graphql", description, run)
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// `Type`, `Type.field`, a field, or words of a name or of a resolver class.
    pub query: String,
    pub schema_type: Option<SchemaType>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SchemaType {
    Type,
    Query,
    Mutation,
    Interface,
    Resolver,
}

#[derive(Serialize)]
pub struct Schema {
    #[serde(flatten)]
    listing: Listing,
    /// The type that was asked for by name. The results are then its fields.
    #[serde(rename = "type")]
    asked: Option<Outline>,
}

/// A type without its fields.
#[derive(Serialize)]
struct Outline {
    name: String,
    kind: GraphQlKind,
    description: Option<String>,
    interfaces: Vec<String>,
    members: Vec<String>,
    type_resolver: Option<String>,
    fields: usize,
    #[serde(flatten)]
    place: Place,
    extended_at: Vec<Place>,
}

#[derive(Serialize)]
struct Field {
    #[serde(rename = "type")]
    owner: String,
    #[serde(flatten)]
    field: GraphQlField,
    /// Whether it is listed below its type, which then needs no naming.
    #[serde(skip)]
    is_in_type: bool,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Schema> {
    let query = Query::new(&args.query, None);
    let mut found = Found::resting_on(shop, ROLE, &["schema.graphqls"])?;
    found.add_switched_off(shop, Subject::GraphQl, &query.text)?;
    let wants_types =
        matches!(args.schema_type, None | Some(SchemaType::Type | SchemaType::Interface));
    if let Some(mut named) =
        type_named(shop, &query.text, args.schema_type.is_some())?.filter(|_| wants_types)
    {
        let fields = std::mem::take(&mut named.fields);
        let outline = Outline { fields: fields.len(), ..Outline::new(named) };
        for field in fields {
            found.add(Fit::Name, Field { owner: outline.name.clone(), field, is_in_type: true });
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

/// One field of the stitched schema, by a name such as `Query.products`.
pub fn field(shop: &Shop<'_>, name: &str) -> Result<Option<GraphQlField>> {
    let Some((owner, name)) = name.split_once('.') else { return Ok(None) };
    let mut fields = type_named(shop, owner, true)?.into_iter().flat_map(|owner| owner.fields);
    Ok(fields.find(|field| field.name == name))
}

fn find_in_type(shop: &Shop<'_>, owner: &str, name: &str, found: &mut Found) -> Result<()> {
    let Some(owner) = type_named(shop, owner, true)? else {
        shop.snapshot
            .keys(&GRAPHQL_TYPES)?
            .iter()
            .for_each(|it| found.miss(&format!("{it}.{name}")));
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
    if !matches!(only, Some(SchemaType::Type | SchemaType::Interface)) {
        search_fields(shop, query, only, found)?;
    }
    if matches!(only, None | Some(SchemaType::Type | SchemaType::Interface)) {
        for (fit, fitting) in found.rows(shop, query, &GRAPHQL_TYPES)? {
            if only != Some(SchemaType::Interface) || fitting.kind == GraphQlKind::Interface {
                found.add(fit.max(Fit::Name), Outline::new(fitting));
            }
        }
    }
    Ok(())
}

/// Queries and mutations come first, and only they get detail when many types have the field.
fn search_fields(
    shop: &Shop<'_>,
    query: &Query,
    only: Option<SchemaType>,
    found: &mut Found,
) -> Result<()> {
    let mut wanted: Vec<(String, String, Fit)> = Vec::new();
    for name in shop.snapshot.keys(&GRAPHQL_FIELD_OWNERS)? {
        let Some(fit) = query.fit(name) else {
            found.miss(name);
            continue;
        };
        let owners = shop.snapshot.get(&GRAPHQL_FIELD_OWNERS, name)?.unwrap_or_default();
        let has_few = owners.len() <= 2;
        let fit_in = |owner: &str| if has_few || is_root(owner) { fit } else { Fit::Name };
        wanted.extend(owners.iter().map(|owner| (owner.clone(), name.to_owned(), fit_in(owner))));
    }
    if wanted.is_empty() || only == Some(SchemaType::Resolver) {
        let resolved = handlers::by_class(shop, Subject::GraphQl, query)?;
        let names = resolved.iter().filter_map(|entry| entry.name.split_once('.'));
        wanted
            .extend(names.map(|(owner, name)| (owner.to_owned(), name.to_lowercase(), Fit::Text)));
    }
    wanted.retain(|(owner, ..)| match only {
        Some(SchemaType::Query) => owner == "Query",
        Some(SchemaType::Mutation) => owner == "Mutation",
        _ => true,
    });
    wanted.sort_by(|a, b| (!is_root(&a.0), a).cmp(&(!is_root(&b.0), b)));
    for group in wanted.chunk_by(|a, b| a.0 == b.0) {
        let Some(owner) = shop.snapshot.get(&GRAPHQL_TYPES, &group[0].0)? else { continue };
        for field in owner.fields {
            let wish = group.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(&field.name));
            let is_kept = only != Some(SchemaType::Resolver) || field.resolver.is_some();
            if let Some(&(_, _, fit)) = wish.filter(|_| is_kept) {
                found.add(fit, Field::new(&owner.name, field));
            }
        }
    }
    Ok(())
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

impl Outline {
    fn new(stitched: GraphQlType) -> Self {
        let GraphQlType {
            name,
            kind,
            description,
            interfaces,
            members,
            type_resolver,
            fields,
            places,
        } = stitched;
        let mut places = places.into_iter();
        let (place, extended_at) = (places.next().unwrap_or_default(), places.collect());
        Self {
            name,
            kind,
            description,
            interfaces,
            members,
            type_resolver,
            fields: fields.len(),
            place,
            extended_at,
        }
    }
}

impl Entry for Outline {
    fn summary(&self, out: &mut Text) {
        let interfaces = (!self.interfaces.is_empty()).then(|| self.interfaces.join(", "));
        let size = match self.kind {
            GraphQlKind::Enum | GraphQlKind::Union => counted(self.members.len(), "member"),
            _ => counted(self.fields, "field"),
        };
        let interfaces = labelled(" implements ", interfaces.as_deref());
        out.fact(format_args!("{} {}{interfaces}, {size}", self.kind, self.name), &self.place);
    }

    fn detail(&self, out: &mut Text) {
        self.description.iter().for_each(|description| out.line(clip(description, 300)));
        if !self.members.is_empty() {
            let label =
                if self.kind == GraphQlKind::Interface { "implemented by" } else { "one of" };
            out.line(format_args!("{label} {}", self.members.join(", ")));
        }
        self.type_resolver.iter().for_each(|class| out.line(format_args!("type resolver {class}")));
    }
}

impl Field {
    fn new(owner: &str, field: GraphQlField) -> Self {
        Self { owner: owner.to_owned(), field, is_in_type: false }
    }
}

impl Entry for Field {
    fn summary(&self, out: &mut Text) {
        let GraphQlField { name, returns, resolver, deprecated, place, .. } = &self.field;
        let owner = if self.is_in_type { String::new() } else { format!("{}.", self.owner) };
        let resolver = labelled(" by ", resolver.as_deref());
        let deprecated = if deprecated.is_some() { " (deprecated)" } else { "" };
        out.fact(format_args!("{owner}{name}: {returns}{resolver}{deprecated}"), place);
    }

    fn detail(&self, out: &mut Text) {
        let field = &self.field;
        field.description.iter().for_each(|description| out.line(clip(description, 300)));
        if !field.arguments.is_empty() {
            let mut arguments = (field.arguments.iter()).map(|it| {
                format!("{}: {}{}", it.name, it.takes, labelled(" = ", it.default.as_deref()))
            });
            out.line(format_args!("takes {}", arguments.join(", ")));
        }
        let facts = [
            field.interface.as_ref().map(|interface| format!("copied from {interface}")),
            field
                .resolver
                .is_none()
                .then(|| "no resolver: the parent's data holds the value".to_owned()),
            field.cache_identity.as_ref().map(|class| format!("cache identity {class}")),
            (field.cacheable == Some(false)).then(|| "never cached".to_owned()),
            field
                .deprecated
                .as_ref()
                .filter(|why| !why.is_empty())
                .map(|why| format!("deprecated: {why}")),
        ];
        facts.iter().flatten().for_each(|fact| out.line(fact));
        write_losers(&field.losers, out);
    }
}
