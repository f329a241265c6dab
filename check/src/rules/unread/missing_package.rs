//! The one finding that stands for all that need a package.

use magesnap_format::records::finding::Severity;

use crate::finding;
use crate::rule::{Judge, Rule};

pub const MISSING_PACKAGE: Rule = Rule {
    id: finding::MISSING_PACKAGE,
    severity: Severity::Error,
    meaning: "Code needs a Composer package that is required but not installed",
    explanation: "Every class, template and ACL resource of the package is missing, so Magento \
        fails wherever one is used. This finding stands for all those places, and is as serious \
        as the worst of them. Composer does not read the composer.json of a module in app/code, \
        so the shop's own composer.json must require what such a module needs.",
    examples: &[
        r#"
--- Lab_One/composer.json
{"name": "lab/module-one", "require": {"potter/lids": "^1.0"}}
--- Lab_One/etc/di.xml
<preference for="Kettle\Checkout\Model\Cart" type="Potter\Lids\Cart"/>
--- vendor/potter/lids/composer.json
«¦{"name": "potter/lids", "autoload": {"psr-4": {"Potter\\Lids\\": "src"}}}»
--- vendor/potter/lids/src/Cart.php
«¦<?php namespace Potter\Lids; class Cart extends \Kettle\Checkout\Model\Cart {}»
"#,
        r#"
--- Lab_One/composer.json
{"name": "lab/module-one", "require": {«"someone/strainer-for-php": "^1.0"¦»}}
--- Lab_One/Pot.php
class Pot { public function pour() { return new \Strainer(); } }
"#,
        r#"
--- Lab_One/composer.json
{"name": "lab/module-one", "require": {"potter/module-core": "^1.0"}}
--- Lab_One/etc/adminhtml/menu.xml
<menu><add id="Lab_One::lab" title="Lab" module="Lab_One" resource="Kettle_Catalog::products"
    «parent="Potter_Core::menu"¦»/></menu>
"#,
    ],
    judge: Judge::Folding,
};
