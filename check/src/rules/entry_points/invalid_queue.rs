use itertools::Itertools;
use magesnap_analysis::{Result, Shop, etc};
use magesnap_format::FileRef;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::place::Place;
use magesnap_lookup::dom::Node;
use magesnap_lookup::etc::{
    COMMUNICATION, ConfigType, QUEUE_CONSUMER, QUEUE_PUBLISHER, QUEUE_TOPOLOGY,
};

use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: "invalid-queue",
    severity: Severity::Error,
    meaning: "Magento's validators reject a topic, publisher, binding or consumer",
    explanation: "Magento validates the merged queue files in every mode, and one fault stops all \
        of them from loading, which also fails `setup:upgrade`. A topic needs a `request` or a \
        `schema`, and only one handler if it answers. A publisher has one enabled connection, a \
        binding has a topic and a destination, and a handler is written `Class::method`.",
    examples: &[
        r#"
--- Lab_One/etc/communication.xml
<topic name="lab.sync"«¦ request="string"»/>
"#,
        r#"
--- Lab_One/etc/communication.xml
<topic name="lab.sync" request="string" «response="string"¦»>
    <handler name="one" type="Teahouse\Loyalty\Cron\ExpirePoints" method="execute"/>
    <handler name="two" type="Teahouse\Loyalty\Cron\ExpirePoints" method="execute"/>
</topic>
"#,
        r#"
--- Lab_One/etc/communication.xml
<topic name="lab.sync" request="string">
    <handler name="one" type="Teahouse\Loyalty\Cron\ExpirePoints"«¦ method="execute"»/>
</topic>
"#,
        r#"
--- Lab_One/etc/queue_publisher.xml
<publisher topic="lab.sync"><connection name="amqp"«¦ disabled="true"»/><connection name="db"/></publisher>
"#,
        r#"
--- Lab_One/etc/queue_topology.xml
<exchange name="magento"><binding id="lab" topic="lab.sync"«¦ destination="lab"»/></exchange>
"#,
        r#"
--- Lab_One/etc/queue_consumer.xml
<consumer name="lab" queue="lab" handler="«\¦»Teahouse\Loyalty\Cron\ExpirePoints::execute"/>
"#,
    ],
    judge: Judge::Shop(judge),
};

type Faults = Vec<(Place, String)>;

fn judge(shop: &Shop<'_>, selected: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    // A lone extension may only add to what another module declares.
    if !shop.snapshot.components()?.is_whole_shop() {
        return Ok(());
    }
    let mut each = |config: &ConfigType, path, faults: fn(&Node) -> Faults| -> Result<()> {
        if selected.iter().any(|file| config.reads(file)) {
            for (place, fault) in
                etc::merged(shop, config, Area::Global)?.select(path).flat_map(faults)
            {
                report.error(place, format!("{fault}, so Magento cannot load {}", config.file));
            }
        }
        Ok(())
    };
    each(&COMMUNICATION, "topic", topic)?;
    each(&QUEUE_PUBLISHER, "publisher", publisher)?;
    each(&QUEUE_TOPOLOGY, "exchange/binding", |binding| lacks(binding, ["topic", "destination"]))?;
    each(&QUEUE_CONSUMER, "consumer", |consumer| service_method(consumer, "handler"))
}

/// Mirrors `Communication\Config\Reader\XmlReader\Validator`.
fn topic(topic: &Node) -> Faults {
    let has = |attribute| topic.attribute(attribute).is_some_and(|it| !it.is_empty());
    let name = topic.attribute("name").unwrap_or_default();
    let handlers = enabled(topic, "handler");
    let mut faults = service_method(topic, "schema");
    faults.extend(handlers.iter().flat_map(|handler| lacks(handler, ["type", "method"])));
    if !has("request") && !has("schema") {
        faults.push((
            topic.place(),
            format!("the topic `{name}` has neither a request nor a schema"),
        ));
    } else if let Some(second) = handlers.get(1).filter(|_| has("schema") || has("response")) {
        faults.push((
            second.place(),
            format!("the topic `{name}` has a response and a second handler"),
        ));
    }
    faults
}

/// Mirrors `Publisher\Config\Validator\EnabledConnection`. A connection without a name may be any.
fn publisher(publisher: &Node) -> Faults {
    let mut connections = enabled(publisher, "connection");
    connections.retain(|it| it.attribute("name").is_some());
    let topic = publisher.attribute("topic").unwrap_or_default();
    let fault = format!("the publisher of `{topic}` has more than one enabled connection");
    Vec::from_iter(connections.get(1).map(|second| (second.place(), fault)))
}

fn enabled<'a>(node: &'a Node, path: &str) -> Vec<&'a Node> {
    node.keyed(path, "name").into_values().filter(|it| !it.is_true("disabled")).collect()
}

fn lacks(node: &Node, attributes: [&str; 2]) -> Faults {
    let missing = attributes.iter().filter(|it| node.attribute(it).is_none()).join(" and no ");
    Vec::from_iter(
        (!missing.is_empty())
            .then(|| (node.place(), format!("the {} has no {missing}", node.name))),
    )
}

/// Mirrors `Communication\Config\ConfigParser::parseServiceMethod`.
fn service_method(node: &Node, attribute: &str) -> Faults {
    let is_sound = |(class, method): (&str, &str)| {
        class.starts_with(|it: char| it.is_ascii_alphabetic())
            && class.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'\\')
            && !method.is_empty()
            && method.bytes().all(|it| it.is_ascii_alphanumeric())
    };
    let value = node.value(attribute).filter(|it| !it.text.is_empty());
    let unsound = value.filter(|it| !it.text.split_once("::").is_some_and(is_sound));
    let fault =
        format!("the {attribute} must be `Class::method`, without `_` or a leading backslash");
    Vec::from_iter(unsound.map(|value| (value.place(), fault)))
}
