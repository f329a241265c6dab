//! UI components and `jsLayout`, merged and followed to their data.

use std::sync::LazyLock;

use serde_json::json;

use crate::support::sketch::{draw, serve};
use crate::support::{Server, Shop, assert_holds};

const SHOP: &str = r#"
--- vendor/magento/framework/View/Element/UiComponent/DataProvider/DataProvider.php
<?php namespace Magento\Framework\View\Element\UiComponent\DataProvider; class DataProvider {}
--- Lab_One/etc/db_schema.xml
<?xml version="1.0"?>
<schema xmlns:xsi="x"><table name="lab_tea"><column xsi:type="int" name="id"/></table></schema>
--- Lab_One/etc/di.xml
<type name="Magento\Framework\View\Element\UiComponent\DataProvider\CollectionFactory"><arguments>
    <argument name="collections" xsi:type="array"><item name="tea_rows" xsi:type="string">TeaGrid</item></argument>
</arguments></type>
<virtualType name="TeaGrid" type="Lab\One\Model\Collection"><arguments>
    <argument name="mainTable" xsi:type="string">lab_tea_grid</argument>
</arguments></virtualType>
<type name="Lab\One\Block\Till"><arguments>
    <argument name="layoutProcessors" xsi:type="array"><item name="fields" xsi:type="object">Lab\One\Model\Provider</item></argument>
</arguments></type>
--- Lab_One/Block/Till.php
class Till { public function __construct(array $layoutProcessors) {} }
--- Lab_One/Model/Provider.php
class Provider { public function __construct(CollectionFactory $factory) { $this->collection = $factory->create(); } }
--- Lab_One/Model/Collection.php
class Collection { protected function _construct() { $this->_init(Tea::class, Resource::class); } }
--- Lab_One/Model/Resource.php
class Resource { const TABLE = 'lab_tea'; protected function _construct() { $this->_init(self::TABLE, 'id'); } }
--- Lab_One/view/adminhtml/layout/lab_tea_edit.xml
<?xml version="1.0"?>
<page><body><container name="content"><uiComponent name="tea_form"/></container></body></page>
--- Lab_One/view/adminhtml/ui_component/tea_listing.xml
<?xml version="1.0"?>
<listing>
    <dataSource name="source">
        <dataProvider class="Magento\Framework\View\Element\UiComponent\DataProvider\DataProvider" name="tea_rows"/>
    </dataSource>
    <columns name="columns"><column name="title"><settings><label>Title</label></settings></column></columns>
</listing>
--- Lab_Two/view/base/ui_component/tea_listing.xml
<?xml version="1.0"?>
<listing xmlns:xsi="x"><columns name="columns">
    <column name="title">
        <argument name="data" xsi:type="array"><item name="config" xsi:type="array"><item name="label" xsi:type="string">Name</item></item></argument>
        <settings><label>Ignored</label></settings>
    </column>
    <column name="origin" sortOrder="5"/>
</columns></listing>
--- Lab_Two/view/adminhtml/ui_component/old_tea_listing.xml
<?xml version="1.0"?>
<listing extends="tea_listing"><columns name="columns"><column name="age"/></columns></listing>
--- Lab_One/view/adminhtml/ui_component/tea_form.xml
<?xml version="1.0"?>
<form xmlns:xsi="x">
    <dataSource name="source"><argument name="dataProvider" xsi:type="configurableObject">
        <argument name="class" xsi:type="string">Lab\One\Model\Provider</argument>
    </argument></dataSource>
    <fieldset name="general"><field name="title" formElement="input"/></fieldset>
    <htmlContent name="help"><block name="tea.help" class="Lab\One\Block\Till"/></htmlContent>
    <htmlContent name="tips"><block name="tea.old.tips"/></htmlContent>
</form>
--- Lab_Two/view/adminhtml/ui_component/tea_form.xml
<?xml version="1.0"?>
<form><htmlContent name="tips"><block name="tea.new.tips"/></htmlContent></form>
--- Lab_One/view/frontend/web/js/address.js
define([], function () {});
--- Lab_One/view/frontend/layout/lab_till.xml
<?xml version="1.0"?>
<page xmlns:xsi="x"><body><block name="till.root" class="Lab\One\Block\Till"><arguments>
    <argument name="jsLayout" xsi:type="array"><item name="components" xsi:type="array">
        <item name="till" xsi:type="array"><item name="children" xsi:type="array">
            <item name="address" xsi:type="array"><item name="component" xsi:type="string">uiComponent</item></item>
        </item></item>
    </item></argument>
