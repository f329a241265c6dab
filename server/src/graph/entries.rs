//! From the name of a way into the shop to the code that it starts.

use itertools::Itertools;
use magesnap_format::di::Di;
use magesnap_format::records::command::COMMANDS;
use magesnap_format::records::cron::CRON_JOBS;
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::event::EVENTS;
use magesnap_format::records::file::Area;
use magesnap_format::records::graphql::{GRAPHQL_FIELD_OWNERS, GRAPHQL_TYPES};
use magesnap_format::records::place::Place;
use magesnap_format::records::queue::{CONSUMERS, Consumer, TOPICS, Topic};
use magesnap_format::records::route::ACTIONS;
use magesnap_format::records::webapi::API_ROUTES;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::methods;
use super::walk::Walk;
use crate::{Result, Shop, ToolError, classes, routing};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EntryType {
    #[default]
    Auto,
    Route,
    Api,
    Graphql,
    Event,
    Cron,
    Queue,
    Command,
}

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
    /// A class or a virtual type, and a method. Something may name none.
    Method(Option<(String, String)>),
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
        let name = methods::class_with(shop, class, method)?;
        let built = Di::new(shop.snapshot, &shop.types).built(&name, Area::Global)?;
        let member =
            shop.types.method(&name, method)?.or(shop.types.method(&built.class, method)?);
        let member = member.ok_or_else(|| methods::unknown_method(shop, &built.class, method))?;
        // A class that only one area starts is run in that area.
        let areas =
            methods::entry_points(shop, &name)?.into_iter().filter(|it| it.kind != Subject::Api);
        let area = areas.map(|entry| entry.area).unique().exactly_one().unwrap_or(Area::Global);
        let (title, start) =
            (format!("{name}::{}", member.name), runs(Some(name), Some(&member.name)));
        Ok(Self { kind: "method", name: title, area, place: member.place(), handle: None, start })
    }

    pub fn start(&self, shop: &Shop<'_>, walk: &mut Walk<'_>) -> Result<()> {
        match &self.start {
            Start::Method(None) => Ok(()),
            Start::Method(Some((class, method))) => walk.start_at(class, method, Some(&self.place)),
            Start::Event => walk.start_at_event(&self.name, self.place.clone()),
            Start::Topic(topic) => walk.start_at_topic(topic),
            Start::Consumer(consumer) => {
                let topics = consumer.topics.iter().map(|name| shop.snapshot.get(&TOPICS, name));
                let topics: Vec<_> = topics.flatten_ok().try_collect()?;
                let none = topics.is_empty().then(Topic::default);
                topics.iter().chain(&none).try_for_each(|it| walk.start_at_consumer(consumer, it))
            }
        }
    }
}

fn runs(class: Option<String>, method: Option<&str>) -> Start {
    Start::Method(class.zip(method.map(str::to_owned)))
}

/// What `given` names, all of one type. There are several for a URL with several HTTP methods.
pub fn find(
    shop: &Shop<'_>,
    given: &str,
    wanted: EntryType,
    area: Option<Area>,
) -> Result<Vec<Entry>> {
    use EntryType::{Api, Auto, Command, Cron, Event, Graphql, Queue, Route};
    let given = given.trim();
    if let (Auto, (Some(class), method)) = (wanted, classes::split_method(given)) {
        return Ok(vec![Entry::method(shop, class, method)?]);
    }
    let is_wanted = |kind: &EntryType| wanted == Auto || wanted == *kind;
    for kind in [Cron, Queue, Command, Event, Graphql, Api, Route].into_iter().filter(is_wanted) {
        let found = of_type(shop, given, kind, area)?;
        if !found.is_empty() {
            return Ok(found);
        }
    }
    for subject in [
        Subject::Cron,
        Subject::Topic,
        Subject::Consumer,
        Subject::Api,
        Subject::GraphQl,
        Subject::Route,
    ] {
        if let Some(loser) = shop.snapshot.switched_off(subject, given)?.first() {
            let message = format!(
                "The {subject} `{}` is not in effect ({}) @ {}",
                loser.what, loser.reason, loser.place
            );
            return Err(ToolError::invalid(message));
        }
    }
    let snapshot = shop.snapshot;
    let routes =
        snapshot.keys(&ACTIONS)?.into_iter().filter_map(|key| Some(key.split_once(' ')?.1));
    let known = [
        snapshot.keys(&CRON_JOBS)?,
        snapshot.keys(&TOPICS)?,
        snapshot.keys(&COMMANDS)?,
        snapshot.keys(&EVENTS)?,
        snapshot.keys(&GRAPHQL_FIELD_OWNERS)?,
        snapshot.keys(&API_ROUTES)?,
        routes.collect(),
    ];
    Err(ToolError::unknown("entry point", given, known.concat()))
}

