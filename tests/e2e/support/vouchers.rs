//! A module whose table, settings and attribute are named in every way that PHP and XML have.

use std::sync::LazyLock;

use crate::support::{Server, Shop, config};

const SCHEMA: &str = r#"<?xml version="1.0"?>
<schema xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <table name="voucher">
        <column xsi:type="int" name="voucher_id"/>
        <column xsi:type="int" name="times_spent"/>
    </table>
    <table name="voucher_log">
        <column xsi:type="int" name="times_spent"/>
    </table>
</schema>
"#;

const RESOURCE: &str = r#"<?php
namespace Acme\Voucher\Model;
class VoucherResource {
    const TABLE = 'voucher';
    protected function _construct() { $this->_init(self::TABLE, 'voucher_id'); }
    public function reset() {
        $this->getConnection()->update($this->getMainTable(), ['times_spent' => 0]);
    }
}
"#;

const VOUCHER: &str = r#"<?php
namespace Acme\Voucher\Model;
class Voucher extends \Magento\Framework\Model\AbstractModel {
    protected function _construct() { $this->_init(VoucherResource::class); }
    public function owner(): ?Voucher { return null; }
    public function same(): Voucher { return $this; }
}
"#;

const REPORT: &str = r#"<?php
namespace Acme\Voucher\Model;
class Report {
    const SOURCE = VoucherResource::TABLE;
    public function rows($db) {
        // $this->getTable('voucher') is only a comment.
        $table = $this->getTable(self::SOURCE);
        return $db->select()->from(['v' => $table])->where('v.times_spent > ?', 0);
    }
    public function purge($db) { $db->query('DELETE FROM voucher WHERE 1'); }
    public function log($db) { $db->insert($this->getTable('voucher_log'), ['times_spent' => 1]); }
    public function event() { return ['voucher' => $this]; }
}
"#;

const SPENDER: &str = r#"<?php
namespace Acme\Voucher\Model;
class Spender {
    const KEY = 'times_spent';
    public function spend(Voucher $voucher, \Kettle\Catalog\Model\Product $product, $unknown) {
        $voucher->setTimesSpent($voucher->getData(self::KEY) + 1);
        $product->setTimesSpent(1);
        $unknown->addData(['times_spent' => 2]);
    }
    public function risky(Voucher $voucher, Report $report) {
        $voucher->same()->getId();
        $voucher->owner()->getId();
        $voucher->getCustomer()->getId();
        if ($voucher->getStore()) { $voucher->getStore()->getId(); }
        $voucher->setNote(null);
        $report->setNote(null);
    }
}
"#;

const SETTINGS: &str = r#"<?php
namespace Acme\Voucher\Model;
class Settings {
    const PREFIX = 'voucher/general/';
    const LIMIT = self::PREFIX . 'limit';
    public function limit() { return $this->config->getValue(self::LIMIT); }
    public function title() { return $this->field('title'); }
    private function field($name) { return $this->config->getValue(self::PREFIX . $name); }
}
"#;

const LIMITER: &str = r#"<?php
namespace Acme\Voucher\Model;
class Limiter {
    public function check(Settings $settings) { return $settings->limit() > 0; }
}
"#;

const PATCH: &str = r#"<?php
namespace Acme\Voucher\Setup\Patch\Data;
class AddColour {
    const CODE = 'leaf_colour';
    const STORE = 0;
    public function apply($setup) {
        $type = $setup->getEntityTypeId('catalog_product');
        $setup->addAttribute($type, self::CODE, ['label' => 'Colour', 'global' => self::STORE, 'required' => false]);
        foreach (['leaf_colour', 'leaf_size'] as $code) {
            $setup->updateAttribute('catalog_product', $code, 'is_visible', 0);
        }
    }
    public function getDefaultEntities() {
        return [
            'garden' => ['attributes' => ['leaf_colour' => ['type' => 'varchar']]],
            'harvest' => ['attributes' => ['leaf_colour' => ['type' => 'int']]],
        ];
    }
}
"#;

/// The fixture with a module that has a table, a model, settings and an attribute.
pub fn vouchers() -> &'static Server {
    static SERVER: LazyLock<Server> = LazyLock::new(|| {
        let shop = Shop::new();
        let defaults = "<default><voucher><general><limit>3</limit><title>Gift</title></general></voucher></default>";
        let di = r#"<type name="Acme\Voucher\Model\Report"><arguments>
            <argument name="mainTable" xsi:type="const">Acme\Voucher\Model\VoucherResource::TABLE</argument>
            </arguments></type>"#;
        let layout = r#"<page><body><block name="voucher.hint" ifconfig="voucher/general/limit"/></body></page>"#;
        shop.add_module(
            "Acme_Voucher",
            &[
                ("etc/db_schema.xml", SCHEMA),
                ("etc/config.xml", &config(defaults)),
                ("etc/di.xml", &config(di)),
                (
                    "etc/catalog_attributes.xml",
                    &config(r#"<group name="quote_item"><attribute name="leaf_colour"/></group>"#),
                ),
                ("view/frontend/layout/default.xml", layout),
                (
                    "view/frontend/web/js/left.js",
                    "// 'times_spent'\nvar spent = row['times_spent'];\n",
                ),
                ("Model/VoucherResource.php", RESOURCE),
                ("Model/Voucher.php", VOUCHER),
                ("Model/Report.php", REPORT),
                ("Model/Spender.php", SPENDER),
                ("Model/Settings.php", SETTINGS),
                ("Model/Limiter.php", LIMITER),
                ("Setup/Patch/Data/AddColour.php", PATCH),
            ],
        );
        shop.serve()
    });
    &SERVER
}
