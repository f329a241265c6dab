//! A type and a field, as answers give them.

use magesnap_format::records::graphql::{GraphQlField, GraphQlKind, GraphQlType};
use magesnap_format::records::place::Place;

use super::clients::Client;
use crate::answer::{Text, clip, counted, json, labelled};
use crate::listing::Entry;

/// A type without its fields.
pub struct Outline {
    name: String,
    kind: GraphQlKind,
    description: Option<String>,
    interfaces: Vec<String>,
    members: Vec<String>,
    type_resolver: Option<String>,
    fields: usize,
    place: Place,
    extended_at: Vec<Place>,
}

pub struct Field {
    owner: String,
    field: GraphQlField,
    /// Whether it is listed below its type, which then needs no naming.
    is_in_type: bool,
    pub selected_by: Vec<Client>,
}

json::objects! {
    Outline {
        name, kind, description, interfaces, members, type_resolver, fields, ..place, extended_at,
    }
    Field { owner as "type", ..field, selected_by? }
}

impl Outline {
    pub fn new(stitched: &GraphQlType) -> Self {
        let mut places = stitched.places.iter().cloned();
        Self {
            name: stitched.name.clone(),
            kind: stitched.kind,
            description: stitched.description.clone(),
            interfaces: stitched.interfaces.clone(),
            members: stitched.members.clone(),
            type_resolver: stitched.type_resolver.clone(),
            fields: stitched.fields.len(),
            place: places.next().unwrap_or_default(),
            extended_at: places.collect(),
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
        let label = if self.kind == GraphQlKind::Interface { "implemented by" } else { "one of" };
        out.list(label, &self.members);
        out.list("type resolver", &self.type_resolver);
    }
}

impl Field {
    pub fn new(owner: &str, field: GraphQlField) -> Self {
        Self { owner: owner.to_owned(), field, is_in_type: false, selected_by: Vec::new() }
    }

    pub fn in_type(owner: &str, field: GraphQlField) -> Self {
        Self { is_in_type: true, ..Self::new(owner, field) }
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
        let arguments = field.arguments.iter().map(|it| {
            format!("{}: {}{}", it.name, it.takes, labelled(" = ", it.default.as_deref()))
        });
        out.list("takes", arguments);
        out.list("copied from", &field.interface);
        if field.resolver.is_none() {
            out.line("no resolver: the parent's data holds the value");
        }
        out.list("cache identity", &field.cache_identity);
        if field.cacheable == Some(false) {
            out.line("never cached");
        }
        out.list("deprecated:", field.deprecated.iter().filter(|why| !why.is_empty()));
        Client::write_all(&self.selected_by, out);
        out.ineffective(&field.ineffective);
    }
}
