//! `error_parser`: messages and traces lead to causes and to source.

use std::sync::LazyLock;

use serde_json::json;

use crate::support::{Server, Shop, assert_holds, config, fixture};

fn faulty() -> &'static Server {
    static SERVER: LazyLock<Server> = LazyLock::new(|| {
        let class = |body: &str| format!("<?php\nnamespace Acme\\Faults;\n{body}\n");
        let di = r#"<type name="Kettle\Checkout\Model\Cart">
            <plugin name="gone" type="Acme\Faults\Gone"/>
            <plugin name="slip" type="Acme\Faults\Slip"/>
        </type>"#;
        let preference = r#"<preference for="Acme\Faults\KilnInterface" type="Acme\Faults\Hen"/>"#;
        let schema = r#"<schema xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
            <table name="kiln"><column xsi:type="int" name="heat_level"/></table></schema>"#;
        let layout = r#"<page><body><referenceContainer name="attic">
            <block name="kiln.note" template="Acme_Faults::note.phtml" colour="red"/>
        </referenceContainer></body></page>"#;
        let reader = "class Reader {\nfunction read($row) { return $row['heat']; }\n\
                      function make() { return ['heat' => 1]; }\n\
                      function chain() { return $this->find()->getId(); }\n}";
        let shop = Shop::new();
        shop.add_module(
            "Acme_Faults",
            &[
                ("KilnInterface.php", &class("interface KilnInterface {}")),
                (
                    "Hen.php",
                    &class(
                        "class Hen implements KilnInterface { function __construct(Egg $egg) {} }",
                    ),
                ),
                ("Egg.php", &class("class Egg { function __construct(Hen $hen) {} }")),
                (
                    "Slip.php",
                    &class("class Slip { public function beforeAddProdcut($subject) {} }"),
                ),
                ("Reader.php", &class(reader)),
                ("etc/di.xml", &config(di)),
                ("etc/frontend/di.xml", &config(preference)),
                ("etc/db_schema.xml", schema),
                ("etc/events.xml", "<config>\n<event>\n</config>\n"),
                ("view/frontend/layout/default.xml", layout),
                ("view/frontend/templates/Note.phtml", "<p/>"),
            ],
        );
        let validator = "<?php\nnamespace Magento\\SalesRule\\Model;\nclass Utility { public function canProcessRule() {} }\n";
        shop.add_module("Magento_SalesRule", &[("Model/Utility.php", validator)]);
        shop.serve()
    });
    &SERVER
}

