//! Shops as people really keep and save them: each gives the clean answers, or says why not.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::sketch::draw;
use crate::support::{Server, Shop, assert_holds, config, copy_tree, fixture};

const LOYALTY_DI: &str = "app/code/Teahouse/Loyalty/etc/di.xml";
const SHIPPING: &str = "vendor/kettle/module-shipping";
const FLAT_RATE: &str = r"Kettle\Shipping\Model\Carrier\FlatRate";

/// The results of one question of each kind, with their places.
fn wiring(server: &Server) -> String {
    let questions = [
        ("find_preference", json!({ "interfaceName": "CarrierInterface" })),
        ("find_plugin", json!({ "targetClass": "CarrierInterface" })),
        ("find_di_wiring", json!({ "className": "MemberDiscount" })),
        ("find_implementors", json!({ "interfaceName": "CarrierInterface" })),
        ("find_observer", json!({ "eventName": "checkout_order_placed" })),
    ];
    let results = questions.map(|(tool, question)| server.json(tool, question)["results"].take());
    format!("{:#}", Value::from(results.to_vec()))
}

#[track_caller]
fn assert_clean(shop: Shop) -> Server {
    let server = shop.serve();
    assert_eq!(wiring(&server), wiring(fixture()));
    server
}

/// Saves each file whose name has one of `endings` in another way.
fn resave(folder: &Path, endings: &[&str], save: &dyn Fn(String) -> Vec<u8>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            resave(&path, endings, save);
        } else if endings.iter().any(|ending| path.to_string_lossy().ends_with(ending)) {
            fs::write(&path, save(fs::read_to_string(&path).unwrap())).unwrap();
        }
    }
}

fn resaved(endings: &[&str], save: impl Fn(String) -> Vec<u8>) -> Shop {
    let shop = Shop::new();
    resave(&shop.root, endings, &save);
    shop
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| c as u8).collect()
}

fn percent(server: &Server) -> String {
    server.column("find_di_wiring", json!({ "className": "MemberDiscount" }), "value").concat()
}

#[test]
fn marks_and_line_ends_move_no_line() {
    let marked = [".xml", "registration.php", "config.php"];
    assert_clean(resaved(&marked, |text| format!("\u{feff}{text}").into()));
    assert_clean(resaved(&[".xml", ".php"], |text| text.replace('\n', "\r\n").into()));
}

