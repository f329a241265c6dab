//! Classes, namespaces and modules.

use super::{refused, renamed};
use crate::support::assert_holds;
use crate::support::club::{self, CLUB};

const CARD: &str = r"Teahouse\Club\Model\Card";

#[test]
fn a_class_takes_along_its_file_its_generated_names_and_its_xml() {
    let outcome = renamed(
        &club::shop(),
        CARD,
        r"Teahouse\Club\Model\Pass",
        &[
            ("Model/Pass.php", &["class Pass implements"]),
            ("Model/GoldCard.php", &["extends Pass"]),
            (
                "Model/Desk.php",
                &[
                    "PassFactory $cards",
                    "@return Pass",
                    "new Pass(",
                    r"'Teahouse\\Club\\Model\\Pass'",
                ],
            ),
            ("Block/Badge.php", &[r"use Teahouse\Club\Model\Pass;", "private Pass $card"]),
            ("etc/di.xml", &[r#"type="Teahouse\Club\Model\Pass""#, r"Model\Pass\Proxy"]),
            ("etc/queue_consumer.xml", &[r"Model\Pass::addStamp"]),
            ("view/frontend/templates/badge.phtml", &[r"\Teahouse\Club\Model\Pass $card"]),
        ],
    );
    assert_holds(&outcome.out, &["rename from", "Model/Card.php", "-class Card", "+class Pass"]);
    assert_holds(&outcome.err, &["not proved", "phpstan.neon:2"]);
}

#[test]
fn a_move_imports_the_neighbours_and_a_move_back_takes_that_out() {
    let shop = club::shop();
    renamed(
        &shop,
        CARD,
        r"Teahouse\Club\Cards\Card",
        &[
            (
                "Cards/Card.php",
                &["namespace Teahouse\\Club\\Cards;", "\n\nuse Teahouse\\Club\\Model\\Stamp;\n\n"],
            ),
            ("Model/GoldCard.php", &["Model;\n\nuse Teahouse\\Club\\Cards\\Card;\n\nclass"]),
            (
                "Model/Desk.php",
                &["use Teahouse\\Club\\Cards\\Card;\nuse Teahouse\\Club\\Cards\\CardFactory;"],
            ),
        ],
    );
    let moved = "app/code/Teahouse/Loyalty/Resolver/Stamps.php";
    let graphql = r#""Teahouse\\Loyalty\\Resolver\\Stamps""#;
    renamed(
        &shop,
        r"Teahouse\Club\Resolver\Stamps",
        r"Teahouse\Loyalty\Resolver\Stamps",
        &[(moved, &[r"namespace Teahouse\Loyalty\Resolver;"]), ("etc/schema.graphqls", &[graphql])],
    );
}

#[test]
fn a_new_name_that_a_file_uses_for_another_class_gets_an_alias() {
    let imports =
        [r"use Teahouse\Club\Model\Template as Card;", "extends Template", "private Card $card"];
    renamed(&club::shop(), CARD, r"Teahouse\Club\Model\Template", &[("Block/Badge.php", &imports)]);
}

#[test]
fn a_namespace_moves_with_its_folder_or_into_another() {
    let shop = club::shop();
    shop.write(&format!("{CLUB}/Model/stamp.png"), [0, 1]);
    let xml: &[&str] = &[r"Club\Cards\Card\Proxy", r"Club\Cards\Virtual\Trial"];
    renamed(
        &shop,
        r"Teahouse\Club\Model",
        r"Teahouse\Club\Cards",
        &[
            ("Cards/Card.php", &[r"namespace Teahouse\Club\Cards;"]),
            ("Cards/stamp.png", &[]),
            ("etc/di.xml", xml),
        ],
    );
    let inner = [("Plugin/Card/Doubler.php", &[r"namespace Teahouse\Club\Plugin\Card;"][..])];
    renamed(&shop, r"Teahouse\Club\Plugin\", r"Teahouse\Club\Plugin\Card\", &inner);
}

#[test]
fn a_short_name_that_still_fits_keeps_its_letter_case() {
    let shop = club::shop();
    shop.edit(&format!("{CLUB}/Block/Badge.php"), "private Card", "private CARD");
    let kept = [("Block/Badge.php", &[r"Cards\Card;", "private CARD"][..])];
    renamed(&shop, r"Teahouse\Club\Model\", r"Teahouse\Club\Cards\", &kept);
}

#[test]
fn a_module_takes_along_its_ids_and_its_folders_in_themes() {
    let theme = "app/design/frontend/Teahouse/green/Oolong_Guild/templates/badge.phtml";
    let outcome = renamed(
        &club::shop(),
        "Teahouse_Club",
        "Oolong_Guild",
        &[
            ("app/etc/config.php", &["'Oolong_Guild' => 1"]),
            ("app/code/Oolong/Guild/registration.php", &["'Oolong_Guild'"]),
            ("app/code/Oolong/Guild/Model/Card.php", &[r"namespace Oolong\Guild\Model;"]),
            ("app/code/Oolong/Guild/etc/acl.xml", &["Oolong_Guild::cards"]),
            (
                "app/code/Oolong/Guild/view/frontend/templates/badge.phtml",
                &["Oolong_Guild/js/badge"],
            ),
            (
                "app/code/Oolong/Guild/view/frontend/layout/default.xml",
                &["Oolong_Guild::badge.phtml"],
            ),
            (theme, &[]),
        ],
    );
    assert_holds(&outcome.err, &["beyond the code", "setup_module"]);
}

#[test]
fn a_package_of_the_shops_own_is_judged_as_composer_will_load_it() {
    let shop = club::shop();
    std::fs::create_dir(shop.root.join("vendor/teahouse")).unwrap();
    std::fs::rename(shop.root.join(CLUB), shop.root.join("vendor/teahouse/club")).unwrap();
    let autoload = r#"{"psr-4": {"Teahouse\\Club\\": ""}, "files": ["registration.php"]}"#;
    let manifest = format!(r#"{{"name": "teahouse/club", "autoload": {autoload}}}"#);
    shop.write("vendor/teahouse/club/composer.json", manifest);
    let rule = r"'Teahouse\\Club\\' => array($vendorDir . '/teahouse/club'),";
    shop.write("vendor/composer/autoload_psr4.php", format!("<?php\nreturn array(\n{rule}\n);"));
    let own = ["--own", "vendor/teahouse", "--own", "app"];
    let outcome = shop.run(&[&["rename", "Teahouse_Club", "Oolong_Guild"], &own[..]].concat());
    let outcome = outcome.succeeds();
    assert_holds(&outcome.out, &["composer.json", r"Oolong\\Guild\\"]);
    assert_holds(&outcome.err, &["composer dump-autoload"]);
}

#[test]
fn it_refuses_with_the_reason() {
    let shop = club::shop();
    let user = "<?php\nnamespace Kettle\\Checkout;\nclass Stamped extends \\Teahouse\\Club\\Model\\Stamp {}\n";
    shop.write("vendor/kettle/module-checkout/Stamped.php", user);
    refused(
        &shop,
        &[
            [CARD, "Desk", "is taken: it is declared in"],
            [CARD, "DeskFactory", "Magento generates it from"],
            [CARD, "List", "PHP reserves"],
            [CARD, "../Card;", "is no class name"],
            [CARD, r"Nobody\Owns\This", "no module of the shop's own"],
            [r"Teahouse\Club\Model\CardFactory", "Maker", "Magento generates"],
            [r"Teahouse\Club\Model\Card\Proxy", r"Teahouse\Club\Lazy", "Magento generates"],
            [r"Kettle\Checkout\Model\Cart", "Basket", "a dependency declares"],
            [r"Teahouse\Club\Model\Stamp", "Seal", "vendor/kettle/module-checkout/Stamped.php:3"],
            [r"Teahouse\Club\Controller\Card\Show", "View", "more than the name would change"],
            [r"Teahouse\Club\", r"Teahouse\Guild", "from Teahouse_Club"],
            ["Teahouse_Club", "Teahouse_Loyalty", "is taken"],
            ["Kettle_Catalog", "Kettle_Shelf", "a dependency declares"],
            ["no_such_thing", "other", "Unknown name"],
        ],
    );
}