#[test]
fn known_errors_get_their_cause_from_the_shop() {
    let cases: &[(&str, &str, &[&str])] = &[
        (
            r"Cannot instantiate interface Acme\Faults\KilnInterface",
            "cannot-instantiate",
            &["only in frontend", "frontend/di.xml:3"],
        ),
        (
            r"Plugin class Acme\Faults\Gone doesn't exist",
            "missing-plugin-class",
            &["No file declares", "plugin gone", "di.xml:4"],
        ),
        (
            r#"ReflectionException: Class "Acme\Faults\hen" does not exist"#,
            "missing-class",
            &[r"spelled Acme\Faults\Hen"],
        ),
        (
            r"Class Acme\Faults\HenFactory not found",
            "missing-class",
            &["Magento generates", "setup:di:compile"],
        ),
        (
            r"Circular dependency: Acme\Faults\Hen depends on Acme\Faults\Egg and vice versa.",
            "circular-dependency",
            &["Hen takes $egg", "Egg takes $hen", r"Egg\Proxy"],
        ),
        (
            r"Incorrect interface in Acme\Faults\Slip. There is no method [ addProdcut ] in Cart interface",
            "bad-plugin-method",
            &["no method `addProdcut`", "Similar methods: addProduct"],
        ),
        (
            r"Too few arguments to function Acme\Faults\Hen::__construct(), 0 passed in /srv/generated/code/Acme/Faults/Hen/Interceptor.php on line 14",
            "argument-count",
            &["Generated code", "__construct(Egg $egg)"],
        ),
        (
            r"Kettle\Checkout\Model\Cart::addProduct(): Argument #1 ($sku) must be of type string, null given, called in /srv/app/code/Acme/Faults/Reader.php on line 4",
            "argument-type",
            &["Reader::read", "addProduct(string $sku"],
        ),
        (
            r#"Warning: Undefined array key "heat" in /srv/app/code/Acme/Faults/Reader.php on line 4"#,
            "undefined-key",
            &["written by Reader::make", "return $row['heat']"],
        ),
        (
            "Call to a member function getId() on null in /srv/app/code/Acme/Faults/Reader.php:6",
            "call-on-null",
            &["find() returned null"],
        ),
        (r#"Class "" does not exist"#, "missing-class", &["an empty name"]),
        (
            r"Call to undefined method Acme\Faults\Hen::lay()",
            "missing-method",
            &["has no method `lay`"],
        ),
        (
            r"Call to undefined method Acme\Duck::lay()",
            "missing-method",
            &["No file here declares"],
        ),
        (
            "Reader::read(): Return value must be of type int",
            "return-type",
            &["Handle the empty case"],
        ),
        (
            r"Acme\Faults\Reader\Interceptor::read(): Return value must be of type int",
            "return-type",
            &["A plugin on"],
        ),
        ("Area code is not set", "area-code", &["emulateAreaCode"]),
        (
            "SQLSTATE[42S02]: 1146 Table 'shop.m2_kiln' doesn't exist, query was: SELECT 1",
            "missing-table",
            &["kiln is declared", "setup:upgrade"],
        ),
        (
            "1054 Unknown column 'k.heat_levle' in 'where clause', query was: SELECT * FROM `kiln` AS `k`",
            "missing-column",
            &["No declared table", "similar columns: heat_level"],
        ),
        (
            "Invalid template file: 'Acme_Faults::note.phtml' in module: '' block's name: 'kiln.note'",
            "missing-template",
            &["block kiln.note", "Note.phtml"],
        ),
        (
            r#"There are no commands defined in the "kiln" namespace."#,
            "missing-command",
            &["No enabled module declares `kiln`"],
        ),
        (
            r#"The XML in file "/srv/app/code/Acme/Faults/etc/events.xml" is invalid: mismatch Line: 3"#,
            "invalid-xml",
            &["events.xml:3"],
        ),
        (
            "Element 'block', attribute 'colour': The attribute 'colour' is not allowed.",
            "invalid-xml",
            &["Faults/view/frontend/layout/default.xml:2"],
        ),
        (
            "Broken reference: the 'kiln.note' element cannot be added as child to 'attic', because",
            "layout-element",
            &["No layout file declares it", "referenceContainer attic"],
        ),
        ("My cart price rule is not applied", "cart-rule", &["Utility::canProcessRule"]),
        ("Free shipping isn't applied over 50", "free-shipping", &["free_shipping_subtotal"]),
    ];
    for (error, kind, parts) in cases {
        assert_eq!(
            faulty().column("error_parser", json!({"error": error}), "kind"),
            [*kind],
            "{error}"
        );
        assert_holds(&faulty().text("error_parser", json!({"error": error})), parts);
    }
}

#[test]
fn a_trace_leads_through_interceptors_to_source() {
    let trace = r#"[2030-01-02] main.CRITICAL: There is no product with the SKU "sencha". in C:\www\vendor\kettle\module-catalog\Model\ProductRepository.php:17
Stack trace:
#0 /srv/releases/7/vendor/kettle/module-checkout/Model/Cart.php(9999): Kettle\Catalog\Model\ProductRepository->get('sencha')
#1 /srv/releases/7/vendor/magento/framework/Interception/Interceptor.php(58): Kettle\Checkout\Model\Cart->getSubtotal()
#2 /srv/releases/7/generated/code/Kettle/Checkout/Model/Cart/Interceptor.php(23): Kettle\Checkout\Model\Cart\Interceptor->___callPlugins('getSubtotal', Array)
#3 /srv/releases/7/app/code/Kettle/Checkout/Model/TotalsCalculator.php(16): Kettle\Checkout\Model\Cart\Interceptor->getSubtotal()
#4 {main}"#;
    assert_holds(
        &fixture().text("error_parser", json!({"error": trace})),
        &[
            r#""There is no product with the SKU "%1".""#,
            "ProductRepository::get, whose class is on the trace",
            "isset",
            "Frames",
            "Cart::getSubtotal",
            "generated interceptor; plugins in global",
            "MemberDiscount",
            "TotalsCalculator::calculate @ vendor/kettle/module-checkout/Model/TotalsCalculator.php:16",
        ],
    );
    let frames = &fixture().json("error_parser", json!({"error": trace}))["frames"];
    assert_eq!(frames.as_array().unwrap().len(), 3, "{frames:#}");
}