#[test]
fn files_are_read_in_their_encoding() {
    let declared = |text: String, encoding: &str| {
        let text = text.replacen("?>", &format!(r#" encoding="{encoding}"?>"#), 1);
        text.replace(r#""number">10"#, r#""string">Été"#)
    };
    let utf16 = |text| {
        let text = format!("\u{feff}{}", declared(text, "UTF-16"));
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    assert_eq!(percent(&resaved(&["di.xml"], utf16).serve()), "Été");
    let shop = resaved(&["di.xml"], |text| latin1(&declared(text, "ISO-8859-1")));
    assert_eq!(percent(&shop.serve()), "Été");
    assert_clean(resaved(&[".php"], |text| {
        latin1(&text.replacen("<?php", "<?php /* Müller */", 1))
    }));
}

#[test]
fn xml_may_be_spelled_freely() {
    assert_clean(resaved(&["di.xml", "events.xml"], |text| {
        let text = text.replace(r#"="Kettle"#, r#" = "\Kettle"#).replace(r"\Plugin", "&#92;Plugin");
        let dead =
            r#"<!-- <preference for="Kettle\Shipping\Api\CarrierInterface" type="Gone"/> -->"#;
        text.replace("</config>", &format!("{dead}</config>")).replace('"', "'").into()
    }));
}

#[test]
fn a_value_is_trimmed_and_decoded_once() {
    let spellings = [
        ("\n <![CDATA[a &amp; <b>]]>\n", "a &amp; <b>"),
        ("a &amp; &lt;&#98;&#xE9;&gt;", "a & <bé>"),
        ("<!-- old -->\n\t a  b ", "a  b"),
    ];
    for (written, read) in spellings {
        let shop = Shop::new();
        shop.edit(LOYALTY_DI, r#""number">10"#, &format!(r#""string">{written}"#));
        assert_eq!(percent(&shop.serve()), read);
    }
}

#[test]
fn a_file_that_is_no_sound_xml_is_left_out_and_answers_warn_of_it() {
    let sound = fs::read_to_string(Shop::new().root.join(LOYALTY_DI)).unwrap();
    let entities = r#"<!DOCTYPE config [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><config "#;
    let faulty = [
        sound.replace("</config>", ""),
        sound.replace("</config>", "this & that</config>"),
        sound.replace("</config>", "<<<<<<< HEAD\n=======\n>>>>>>> topic\n</config>"),
        sound.replace("<config ", entities).replace(">10<", ">&b;<"),
        format!("\n{sound}"),
        String::new(),
        config(&("<item>".repeat(30_000) + &"</item>".repeat(30_000))),
    ];
    for text in faulty {
        let shop = Shop::new();
        shop.write(LOYALTY_DI, text);
        let server = shop.serve();
        let answer = server.text("find_plugin", json!({ "targetClass": "CarrierInterface" }));
        assert_holds(&answer, &["Warning: ", LOYALTY_DI, "No plugin runs"]);
        assert_holds(&server.text("validate_config", json!({})), &["invalid-xml", LOYALTY_DI]);
    }
}

#[test]
fn subtypes_are_found_in_any_php() {
    let (nest, long) =
        ("[".repeat(30_000) + &"]".repeat(30_000), ["Long".repeat(45).as_str(); 3].join("/"));
    let sketch = format!(
        r"--- Lab_One/Grouped.php
use Kettle\Shipping\{{Api\CarrierInterface, Model\Carrier\FlatRate as Base,}};
class Grouped extends Base {{}}
--- Lab_One/Relative.php
use function Kettle\Grouped;
class Relative extends namespace\Grouped {{}}
--- Lab_One/Modern.php
class Modern extends Grouped {{
    public const string UNIT = 'cent';
    public private(set) int $calls = 0;
    public string $title {{ get => ucfirst($this->title); }}
}}
--- Lab_One/Band.php
enum Band: int implements \Kettle\Shipping\Api\CarrierInterface {{ case Low = 1; }}
--- Lab_One/Bundle.php
<?php namespace Lab\One {{ if (true) {{ class Bundle extends Grouped {{}} }} }}
namespace {{ class Lab_Old extends \{FLAT_RATE} {{}} }}
--- Lab_One/Broken.php
class Broken extends Grouped {{ function run() {{ $a = ; }} }}
--- Lab_One/Nest.php
class Nest {{ const TREE = {nest}; }}
--- Lab_One/{long}/A.php
class A extends \Lab\One\Grouped {{}}
--- Lab_One/{long}/B.php
class B extends \Lab\One\Grouped {{}}"
    );
    let shop = Shop::new();
    draw(&shop, &sketch).write("app/code/Lab/One/Encoded.php", b"<?php\0\0\xff\xfe\x01");
    let server = shop.serve();
    let found =
        server.column("find_implementors", json!({ "interfaceName": "CarrierInterface" }), "class");
    let mut found: Vec<&str> = found.iter().map(|name| name.rsplit('\\').next().unwrap()).collect();
    found.sort_unstable();
    let all = [
        "A", "B", "Band", "Broken", "Bundle", "FlatRate", "Grouped", "Lab_Old", "Modern",
        "Relative",
    ];
    assert_eq!(found, all);
    let stats = server.text("stats", json!({}));
    assert!(stats.contains("Broken.php") && stats.contains("Encoded.php"), "{stats}");
}

#[test]
fn a_module_may_lie_in_any_layout() {
    for folder in ["app/code/Kettle/Shipping", "vendor/kettle/module-shipping/src"] {
        let shop = Shop::new();
        fs::rename(shop.root.join(SHIPPING), shop.beside("moved")).unwrap();
        copy_tree(&shop.beside("moved"), &shop.root.join(folder));
        assert_eq!(wiring(&shop.serve()).replace(folder, SHIPPING), wiring(fixture()));
    }
}

#[test]
fn a_lone_extension_is_not_blamed_for_what_it_lacks() {
    let (whole, lone) = (Shop::new(), Shop::empty());
    copy_tree(&whole.root.join("app/code/Teahouse/Loyalty"), &lone.root);
    lone.index().run(&["check", "--all"]).succeeds();
    let question = json!({ "targetClass": r"Kettle\Checkout\Model\Cart::getSubtotal" });
    assert_eq!(lone.serve().column("find_plugin", question, "name"), ["member_discount"]);
}

#[test]
fn what_lies_around_a_shop_changes_nothing() {
    let mut shop = Shop::new();
    let stale =
        fs::read_to_string(shop.root.join(SHIPPING).join("Model/Carrier/FlatRate.php")).unwrap();
    for folder in ["generated/code", "var/backup", "pub/static", "vendor/magento/magento2-base/lib"]
    {
        shop.write(&format!("{folder}/Stale.php"), stale.replace("FlatRate", "Stale"));
    }
    shop.write(".git/HEAD", "ref: refs/heads/main\n").write(".gitignore", "/vendor/\n");
    let root = shop.beside("var/node_modules/.old sites/Ünï's 店 [2]");
    copy_tree(&shop.root, &root);
    shop.root = root;
    let server = assert_clean(shop);
    assert_eq!(server.json("find_class", json!({ "className": "Stale" }))["total"], 0);
}

#[cfg(unix)]
#[test]
fn links_lead_to_a_package_once_and_never_in_a_circle() {
    let shop = Shop::new();
    let link = |target: &Path, path: &str| {
        std::os::unix::fs::symlink(target, shop.root.join(path)).unwrap()
    };
    fs::rename(shop.root.join(SHIPPING), shop.beside("checkout")).unwrap();
    link(&shop.beside("checkout"), SHIPPING);
    link(&shop.root, "app/code/Teahouse/Loyalty/roundabout");
    link(Path::new("Itself.php"), "app/code/Teahouse/Loyalty/Itself.php");
    link(Path::new("../../nowhere"), "vendor/kettle/module-gone");
    assert_clean(shop);
}

/// A reader that looked along the whole run from each blank would take minutes.
#[test]
fn long_runs_of_blanks_are_read_once() {
    let (spaces, lines) = (" ".repeat(200_000), "\n".repeat(200_000));
    let pot = format!(
        "<?php namespace Lab\\Tea; class Pot {{
            /** @return Cup|{spaces}Mug poured */ function pour() {{}}
            function serve() {{ $this->pour()->lift(); }}
        }}
        class Mug {{ function lift() {{}} }}"
    );
    let test = format!(
        "<?php class PotTest {{
            function testPour() {{ echo <<<END{lines}text\n  END; new \\Lab\\Tea\\Pot(); }}
        }}"
    );
    let shop = Shop::new();
    shop.add_module("Lab_Tea", &[("Pot.php", &pot), ("Test/Unit/PotTest.php", &test)]);
    let server = shop.serve();
    let callers = server.text("find_callers", json!({ "methodName": "Mug::lift" }));
    assert_holds(&callers, &["Pot::serve"]);
    assert_holds(&server.text("find_test", json!({ "className": r"Lab\Tea\Pot" })), &["PotTest"]);
}
