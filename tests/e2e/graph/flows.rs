//! From entry points to what they run.

use std::sync::LazyLock;

use serde_json::json;

use crate::support::sketch::serve;
use crate::support::{Server, assert_holds};

const ENTRIES: &str = r#"
--- Lab_Tea/Resolver.php
use Magento\Framework\Bulk\BulkManagementInterface;
use Magento\Framework\MessageQueue\PublisherInterface;
class Resolver {
    const TOPIC = 'tea.ordered';
    public function __construct(private PublisherInterface $publisher, private BulkManagementInterface $bulk) {}
    public function resolve() { $this->announce(); }
    private function announce() { $this->publisher->publish(self::TOPIC, 'green'); }
    public function inBulk() { $this->bulk->scheduleBulk('id', [$this->operation()], ''); }
    private function operation() { return ['topic_name' => self::TOPIC]; }
}
--- Lab_Tea/Brewer.php
class Brewer {
    public function __construct(private \Kettle\Checkout\Model\Cart $cart) {}
    public function process(string $sku) { $this->cart->addProduct($sku); }
    public function collect() {}
}
--- Lab_Tea/etc/schema.graphqls
type Mutation { orderTea: String @resolver(class: "Lab\\Tea\\Resolver") }
--- Lab_Tea/etc/communication.xml
<topic name="tea.ordered" request="string"><handler name="brew" type="Lab\Tea\Brewer" method="process"/></topic>
--- Lab_Tea/etc/queue.xml
<broker topic="tea.ordered" exchange="magento-db" type="db"><queue name="teas" consumer="teaBrewer"/></broker>
--- Lab_Tea/etc/sales.xml
<section name="quote"><group name="totals">
    <item name="last" instance="Lab\Tea\Brewer" sort_order="20"/>
    <item name="first" instance="Lab\Tea\Brewer" sort_order="10"/>
</group></section>
--- Lab_Tea/etc/fieldset.xml
<scope id="global"><fieldset id="tea_address">
    <field name="shipping_note"><aspect name="to_order"/></field>
</fieldset></scope>
"#;

static SERVER: LazyLock<Server> = LazyLock::new(|| serve(ENTRIES));

#[test]
fn each_kind_of_entry_point_is_told_by_its_name() {
    let cases = [
        (
            "https://shop.example/checkout/cart/add/id/3",
            "route checkout/cart/add, in frontend",
            "Add::execute @ vendor/kettle/module-checkout/Controller/Cart/Add.php",
        ),
        (
            "GET /rest/default/V1/products/sencha",
            "api GET /V1/products/:sku, in webapi_rest",
            "ProductRepository::get",
        ),
        ("mutation orderTea", "graphql Mutation.orderTea, in graphql", "Resolver::resolve"),
        ("checkout_order_placed", "event checkout_order_placed", "observer ReduceStock"),
        (
            "loyalty_expire_points",
            "cron loyalty_expire_points, in crontab",
            "ExpirePoints::execute",
        ),
        ("teaBrewer", "consumer teaBrewer", "Brewer::process"),
        ("Cart::getSubtotal", "method ", "plugin member_discount"),
    ];
    for (entry, opening, handler) in cases {
        assert_holds(
            &SERVER.text("trace_flow", json!({ "entryPoint": entry })),
            &[opening, handler],
        );
    }
    let text = SERVER.error("trace_flow", json!({ "entryPoint": "loyalty_expire_point" }));
    assert_holds(&text, &["Did you mean: loyalty_expire_points"]);
    let text = SERVER.error("trace_flow", json!({ "entryPoint": "teaBrewr" }));
    assert_holds(&text, &["Did you mean: teaBrewer"]);
    let asked = json!({ "entryPoint": "loyalty_expire_points", "entryType": "event" });
    assert_holds(&SERVER.error("trace_flow", asked), &["is of another type (cron)"]);
}

#[test]
fn a_deep_flow_crosses_a_queue() {
    let text = SERVER.text("trace_flow", json!({ "entryPoint": "orderTea", "depth": "deep" }));
    let steps = [
        "announce",
        "topic tea.ordered [asynchronous]",
        "consumer teaBrewer: Brewer::process",
        "Cart::addProduct",
        "event checkout_cart_product_added",
    ];
    assert_holds(&text, &steps);
    assert!(!text.contains("isSalable"), "{text}");
    let text = SERVER.text("trace_flow", json!({ "entryPoint": "tea.ordered" }));
    let ends = [
        "Published by Resolver::announce",
        "bulk operation by Resolver::inBulk",
        "queue teas on the db connection",
    ];
    assert_holds(&text, &ends);
    let diagram = SERVER.text(
        "trace_flow",
        json!({ "entryPoint": "orderTea", "depth": "deep", "format": "mermaid" }),
    );
    assert_holds(&diagram, &["graphql Mutation.orderTea", "topic tea.ordered"]);
}

#[test]
fn the_shipping_chain_runs_from_carriers_to_fieldsets() {
    let text = SERVER.text("trace_shipping_chain", json!({}));
    assert_holds(
        &text,
        &[
            "flatrate (on)",
            "plugin free_shipping",
            "1. first (10)",
            "2. last (20)",
            "tea_address: to_order",
        ],
    );
    assert_eq!(
        SERVER.column("trace_shipping_chain", json!({ "carrier": "Flat" }), "code"),
        ["flatrate"]
    );
    assert_holds(
        &SERVER.error("trace_shipping_chain", json!({ "carrier": "flatrat3" })),
        &["Did you mean: flatrate"],
    );
}
