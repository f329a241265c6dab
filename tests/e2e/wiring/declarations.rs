//! Fieldsets, totals, commands and the other small kinds of configuration.

use serde_json::json;

use crate::support::rivals::{FIRST, SECOND, results, rivals, rows};
use crate::support::sketch::draw;
use crate::support::{Shop, assert_holds, config};

fn text(config_type: &str, query: &str) -> String {
    rivals().text("find_config", json!({"query": query, "configType": config_type}))
}

#[test]
fn fieldsets_merge_by_field_and_aspect() {
    let rules = |arguments| {
        let answer = rivals().json("find_fieldset", arguments);
        rows(&answer["results"][0]["rules"], &["aspect", "field", "target"])
    };
    let all = ["to_cup label title", "to_tray label label", "to_cup volume volume"];
    assert_eq!(rules(json!({"fieldset": "tea_convert_pot"})), all);
    assert_eq!(rules(json!({"aspect": "to_tray"})), [all[1]]);
    assert_eq!(rules(json!({"fieldset": "volume"})), [all[2]]);
    assert_holds(&rivals().error("find_fieldset", json!({"aspect": "to_cap"})), &["to_cup"]);
}

#[test]
fn a_fieldset_leads_to_the_converter_that_may_drop_a_new_field() {
    let shop = Shop::new();
    draw(
        &shop,
        r#"--- Lab_One/etc/fieldset.xml
<scope id="global"><fieldset id="lab_address"><field name="gate"><aspect name="to_order"/></field></fieldset></scope>
--- Lab_One/Model/Converter.php
class Converter {
    public function convert($to) { $this->helper->populateWithArray($to, $this->copy->get('lab_address')); }
}"#,
    );
    let text = shop.serve().text("find_fieldset", json!({"fieldset": "lab_address"}));
    assert_holds(
        &text,
        &["gate", "Converter::convert, with populateWithArray", "Converter.php:4", "drops a key"],
    );
}

#[test]
fn totals_are_sorted_by_number_and_ties_keep_their_order() {
    let arguments = json!({"query": "tea_bill", "configType": "total"});
    assert_eq!(results("find_config", arguments, &["name"]), ["tip", "leaves", "milk", "grand"]);
    assert_holds(&text("total", "tip"), &["before leaves", "sort_order 200 (overridden)"]);
}

#[test]
fn an_extension_attribute_keeps_what_an_override_leaves_out() {
    assert_holds(
        &text("extension_attribute", "pot_label"),
        &[
            &format!("{SECOND}[]"),
            "join tea_pot (label)",
            "Rival_First::pots",
            "string (overridden)",
        ],
    );
}

#[test]
fn listed_declarations_have_the_parts_of_every_module() {
    assert_holds(&text("widget", "Tea of the Day"), &[FIRST, "parameter sku (text, required) SKU"]);
    assert_holds(
        &text("product_type", "tea_box"),
        &["(Tea Box)", &format!("price model {SECOND}")],
    );
    assert_holds(&text("cache", "tea_menu"), &["(Tea Menu)", FIRST]);
    assert_holds(
        &text("section", "pot"),
        &[FIRST, "after teas/pot/fill", "all sections are, after teas/pot/pour"],
    );
}

#[test]
fn a_name_is_found_without_its_type() {
    let found = results("find_config", json!({"query": "tea_menu"}), &["config_type", "name"]);
    assert_eq!(found, ["cache tea_menu"]);
}

#[test]
fn a_command_is_named_by_its_code_or_its_arguments() {
    let class = |name: &str, body: &str| {
        let parent = r"\Symfony\Component\Console\Command\Command";
        format!("<?php namespace Acme\\Cli\\Console; class {name} extends {parent} {{ {body} }}")
    };
    let configured = "const NAME = 'tea:configured';
        function configure() { $this->setName(self::NAME)->setDescription('Brews'); }";
    let list = r"<?php namespace Acme\Cli\Console;
        class CommandList { function getCommands() { return [Listed::class]; } }";
    let items = ["Configured", "Constructed", "Injected"].map(|name| {
        format!(r#"<item name="{name}" xsi:type="object">Acme\Cli\Console\{name}</item>"#)
    });
    let di = config(&format!(
        r#"<type name="Magento\Framework\Console\CommandListInterface"><arguments>
            <argument name="commands" xsi:type="array">{}</argument></arguments></type>
        <type name="Acme\Cli\Console\Injected"><arguments>
            <argument name="name" xsi:type="string">tea:injected</argument></arguments></type>"#,
        items.concat()
    ));
    let constructed = "function __construct() { parent::__construct('tea:constructed'); }";
    let shop = Shop::new();
    shop.add_module(
        "Acme_Cli",
        &[
            ("etc/di.xml", &di),
            ("Console/Configured.php", &class("Configured", configured)),
            ("Console/Constructed.php", &class("Constructed", constructed)),
            ("Console/Injected.php", &class("Injected", "")),
            ("Console/Listed.php", &class("Listed", "static $defaultName = 'tea:listed';")),
            ("Console/CommandList.php", list),
            (
                "cli_commands.php",
                r"<?php CommandLocator::register(\Acme\Cli\Console\CommandList::class);",
            ),
        ],
    );
    let answer =
        shop.serve().json("find_config", json!({"query": "tea:", "configType": "command"}));
    assert_eq!(
        rows(&answer["results"], &["name", "description"]),
        ["tea:configured Brews", "tea:constructed -", "tea:injected -", "tea:listed -"]
    );
}