fn of_type(
    shop: &Shop<'_>,
    given: &str,
    kind: EntryType,
    area: Option<Area>,
) -> Result<Vec<Entry>> {
    let (snapshot, name) = (shop.snapshot, || given.to_owned());
    Ok(match kind {
        EntryType::Auto => Vec::new(),
        EntryType::Cron => {
            Vec::from_iter(snapshot.get(&CRON_JOBS, given)?.into_iter().flatten().map(|job| {
                Entry::new(
                    Subject::Cron,
                    job.name,
                    Area::Crontab,
                    job.place,
                    runs(job.class, job.method.as_deref()),
                )
            }))
        }
        EntryType::Queue => Vec::from_iter(match snapshot.get(&TOPICS, given)? {
            Some(it) => Some(Entry::new(
                Subject::Topic,
                name(),
                Area::Global,
                it.place.clone(),
                Start::Topic(it.into()),
            )),
            None => snapshot.get(&CONSUMERS, given)?.map(|it| {
                Entry::new(
                    Subject::Consumer,
                    name(),
                    Area::Global,
                    it.place.clone(),
                    Start::Consumer(it.into()),
                )
            }),
        }),
        EntryType::Command => {
            let typed =
                given.split_whitespace().find(|word| !word.ends_with("magento") && *word != "php");
            Vec::from_iter(snapshot.get(&COMMANDS, typed.unwrap_or(given))?.map(|it| {
                Entry::new(
                    Subject::Command,
                    it.name,
                    Area::Global,
                    it.place,
                    runs(Some(it.class), Some("execute")),
                )
            }))
        }
        EntryType::Event => Vec::from_iter(event(shop, given)?),
        EntryType::Graphql => graphql(shop, given)?,
        EntryType::Api => {
            Vec::from_iter(routing::api_routes(shop, given, None)?.into_iter().map(|it| {
                let start = runs(Some(it.class.clone()), Some(&it.method));
                Entry::new(Subject::Api, it.name(), Area::WebapiRest, it.place, start)
            }))
        }
        EntryType::Route => {
            let area = area.filter(|area| *area != Area::Global);
            let actions =
                routing::dispatches(shop, given, area)?.into_iter().filter_map(|it| it.action);
            Vec::from_iter(actions.take(1).map(|it| Entry {
                handle: Some(it.handle),
                ..Entry::new(
                    Subject::Route,
                    it.route,
                    it.area,
                    it.place,
                    runs(Some(it.class), Some("execute")),
                )
            }))
        }
    })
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
        it.observers.iter().map(|it| &it.place).chain(it.losers.iter().map(|it| &it.place))
    });
    let place = dispatched.chain(declared.cloned()).next();
    Ok(place
        .map(|place| Entry::new(Subject::Event, name.clone(), Area::Global, place, Start::Event)))
}

/// `Type.field`, or a field alone, which is that of a query or a mutation if there is one.
fn graphql(shop: &Shop<'_>, given: &str) -> Result<Vec<Entry>> {
    let is_keyword =
        |word: &&str| ["mutation", "query"].iter().any(|it| it.eq_ignore_ascii_case(word));
    let Ok(words) = given.split_whitespace().filter(|word| !is_keyword(word)).exactly_one() else {
        return Ok(Vec::new());
    };
    let (owner, name) =
        words.split_once('.').map_or((None, words), |(owner, name)| (Some(owner), name));
    let mut owners =
        shop.snapshot.get(&GRAPHQL_FIELD_OWNERS, name.to_lowercase())?.unwrap_or_default();
    match owner {
        Some(owner) => {
            owners = vec![
                owners
                    .into_iter()
                    .find(|it| it.eq_ignore_ascii_case(owner))
                    .unwrap_or(owner.into()),
            ]
        }
        None if owners.iter().any(|it| is_keyword(&it.as_str())) => {
            owners.retain(|it| is_keyword(&it.as_str()))
        }
        None => {}
    }
    let mut found = Vec::new();
    for declared in
        owners.iter().filter_map(|name| shop.snapshot.get(&GRAPHQL_TYPES, name).transpose())
    {
        let declared = declared?;
        let fields = declared.fields.into_iter().filter(|it| it.name.eq_ignore_ascii_case(name));
        found.extend(fields.filter(|it| it.resolver.is_some() || owner.is_some()).map(|field| {
            let (name, start) = (
                format!("{}.{}", declared.name, field.name),
                runs(field.resolver, Some("resolve")),
            );
            Entry::new(Subject::GraphQl, name, Area::Graphql, field.place, start)
        }));
    }
    Ok(found)
}
