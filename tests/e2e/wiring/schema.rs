//! Tables, indexers and triggers.

use serde_json::{Value, json};

use crate::support::rivals::{SECOND, results, rivals, rows};
use crate::support::sketch::draw;
use crate::support::{Shop, assert_holds};

fn table(name: &str) -> Value {
    rivals().json("find_db_schema", json!({"tableName": name}))["results"][0].clone()
}

#[test]
fn columns_merge_by_attribute() {
    assert_eq!(
        rows(&table("tea_pot")["columns"], &["name", "definition", "nullable", "module"]),
        [
            "pot_id int unsigned false Rival_First",
            "label varchar(32) false Rival_First",
            "volume decimal(6,2) false Rival_First",
            "washed_at timestamp true Rival_Second",
        ]
    );
}

#[test]
fn keys_have_the_names_that_magento_derives() {
    let indexes = |name| rows(&table(name)["indexes"], &["name", "type"]);
    assert_eq!(
        indexes("tea_pot"),
        ["PRIMARY primary", "TEA_POT_LABEL_VOLUME unique", "TEA_POT_VOLUME hash"]
    );
    assert_eq!(indexes("tea_pot_replica"), ["TEA_POT_POT_ID hash"]);
    let long = "tea_customer_product_attribute_value";
    assert_eq!(
        indexes(long),
        [
            "UNQ_A043BE51831D8DE737006B3D372A4436 unique",
            "TEA_CSTR_PRD_ATTR_VAL_CTGR_WS_ADDR_CODE btree"
        ]
    );
    assert_eq!(
        rows(&table(long)["foreign_keys"], &["name", "on_delete"]),
        ["TEA_CUSTOMER_PRODUCT_ATTRIBUTE_VALUE_POT_ID_TEA_POT_POT_ID CASCADE"]
    );
}

#[test]
fn a_table_is_found_by_a_key_or_a_column() {
    assert_eq!(table("TEA_POT_LABEL_VOLUME")["table"], "tea_pot");
    assert_eq!(table("`shop`.`tea_pot`")["table"], "tea_pot");
    assert_eq!(table("washed_at")["table"], "tea_pot");
    assert_eq!(table("`tea_pot`.`label`")["indexes"][0]["name"], "TEA_POT_LABEL_VOLUME");
}

#[test]
fn a_lone_extension_is_not_blamed_for_what_magento_would_declare() {
    let sketch = r#"--- registration.php
<?php \Magento\Framework\Component\ComponentRegistrar::register('module', 'Acme_Notes', __DIR__);
--- etc/module.xml
<config><module name="Acme_Notes"/></config>
--- etc/db_schema.xml
<schema xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><table name="sales_order">
    <column xsi:type="text" name="note"/>
    <constraint xsi:type="foreign" referenceId="K" column="store_id" referenceTable="store" referenceColumn="store_id"/>
</table></schema>
--- etc/db_schema_whitelist.json
{"sales_order": {"column": {"note": true}, "constraint": {"SALES_ORDER_STORE_ID_STORE_STORE_ID": true}}}
--- etc/indexer.xml
<config><indexer id="notes"><dependencies><indexer id="inventory"/></dependencies></indexer></config>
--- etc/adminhtml/system.xml
<config><system><section id="notes">
    <tab>sales</tab><resource>Magento_Sales::config_sales</resource>
    <group id="main" extends="sales/general"/><include path="Magento_Sales::system/more.xml"/>
</section></system></config>"#;
    let shop = Shop::empty();
    let report = draw(&shop, sketch).index().run(&["check", "--json"]).succeeds().out;
    assert_eq!(serde_json::from_str::<Value>(&report).unwrap()["results"], json!([]));
    let answer = shop.serve().json("find_db_schema", json!({"tableName": "sales_order"}));
    assert_eq!(rows(&answer["results"][0]["columns"], &["name"]), ["note"]);
}

#[test]
fn indexers_run_after_their_dependencies() {
    let ask = |query| json!({"query": query, "configType": "indexer"});
    assert_eq!(results("find_config", ask("*"), &["id"]), ["tea_stock", "tea_search", "tea_price"]);
    assert_holds(
        &rivals().text("find_config", ask("tea_stock")),
        &[
            SECOND,
            "runs before: tea_price",
            "changelog tea_stock_cl",
            "tea_pot.label",
            "overridden",
        ],
    );
}

#[test]
fn setup_code_creates_triggers_with_objects_or_sql() {
    let patch = r#"<?php
        namespace Acme\Audit\Setup\Patch\Schema;
        class Watch {
            const NAME = 'audit_orders';
            public function apply() {
                $trigger = $this->factory->create()->setName(self::NAME)->setTime('after')
                    ->setEvent('update')->setTable($this->setup->getTable('sales_order'));
                $this->connection->createTrigger($trigger);
                $table = $this->setup->getTable('quote');
                $this->connection->query("CREATE TRIGGER `audit_quotes`
                    BEFORE DELETE ON {$table} FOR EACH ROW SET @gone = 1");
            }
        }"#;
    let shop = Shop::new();
    shop.add_module("Acme_Audit", &[("Setup/Patch/Schema/Watch.php", patch)]);
    let answer = shop.serve().json("find_trigger", json!({"triggerName": "audit"}));
    let fields = ["name", "time", "event", "table", "line"];
    assert_eq!(
        [0, 1].map(|at| rows(&answer["results"][at]["triggers"], &fields)),
        [["audit_quotes BEFORE DELETE quote 10"], ["audit_orders AFTER UPDATE sales_order 8"]]
    );
}
