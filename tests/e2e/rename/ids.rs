//! Virtual types, events, blocks, templates, ACL resources and config paths.

use super::{refused, renamed};
use crate::support::assert_holds;
use crate::support::club::{self, CLUB};

const LAYOUT: &str = "view/frontend/layout/default.xml";

#[test]
fn a_virtual_type_follows_into_objects_and_pools() {
    let shop = club::shop();
    let xml: &[&str] =
        &[r#"name="ClubTinyCard""#, r#""object">ClubTinyCard<"#, r#""string">ClubTinyCard<"#];
    renamed(&shop, "ClubSmallCard", "ClubTinyCard", &[("etc/di.xml", xml)]);
    let new = r"Teahouse\Club\Model\Virtual\Taster";
    renamed(&shop, r"Teahouse\Club\Model\Virtual\Trial", new, &[("etc/di.xml", &[new, new])]);
}

#[test]
fn an_event_follows_through_a_constant() {
    let new = "club_card_given";
    renamed(
        &club::shop(),
        "club_card_issued",
        new,
        &[("Model/Desk.php", &[new]), ("etc/events.xml", &[new])],
    );
}

#[test]
fn a_block_follows_into_layouts_and_its_parents_template() {
    let layout: &[&str] = &[r#"name="club.seal""#, r#"after="club.seal""#];
    let holding =
        [(LAYOUT, layout), ("view/frontend/templates/badge.phtml", &["getChildHtml('club.seal')"])];
    assert_holds(
        &renamed(&club::shop(), "club.stamp", "club.seal", &holding).err,
        &["the database"],
    );
}

#[test]
fn a_template_moves_in_the_module_and_in_themes() {
    let shop = club::shop();
    renamed(
        &shop,
        "Teahouse_Club::badge.phtml",
        "Teahouse_Club::card/pin.phtml",
        &[
            ("view/frontend/templates/card/pin.phtml", &[]),
            ("app/design/frontend/Teahouse/green/Teahouse_Club/templates/card/pin.phtml", &[]),
            (LAYOUT, &[r#"template="Teahouse_Club::card/pin.phtml""#]),
            ("Block/Badge.php", &["$_template = 'card/pin.phtml'"]),
        ],
    );
    let knockout = [("view/frontend/web/js/badge.js", &["'Teahouse_Club/pin'"][..])];
    renamed(
        &shop,
        "Teahouse_Club::template/badge.html",
        "Teahouse_Club::template/pin.html",
        &knockout,
    );
}

#[test]
fn an_acl_resource_leaves_the_menu_item_of_its_name() {
    let new = "Teahouse_Club::passes";
    let outcome = renamed(
        &club::shop(),
        "Teahouse_Club::cards",
        new,
        &[
            ("etc/acl.xml", &[new]),
            ("etc/webapi.xml", &[new]),
            ("etc/adminhtml/system.xml", &[new]),
            ("etc/adminhtml/menu.xml", &[r#"id="Teahouse_Club::cards""#, new]),
        ],
    );
    assert_holds(&outcome.err, &["authorization_rule"]);
    assert!(!outcome.err.contains("not proved"), "{outcome:#?}");
}

#[test]
fn a_config_path_follows_into_fields_defaults_and_joined_strings() {
    let shop = club::shop();
    let locked =
        "'system' => ['default' => ['club' => ['cards' => [\n'enabled' => 1]]]],\n'modules'";
    shop.edit("app/etc/config.php", "'modules'", locked);
    let outcome = renamed(
        &shop,
        "club/cards/enabled",
        "club/cards/active",
        &[
            ("etc/config.xml", &["<active>1</active>", "<enabled>0</enabled>"]),
            (
                "etc/adminhtml/system.xml",
                &[r#"<field id="active""#, r#"<depends><field id="active">"#],
            ),
            ("Model/Desk.php", &["'club/cards/active'", "self::GROUP . '/active'"]),
            (LAYOUT, &[r#"ifconfig="club/cards/active""#]),
            ("app/etc/config.php", &["'active' => 1"]),
        ],
    );
    assert_holds(&outcome.err, &["core_config_data"]);
}

#[test]
fn it_refuses_with_the_reason() {
    let shop = club::shop();
    let joined = "$this->events->dispatch('club_card' . '_issued');\n        return $card;";
    shop.edit(&format!("{CLUB}/Model/Desk.php"), "return $card;", joined);
    let gateway = "<default><payment><stamps><can_void>1</can_void></stamps></payment>";
    shop.edit(&format!("{CLUB}/etc/config.xml"), "<default>", gateway);
    refused(
        &shop,
        &[
            ["club_card_issued", "club_card_given", "in a way that cannot follow"],
            ["club_card_issued", "checkout_order_placed", "already"],
            ["checkout_order_placed", "order_made", "a dependency declares"],
            ["club.stamp", "club.badge", "is taken"],
            ["cart.summary", "cart.total", "a dependency names"],
            ["Kettle_Checkout::cart/summary.phtml", "sum.phtml", "a dependency declares"],
            ["Teahouse_Club::badge.phtml", "../../x.phtml", "is no template name"],
            ["Magento_Backend::admin", "root", "a dependency names"],
            ["payment/stamps/can_void", "payment/stamps/voids", "by a method's code"],
            ["club/cards/enabled", "club/cards/title", "already"],
            ["club/cards/enabled", "club/other/enabled", "only its last part can change"],
        ],
    );
}
