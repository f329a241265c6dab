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
        &[r"high upgrade_risk changed Teahouse\Loyalty\Model\RoundedTotals::calculate"],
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
        &[r"high upgrade_risk changed Teahouse\Loyalty\Observer\AwardPoints"],
    );
    assert_holds(&text, &["now required", "+ rank(): int"]);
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
