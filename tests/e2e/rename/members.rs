//! Methods and the parameters of constructors.

use super::{refused, renamed};
use crate::support::sketch::draw;
use crate::support::{assert_holds, club};

#[test]
fn a_method_takes_along_its_interface_its_plugins_and_its_xml() {
    let outcome = renamed(
        &club::shop(),
        r"Teahouse\Club\Model\GoldCard::addStamp",
        r"Teahouse\Club\Model\GoldCard::punch",
        &[
            ("Api/CardInterface.php", &["function punch("]),
            ("Model/Card.php", &["function punch("]),
            ("Model/GoldCard.php", &["function punch(", "parent::punch("]),
            ("Model/Desk.php", &["$card->punch(", "$anything->addStamp(", "$album->addStamp("]),
            ("Model/Album.php", &["function addStamp("]),
            ("Plugin/Doubler.php", &["function afterPunch("]),
            ("etc/webapi.xml", &[r#"method="punch""#]),
            ("etc/crontab.xml", &[r#"method="punch""#]),
            ("etc/queue_consumer.xml", &["Card::punch"]),
        ],
    );
    assert_holds(&outcome.err, &["not proved", "Model/Desk.php", "$anything->addStamp()"]);
    assert_eq!(outcome.err.matches("not proved").count(), 1, "{outcome:#?}");
}

#[test]
fn a_layout_action_follows_its_method() {
    let layout = [("view/frontend/layout/default.xml", &[r#"<action method="glow""#][..])];
    renamed(&club::shop(), r"Teahouse\Club\Block\Badge::shine", "Badge::glow", &layout);
}

#[test]
fn a_parameter_takes_along_all_that_gives_it_by_name() {
    let argument = r#"<argument name="capacity""#;
    renamed(
        &club::shop(),
        r"Teahouse\Club\Model\Card::$slots",
        r"Teahouse\Club\Model\Card::$capacity",
        &[
            (
                "Model/Card.php",
                &[
                    "@param int $capacity",
                    "protected int $capacity",
                    "\"$capacity slots\", '$slots'",
                    "$this->capacity",
                ],
            ),
            (
                "Model/GoldCard.php",
                &["int $capacity", "__construct(capacity: $capacity)", "$this->capacity"],
            ),
            ("Model/Desk.php", &["create(['capacity' => 3])", "new Card(capacity: 4)"]),
            ("Model/Album.php", &["int $slots"]),
            (
                "etc/di.xml",
                &[argument, argument, argument, r#"Album">"#, r#"<argument name="slots""#],
            ),
        ],
    );
}

#[test]
fn the_argument_of_a_virtual_type_does_not_reach_the_subtypes_of_its_class() {
    let shop = club::shop();
    let arguments =
        r#"<arguments><argument name="slots" xsi:type="number">1</argument></arguments>"#;
    let parent = r"Magento\Framework\DataObject";
    let data = format!(r#"<virtualType name="Plain" type="{parent}">{arguments}</virtualType>"#);
    shop.edit("vendor/kettle/module-checkout/etc/di.xml", "</config>", &(data + "</config>"));
    let badge = format!("{}/Block/Badge.php", club::CLUB);
    shop.edit(&badge, "private Card $card", "private Card $card, int $slots = 0");
    renamed(&shop, "Badge::$slots", "Badge::$rows", &[("Block/Badge.php", &["int $rows"])]);
}

#[test]
fn a_preference_counts_for_a_factory_and_not_for_new() {
    let shop = club::shop();
    let preference =
        r#"<preference for="Teahouse\Club\Model\Tin" type="Teahouse\Club\Model\Jar"/>"#;
    shop.edit(
        &format!("{}/etc/di.xml", club::CLUB),
        "</config>",
        &format!("{preference}</config>"),
    );
    let sketch = "
--- Teahouse_Club/Model/Tin.php
class Tin { public function __construct(int $size = 0) {} }
--- Teahouse_Club/Model/Jar.php
class Jar extends Tin {
    public function __construct(int $size = 0) { parent::__construct(size: $size); }
    public function more(TinFactory $tins) { return [new Tin(size: 1), $tins->create(['size' => 2])]; }
}";
    let pieces = ["__construct(size: $width)", "new Tin(size: 1)", "create(['width' => 2])"];
    renamed(draw(&shop, sketch), "Jar::$size", "Jar::$width", &[("Model/Jar.php", &pieces)]);
}

#[test]
fn it_refuses_with_the_reason() {
    refused(
        &club::shop(),
        &[
            ["Card::addStamp", "count", "has a method count already"],
            ["Card::count", "size", "PHP declares Countable::count"],
            ["Card::__construct", "make", "PHP calls"],
            ["Card::addStamp", "Album::punch", "stays in its class"],
            ["AwardPoints::execute", "run", "a dependency declares"],
            ["Doubler::afterAddStamp", "later", "more than the name would change"],
            ["Card::$slots", "title", "has a variable $title already"],
            ["Card::$slots", "stamps", "has a property $stamps already"],
            ["Card::$slots", "this", "PHP reserves"],
        ],
    );
}
