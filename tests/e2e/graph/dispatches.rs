//! Where events are dispatched, whatever their names are built from.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::sketch::serve;
use crate::support::{Server, assert_holds};

const EVENTS: &str = r#"
--- Lab_Tea/Kettle.php
use Magento\Framework\Event\ManagerInterface;
class Kettle {
    const BOILED = 'Kettle_Boiled';
    public function __construct(private ManagerInterface $events, private Router $router, private string $prefix = 'plain') {}
    public function run($size, $loose, Herald $herald) {
        $this->events->dispatch(self::BOILED, ['kettle' => $this, 'size' => $size]);
        $this->events->dispatch(static::BOILED . '_' . ($size ? 'full' : 'empty'));
        $this->events->dispatch("kettle_poured_$size");
        $this->events->dispatch($this->prefix . '_whistled');
        $loose->dispatch('kettle_rinsed');
        $herald->announce('cooled', ['kettle' => $this]);
        $this->router->dispatch('kettle_routed');
        // $this->events->dispatch('kettle_commented');
    }
    public function relate(\Magento\Framework\Model\AbstractModel $model) {
        $this->events->dispatch($model->getPrefix() . '_related', ['object' => $model]);
    }
}
--- Lab_Tea/Router.php
class Router { public function dispatch($request) {} }
--- Lab_Tea/Herald.php
class Herald {
    public function announce($what, array $data) { $this->events()->dispatch('kettle_' . $what, $data); }
    private function events(): \Magento\Framework\Event\ManagerInterface {}
}
--- Lab_Tea/Leaf.php
class Leaf extends \Magento\Framework\Model\AbstractModel {
    protected $_eventPrefix = 'leaf';
    public function getPrefix() { return $this->_eventPrefix; }
    public function afterSave() { return parent::afterSave(); }
}
--- Lab_Tea/GreenLeaf.php
class GreenLeaf extends Leaf { public function _construct() { $this->_eventPrefix = 'green_leaf'; } }
--- Lab_Tea/Silent.php
class Silent extends Leaf { protected $_eventPrefix = 'silent'; public function afterSave() {} }
--- Lab_Tea/etc/di.xml
<virtualType name="CopperKettle" type="Lab\Tea\Kettle"><arguments>
    <argument name="prefix" xsi:type="string">copper</argument>
</arguments></virtualType>
--- Lab_Tea/etc/frontend/events.xml
<event name="kettle_poured_large"><observer name="a" instance="Teahouse\Loyalty\Observer\AwardPoints"/></event>
<event name="silent_save_after"><observer name="b" instance="Teahouse\Loyalty\Observer\AwardPoints"/></event>
"#;

static SERVER: LazyLock<Server> = LazyLock::new(|| serve(EVENTS));

fn strict(event: &str) -> Value {
    SERVER.json("find_event_dispatchers", json!({ "eventName": event, "match": "strict" }))
}

#[test]
fn names_are_built_as_php_would() {
    let cases = [
        ("KETTLE_boiled", "run", json!([])),
        ("kettle_boiled_full", "run", json!([])),
        ("kettle_boiled_empty", "run", json!([])),
        ("kettle_rinsed", "run", json!([])),
        ("kettle_cooled", "run", json!([])),
        ("plain_whistled", "run", json!([])),
        ("copper_whistled", "run", json!(["CopperKettle"])),
        ("leaf_save_after", "afterSave", json!([r"Lab\Tea\Leaf"])),
        ("green_leaf_save_after", "afterSave", json!([r"Lab\Tea\GreenLeaf"])),
        ("catalog_product_save_after", "afterSave", json!([r"Kettle\Catalog\Model\Product"])),
        ("leaf_related", "relate", json!([r"Lab\Tea\Leaf"])),
    ];
    for (event, method, objects) in cases {
        let answer = strict(event);
        let first = &answer["results"][0];
        assert_eq!(
            (&answer["total"], &first["method"], &first["objects"]),
            (&json!(1), &json!(method), &objects),
            "{event}"
        );
    }
    for event in ["kettle_routed", "kettle_commented", "silent_save_after", "kettle_poured_large"] {
        assert_eq!(strict(event)["total"], 0, "{event}");
    }
}

#[test]
fn a_run_time_part_may_give_any_name() {
    let text = SERVER.text("find_event_dispatchers", json!({ "eventName": "kettle_poured_large" }));
    assert_holds(&text, &["possibly, as kettle_poured_*: Kettle::run"]);
    for asked in [
        json!({ "eventName": "*leaf_save*" }),
        json!({ "eventName": "leaf_save", "match": "wildcard" }),
    ] {
        let events = SERVER.column("find_event_dispatchers", asked, "event");
        assert_eq!(events, ["green_leaf_save_after", "leaf_save_after"]);
    }
    let text = SERVER.text("find_event_dispatchers", json!({ "eventName": "silent_save_after" }));
    assert_holds(&text, &["No dispatch of silent_save_after was found"]);
    let text = SERVER.error("find_event_dispatchers", json!({ "eventName": "laef_save_after" }));
    assert_holds(&text, &["Did you mean: leaf_save_after"]);
}

#[test]
fn a_payload_names_its_keys_and_their_classes() {
    let kettle = json!({ "key": "kettle", "class": r"Lab\Tea\Kettle" });
    assert_eq!(
        strict("kettle_boiled")["results"][0]["payload"],
        json!([kettle, { "key": "size", "class": null }])
    );
    assert_eq!(strict("kettle_cooled")["results"][0]["payload"], json!([kettle]));
    let text = SERVER.text("find_event_flow", json!({ "eventName": "catalog_product_save_after" }));
    assert_holds(
        &text,
        &[
            "AbstractModel::afterSave",
            r"product (Kettle\Catalog\Model\Product)",
            "No events.xml has",
        ],
    );
}

#[test]
fn only_an_observer_that_nothing_could_fire_is_reported() {
    let report: Value = serde_json::from_str(&SERVER.shop.run(&["check", "--json"]).out).unwrap();
    let findings = report["results"].as_array().unwrap().iter();
    let idle: Vec<_> = findings.filter(|it| it["rule"] == "event-never-dispatched").collect();
    assert_eq!(idle.len(), 1, "{idle:?}");
    assert_holds(idle[0]["message"].as_str().unwrap(), &["`b`", "silent_save_after"]);
}