</arguments></block></body></page>
--- Lab_Two/view/frontend/layout/lab_till.xml
<?xml version="1.0"?>
<page xmlns:xsi="x"><body><referenceBlock name="till.root"><arguments>
    <argument name="jsLayout" xsi:type="array"><item name="components" xsi:type="array">
        <item name="till" xsi:type="array"><item name="children" xsi:type="array">
            <item name="address" xsi:type="array">
                <item name="component" xsi:type="string">Lab_One/js/address</item>
                <item name="children" xsi:type="array"><item name="gate" xsi:type="array">
                    <item name="config" xsi:type="array"><item name="label" xsi:type="string">Gate</item></item>
                </item></item>
            </item>
        </item></item>
    </item></argument>
</arguments></referenceBlock></body></page>
"#;

fn server() -> &'static Server {
    static SERVER: LazyLock<Server> = LazyLock::new(|| serve(SHOP));
    &SERVER
}

fn text(name: &str) -> String {
    server().text("find_ui_component", json!({"name": name}))
}

#[test]
fn a_grid_is_merged_and_followed_to_its_registered_collection() {
    assert_holds(
        &text("tea_listing"),
        &[
            "tea_listing (listing) @ app/code/Lab/One/",
            r"collection TeaGrid, built as Lab\One\Model\Collection @ app/code/Lab/One/etc/di.xml:4",
            "table lab_tea_grid, which no db_schema.xml declares",
            "#2 app/code/Lab/Two/view/base/ui_component/tea_listing.xml",
            "title (column) @ #1:6",
            "label = Name @ #2:4",
            "origin (column) @ #2:7",
            "no adminhtml theme",
        ],
    );
    assert_holds(
        &text("old_tea_listing"),
        &["title (column)", "origin (column)", "age (column) @ #3:2"],
    );
}

#[test]
fn a_form_is_followed_through_its_provider_and_resource_model() {
    assert_holds(
        &text("tea_form"),
        &[
            "on the page lab_tea_edit",
            r"data provider Lab\One\Model\Provider",
            r"collection Lab\One\Model\Collection",
            r"resource model Lab\One\Model\Resource",
            "table lab_tea @ app/code/Lab/One/etc/db_schema.xml:2",
        ],
    );
    let block = server().text("find_block", json!({"query": "tea.help"}));
    assert_holds(&block, &["tea_form.xml:7", r"class Lab\One\Block\Till"]);
    let page = server().text("find_layout", json!({"handle": "lab_tea_edit"}));
    assert!(page.contains("tea.new.tips") && !page.contains("tea.old.tips"), "{page}");
}

#[test]
fn a_part_is_found_by_its_name_or_path() {
    let owners = |name: &str| server().column("find_ui_component", json!({"name": name}), "owner");
    assert_eq!(owners("title"), ["old_tea_listing", "tea_form", "tea_listing"]);
    assert_eq!(owners("tea_form.tea_form.general.title"), ["tea_form"]);
    assert_eq!(owners("lab_tea_edit"), ["tea_form"]);
    assert_eq!(owners("old tea"), ["old_tea_listing"]);
    let error = server().error("find_ui_component", json!({"name": "tea_from"}));
    assert_holds(&error, &["Did you mean: tea_form"]);
}

#[test]
fn a_js_layout_is_merged_across_modules() {
    assert_holds(
        &text("till.address"),
        &[
            "address (jsLayout in till.root > till) @ app/code/Lab/One/view/frontend/layout/lab_till.xml:5",
            "component Lab_One/js/address @ app/code/Lab/One/view/frontend/web/js/address.js",
            "the block till.root on lab_till",
            r"Lab\One\Model\Provider, of its layoutProcessors",
            "component = Lab_One/js/address @ #1:6; was uiComponent @ #2:5",
            "gate @ #1:7",
            "label = Gate",
        ],
    );
    assert_holds(&text("till.root"), &["till @", "address @", "gate @"]);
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
        &["gate", "Converter::convert, whose populateWithArray drops", "Converter.php:4"],
    );
}
