//! From the name of a way into the shop to the code that it starts.

use itertools::Itertools;
use magesnap_format::records::command::COMMANDS;
use magesnap_format::records::cron::CRON_JOBS;
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::event::EVENTS;
use magesnap_format::records::file::Area;
use magesnap_format::records::graphql::{GRAPHQL_FIELD_OWNERS, GRAPHQL_TYPES};
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use magesnap_format::records::queue::{CONSUMERS, Consumer, TOPICS, Topic};
use magesnap_format::records::route::ACTIONS;
use magesnap_format::records::webapi::API_ROUTES;
use magesnap_lookup::di::Di;
use serde::Serialize;

use super::methods;
use crate::{Error, Result, Shop, classes, routing};

#[derive(Serialize)]
pub struct Entry {
    /// `route`, `api`, `method` and so on.
    pub kind: &'static str,
    pub name: String,
    pub area: Area,
    #[serde(flatten)]
    pub place: Place,
    /// The layout handle of a route's page.
    pub handle: Option<String>,
    #[serde(skip)]
    pub start: Start,
}

pub enum Start {
    /// The class may be a virtual type.
    Method {
        class: String,
        method: String,
    },
    /// A job or a GraphQL field may name no class.
    Nothing,
    Event,
    Topic(Box<Topic>),
    Consumer(Box<Consumer>),
}

impl Entry {
    fn new(kind: Subject, name: String, area: Area, place: Place, start: Start) -> Self {
        Self { kind: kind.as_str(), name, area, place, handle: None, start }
    }

    /// `Class::method`, of a class or virtual type that has it.
    pub fn method(shop: &Shop<'_>, class: &str, method: &str) -> Result<Self> {
        let name = classes::resolve_having(shop, class, method)?;
        let built = Di::new(shop.snapshot, &shop.types).built(&name, Area::Global)?;
        let member =
            shop.types.method(&name, method)?.or(shop.types.method(&built.class, method)?);
        let member = member.ok_or_else(|| classes::unknown_method(shop, &built.class, method))?;
        // A class that only one area starts is run in that area. A web API route does not count,
        // since PHP of any area calls the same service.
        let areas =
            methods::entry_points(shop, &name)?.into_iter().filter(|it| it.kind != Subject::Api);
        let area = areas.map(|entry| entry.area).unique().exactly_one().unwrap_or(Area::Global);
        Ok(Self::calling(&name, &member.name, area, member.place()))
    }

    pub fn calling(class: &str, method: &str, area: Area, place: Place) -> Self {
        let (name, start) = (format!("{class}::{method}"), Start::method(class.to_owned(), method));
        Self { kind: "method", name, area, place, handle: None, start }
    }
}

impl Start {
    fn method(class: String, method: &str) -> Self {
        Self::Method { class, method: method.to_owned() }
    }
}

