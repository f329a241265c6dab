//! What is not stock, the filters by module and owner, and a theme's overrides.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::sketch::serve;
use crate::support::{Server, assert_holds};

const SKETCH: &str = r#"--- Lab_One/etc/di.xml
<preference for="Kettle\Checkout\Model\TotalsCalculator" type="Lab\One\Model\Totals"/>
<preference for="Kettle\Checkout\Model\Order" type="Lab\One\Model\Order"/>
<preference for="Lab\One\Api\PotInterface" type="Lab\One\Model\Totals"/>
<type name="Kettle\Checkout\Model\Cart">
    <plugin name="member_discount" disabled="true"/>
    <plugin name="no_items" type="Lab\One\Plugin\NoItems"/>
</type>
<type name="Kettle\Checkout\Model\TotalsCalculator"><arguments>
    <argument name="taxRate" xsi:type="number">0.19</argument>
</arguments></type>
--- Lab_One/etc/events.xml
<event name="checkout_order_placed"><observer name="reduce_stock" disabled="true"/></event>
--- Lab_One/Api/PotInterface.php
interface PotInterface {}
--- Lab_One/Model/Totals.php
class Totals extends \Kettle\Checkout\Model\TotalsCalculator implements \Lab\One\Api\PotInterface
{
    public function calculate(\Kettle\Checkout\Model\Cart $cart): float { return 0.0; }
}
--- Lab_One/Model/Order.php
class Order {}
--- Lab_One/Plugin/NoItems.php
class NoItems { public function aroundGetItems($subject, callable $proceed) { return []; } }
--- app/design/frontend/Teahouse/green/Kettle_Checkout/web/js/copy.js
define([], 1);
--- vendor/kettle/module-checkout/view/frontend/web/js/copy.js
    define([], 1);
--- app/design/frontend/Teahouse/green/Kettle_Checkout/templates/new.phtml
<p>Only the theme has this.</p>"#;

fn server() -> &'static Server {
    static SERVER: LazyLock<Server> = LazyLock::new(|| serve(SKETCH));
    &SERVER
}

fn rows(list: &Value, fields: &[&str]) -> Vec<String> {
    let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let row = |item: &Value| Vec::from_iter(fields.iter().map(|it| cell(&item[it]))).join(" ");
    list.as_array().unwrap().iter().map(row).collect()
}

#[test]
fn changes_to_the_code_of_others_are_ranked_by_risk() {
    let answer = server().json("overview", json!({"module": "Lab_*"}));
    assert_eq!(
        rows(&answer["results"], &["risk", "kind", "target", "reason"]),
        [
            r"high preference Kettle\Checkout\Model\Order replaces it without extending it",
            r"high plugin Teahouse\Loyalty\Plugin\MemberDiscount is disabled",
            r"high plugin Kettle\Checkout\Model\Cart::getItems never calls $proceed",
            r"high observer Kettle\Catalog\Observer\ReduceStock is disabled for checkout_order_placed",
            r"medium preference Kettle\Checkout\Model\TotalsCalculator overrides calculate",
            r"medium argument Kettle\Checkout\Model\TotalsCalculator $taxRate replaces 0.07",
        ]
    );
}

#[test]
fn modules_and_themes_are_told_apart_by_their_owners() {
    let answer = server().json("overview", json!({}));
    let modules = rows(&answer["modules"], &["name", "owner", "enabled", "risk"]);
    assert_eq!(modules[0], "Lab_One own true high");
    assert!(modules.contains(&"Teahouse_GiftWrap own false null".to_owned()), "{modules:?}");
    assert!(modules.contains(&"Kettle_Checkout third_party true null".to_owned()), "{modules:?}");
    assert_eq!(answer["stock_modules"], 1);
    assert_eq!(
        rows(&answer["themes"], &["name", "owner", "is_default", "overrides"]),
        ["Teahouse/green own true 2", "Kettle/base third_party false 0"]
    );
}

#[test]
fn lists_keep_to_a_module_or_an_owner() {
    let column = |tool, arguments, field| server().column(tool, arguments, field);
    let of_cart = json!({"targetClass": "Cart", "module": "Lab_One"});
    assert_eq!(column("find_plugin", of_cart, "name"), ["no_items"]);
    assert!(column("find_plugin", json!({"owner": "third_party"}), "name").is_empty());
    assert_eq!(column("find_observer", json!({"owner": "own"}), "name"), ["award_points"]);
    assert_eq!(
        column("find_preference", json!({"module": "Kettle_Catalog"}), "value"),
        [r"Kettle\Catalog\Model\ProductRepository"]
    );
    let stock = json!({"moduleName": "*", "owner": "stock"});
    assert_eq!(column("module_structure", stock, "name"), ["Magento_Backend"]);
    let slip = server().error("find_observer", json!({"module": "Teahouse_Loyalti"}));
    assert_holds(&slip, &["Teahouse_Loyalty"]);
}

#[test]
fn a_theme_gives_the_drift_of_each_override() {
    let answer = server().json("overview", json!({"theme": "Teahouse/green"}));
    let drifts = rows(&answer["results"], &["component", "added", "removed", "drift"]);
    assert_eq!(drifts, ["Kettle_Checkout 4 3 64", "Kettle_Checkout 0 0 0"]);
    assert_eq!(
        answer["results"][0]["original"]["file"],
        "vendor/kettle/module-checkout/view/frontend/templates/cart/summary.phtml"
    );
    assert_eq!(answer["unchanged"], 1);
}
