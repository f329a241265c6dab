//! Message queues: each topic joined to its publisher, bindings and consumers.
//!
//! The older `queue.xml` declares all three at once. As in the `ConfigReaderPlugin` classes of
//! `MessageQueue\Config`, it only adds what the other files leave out.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::entry_point::{EntryPoint, Subject};
use magesnap_format::records::file::Area;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::queue::{
    Binding, CONSUMERS, Consumer, Handler, Publisher, TOPICS, Topic,
};
use magesnap_lookup::etc;
use regex::Regex;

use super::Linker;
use crate::link::dom::Node;
use crate::link::release::QueueRules;

const DEFAULT_EXCHANGE: &str = "magento";

/// An exchange's bindings by their keys, each with the declaration that disables it.
type Bindings = IndexMap<String, (Binding, Option<Ineffective>)>;

#[derive(Default)]
struct Queues {
    topics: BTreeMap<String, Topic>,
    /// By name and connection.
    exchanges: IndexMap<(String, Option<String>), Bindings>,
    consumers: BTreeMap<String, Consumer>,
}

pub fn link(linker: &mut Linker<'_>) -> Result<()> {
    let rules = QueueRules::read(linker.shop)?;
    let mut queues = Queues::default();
    queues.read_topics(linker)?;
    queues.read_publishers(linker)?;
    queues.read_topology(linker, &rules)?;
    queues.read_consumers(linker)?;
    // Of two queues with one consumer the later counts, and none counts over `queue_consumer.xml`.
    for broker in linker.merge(&etc::QUEUE, Area::Global)?.root.select("broker").rev() {
        queues.read_broker(broker, &rules);
    }
    queues.join();

    for topic in queues.topics.values() {
        enter(linker, Subject::Topic, &topic.name, &topic.handlers)?;
    }
    for consumer in queues.consumers.values() {
        enter(linker, Subject::Consumer, &consumer.name, &consumer.handlers)?;
        if let Some(class) = &consumer.instance {
            linker.check_class(
                class,
                &consumer.place,
                &format!("the consumer `{}`", consumer.name),
            )?;
        }
    }
    linker.out.put_all(&TOPICS, &queues.topics);
    linker.out.put_all(&CONSUMERS, &queues.consumers);
    Ok(())
}

impl Queues {
    fn topic(&mut self, name: &str, node: &Node) -> &mut Topic {
        let new = || Topic { name: name.to_owned(), place: node.place(), ..Topic::default() };
        self.topics.entry(name.to_owned()).or_insert_with(new)
    }

    /// Mirrors `Communication\Config\Reader\XmlReader\Converter`.
    fn read_topics(&mut self, linker: &mut Linker<'_>) -> Result<()> {
        let merged = linker.merge(&etc::COMMUNICATION, Area::Global)?;
        linker.note_modules_off(Subject::Topic, &merged, "topic", "name");
        for node in merged.root.select("topic") {
            let topic = self.topic(node.attribute("name").unwrap_or_default(), node);
            topic.request = node.class("request").or(node.class("schema")).map(str::to_owned);
            topic.response = node.class("response").map(str::to_owned);
            for kind in ["request", "response"].iter().filter_map(|name| node.value(name)) {
                let class = kind.text.trim_end_matches("[]");
                if class.contains('\\') {
                    linker.check_class(
                        class,
                        &kind.place(),
                        &format!("the topic `{}`", topic.name),
                    )?;
                }
            }
            for node in node.select("handler") {
                let Some((class, method)) = node.value("type").zip(node.string("method")) else {
                    continue;
                };
                let subject = format!("a handler of the topic `{}`", topic.name);
                topic.ineffective.extend(linker.overridden_by(class, &subject));
                let name = class.text.trim_start_matches('\\').to_owned();
                let handler = Handler { class: name, method, place: class.place() };
                match node.disabled(handler.to_string()) {
                    Some(ignored) => topic.ineffective.push(ignored),
                    None => topic.handlers.push(handler),
                }
            }
            // A topic that is made from a service method calls it, unless it has handlers.
            if topic.handlers.is_empty() {
                topic.handlers.extend(handler(node, "schema"));
            }
        }
        Ok(())
    }

