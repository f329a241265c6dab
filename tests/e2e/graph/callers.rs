//! Receivers are resolved by type, as `find_callers` and `stats` show.

use serde_json::{Value, json};

use crate::support::sketch::{draw, serve};
use crate::support::{Server, Shop, assert_holds};

/// Each method of `Uses` calls `brew` on a `Pot` in another way. `Urn` has a `brew` too.
const RECEIVERS: &str = r#"
--- Lab_Tea/Pot.php
class Pot extends Vessel implements Brewer {
    public ?Pot $twin = null;
    public function brew() {}
    public static function make(): static {}
    public function viaThis() { $this->brew(); }
    public function viaStatic() { static::make()->brew(); }
}
--- Lab_Tea/Vessel.php
class Vessel extends \Magento\Framework\DataObject {
    /** @return $this */
    public function rinse() { return $this; }
    /** @return Vessel */
    public function warm() { return $this; }
}
--- Lab_Tea/Brewer.php
interface Brewer { public function brew(); }
--- Lab_Tea/Urn.php
class Urn { public function brew() {} }
--- Lab_Tea/SmallPot.php
class SmallPot extends Pot { public function brew() { parent::brew(); } }
--- Lab_Tea/Shelf.php
interface Shelf {
    /** @return Pot[] */
    public function all();
    /** @param Pot $pot */
    public function put($pot);
}
--- Lab_Tea/Holds.php
trait Holds { protected Pot $held; public function viaTraitProperty() { $this->held->brew(); } }
--- Lab_Tea/Size.php
enum Size { case Big; public function pot(): Pot {} }
--- Lab_Tea/Uses.php
use Lab\Tea\{Pot as Teapot, PotFactory};
use Magento\Framework\App\ObjectManager;
/** @method Teapot getTagged() */
class Uses implements Shelf {
    use Holds;
    /** @var Teapot */
    private $documented;
    private $assigned, $optional, $lazy;
    public string $label { get { $this->promoted->brew(); } }
    public function __construct(
        private readonly Teapot $promoted, private PotFactory $factory, private Brewer $preferred,
        private Urn $urn, Teapot $assigned, $optional = null, private $injected = null,
    ) {
        $this->assigned = $assigned;
        $this->optional = $optional ?: ObjectManager::getInstance()->get(Teapot::class);
    }
    public function all() {}
    private function lazy() { return $this->lazy ??= new Teapot(); }
    public function put($pot) { $pot->brew(); }
    public function viaPromoted() { $this->promoted->brew(); }
    public function viaDocumented() { $this->documented->brew(); }
    public function viaAssigned() { $this->assigned->brew(); }
    public function viaOptional() { $this->optional->brew(); }
    public function viaInjected() { $this->injected->brew(); }
    public function viaPreference() { $this->preferred->brew(); }
    public function viaTrait() { $this->held->brew(); }
    public function viaParameter(Teapot|null $pot) { $pot?->twin?->brew(); }
    public function viaVariadic(Teapot ...$pots) { $pots[0]->brew(); }
    public function viaNew() { new Teapot()->brew(); }
    public function viaFactory() { $this->factory->create()->brew(); }
    public function viaChain() { Teapot::make()->rinse()->warm()->setLid(1)->brew(); }
    public function viaForeach() { foreach ($this->all() as $pot) { $pot->brew(); } }
    public function viaArrayFunction() { current(array_filter($this->all()))->brew(); }
    public function viaBody() { $this->lazy()->brew(); }
    public function viaTag() { $this->getTagged()->brew(); }
    public function viaEnum() { Size::Big->pot()->brew(); }
    public function viaInstanceof($it) { if ($it instanceof Teapot) { $it->brew(); } }
    public function viaCallback() { array_map([$this->promoted, 'brew'], []); }
    public function viaCallable() { return $this->promoted->brew(...); }
    public function onOverride(SmallPot $pot) { $pot->brew(); }
    public function onSupertype(Vessel $it) { $it->brew(); }
    public function onUnknown($it) { $it->brew(); }
    public function onOther() { $this->urn->brew(); /* $this->promoted->brew(); */ }
}
--- Lab_Tea/Listens.php
class Listens {
    public function tell(\Magento\Framework\Event\ManagerInterface $events, Pot $pot) {
        $events->dispatch('pot_filled', ['tea_pot' => $pot]);
    }
    public function execute(\Magento\Framework\Event\Observer $observer) {
        $observer->getEvent()->getTeaPot()->brew();
    }
}
--- Lab_Tea/etc/events.xml
<event name="pot_filled"><observer name="listens" instance="Lab\Tea\Listens"/></event>
--- Lab_Tea/etc/di.xml
<preference for="Lab\Tea\Brewer" type="Lab\Tea\Pot"/>
<type name="Lab\Tea\Uses"><arguments>
    <argument name="injected" xsi:type="object">Lab\Tea\Pot\Proxy</argument>
</arguments></type>
"#;

fn callers(server: &Server, class: &str, method: &str) -> Vec<(String, String)> {
    let asked = json!({ "className": class, "methodName": method });
    let matches = server.column("find_callers", asked.clone(), "match");
    server.column("find_callers", asked, "method").into_iter().zip(matches).collect()
}