/// What `given` names: at least one, and all of one kind. A URL has one for each HTTP method.
pub fn find(shop: &Shop<'_>, given: &str, area: Option<Area>) -> Result<Vec<Entry>> {
    use Subject::{Api, Command, Cron, Event, GraphQl, Route, Topic};
    if let (Some(class), method) = classes::split_method(given) {
        return Ok(vec![Entry::method(shop, class, method)?]);
    }
    // Exact names come first, since a URL's missing parts are filled in and so fit more.
    for kind in [Cron, Topic, Command, Event, GraphQl, Api, Route] {
        let found = find_of_kind(shop, given, kind, area)?;
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Err(not_found(shop, given.trim())?)
}

/// There may be none. Topics and consumers count as one kind.
pub fn find_of_kind(
    shop: &Shop<'_>,
    given: &str,
    kind: Subject,
    area: Option<Area>,
) -> Result<Vec<Entry>> {
    let given = given.trim();
    Ok(match kind {
        Subject::Cron => jobs(shop, given)?,
        Subject::Topic | Subject::Consumer => Vec::from_iter(topic_or_consumer(shop, given)?),
        Subject::Command => Vec::from_iter(command(shop, given)?),
        Subject::Event => Vec::from_iter(event(shop, given)?),
        Subject::GraphQl => graphql(shop, given)?,
        Subject::Api => api_routes(shop, given)?,
        Subject::Route => Vec::from_iter(route(shop, given, area)?),
        _ => Vec::new(),
    })
}

/// Says that the name is switched off, or else which names are near it.
fn not_found(shop: &Shop<'_>, given: &str) -> Result<Error> {
    use Subject::{Api, Command, Consumer, Cron, GraphQl, Route, Topic};
    let snapshot = shop.snapshot;
    for subject in [Cron, Topic, Consumer, Command, Api, GraphQl, Route] {
        if let Some(Ineffective { what, reason, place, .. }) =
            snapshot.switched_off(subject, given)?.first()
        {
            let message = format!("The {subject} `{what}` is not in effect ({reason}) @ {place}");
            return Ok(Error::invalid(message));
        }
    }
    let routes =
        snapshot.keys(&ACTIONS)?.into_iter().filter_map(|key| Some(key.split_once(' ')?.1));
    let known = [
        snapshot.keys(&CRON_JOBS)?,
        snapshot.keys(&TOPICS)?,
        snapshot.keys(&CONSUMERS)?,
        snapshot.keys(&COMMANDS)?,
        snapshot.keys(&EVENTS)?,
        snapshot.keys(&GRAPHQL_FIELD_OWNERS)?,
        snapshot.keys(&API_ROUTES)?,
        routes.collect(),
    ];
    Ok(Error::unknown("entry point", given, known.concat()))
}

fn jobs(shop: &Shop<'_>, name: &str) -> Result<Vec<Entry>> {
    let jobs = shop.snapshot.get(&CRON_JOBS, name)?.into_iter().flatten();
    let entries = jobs.map(|job| {
        let start = match (job.class, job.method) {
            (Some(class), Some(method)) => Start::Method { class, method },
            _ => Start::Nothing,
        };
        Entry::new(Subject::Cron, job.name, Area::Crontab, job.place, start)
    });
    Ok(entries.collect())
}

fn topic_or_consumer(shop: &Shop<'_>, name: &str) -> Result<Option<Entry>> {
    let entry = |kind, place, start| Entry::new(kind, name.to_owned(), Area::Global, place, start);
    if let Some(topic) = shop.snapshot.get(&TOPICS, name)? {
        return Ok(Some(entry(Subject::Topic, topic.place.clone(), Start::Topic(topic.into()))));
    }
    let consumer = shop.snapshot.get(&CONSUMERS, name)?;
    Ok(consumer.map(|it| entry(Subject::Consumer, it.place.clone(), Start::Consumer(it.into()))))
}

/// `given` may be a whole command line.
fn command(shop: &Shop<'_>, given: &str) -> Result<Option<Entry>> {
    let name = given.split_whitespace().find(|word| !word.ends_with("magento") && *word != "php");
    Ok(shop.snapshot.get(&COMMANDS, name.unwrap_or(given))?.map(|command| {
        let start = Start::method(command.class, "execute");
        Entry::new(Subject::Command, command.name, Area::Global, command.place, start)
    }))
}

fn api_routes(shop: &Shop<'_>, url: &str) -> Result<Vec<Entry>> {
    let entries = routing::api_routes(shop, url, None)?.into_iter().map(|route| {
        let start = Start::method(route.class.clone(), &route.method);
        Entry::new(Subject::Api, route.name(), Area::WebapiRest, route.place, start)
    });
    Ok(entries.collect())
}

fn route(shop: &Shop<'_>, url: &str, area: Option<Area>) -> Result<Option<Entry>> {
    let dispatches = routing::dispatches(shop, url, area.filter(|area| *area != Area::Global))?;
    Ok(dispatches.into_iter().find_map(|it| it.action).map(|action| {
        let start = Start::method(action.class, "execute");
        let entry = Entry::new(Subject::Route, action.route, action.area, action.place, start);
        Entry { handle: Some(action.handle), ..entry }
    }))
}

/// An event stands where it is first dispatched, or else where it is first observed.
fn event(shop: &Shop<'_>, given: &str) -> Result<Option<Entry>> {
    let name = given.to_lowercase();
    let observed = shop.snapshot.event(&name)?;
    let dispatches = shop.snapshot.dispatches_of(&name)?.into_iter();
    let dispatched =
        dispatches.filter(|it| it.event == name || observed.is_some()).map(|it| it.place);
    let scopes = observed.iter().flat_map(|event| &event.scopes);
    let declared = scopes.flat_map(|it| {
        it.observers.iter().map(|it| &it.place).chain(it.ineffective.iter().map(|it| &it.place))
    });
    let place = dispatched.chain(declared.cloned()).next();
    Ok(place
        .map(|place| Entry::new(Subject::Event, name.clone(), Area::Global, place, Start::Event)))
}

/// `Type.field`, or a field alone, which is that of a query or a mutation if there is one.
fn graphql(shop: &Shop<'_>, given: &str) -> Result<Vec<Entry>> {
    let Ok(path) = given.split_whitespace().filter(|word| !is_operation(word)).exactly_one() else {
        return Ok(Vec::new());
    };
    let (owner, name) =
        path.split_once('.').map_or((None, path), |(owner, name)| (Some(owner), name));
    let mut found = Vec::new();
    for type_name in types_with_field(shop, owner, name)? {
        let Some(declared) = shop.snapshot.get(&GRAPHQL_TYPES, type_name)? else { continue };
        for field in declared.fields.into_iter().filter(|it| it.name.eq_ignore_ascii_case(name)) {
            let start = match field.resolver {
                Some(class) => Start::method(class, "resolve"),
                None if owner.is_some() => Start::Nothing,
                None => continue,
            };
            let name = format!("{}.{}", declared.name, field.name);
            found.push(Entry::new(Subject::GraphQl, name, Area::Graphql, field.place, start));
        }
    }
    Ok(found)
}

/// `owner` as the schema spells it, or else the types that are likely meant.
fn types_with_field(shop: &Shop<'_>, owner: Option<&str>, field: &str) -> Result<Vec<String>> {
    let mut all =
        shop.snapshot.get(&GRAPHQL_FIELD_OWNERS, field.to_lowercase())?.unwrap_or_default();
    if let Some(owner) = owner {
        let spelled = all.into_iter().find(|it| it.eq_ignore_ascii_case(owner));
        return Ok(vec![spelled.unwrap_or_else(|| owner.to_owned())]);
    }
    if all.iter().any(|it| is_operation(it)) {
        all.retain(|it| is_operation(it));
    }
    Ok(all)
}

fn is_operation(word: &str) -> bool {
    ["mutation", "query"].iter().any(|it| it.eq_ignore_ascii_case(word))
}