    /// Mirrors `Publisher\Config\CompositeReader`: the first enabled connection is used.
    fn read_publishers(&mut self, linker: &mut Linker<'_>) -> Result<()> {
        for node in linker.merge(&etc::QUEUE_PUBLISHER, Area::Global)?.root.select("publisher") {
            let topic = self.topic(node.attribute("topic").unwrap_or_default(), node);
            if let Some(ignored) = node.disabled("the publisher") {
                topic.ineffective.push(ignored);
                continue;
            }
            let connection = node.select("connection").find(|it| !it.is_true("disabled"));
            topic.publisher = Some(Publisher {
                exchange: exchange(connection.unwrap_or(node)),
                connection: connection.and_then(|connection| connection.string("name")),
                place: connection.unwrap_or(node).place(),
            });
        }
        Ok(())
    }

    /// Mirrors `Topology\Config\Xml\Converter`. The files merge only the exchanges that name their
    /// connection, and the converter merges the others.
    fn read_topology(&mut self, linker: &mut Linker<'_>, rules: &QueueRules) -> Result<()> {
        for exchange in linker.merge(&etc::QUEUE_TOPOLOGY, Area::Global)?.root.select("exchange") {
            let name = exchange.string("name").unwrap_or_default();
            let connection = exchange.string("connection");
            let bindings = self.exchanges.entry((name.clone(), connection.clone())).or_default();
            // An exchange that is restated without a binding loses those that it had.
            if rules.keys_bindings_by_id || exchange.child("binding").is_none() {
                bindings.clear();
            }
            for node in exchange.select("binding") {
                let binding = Binding {
                    pattern: node.string("topic").unwrap_or_default(),
                    exchange: name.clone(),
                    connection: connection.clone(),
                    queue: node.string("destination").unwrap_or_default(),
                    consumers: Vec::new(),
                    place: node.place(),
                };
                let id = node.string("id").filter(|_| rules.keys_bindings_by_id);
                let disabled = node.disabled(format!("the binding to {}", binding.queue));
                bindings.insert(id.unwrap_or_else(|| binding_key(&binding)), (binding, disabled));
            }
        }
        Ok(())
    }

    /// Mirrors `Consumer\Config\Xml\Converter`.
    fn read_consumers(&mut self, linker: &mut Linker<'_>) -> Result<()> {
        let merged = linker.merge(&etc::QUEUE_CONSUMER, Area::Global)?;
        linker.note_modules_off(Subject::Consumer, &merged, "consumer", "name");
        for node in merged.root.select("consumer") {
            let name = node.string("name").unwrap_or_default();
            let queue = node.string("queue").unwrap_or_else(|| name.clone());
            let consumer = Consumer {
                ineffective: linker.overridden(node, "handler", &format!("the consumer `{name}`")),
                ..consumer(node, &name, queue, node.string("connection"))
            };
            self.consumers.insert(name, consumer);
        }
        Ok(())
    }

    /// Mirrors `MessageQueue\Config\Reader\Xml\Converter\TopicConfig`.
    fn read_broker(&mut self, broker: &Node, rules: &QueueRules) {
        let pattern = broker.string("topic").unwrap_or_default();
        let exchange = exchange(broker);
        let connection = broker.string("type").or_else(|| rules.broker_connection.clone());
        if let Some(topic) = self.topics.get_mut(&pattern).filter(|it| it.ineffective.is_empty()) {
            let (exchange, connection) = (exchange.clone(), connection.clone());
            topic.publisher.get_or_insert(Publisher {
                exchange,
                connection,
                place: broker.place(),
            });
        }
        for node in broker.select("queue").rev() {
            let queue = node.string("name").unwrap_or_default();
            if let Some(name) = node.string("consumer") {
                let mut consumer = consumer(node, &name, queue.clone(), connection.clone());
                if let Some(topic) =
                    self.topics.get(&pattern).filter(|_| consumer.handlers.is_empty())
                {
                    consumer.handlers.clone_from(&topic.handlers);
                }
                self.consumers.entry(name).or_insert(consumer);
            }
            let binding = Binding {
                pattern: pattern.clone(),
                exchange: exchange.clone(),
                connection: connection.clone(),
                queue,
                consumers: Vec::new(),
                place: node.place(),
            };
            let bindings =
                self.exchanges.entry((exchange.clone(), connection.clone())).or_default();
            bindings.entry(binding_key(&binding)).or_insert((binding, None));
        }
    }