#[test]
fn every_kind_of_receiver_is_resolved() {
    let server = serve(RECEIVERS);
    let found = callers(&server, r"Lab\Tea\Pot", "brew");
    let ways = RECEIVERS.split("function ").filter_map(|rest| rest.split_once('(')).map(|it| it.0);
    let resolved =
        ways.filter(|name| name.starts_with("via")).chain(["put", "execute", "brew", "$label"]);
    let mut expected: Vec<_> = resolved.map(|name| (name, "resolved")).collect();
    expected.extend([
        ("onOverride", "override"),
        ("onSupertype", "supertype"),
        ("onUnknown", "name"),
    ]);
    let mut found: Vec<_> = found.iter().map(|(name, kind)| (&**name, &**kind)).collect();
    assert_eq!(found.last(), expected.last(), "matches by name come last");
    found.sort();
    expected.sort();
    assert_eq!(found, expected);

    let others = callers(&server, "Urn", "brew");
    assert_eq!(
        others,
        [("onOther".into(), "resolved".into()), ("onUnknown".into(), "name".into())]
    );
    let text = server.text("find_callers", json!({ "methodName": "brew" }));
    assert_holds(&text, &[r"Mostly on Lab\Tea\Pot (", "Calls by name alone", "Uses::onUnknown"]);
}

#[test]
fn models_and_collections_give_what_they_are_initialised_with() {
    let server = serve(
        r#"
--- vendor/magento/framework/Data/Collection.php
<?php namespace Magento\Framework\Data;
class Collection { /** @return \Magento\Framework\DataObject */ public function getFirstItem() {} }
--- Lab_Tea/Leaf.php
class Leaf extends \Magento\Framework\Model\AbstractModel {
    protected function _construct() { $this->_init(Store::class); }
    public function dry() { $this->getResource()->dry(); }
}
--- Lab_Tea/Store.php
class Store { public function dry() {} }
--- Lab_Tea/Leaves.php
class Leaves extends \Magento\Framework\Data\Collection {
    protected function _construct() { $this->_init(Leaf::class, Store::class); }
    public function first() { $this->getFirstItem()->dry(); }
    public function each() { foreach ($this as $leaf) { $leaf->dry(); } }
}"#,
    );
    let names = |class| Vec::from_iter(callers(&server, class, "dry").into_iter().map(|it| it.0));
    assert_eq!(names("Leaf"), ["first", "each"]);
    assert_eq!(names(r"Tea\Store"), ["dry"]);
}

#[test]
fn templates_resolve_through_layout_and_xml_counts_as_a_caller() {
    let server = serve(
        r#"
--- Lab_Tea/ViewModel/Strength.php
class Strength { public function describe() {} }
--- Lab_Tea/Block/Cup.php
class Cup extends \Magento\Framework\View\Element\Template { public function describe() {} }
--- Lab_Tea/view/frontend/layout/default.xml
<?xml version="1.0"?>
<page xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><body>
<block name="cup" class="Lab\Tea\Block\Cup" template="Lab_Tea::cup.phtml">
    <arguments><argument name="view_model" xsi:type="object">Lab\Tea\ViewModel\Strength</argument></arguments>
    <action method="describe"/>
</block></body></page>
--- Lab_Tea/view/frontend/templates/cup.phtml
<?= $block->describe() ?>
<?php $model = $block->getViewModel(); ?><?= $model->describe() ?>
<?= $block->getData('view_model')->describe() ?>"#,
    );
    let places = |class: &str| {
        let answer =
            server.json("find_callers", json!({ "methodName": format!("{class}::describe") }));
        let place = |it: &Value| {
            format!(
                "{}:{} {}",
                it["file"].as_str().unwrap().rsplit('/').next().unwrap(),
                it["line"],
                it["match"]
            )
        };
        Vec::from_iter(answer["results"].as_array().unwrap().iter().map(place))
    };
    assert_eq!(places("Cup"), [r#"default.xml:5 "resolved""#, r#"cup.phtml:1 "resolved""#]);
    assert_eq!(places("Strength"), [r#"cup.phtml:2 "resolved""#, r#"cup.phtml:3 "resolved""#]);
    let theme = server.column(
        "find_callers",
        json!({ "methodName": "CartSummary::getGrandTotal" }),
        "match",
    );
    assert_eq!(theme[..2], ["resolved", "resolved"], "the module's template and the theme's");
}

#[test]
fn a_constructor_is_not_matched_by_name_alone() {
    let server = serve(
        "--- Lab_Tea/Pot.php
class Pot { public function __construct() {} }
--- Lab_Tea/Potter.php
class Potter {
    public function pot() { return new Pot(); }
    public function anything($class) { return new $class(); }
}",
    );
    assert_eq!(callers(&server, "Pot", "__construct"), [("pot".into(), "resolved".into())]);
}

#[test]
fn cyclic_types_and_endless_chains_end() {
    let chain = "->again()".repeat(100);
    let server = serve(&format!(
        "--- Lab_Tea/Knot.php
class Knot extends Knot {{
    private $one, $other;
    public function a() {{ $this->one = $this->other; $this->other = $this->one->b(); return $this->b(); }}
    public function b() {{ return $this->a()->b() ?: $this->one->a(); }}
    public function again(): static {{}}
    public function run() {{ $this->a()->untie(); $this{chain}->untie(); }}
    public function untie() {{}}
}}"
    ));
    let kinds = Vec::from_iter(callers(&server, "Knot", "untie").into_iter().map(|it| it.1));
    assert_eq!(kinds, ["resolved", "name"]);
}

#[test]
fn stats_give_the_share_of_resolved_calls() {
    let shop = Shop::empty();
    shop.write("app/etc/config.php", "<?php return ['modules' => [\n]];");
    draw(
        &shop,
        "--- Lab_Tea/Pot.php\nclass Pot { function a($b) { $this->a(); $this->a(); $this->a(); $b->c(); } }",
    );
    // The fifth call is that of `registration.php`.
    shop.write(
        "app/code/Lab/Tea/Registrar.php",
        r"<?php namespace Magento\Framework\Component; class ComponentRegistrar {}",
    );
    assert_holds(&shop.serve().text("stats", json!({})), &["resolved receiver: 80% (4 of 5)"]);
}
