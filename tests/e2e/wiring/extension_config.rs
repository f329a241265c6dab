//! The kinds of file that extensions bring are merged by what their readers say.

use serde_json::json;

use crate::support::rivals::rows;
use crate::support::sketch::draw;
use crate::support::{Shop, assert_holds};

const FILES: &str = r#"--- Lab_One/Model/Writer.php
class Writer {}
--- Lab_One/etc/feeds.xml
<feed name="teas" writer="Lab\One\Model\Writer"><limits><rows>10</rows></limits>
<field code="sku" store="1">A</field></feed>
--- Lab_Two/etc/feeds.xml
<feed name="teas"><limits><rows>20</rows></limits><field code="sku" store="2">B</field></feed>
<feed name="urns"/>
--- Lab_Two/etc/adminhtml/feeds.xml
<feed name="orders"/>"#;

const BASE: &str = r"\Magento\Framework\Config\Reader\Filesystem";
const IDS: &str = "['/config/feed' => 'name', '/config/feed/(field|x)' => ['code', 'store']]";
const FILE_NAME: &str = r#"<argument name="fileName" xsi:type="string">feeds.xml</argument>"#;
const ID_ARGUMENT: &str = r#"<argument name="idAttributes" xsi:type="array">
<item name="/config/feed" xsi:type="string">name</item>
<item name="/config/feed/field" xsi:type="array">
<item name="a" xsi:type="string">code</item><item name="b" xsi:type="string">store</item></item></argument>"#;

fn reader(members: &str) -> String {
    format!("--- Lab_One/Model/Reader.php\nclass Reader extends {BASE} {{ {members} }}\n")
}

fn constructor(parameters: &str, passed: &str) -> String {
    reader(&format!(
        "const FILE = 'feeds.xml'; function __construct($a, $b, $c, $d{parameters}) \
         {{ parent::__construct($a, $b, $c, $d, {passed}); }}"
    ))
}

fn shop_with(reader: &str) -> Shop {
    let shop = Shop::new();
    draw(draw(&shop, FILES), reader);
    shop
}

#[test]
fn each_way_to_give_the_name_and_the_ids_merges_alike() {
    let di = |element: &str, attributes: &str, arguments: &str| {
        format!(
            "--- Lab_One/etc/di.xml\n<{element} name=\"Lab\\One\\Model\\Reader\" {attributes}>\
             <arguments>{arguments}</arguments></{element}>"
        )
    };
    for way in [
        reader(&format!("protected $_idAttributes = {IDS};")) + &di("type", "", FILE_NAME),
        di("virtualType", &format!("type=\"{}\"", &BASE[1..]), &[FILE_NAME, ID_ARGUMENT].concat()),
        constructor(&format!(", $file = self::FILE, $ids = {IDS}"), "$file, $ids"),
        constructor("", &format!("'feeds.xml', {IDS}")),
    ] {
        let server = shop_with(&way).serve();
        let all = server.column(
            "find_config",
            json!({"query": "feeds.xml", "configType": "extension"}),
            "name",
        );
        assert_eq!(all, ["teas", "teas/sku/1", "teas/sku/2", "urns", "orders"], "{way}");
        let teas = &server.json("find_config", json!({"query": "teas"}))["results"][0];
        assert_eq!(teas["class"], r"Lab\One\Model\Writer");
        let parts = ["limits/rows 20", r"read by Lab\One\Model\Reader"];
        assert_eq!(rows(&teas["parts"], &["kind", "value"]), parts);
        assert_eq!(rows(&teas["losers"], &["what"]), ["limits/rows 10"]);
        assert_holds(&server.text("explain", json!({"name": "urns"})), &["feeds.xml: feed urns"]);
    }
}

#[test]
fn check_reports_what_the_reader_cannot_merge_unless_its_ids_are_unknown() {
    let findings = |passed| {
        let shop = shop_with(&constructor("", passed));
        draw(&shop, "--- Lab_Three/etc/feeds.xml\n<feed name=\"a\"/><feed name=\"b\"/>");
        shop.edit("app/code/Lab/One/etc/feeds.xml", "<feed ", "<feed/><feed ");
        shop.index().run(&["check"]).out
    };
    assert_holds(&findings("'feeds.xml'"), &["unmergeable-xml", "feeds.xml"]);
    assert!(!findings("'feeds.xml', $this->ids()").contains("unmergeable-xml"));
}
