//! The queries that clients send, in the asked snapshot and in those beside it.

use std::sync::Arc;

use itertools::Itertools;
use magesnap_analysis::operations::{self, Schema, Selected, Sent};
use magesnap_analysis::{Result, Shop, graphql};
use magesnap_format::records::graphql::GraphQlField;
use magesnap_format::records::place::Place;

use crate::answer::{Text, json, labelled};
use crate::listing::Entry;
use crate::mount::Served;
use crate::tool::Call;

const MAX_SHOWN: usize = 10;

/// The snapshots of a call, the asked one first. Each other one has its name.
pub struct Snapshots<'a>(Vec<(Option<&'a str>, Shop<'a>)>);

/// An operation, or the line at which it selects a field.
pub struct Client {
    keyword: String,
    name: Option<String>,
    snapshot: Option<String>,
    place: Place,
}

/// An operation with what runs for it.
pub struct Resolved {
    client: Client,
    resolvers: Vec<Resolver>,
    /// The fields that no `schema.graphqls` declares.
    unknown: Vec<Unknown>,
    /// Nothing if it is the asked one.
    schema_snapshot: Option<String>,
    has_schema: bool,
}

struct Resolver {
    field: String,
    resolver: String,
    place: Place,
}

struct Unknown {
    field: String,
    place: Place,
}

json::objects! {
    Client { keyword, name, snapshot?, ..place }
    Resolved { ..client, resolvers, unknown, schema_snapshot?, has_schema }
    Resolver { field, resolver, ..place }
    Unknown { field, ..place }
}

/// One that cannot be opened is left out, and says why when it is asked itself.
pub fn beside<'a>(call: &Call<'a>) -> Vec<(&'a str, Arc<Served>)> {
    let others = call.mounts.iter().filter(|mount| mount.dir != call.snapshot.dir());
    others.filter_map(|mount| Some((mount.name.as_str(), mount.current().ok()?))).collect()
}

impl<'a> Snapshots<'a> {
    pub fn new(call: &Call<'a>, beside: &'a [(&'a str, Arc<Served>)]) -> Self {
        let others = beside.iter().map(|(name, served)| (Some(*name), &**served));
        let all = [(None, call.served)].into_iter().chain(others);
        Self(all.map(|(name, served)| (name, served.shop(call.deadline.clone()))).collect())
    }

    /// The first that has a schema, or else the asked one.
    pub fn with_schema(&self) -> Result<&(Option<&'a str>, Shop<'a>)> {
        for snapshot in &self.0 {
            if !graphql::type_names(&snapshot.1)?.is_empty() {
                return Ok(snapshot);
            }
        }
        Ok(&self.0[0])
    }

    /// Those with the schema, and those with none. Another shop's queries go to its own schema.
    fn clients(&self) -> Result<Vec<&(Option<&'a str>, Shop<'a>)>> {
        let (with_schema, mut clients) = (self.with_schema()?.0, Vec::new());
        for snapshot in &self.0 {
            if snapshot.0 == with_schema || graphql::type_names(&snapshot.1)?.is_empty() {
                clients.push(snapshot);
            }
        }
        Ok(clients)
    }

    pub fn selecting(&self, owner: &str, field: &GraphQlField) -> Result<Vec<Client>> {
        let (mut schema, mut found) = (Schema::new(&self.with_schema()?.1), Vec::new());
        for (snapshot, clients) in self.clients()? {
            let selecting = schema.selecting(clients, owner, field)?.into_iter();
            found.extend(selecting.map(|(sent, place)| Client::new(sent, *snapshot, place)));
        }
        Ok(found)
    }

    /// The operations of that name, or in that file.
    pub fn operations(&self, name: &str) -> Result<Vec<Resolved>> {
        let (schema_snapshot, shop) = self.with_schema()?;
        let (mut schema, mut found) = (Schema::new(shop), Vec::new());
        let has_schema = !graphql::type_names(shop)?.is_empty();
        for (snapshot, clients) in self.clients()? {
            for sent in operations::named(clients, name)? {
                let (mut resolvers, mut unknown) = (Vec::new(), Vec::new());
                let selected = schema.with_fragments(clients, &sent)?.into_iter();
                for Selected { owner, name, field, place } in
                    selected.unique_by(|it| (it.owner.clone(), it.name.clone()))
                {
                    let name = format!("{owner}.{name}");
                    match field {
                        Some(GraphQlField { resolver: Some(resolver), place, .. }) => {
                            resolvers.push(Resolver { field: name, resolver, place });
                        }
                        None if has_schema => unknown.push(Unknown { field: name, place }),
                        _ => {}
                    }
                }
                let place = sent.file.place(sent.operation.lines.start);
                let (client, schema_snapshot) =
                    (Client::new(sent, *snapshot, place), schema_snapshot.map(str::to_owned));
                found.push(Resolved { client, resolvers, unknown, schema_snapshot, has_schema });
            }
        }
        Ok(found)
    }
}

impl Client {
    fn new(Sent { operation, .. }: Sent<'_>, snapshot: Option<&str>, place: Place) -> Self {
        Self {
            keyword: operation.keyword,
            name: operation.name,
            snapshot: snapshot.map(str::to_owned),
            place,
        }
    }

    fn write(&self, out: &mut Text) {
        let name = labelled(" ", self.name.as_deref());
        let snapshot = labelled(", in snapshot ", self.snapshot.as_deref());
        out.fact(format_args!("{}{name}{snapshot}", self.keyword), &self.place);
    }

    pub fn write_all(clients: &[Self], out: &mut Text) {
        out.short_section("selected by:", clients, MAX_SHOWN, |out, client| client.write(out));
    }
}

impl Entry for Resolved {
    fn summary(&self, out: &mut Text) {
        self.client.write(out);
    }

    fn detail(&self, out: &mut Text) {
        for Unknown { field, place } in &self.unknown {
            // Magento adds the attributes in the database to these types.
            let owner = field.split('.').next().unwrap_or_default();
            let has_attributes = ["Product", "Category"].iter().any(|it| owner.contains(it));
            let doubt = if has_attributes { ", unless it is an attribute" } else { "" };
            out.fact(format_args!("{field} is not in the schema{doubt}"), place);
        }
        if !self.has_schema {
            out.line("No schema is served; serve the shop's snapshot too, for the resolvers.");
        }
        let heading =
            format!("resolvers{}:", labelled(", in snapshot ", self.schema_snapshot.as_deref()));
        out.section(heading, &self.resolvers, |out, Resolver { field, resolver, place }| {
            out.fact(format_args!("{field} by {resolver}"), place);
        });
    }
}
