//! The shop's own customisations whose targets change.

use super::*;

#[test]
fn upgrade_risks_in_code() {
    let text = check(
        |shop| shop.edit(CALCULATOR, "calculate(Cart $cart)", "calculate(Cart $cart, bool $net)"),
        &[r"high upgrade_risk changed Teahouse\Loyalty\Model\RoundedTotals::calculate"],
    );
    assert_holds(
        &text,
        &["- calculate(Cart $cart): float", "+ calculate(Cart $cart, bool $net): float"],
    );
    check(
        |shop| shop.edit(CALCULATOR, "function calculate", "function sum"),
        &[r"medium upgrade_risk changed Teahouse\Loyalty\Model\RoundedTotals::calculate"],
    );
    let text = check(
        |shop| shop.edit(FLAT_RATE, "return (float)", "return 2 * (float)"),
        &[r"medium upgrade_risk changed Teahouse\Loyalty\Plugin\FreeShipping::aroundCollectRates"],
    );
    assert_holds(&text, &["is a plugin of", "- return (float)", "+ return 2 * (float)"]);
    let text = check(
        |shop| {
            shop.edit(
                "vendor/magento/framework/Event/ObserverInterface.php",
                "public function",
                "public function rank(): int;\npublic function",
            )
        },
        &[
            r"high upgrade_risk changed Teahouse\Loyalty\Observer\AwardPoints",
            "high finding added unimplemented-method",
        ],
    );
    assert_holds(&text, &["it now fails", "rank"]);
}

#[test]
fn a_preference_hides_changes_to_the_class_that_it_replaces() {
    let class = r"<?php namespace Teahouse\Loyalty\Model; class Courier implements \Kettle\Shipping\Api\CarrierInterface {
        public function collectRates(float $subtotal): float { return 3; } }";
    let preference = r#"<preference for="Kettle\Shipping\Api\CarrierInterface" type="Teahouse\Loyalty\Model\Courier"/>"#;
    let [old, new] = [shop(), shop()];
    for shop in [&old, &new] {
        add_di(shop, preference).write("app/code/Teahouse/Loyalty/Model/Courier.php", class);
    }
    new.edit(FLAT_RATE, "return (float)", "return 2 * (float)");
    let expected = r"medium upgrade_risk changed Teahouse\Loyalty\Model\Courier";
    assert_eq!(results(old.index(), new.index()), [expected]);
}

#[test]
fn upgrade_risks_in_the_storefront() {
    let own = "app/design/frontend/Teahouse/green/Kettle_Checkout/templates/cart/summary.phtml";
    check(
        |shop| shop.write(SUMMARY, "<p>New</p>"),
        &[&format!("medium upgrade_risk changed {own}")],
    );
    check(
        |shop| shop.write(QUANTITY, "define([], function () { return 1; });"),
        &["medium upgrade_risk changed Teahouse_Loyalty/js/bonus"],
    );
}

/// The target's old signature, its new one, the shop's own method, and the risk's severity.
#[rustfmt::skip]
const SIGNATURES: &[[&str; 4]] = &[
    ["function f(string $x = null)", "function f(?string $x = null)", "function f(string $x = null) {}", "low"],
    ["function f(string $x)", "function f(?string $x)", "function f(string $x) {}", "high"],
    ["function f($x)", "function f($x, $y = 1)", "function f($x) {}", "high"],
    ["function f($x)", "function f($x, $y = 1)", "function f(...$all) { parent::f(...$all); }", "low"],
    ["function f($x)", "function f(int $x)", "function f($x) {}", "low"],
    ["function f()", "function f(): int", "function f() {}", "high"],
    ["function f()", "function f(): ?\\Throwable", "function f(): \\LogicException {}", "low"],
    ["protected function f()", "public function f()", "protected function f() {}", "high"],
    ["function f()", "final function f()", "function f() {}", "high"],
    ["function __construct(A $a)", "function __construct(A $a, B $b = null)", "function __construct(A $a) { parent::__construct($a); }", "low"],
    ["function __construct(A $a)", "function __construct(A $a, B $b)", "function __construct(A $a) { parent::__construct($a); }", "high"],
    ["function __construct(A $a)", "function __construct(A $a, B $b)", "function __construct(...$all) { parent::__construct(...$all); }", "low"],
    ["function __construct(A $a)", "function __construct(B $b, A $a = null)", "function __construct(A $a) { parent::__construct($a); }", "high"],
    ["function f($x)", "function f($x, $y = 1)", "function beforeF($subject, $x) { return [$x]; }", "medium"],
    ["function f($x)", "function f($x, $y)", "function beforeF($subject, $x) { return [$x]; }", "high"],
    ["function f($x)", "function f($x, $y)", "function afterF($subject, $result, $x) { return $result; }", "low"],
    ["function f($x)", "function f($x, $y)", "function aroundF($subject, callable $next, $x) { return $next($x); }", "high"],
    ["function f($x)", "function f($x, $y)", "function aroundF($subject, $next, ...$all) { return $next(...$all); }", "low"],
    ["function f($x, $y)", "function f($x)", "function beforeF($subject, $x, $y) {}", "high"],
    ["function f(A $x)", "function f(B $x)", "function beforeF($subject, A $x) {}", "high"],
    ["function f(int $x)", "function f(string $x)", "function beforeF($subject, int $x) {}", "low"],
    ["function f(): array", "function f(): A", "function afterF($subject, array $result) { return $result; }", "high"],
];

#[test]
fn a_new_signature_is_high_only_if_the_own_method_then_fails() {
    let [old, new] = [0, 1].map(|version| {
        let (shop, mut plugins) = (shop(), String::new());
        for class in ["A", "B"] {
            let source = format!("<?php namespace Kettle\\Shipping; class {class} {{}}");
            shop.write(&format!("vendor/kettle/module-shipping/{class}.php"), source);
        }
        for (n, row @ [_, _, own, _]) in SIGNATURES.iter().enumerate() {
            let (target, class) = (format!(r"Kettle\Shipping\Target{n}"), format!("Own{n:02}"));
            let is_plugin = own.contains("$subject");
            let parent = if is_plugin { String::new() } else { format!(r"extends \{target}") };
            let uses = r"use Kettle\Shipping\{A, B};";
            shop.write(
                &format!("vendor/kettle/module-shipping/Target{n}.php"),
                format!(r"<?php namespace Kettle\Shipping; {uses} class Target{n} {{{}", format_args!("\n{} {{}}\n}}", row[version])),
            );
            shop.write(
                &format!("app/code/Teahouse/Loyalty/{class}.php"),
                format!(r"<?php namespace Teahouse\Loyalty; {uses} class {class} {parent} {{ {own} }}"),
            );
            if is_plugin {
                plugins += &format!(r#"<type name="{target}"><plugin name="own" type="Teahouse\Loyalty\{class}"/></type>"#);
                plugins += "\n";
            }
        }
        add_di(&shop, &plugins).index();
        shop
    });
    let results = results(&old, &new);
    for (n, row) in SIGNATURES.iter().enumerate() {
        let expected = format!(r"{} upgrade_risk changed Teahouse\Loyalty\Own{n:02}::", row[3]);
        assert!(results.iter().any(|it| it.starts_with(&expected)), "{row:?} in {results:#?}");
    }
}
