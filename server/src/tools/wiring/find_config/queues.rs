//! Topics and consumers of the message queues.

use itertools::Itertools;
use magesnap_analysis::query::Query;
use magesnap_analysis::{Result, Shop, config};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::queue::{Binding, Consumer, Handler, Topic};

use crate::answer::{Text, json, labelled};
use crate::listing::{Entry, Found};

struct ConsumerDetail {
    consumer: Consumer,
    /// The handlers of its topics, which run if it has none of its own.
    topic_handlers: Vec<Handler>,
}

json::objects! { ConsumerDetail { ..consumer, topic_handlers } }

pub fn find_topics(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::about(shop, Subject::Topic, &query.text)?;
    for topic in config::topics(shop)? {
        let queues = topic.bindings.iter().map(|binding| binding.queue.clone());
        let texts = topic.handlers.iter().map(Handler::to_string).chain(queues).join(" ");
        found.offer(query, &topic.name, &[&texts], || topic.clone());
    }
    Ok(found)
}

pub fn find_consumers(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::about(shop, Subject::Consumer, &query.text)?;
    for consumer in config::consumers(shop)? {
        let names = consumer.queue.iter().chain(&consumer.topics).cloned();
        let texts = consumer.handlers.iter().map(Handler::to_string).chain(names);
        let Some(fit) = found.weigh(query, &consumer.name, texts) else { continue };
        let topic_handlers = config::topic_handlers(shop, &consumer)?;
        found.add(fit, ConsumerDetail { consumer, topic_handlers });
    }
    Ok(found)
}

fn connection(name: Option<&String>) -> String {
    name.map_or_else(|| "the default connection".to_owned(), |name| format!("connection {name}"))
}

impl Entry for Topic {
    fn summary(&self, out: &mut Text) {
        let request = labelled(", carries ", self.request.as_deref());
        let response = labelled(", answers with ", self.response.as_deref());
        out.fact(format_args!("topic {}{request}{response}", self.name), &self.place);
    }

    fn detail(&self, out: &mut Text) {
        for handler in &self.handlers {
            out.fact(
                format_args!("handled by {handler}, unless its consumer has a handler"),
                &handler.place,
            );
        }
        match &self.publisher {
            Some(it) => {
                let connection = connection(it.connection.as_ref());
                out.fact(
                    format_args!("published to exchange {} on {connection}", it.exchange),
                    &it.place,
                );
            }
            None => out.line("no file gives it a publisher"),
        }
        for Binding { queue, consumers, place, .. } in &self.bindings {
            let readers =
                if consumers.is_empty() { "no consumer".to_owned() } else { consumers.join(", ") };
            out.fact(format_args!("bound to queue {queue}, read by {readers}"), place);
        }
        if self.bindings.is_empty() {
            out.line("no binding leads it to a queue");
        }
        out.ineffective(&self.ineffective);
    }
}

impl Entry for ConsumerDetail {
    fn summary(&self, out: &mut Text) {
        let Consumer { name, queue, handlers, place, .. } = &self.consumer;
        let handlers = handlers.iter().map(|handler| format!(": {handler}")).join("");
        out.fact(
            format_args!("consumer {name}{}{handlers}", labelled(" of queue ", queue.as_deref())),
            place,
        );
    }

    fn detail(&self, out: &mut Text) {
        let Consumer { instance, topics, ineffective, .. } = &self.consumer;
        let instance = labelled(", through ", instance.as_deref());
        out.line(format_args!(
            "reads on {}{instance}",
            connection(self.consumer.connection.as_ref())
        ));
        match &topics[..] {
            [] => out.line("no binding leads a topic to its queue"),
            topics => out.line(format_args!("topics: {}", topics.join(", "))),
        }
        for handler in &self.topic_handlers {
            out.fact(format_args!("runs its topic's handler {handler}"), &handler.place);
        }
        out.ineffective(ineffective);
    }
}
