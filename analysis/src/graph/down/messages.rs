//! From a dispatch to its observers, and from a publication to its consumers.

use itertools::Itertools;
use magesnap_format::records::code::Call;
use magesnap_format::records::code::GAP;
use magesnap_format::records::dispatch::{SITES, site_key};
use magesnap_format::records::file::Area;
use magesnap_format::records::queue::{Consumer, Handler, Topic};
use magesnap_lookup::context::Context;

use super::{Origin, Walk, cost};
use crate::Result;
use crate::graph::queue;
use crate::graph::tree::{Node, NodeKind, Note};

impl Walk<'_> {
    /// Adds the events or topics of a call, and tells whether it has any.
    pub(super) fn send_messages(&mut self, frame: usize, call: &Call, node: &Node) -> Result<bool> {
        let node = Node { method: None, is_accessor: false, ..node.clone() };
        let key = site_key(&node.place.file, call.line, &call.name);
        if let Some(all) = self.shop.snapshot.get(&SITES, key)? {
            let events =
                self.in_context(frame, &|context| self.events_among(context, call, &all))?;
            let conditional = node.conditional || events.len() > 1;
            for event in &events {
                self.dispatch(Node { conditional, ..node.clone() }, event)?;
            }
            return Ok(true);
        }
        if !queue::PUBLISHING.contains(&call.name.as_str()) {
            return Ok(false);
        }
        let topics =
            self.in_context(frame, &|context| queue::topics_of(self.shop, context, call))?;
        topics.iter().try_for_each(|topic| self.publish(node.clone(), topic))?;
        Ok(!topics.is_empty())
    }

    /// Of the names that a call may dispatch, those for the object that it runs on or hands over.
    fn events_among(
        &self,
        context: Context<'_>,
        call: &Call,
        all: &[(String, Vec<String>)],
    ) -> Result<Vec<String>> {
        let named_for = |class: &str| {
            let fitting = all.iter().filter(|(_, objects)| objects.iter().any(|it| it == class));
            fitting.map(|(event, _)| event.clone()).collect_vec()
        };
        if all.iter().all(|(_, objects)| objects.is_empty()) {
            return Ok(all.iter().map(|(event, _)| event.clone()).collect());
        }
        let mut classes = vec![context.this.to_owned()];
        for (_, value) in call.arguments.iter().flat_map(|array| context.code.items(*array)) {
            classes.extend(self.receivers.resolve(context, value)?.into_iter().map(|it| it.class));
        }
        // What is handed over may have passed through methods that do not say what they return.
        for parameter in context.code.parameters() {
            classes
                .extend(self.receivers.resolve(context, parameter)?.into_iter().map(|it| it.class));
        }
        for class in classes {
            for above in self.shop.types.lineage(&class)? {
                let events = named_for(&above.name);
                if !events.is_empty() {
                    return Ok(events);
                }
            }
        }
        let plain = all.iter().filter(|(_, objects)| objects.is_empty()).map(|(it, _)| it.clone());
        let plain = plain.collect_vec();
        Ok(if plain.is_empty() {
            vec![common_ending(all.iter().map(|(it, _)| it.as_str()))]
        } else {
            plain
        })
    }

    /// At the start of a walk in the global scope, the observers that only some area has run too.
    pub(super) fn dispatch(&mut self, mut node: Node, name: &str) -> Result<()> {
        let event = self.shop.snapshot.event(name)?;
        let scope = event.as_ref().and_then(|event| event.scope(self.area));
        let mut observers = scope.map(|scope| scope.observers.clone()).unwrap_or_default();
        if self.area == Area::Global {
            let scopes = event.iter().flat_map(|event| &event.scopes);
            for other in scopes.filter(|other| other.observers != observers).collect_vec() {
                node.differs_in.push(other.area);
                if node.parent.is_none() {
                    observers
                        .extend(other.observers.iter().filter(|it| it.area == other.area).cloned());
                }
            }
        }
        if observers.is_empty() && node.parent.is_some_and(|it| self.nodes[it].is_library) {
            node.cost += cost::UNOBSERVED_IN_LIBRARY;
        }
        let repeated = !self.is_first_visit(format!("event {name}"), node.hops);
        let ineffective =
            scope.filter(|_| !repeated).map(|it| it.ineffective.clone()).unwrap_or_default();
        let (hops, cost) = (node.hops, node.cost);
        let index = self.add(Node {
            kind: NodeKind::Event,
            name: Some(name.to_owned()),
            repeated,
            ineffective,
            ..node
        });
        if repeated {
            return Ok(());
        }
        for (turn, observer) in observers.into_iter().enumerate() {
            let Some(class) = observer.class else { continue };
            let node = Node {
                kind: NodeKind::Observer,
                name: Some(observer.name),
                note: (observer.area != Area::Global).then_some(Note::OnlyIn(observer.area)),
                called_at: Some(observer.place.clone()),
                place: observer.place,
                parent: Some(index),
                turn,
                hops,
                cost,
                ..Node::default()
            };
            self.call_configured(node, &class, "execute", Origin::Event(name.to_owned()))?;
        }
        Ok(())
    }

    pub(super) fn publish(&mut self, node: Node, topic: &Topic) -> Result<()> {
        let consumers = queue::consumers_of(self.shop, topic)?;
        let note = if consumers.is_empty() { Note::NoConsumer } else { Note::Asynchronous };
        let below = Node { hops: node.hops, cost: node.cost + cost::CONSUMER, ..Node::default() };
        let (name, note) = (Some(topic.name.clone()), Some(note));
        let parent = Some(self.add(Node {
            kind: NodeKind::Topic,
            name,
            note,
            ineffective: topic.ineffective.clone(),
            ..node
        }));
        consumers.iter().try_for_each(|consumer| {
            self.consume(&Node { parent, ..below.clone() }, consumer, topic)
        })
    }

    pub(super) fn consume(
        &mut self,
        node: &Node,
        consumer: &Consumer,
        topic: &Topic,
    ) -> Result<()> {
        for Handler { class, method, place } in queue::handlers(consumer, topic) {
            let (name, called_at) = (Some(consumer.name.clone()), Some(place.clone()));
            let node = Node {
                kind: NodeKind::Consumer,
                name,
                called_at,
                place: place.clone(),
                ..node.clone()
            };
            self.call_configured(node, class, method, Origin::Unknown)?;
        }
        Ok(())
    }
}

/// `*_save_after`, for the events of a call whose object is not known.
fn common_ending<'n>(mut names: impl Iterator<Item = &'n str>) -> String {
    let first = names.next().unwrap_or_default();
    let ending = names.fold(first, |ending, name| {
        let mut tails = ending.char_indices().map(|(start, _)| &ending[start..]);
        tails.find(|tail| name.ends_with(tail)).unwrap_or_default()
    });
    if ending == first { ending.to_owned() } else { format!("{GAP}{ending}") }
}
