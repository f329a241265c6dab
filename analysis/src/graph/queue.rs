//! Which code publishes to which topic, and what then consumes it.

use itertools::Itertools;
use magesnap_format::records::code::{Body, Call, Code, Value};
use magesnap_format::records::cron::{CRON_JOBS, CronJob};
use magesnap_format::records::facts::CODE;
use magesnap_format::records::place::Place;
use magesnap_format::records::queue::{CONSUMERS, Consumer, Handler, TOPICS, Topic};
use magesnap_lookup::context::Context;
use magesnap_lookup::receivers::Receivers;
use magesnap_lookup::strings::Strings;
use serde::Serialize;

use crate::uses::Uses;
use crate::{Result, Shop, files};

const PUBLISHER: &str = r"Magento\Framework\MessageQueue\PublisherInterface";
const BULK_MANAGEMENT: &str = r"Magento\Framework\Bulk\BulkManagementInterface";
/// Their methods that send a message.
pub const PUBLISHING: [&str; 2] = ["publish", "scheduleBulk"];

#[derive(Serialize)]
pub struct Publication {
    pub class: Option<String>,
    pub method: String,
    /// Whether it is scheduled as a bulk operation.
    pub is_bulk: bool,
    #[serde(flatten)]
    pub place: Place,
}

/// The declared topics that a call publishes to.
pub fn topics_of(shop: &Shop<'_>, context: Context<'_>, call: &Call) -> Result<Vec<Topic>> {
    let is_on = |class| Receivers::new(&shop.types).is_on(context, call, class);
    match call.name.as_str() {
        "publish" if is_on(PUBLISHER)? != Some(false) => {
            declared(shop, Strings::new(&shop.types).known(context, call.argument(0))?)
        }
        // The topic lies in the operations, which the same method or class builds.
        "scheduleBulk" if is_on(BULK_MANAGEMENT)? != Some(false) => {
            let mut topics = named_in(shop, context.code, context.body)?;
            if topics.is_empty() {
                for body in &context.code.bodies {
                    topics.extend(named_in(shop, context.code, body)?);
                }
            }
            Ok(topics.into_iter().unique_by(|topic| topic.name.clone()).collect())
        }
        _ => Ok(Vec::new()),
    }
}

fn named_in(shop: &Shop<'_>, code: &Code, body: &Body) -> Result<Vec<Topic>> {
    let strings = Strings::new(&shop.types);
    let values = body.mentions.iter().map(|mention| mention.value);
    let values = values.filter(|id| matches!(code[*id], Value::Text(_) | Value::Constant(..)));
    declared(
        shop,
        values.map(|id| strings.known(Context::new(code, body), id)).flatten_ok().try_collect()?,
    )
}

fn declared(shop: &Shop<'_>, names: Vec<String>) -> Result<Vec<Topic>> {
    Ok(names
        .iter()
        .filter_map(|name| shop.snapshot.get(&TOPICS, name).transpose())
        .try_collect()?)
}

/// Where PHP that names the topic publishes to it.
pub fn publications(shop: &Shop<'_>, topic: &str) -> Result<Vec<Publication>> {
    let uses = Uses::find(shop, topic)?;
    let mut found = Vec::new();
    for file in files::distinct(uses.sites().map(|site| site.file)) {
        let code = file.facts(&CODE)?;
        for (body, call) in PUBLISHING.iter().flat_map(|name| code.calls_of(name)) {
            if topics_of(shop, Context::new(&code, body), call)?.iter().any(|it| it.name == topic) {
                found.push(Publication {
                    class: code.class_of(body).map(str::to_owned),
                    method: body.name.clone(),
                    is_bulk: call.name != "publish",
                    place: file.place(call.line),
                });
            }
        }
    }
    Ok(found)
}

pub fn consumers_of(shop: &Shop<'_>, topic: &Topic) -> Result<Vec<Consumer>> {
    let names = topic.bindings.iter().flat_map(|binding| &binding.consumers).unique();
    Ok(names.filter_map(|name| shop.snapshot.get(&CONSUMERS, name).transpose()).try_collect()?)
}

/// A consumer runs its own handlers, or else those of the message's topic.
pub fn handlers<'c>(consumer: &'c Consumer, topic: &'c Topic) -> &'c [Handler] {
    if consumer.handlers.is_empty() { &topic.handlers } else { &consumer.handlers }
}

/// The job of `Magento_MessageQueue` that keeps the consumers running.
pub fn runner(shop: &Shop<'_>) -> Result<Option<CronJob>> {
    Ok(shop.snapshot.get(&CRON_JOBS, "consumers_runner")?.and_then(|mut jobs| jobs.pop()))
}
