//! The rules that differ between releases, each with a stand-in for the code that tells them apart.

use serde_json::json;

use super::di::{argument, chain};
use crate::support::rivals::rows;
use crate::support::sketch::serve;
use crate::support::{Server, assert_holds};

/// A file of the framework whose class holds `code`.
fn framework(class: &str, code: &str) -> String {
    let (namespace, name) = class.rsplit_once('\\').unwrap();
    format!(
        "--- vendor/magento/framework/{}.php\n<?php namespace Magento\\Framework\\{namespace};\n\
         class {name} {{ function run() {{ {code}; }} }}\n",
        class.replace('\\', "/")
    )
}

#[test]
fn later_releases_intercept_no_method_of_php_itself() {
    let sketch = r#"--- Lab_One/Sized.php
interface Sized { function count(); }
--- Lab_One/Shelf.php
class Shelf extends \ArrayObject implements Sized { function append($value): void {} }
--- Lab_One/Spy.php
class Spy { function afterCount() {} function afterGetArrayCopy() {} function afterAppend() {} }
--- Lab_One/etc/di.xml
<type name="Lab\One\Shelf"><plugin name="spy" type="Lab\One\Spy"/></type>"#;
    let running = |server: &Server| {
        ["append", "count", "getArrayCopy"].map(|it| chain(server, "Shelf", it, "global").len())
    };
    assert_eq!(running(&serve(sketch)), [1, 1, 1]);
    let generator = framework(r"Interception\Code\Generator\Interceptor", "$it->isInternal()");
    let later = serve(&(generator + sketch));
    assert_eq!(running(&later), [1, 0, 0]);
    let text = later.text("find_plugin", json!({ "targetClass": "Shelf::count" }));
    assert_holds(&text, &["No plugin runs", "PHP itself declares the method"]);
}

#[test]
fn a_child_named_sort_order_in_the_last_item_keeps_the_written_order() {
    let item = |name, order, child| {
        format!(
            r#"<item name="{name}" xsi:type="array" sortOrder="{order}">
            <item name="{child}" xsi:type="number">1</item></item>"#
        )
    };
    let sketch = format!(
        r#"--- Lab_One/Pot.php
class Pot {{ function __construct($kept, $sorted) {{}} }}
--- Lab_One/etc/di.xml
<type name="Lab\One\Pot"><arguments>
<argument name="kept" xsi:type="array">{}</argument>
<argument name="sorted" xsi:type="array">{}</argument></arguments></type>"#,
        item("b", 2, "size") + &item("a", 1, "sortOrder"),
        item("b", 2, "sortOrder") + &item("a", 1, "size"),
    );
    let first = |server: &Server| {
        ["kept", "sorted"].map(|name| argument(server, "Pot", "global", name)[2..3].to_owned())
    };
    assert_eq!(first(&serve(&sketch)), ["a", "a"]);
    let config = framework(r"ObjectManager\Config\Config", "$this->helper->sortItems([])");
    assert_eq!(first(&serve(&(config + &sketch))), ["b", "a"]);
}

fn queues(topology: [&str; 2], framework: &str) -> Server {
    let [first, second] = topology;
    serve(&format!(
        r#"{framework}--- Lab_One/etc/communication.xml
<topic name="tea.ordered" request="string"/>
--- Lab_One/etc/queue_consumer.xml
<consumer name="kitchen"/>
--- Lab_One/etc/queue_topology.xml
{first}
--- Lab_Two/etc/queue_topology.xml
{second}"#
    ))
}

fn bound(server: &Server) -> Vec<String> {
    let question = json!({ "query": "tea.ordered", "configType": "queue_topic" });
    rows(&server.json("find_config", question)["results"][0]["bindings"], &["queue", "consumers"])
}

#[test]
fn exchanges_without_a_connection_merge_and_a_consumer_reads_the_queue_of_its_name() {
    let first = r#"<exchange name="magento">
        <binding id="a" topic="tea.ordered" destination="kitchen"/>
        <binding id="b" topic="tea.*" destination="ledger"/></exchange>"#;
    let second = r#"<exchange name="magento">
        <binding id="c" topic="tea.*" destination="ledger" disabled="true"/>
        <binding id="d" topic="tea.ordered" destination="bell"/></exchange>"#;
    let server = queues([first, second], "");
    assert_eq!(bound(&server), ["kitchen kitchen", "bell "]);
    let text = server.text("find_config", json!({ "query": "tea.ordered" }));
    assert_holds(&text, &["the binding to ledger (disabled)"]);
}

#[test]
fn earlier_releases_tell_bindings_apart_by_their_ids() {
    let topology = [r#"id="a""#, r#"id="b" disabled="true""#].map(|attributes| {
        format!(
            r#"<exchange name="magento" connection="db">
            <binding {attributes} topic="tea.ordered" destination="kitchen"/></exchange>"#
        )
    });
    let topology = topology.each_ref().map(String::as_str);
    let converter = framework(r"MessageQueue\Topology\Config\Xml\Converter", "$bindings[$id] = 1");
    assert_eq!(bound(&queues(topology, &converter)), ["kitchen kitchen"]);
    assert_eq!(bound(&queues(topology, "")), [""; 0]);
}
