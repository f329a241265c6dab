//! What Magento and PHP find by a name that no file spells.

use super::{refused, renamed};
use crate::support::sketch::draw;
use crate::support::{Shop, assert_holds, club};

const SKETCH: &str = r#"
--- vendor/magento/framework/Model/ResourceModel/AbstractResource.php
<?php
namespace Magento\Framework\Model\ResourceModel;
abstract class AbstractResource {}
--- Teahouse_Club/Model/ResourceModel/Card.php
class Card extends \Magento\Framework\Model\ResourceModel\AbstractResource {}
--- Teahouse_Club/Model/ResourceModel/Card/Collection.php
class Collection {}
--- Teahouse_Club/Setup/Recurring.php
class Recurring {}
--- Teahouse_Club/Setup/Patch/Data/AddCards.php
class AddCards {}
--- Teahouse_Club/Model/Colours.php
class Colours extends \Magento\Framework\DataObject
{
    public function __construct(array $data = []) { parent::__construct($data); }
    public function toOptionArray() { return ["Teahouse\Club\Model\Stamp", strlen('')]; }
}
--- Teahouse_Club/etc/widget.xml
<?xml version="1.0"?>
<widgets><widget id="badge"><parameters><parameter name="colour" source_model="Teahouse\Club\Model\Colours"/></parameters></widget></widgets>
--- Teahouse_Club/Text/Ruler.php
function strlen($text) { return 1; }
class Ruler {}
--- Teahouse_Club/Model/Tin.php
class Tin
{
    public function __construct(int $size, private int $depth) { $this->height = 1; }
    public static function small() { return new static(size: 1, depth: 1); }
}
--- Teahouse_Club/Model/Jar.php
class Jar extends Tin { public function __construct(int $size) { echo ${'size'}; } }
"#;

fn shop() -> Shop {
    let shop = club::shop();
    draw(&shop, SKETCH);
    shop
}

#[test]
fn a_collection_follows_its_resource_model() {
    let [old, new] = ["Card", "Pass"].map(|it| format!(r"Teahouse\Club\Model\ResourceModel\{it}"));
    let namespace = format!("namespace {new};");
    renamed(&shop(), &old, &new, &[("Model/ResourceModel/Pass/Collection.php", &[&namespace])]);
}

#[test]
fn what_would_not_be_found_again_is_refused() {
    refused(
        &shop(),
        &[
            [r"Teahouse\Club\Model\ResourceModel\Card\Collection", "Cards", "a model finds"],
            [r"Teahouse\Club\Model\ResourceModel\Card\", "Cards", "a model finds"],
            [r"Teahouse\Club\Setup\Recurring", "Always", "setup runs"],
            [r"Teahouse\Club\Setup\Patch\Data\", "Rows", "setup runs"],
            [r"Teahouse\Club\Block\Badge", r"Teahouse\Loyalty\Block\Badge", "is looked for in"],
            [r"Teahouse\Club\Block\Badge", r"Teahouse\Club\Ui\Badge", "is looked for in"],
            ["Colours::toOptionArray", "options", "source model"],
            ["Colours::$data", "values", "gives `data` by name"],
        ],
    );
}

#[test]
fn what_php_would_read_otherwise_is_refused() {
    refused(
        &shop(),
        &[
            [r"Teahouse\Club\Model\", "block", "only in its case"],
            [r"Teahouse\Club\Model\Album", r"Teahouse\Club\block\Album", "only in its case"],
            ["Teahouse_Club", "TeaHouse_Guild", "only in its case"],
            [r"Teahouse\Club\Model\Stamp", r"Teahouse\Club\tools\Stamp", "an escape"],
            [r"Teahouse\Club\Model\Colours", r"Teahouse\Club\Text\Colours", "would come to mean"],
            [r"Teahouse\Club\Text\Ruler", r"Teahouse\Club\Model\Ruler", "also declares"],
            ["Tin::$size", "width", "to another constructor"],
            ["Tin::$depth", "height", "has a property $height already"],
            ["Jar::$size", "width", "by their names"],
        ],
    );
}

#[test]
fn a_path_into_a_moved_folder_and_a_name_under_stars_are_listed() {
    let shop = shop();
    let starter = "<?php\nrequire __DIR__ . '/Text/Ruler.php';\n$password = 'ClubSmallCard';\n";
    shop.write("app/code/Teahouse/Club/start.php", starter);
    let moved = shop.run(&["rename", r"Teahouse\Club\Text\", r"Teahouse\Club\Words\"]).succeeds();
    assert_holds(&moved.err, &["Club/start.php:2"]);
    let starred = shop.run(&["rename", "ClubSmallCard", "ClubTinyCard"]).succeeds();
    assert_holds(&starred.err, &["Club/start.php:3"]);
    assert!(!starred.err.contains("password = 'Club"), "{}", starred.err);
}
