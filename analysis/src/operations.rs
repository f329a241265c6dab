//! The GraphQL that clients send, held against a schema. The two may lie in different snapshots.

use foldhash::{HashMap, HashSet};
use magesnap_format::FileRef;
use magesnap_format::records::facts::{Index, OPERATIONS};
use magesnap_format::records::graphql::{GraphQlField, GraphQlType};
use magesnap_format::records::operation::{Operation, Parent};
use magesnap_format::records::place::Place;

use crate::files::{holding, own_first};
use crate::{Result, Shop, graphql, paths};

/// A query, a mutation or a fragment, with its file.
pub struct Sent<'a> {
    pub file: FileRef<'a>,
    pub operation: Operation,
}

/// A field that an operation selects.
pub struct Selected {
    pub owner: String,
    pub name: String,
    /// Nothing if no `schema.graphqls` gives the type such a field.
    pub field: Option<GraphQlField>,
    pub place: Place,
}

/// The operations of that name, or those in the file at that path.
pub fn named<'a>(clients: &Shop<'a>, name: &str) -> Result<Vec<Sent<'a>>> {
    if name.contains('.') {
        return in_files(paths::find_file(clients, name).ok());
    }
    let mut found = in_files(own_first(holding(clients, Index::Operation, name)?))?;
    found.retain(|sent| sent.operation.name.as_deref() == Some(name));
    Ok(found)
}

fn in_files<'a>(files: impl IntoIterator<Item = FileRef<'a>>) -> Result<Vec<Sent<'a>>> {
    let mut found = Vec::new();
    for file in files {
        found
            .extend(file.facts(&OPERATIONS)?.into_iter().map(|operation| Sent { file, operation }));
    }
    Ok(found)
}

/// The types of one shop, each decoded once.
pub struct Schema<'a> {
    shop: &'a Shop<'a>,
    types: HashMap<String, Option<GraphQlType>>,
}

impl<'a> Schema<'a> {
    pub fn new(shop: &'a Shop<'a>) -> Self {
        Self { shop, types: HashMap::default() }
    }

    /// The operations that select the field of `owner`, also through an interface that declares
    /// it, each with the line that does.
    pub fn selecting<'c>(
        &mut self,
        clients: &Shop<'c>,
        owner: &str,
        field: &GraphQlField,
    ) -> Result<Vec<(Sent<'c>, Place)>> {
        let declarer = field.interface.as_deref().unwrap_or(owner);
        let is_it = |it: &Selected| {
            let interface = it.field.as_ref().and_then(|field| field.interface.as_deref());
            it.name == field.name
                && ([owner, declarer].contains(&&*it.owner) || interface == Some(owner))
        };
        let mut found = Vec::new();
        for sent in in_files(own_first(holding(clients, Index::Operation, &field.name)?))? {
            clients.check_time()?;
            let place = self.selected(&sent)?.into_iter().find(is_it).map(|it| it.place);
            found.extend(place.map(|place| (sent, place)));
        }
        Ok(found)
    }

    /// Its own fields, and then those of the fragments that it takes in, the nearest of each name.
    pub fn with_fragments(&mut self, clients: &Shop<'_>, sent: &Sent<'_>) -> Result<Vec<Selected>> {
        let (mut selected, mut seen) = (self.selected(sent)?, HashSet::default());
        let mut pending = Vec::from_iter(sent.operation.spreads.iter().rev().cloned());
        let nearness = |other: &Sent<'_>| {
            sent.file.path.bytes().zip(other.file.path.bytes()).take_while(|(a, b)| a == b).count()
        };
        while let Some(name) = pending.pop() {
            let fragments =
                if seen.insert(name.clone()) { named(clients, &name)? } else { continue };
            let fragments = fragments.into_iter().filter(|it| it.operation.keyword == "fragment");
            if let Some(fragment) = fragments.max_by_key(nearness) {
                selected.extend(self.selected(&fragment)?);
                pending.extend(fragment.operation.spreads.into_iter().rev());
            }
        }
        Ok(selected)
    }

    /// Nothing is said of what lies below an unknown field, nor of GraphQL's own `__typename`.
    fn selected(&mut self, Sent { file, operation }: &Sent<'_>) -> Result<Vec<Selected>> {
        let (mut selected, mut returned) = (Vec::new(), Vec::<Option<String>>::new());
        for it in &operation.fields {
            let owner = match &it.parent {
                _ if it.name.starts_with("__") => None,
                Parent::Type(name) => Some(name.clone()),
                Parent::Field(position) => returned.get(*position as usize).cloned().flatten(),
            };
            let field =
                owner.as_ref().map(|owner| self.field(owner, &it.name)).transpose()?.flatten();
            returned.push(field.as_ref().map(|it| it.returns.replace(['[', ']', '!'], "")));
            let (name, place) = (it.name.clone(), file.place(it.line));
            selected.extend(owner.map(|owner| Selected { owner, name, field, place }));
        }
        Ok(selected)
    }

    fn field(&mut self, owner: &str, name: &str) -> Result<Option<GraphQlField>> {
        if !self.types.contains_key(owner) {
            self.types.insert(owner.to_owned(), graphql::type_named(self.shop, owner, false)?);
        }
        Ok(self.types[owner].iter().flat_map(|it| &it.fields).find(|it| it.name == name).cloned())
    }
}
