//! Text answers say each thing once, and what they leave out can still be asked for.

use std::sync::LazyLock;

use itertools::Itertools;
use serde_json::json;

use crate::support::sketch::draw;
use crate::support::{Server, Shop, assert_holds, config};

const STOCK: &str = "vendor/magento/module-backend";
const STOCK_READERS: usize = 12;

/// A key that classes of Magento and of the shop read, and a setting that the shop saves.
static SERVER: LazyLock<Server> = LazyLock::new(|| {
    let shop = Shop::new();
    for n in 0..STOCK_READERS {
        let class = format!(
            "<?php\nnamespace Magento\\Backend\\Model;\nclass Taster{n:02} {{\n\
             public function taste($cup) {{\n$cup->getAroma();\n$cup->getAroma();\n}}\n}}\n"
        );
        shop.write(&format!("{STOCK}/Model/Taster{n:02}.php"), class);
    }
    draw(
        &shop,
        r#"
--- Lab_Tea/Nose.php
class Nose {
    /**
     * Smells it.
     *
     * @param object $cup
     */
    public function smell($cup)
    {
        if ($cup) {

            return $cup->getAroma();
        }
    }
    public function remember($writer) { $writer->save('tea/nose/last', 'smoke'); }
}
--- Lab_Tea/Guest.php
class Guest {
    public function leave(Nose $nose) { $nose->remember(null); }
    public function tip($db, $select) {
        $db->query('UPDATE ' . $db->getTableName('cup') . ' SET tip_amount = 1');
        $select->columns(['tip_amount' => 'a.b']);
        $db->query($select->crossUpdateFromSelect('cup'));
    }
    public function tidy($db, $sql) { $db->query($sql . $db->getTableName('cup')); }
}
--- Lab_Tea/etc/config.xml
<default><tea><nose><last>none</last></nose></tea></default>
--- Lab_Tea/etc/db_schema.xml
<table name="cup"><column name="tip_amount" xsi:type="int"/><column name="created_at" xsi:type="int"/></table>
<table name="saucer"><column name="colour" xsi:type="int"/></table>"#,
    );
    shop.serve()
});

#[test]
fn stock_rows_are_short_and_the_rest_are_a_call_away() {
    let text = SERVER.text("trace_data_flow", json!({"attributeKey": "aroma"}));
    let parts = [
        "\n  Nose::smell: getAroma() @ app/code/Lab/Tea/Nose.php:13\n",
        "  ~Backend\\Model\\Taster00::taste:5,6: getAroma()\n",
        "... 18 more; pass offset=7\nKey: ",
    ];
    assert_holds(&text, &parts);
    let rest = SERVER.text("trace_data_flow", json!({"attributeKey": "aroma", "offset": 7}));
    let both = text + &rest;
    assert!((0..STOCK_READERS).all(|n| both.matches(&format!("Taster{n:02}")).count() == 1));
}

#[test]
fn a_namespace_is_the_module_s_and_not_a_guess_from_its_package() {
    let (shop, folder) = (Shop::new(), "vendor/magento/module-saas-common");
    let registration = r"<?php \Magento\Framework\Component\ComponentRegistrar::register('module', 'Magento_SaaSCommon', __DIR__);";
    shop.write(&format!("{folder}/registration.php"), registration);
    shop.write(
        &format!("{folder}/etc/module.xml"),
        config(r#"<module name="Magento_SaaSCommon"/>"#),
    );
    shop.edit("app/etc/config.php", "'Teahouse_GiftWrap' => 0", "'Magento_SaaSCommon' => 1");
    for n in 0..4 {
        let class = format!(
            "<?php\nnamespace Magento\\SaaSCommon\\Model;\n\
             class Feed{n} {{ function send() {{ $this->submit(); }} function submit() {{}} }}\n"
        );
        shop.write(&format!("{folder}/Model/Feed{n}.php"), class);
    }
    let text = shop.serve().text("find_callers", json!({"methodName": "submit"}));
    assert_holds(&text, &[r"~SaaSCommon\Model\Feed3::send:3"]);
    assert!(!text.contains("Saas"), "{text}");
}

#[test]
fn tools_take_the_short_names_of_answers() {
    let file = format!("{STOCK}/Model/Taster03.php");
    for path in [r"~Backend\Model\Taster03::taste:5,6", "~backend/Model/Taster03.php"] {
        assert_eq!(SERVER.column("read", json!({"path": path}), "file"), [&*file]);
    }
    let answer = SERVER.json("explain", json!({"name": r"~Backend\Model\Taster03::taste:5"}));
    assert_eq!(answer["meanings"][0]["name"], r"Magento\Backend\Model\Taster03::taste");
}

#[test]
fn lines_of_a_file_are_never_shortened_but_a_body_is_compact() {
    let text = SERVER.text("grep", json!({"pattern": r"namespace Magento.Backend.Model;"}));
    assert_eq!(text.matches(r"2:namespace Magento\Backend\Model;").count(), STOCK_READERS);
    let body = SERVER.text("find_method", json!({"methodName": "Nose::smell"}));
    let expected = [
        "5\t* Smells it.",
        "9\tpublic function smell($cup) {",
        "11\t if ($cup) {",
        "13\t  return $cup->getAroma(); } }",
    ];
    assert_eq!(body.lines().skip(1).collect_vec(), expected);
}

#[test]
fn a_writer_is_never_labelled_as_a_read() {
    let setting =
        &SERVER.json("trace_config", json!({"configPath": "tea/nose/last"}))["results"][0];
    assert_eq!(setting["writers"][0]["symbol"], r"Lab\Tea\Nose::remember");
    assert_eq!([&setting["getters"], &setting["readers"]], [&json!([]); 2]);
    let roles = SERVER.column("trace_data_flow", json!({"attributeKey": "cup.tip_amount"}), "role");
    assert_eq!(roles, ["write", "write", "storage"]);
    let roles = SERVER.column("find_table_usage", json!({"tableName": "cup"}), "role");
    assert!(roles.iter().all(|role| role != "read"), "{roles:?}");
}

#[test]
fn a_column_that_does_not_exist_gets_near_ones() {
    let cases = [
        ("cup.tip_amuont", "cup.tip_amount"),
        ("cup.date_created", "cup.created_at"),
        ("cups.tip_amount", "cup.tip_amount"),
        ("cup.colour", "saucer.colour"),
    ];
    for (name, near) in cases {
        let error = SERVER.error("explain", json!({"name": name}));
        assert_eq!(error, format!("Unknown column `{name}`. Did you mean: {near}?"));
    }
}

#[test]
fn search_marks_a_hit_in_a_module_that_is_off() {
    let ask = |query| json!({"query": query, "limit": 1});
    assert_eq!(SERVER.column("search", ask("WrappingFee"), "module_off"), ["true"]);
    assert_holds(&SERVER.text("search", ask("WrappingFee")), &["(module off)"]);
    assert!(!SERVER.text("search", ask("MemberDiscount")).contains("(module off)"));
}