    fn join(&mut self) {
        let exchanges = std::mem::take(&mut self.exchanges);
        for (mut binding, disabled) in exchanges.into_values().flat_map(IndexMap::into_values) {
            let wildcard = wildcard(&binding.pattern);
            let mut topics = Vec::from_iter(self.topics.values_mut().filter(|topic| {
                topic.name == binding.pattern
                    || wildcard.as_ref().is_some_and(|wildcard| wildcard.is_match(&topic.name))
            }));
            if let Some(ignored) = disabled {
                topics.iter_mut().for_each(|topic| topic.ineffective.push(ignored.clone()));
                continue;
            }
            let readers = self.consumers.values_mut();
            for consumer in readers.filter(|it| it.queue.as_ref() == Some(&binding.queue)) {
                binding.consumers.push(consumer.name.clone());
                let topics = consumer.topics.drain(..).chain([binding.pattern.clone()]);
                consumer.topics = topics.unique().collect();
            }
            for topic in topics {
                let is_new = topic.bindings.iter().all(|known| known.queue != binding.queue);
                if is_new && topic.publisher.as_ref().is_none_or(|it| reaches(it, &binding)) {
                    topic.bindings.push(binding.clone());
                }
            }
        }
    }
}

fn binding_key(binding: &Binding) -> String {
    format!("queue--{}--{}", binding.queue, binding.pattern)
}

/// The database connection has no real exchanges: `MysqlMq` delivers by the topic alone.
fn reaches(publisher: &Publisher, binding: &Binding) -> bool {
    match (publisher.connection.as_deref(), binding.connection.as_deref()) {
        (Some(ours), Some(theirs)) if ours != theirs => false,
        (Some("db"), _) | (_, Some("db")) => true,
        _ => publisher.exchange == binding.exchange,
    }
}

fn wildcard(pattern: &str) -> Option<Regex> {
    let source = regex::escape(pattern).replace(r"\*", "[^.]+").replace(r"\#", ".+");
    pattern.contains(['*', '#']).then(|| Regex::new(&format!("^{source}$")).ok())?
}

fn consumer(node: &Node, name: &str, queue: String, connection: Option<String>) -> Consumer {
    Consumer {
        name: name.to_owned(),
        queue: Some(queue),
        connection,
        handlers: handler(node, "handler").into_iter().collect(),
        instance: node.class("consumerInstance").map(str::to_owned),
        topics: Vec::new(),
        place: node.place(),
        ineffective: Vec::new(),
    }
}

/// Reads an attribute of the form `Class::method`.
fn handler(node: &Node, attribute: &str) -> Option<Handler> {
    let (class, method) = node.class(attribute)?.split_once("::")?;
    let place = node.value(attribute)?.place();
    Some(Handler { class: class.to_owned(), method: method.to_owned(), place })
}

fn exchange(node: &Node) -> String {
    node.attribute("exchange").unwrap_or(DEFAULT_EXCHANGE).to_owned()
}

fn enter(linker: &mut Linker<'_>, kind: Subject, name: &str, handlers: &[Handler]) -> Result<()> {
    handlers.iter().cloned().try_for_each(|Handler { class, method, place }| {
        let name = name.to_owned();
        linker.enter(EntryPoint { kind, name, area: Area::Global, class, method, place })
    })
}
