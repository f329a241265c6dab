//! What a change touches, and the tests that would notice.

use serde_json::json;

use crate::support::sketch::{draw, serve};
use crate::support::{Shop, assert_holds};

#[test]
fn only_xml_depends_on_a_virtual_type() {
    let server = serve(
        r#"
--- Lab_Post/Pigeon.php
class Pigeon { public function __construct($mate) {} }
--- Lab_Post/etc/di.xml
<virtualType name="Lab\Post\Dove" type="Lab\Post\Pigeon"/>
--- Lab_Race/etc/di.xml
<type name="Lab\Post\Pigeon"><arguments>
    <argument name="mate" xsi:type="object">Lab\Post\Dove</argument>
</arguments></type>"#,
    );
    assert_holds(
        &server.text("impact_analysis", json!({ "className": "Dove" })),
        &["touches 1 other module: Lab_Race", r"Based on Lab\Post\Pigeon", "Lab/Race/etc/di.xml:4"],
    );
}

#[test]
fn a_module_tells_what_goes_with_it() {
    let shop = Shop::new();
    draw(
        &shop,
        r#"
--- Lab_Post/Pigeon.php
class Pigeon implements \Kettle\Shipping\Api\CarrierInterface {
    public function collectRates(float $subtotal): float {}
    public function fly(\Magento\Framework\Event\ManagerInterface $events) { $events->dispatch('pigeon_flown'); }
}
--- Lab_Post/etc/di.xml
<preference for="Kettle\Shipping\Api\CarrierInterface" type="Lab\Post\Pigeon"/>
--- Lab_Post/etc/db_schema.xml
<table name="loft"><column name="id" xsi:type="int"/></table>
--- Lab_Race/Racer.php
class Racer extends \Lab\Post\Pigeon { public function __construct(\Lab\Post\PigeonFactory $rivals) {} public function execute() {} }
--- Lab_Race/etc/module.xml
<module name="Lab_Race"><sequence><module name="Lab_Post"/></sequence></module>
--- Lab_Race/etc/events.xml
<event name="pigeon_flown"><observer name="race" instance="Lab\Race\Racer"/></event>
--- Lab_Race/etc/di.xml
<virtualType name="Dove" type="Lab\Post\Pigeon"/>"#,
    );
    let server = shop.serve();
    assert_holds(
        &server.text("impact_analysis", json!({ "className": "lab_post" })),
        &[
            "touches 1 other module: Lab_Race",
            "Lab_Race: sequence",
            r"Lab\Race\Racer builds on Lab\Post\Pigeon",
            r"CarrierInterface falls back to Kettle\Shipping\Model\Carrier\FlatRate",
            "1 table: loft",
            "Lab/Race/etc/di.xml:3",
            r"Lab\Post\PigeonFactory",
            "Racer: pigeon_flown",
        ],
    );
    assert_holds(
        &server.error("impact_analysis", json!({ "className": "Lab_Pots" })),
        &["Did you mean: Lab_Post"],
    );
}

#[test]
fn tests_that_run_a_class_come_apart_from_those_that_mock_it() {
    let shop = Shop::new();
    draw(
        &shop,
        r#"
--- Lab_Tea/Test/Unit/StubbingTest.php
use Teahouse\Loyalty\Model\PointsBalance;
class StubbingTest {
    public function testStub() { $this->createMock(PointsBalance::class)->method('reset'); }
}
--- Lab_Tea/Test/Integration/ExpiryTest.php
class ExpiryTest {
    public function setUp() { $this->points = $this->manager->create(\Teahouse\Loyalty\Model\PointsBalance::class); }
    public function testExpiry() { $this->points->reset(); }
}"#,
    );
    let server = shop.serve();
    let text = server.text("find_test", json!({ "className": "PointsBalance" }));
    assert_holds(
        &text,
        &[
            "by 2 tests",
            "PointsBalanceTest: its own",
            "ExpiryTest: builds it",
            "Only mocking it",
            "StubbingTest",
        ],
    );
    let asked = json!({ "className": "PointsBalance", "methodName": "reset" });
    assert_eq!(
        server.column("find_test", asked.clone(), "methods"),
        [r#"["testExpiry"]"#, r#"["testStub"]"#]
    );
    assert_eq!(server.column("find_test", asked, "exercises"), ["true", "false"]);
    assert_holds(
        &server.text("find_test", json!({ "className": "FlatRate" })),
        &["No test was found"],
    );
}

#[test]
fn every_way_to_name_a_class_or_a_method_is_listed() {
    let server = serve(
        r#"
--- Lab_Post/Pigeon.php
class Pigeon { const WINGS = 2; public static function fly() {} }
--- Lab_Race/Judge.php
class Judge { public $wings = \Lab\Post\Pigeon::WINGS; }
--- Lab_Race/Starter.php
class Starter { public function start() { return 'Lab\\Post\\Pigeon::fly'; } }
--- Lab_Race/Loft.php
class Loft { public function take(\Lab\Post\PigeonFactory $pigeons) {} }
--- Lab_Race/Test/Unit/LaterTest.php
class LaterTest extends FakeTest {}
--- Lab_Race/Test/Unit/FakeTest.php
class FakeTest extends \Lab\Post\Pigeon {
    public function testIt() { $this->createMock(\Lab\Post\Pigeon::class)->method('fly'); }
}"#,
    );
    let named = server.column("impact_analysis", json!({ "className": "Pigeon" }), "usage");
    assert_eq!(named, ["scope", "type hint of PigeonFactory", "string", "extends, class name"]);
    let fake = json!({ "className": r"Lab\Race\Test\Unit\FakeTest" });
    assert_eq!(server.column("impact_analysis", fake, "usage"), ["extends"]);
    let callers = server.column("find_callers", json!({ "methodName": "Pigeon::fly" }), "method");
    assert_eq!(callers, ["start", "testIt"]);
}
