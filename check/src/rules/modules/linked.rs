//! The faults of this subject that the indexer meets as it merges.

use crate::rule::{Judge, Rule};
use magesnap_format::records::finding::Severity;

pub const DUPLICATE_COMPONENT: Rule = Rule {
    id: "duplicate-component",
    severity: Severity::Error,
    meaning: "A module, theme or library is registered in two folders",
    explanation: "`ComponentRegistrar` throws \"has been already defined\" on every request and \
        command. Remove one copy; often one lies in `app/code` and one in `vendor`.",
    examples: &[r"
--- Lab_One/
--- app/code/Lab/Two/registration.php
«<?php \Magento\Framework\Component\ComponentRegistrar::register('module', 'Lab_One', __DIR__);¦»
"],
    judge: Judge::Indexer,
};

pub const MODULE_DECLARATION: Rule = Rule {
    id: "module-declaration",
    severity: Severity::Error,
    meaning: "A module's `module.xml` is missing or names another module",
    explanation: "Magento reads `etc/module.xml` of each registered module, and takes the name \
        from there. It must be the name that `registration.php` gives.",
    examples: &[r#"
--- Lab_One/etc/module.xml
<module name="«Lab_Other¦Lab_One»"/>
"#],
    judge: Judge::Indexer,
};

pub const SEQUENCE_CYCLE: Rule = Rule {
    id: "sequence-cycle",
    severity: Severity::Error,
    meaning: "The `sequence` entries of some modules form a circle",
    explanation: "`ModuleList\\Loader` throws \"Circular sequence reference\", so `setup:upgrade` \
        and `module:enable` fail. Remove the entry that is not needed.",
    examples: &[r#"
--- Lab_One/etc/module.xml
<module name="Lab_One">«<sequence><module name="Lab_Two"/></sequence>¦»</module>
--- Lab_Two/etc/module.xml
<module name="Lab_Two"><sequence><module name="Lab_One"/></sequence></module>
"#],
    judge: Judge::Indexer,
};

pub const SEQUENCE_NOT_APPLIED: Rule = Rule {
    id: "sequence-not-applied",
    severity: Severity::Warning,
    meaning: "`config.php` orders two modules against their `sequence`",
    explanation: "A running shop loads modules in the order of `config.php`, and a `sequence` \
        counts only when that file is written. Run `bin/magento setup:upgrade`, and commit the \
        result.",
    examples: &[r#"
--- Lab_One/etc/module.xml
<module name="Lab_One"><sequence><module name="«Lab_Two¦Kettle_Catalog»"/></sequence></module>
--- Lab_Two/
"#],
    judge: Judge::Indexer,
};

pub const MODULE_NOT_IN_CONFIG: Rule = Rule {
    id: "module-not-in-config",
    severity: Severity::Warning,
    meaning: "A module is on disk but not in `config.php`, so it is off",
    explanation: "Magento reads none of the module's configuration until it is listed. Run \
        `bin/magento module:enable` for it, or list it with 0 if it is meant to be off.",
    examples: &[r"
--- app/etc/config.php
<?php return ['modules' => ['Magento_Backend' => 1, 'Kettle_Catalog' => 1, 'Kettle_Shipping' => 1,
    'Kettle_Checkout' => 1, «¦'Teahouse_GiftWrap' => 0, »'Teahouse_Loyalty' => 1]];
"],
    judge: Judge::Indexer,
};

pub const MODULE_NOT_INSTALLED: Rule = Rule {
    id: "module-not-installed",
    severity: Severity::Warning,
    meaning: "`config.php` enables a module that is not on disk",
    explanation: "Magento passes over the entry, so what the module did is missing. Install the \
        module, or run `bin/magento setup:upgrade` to drop the entry.",
    examples: &[r"
--- app/etc/config.php
<?php return ['modules' => ['Magento_Backend' => 1, 'Kettle_Catalog' => 1, 'Kettle_Shipping' => 1,
    'Kettle_Checkout' => 1, 'Teahouse_GiftWrap' => 0, 'Teahouse_Loyalty' => 1, 'Lab_Gone' => «1¦0»]];
"],
    judge: Judge::Indexer,
};

pub const UNLOADED_REGISTRATION: Rule = Rule {
    id: "unloaded-registration",
    severity: Severity::Warning,
    meaning: "Nothing loads a `registration.php`",
    explanation: "Magento includes the registrations that `app/etc/registration_globlist.php` \
        matches, such as `app/code/VENDOR/MODULE/registration.php`, and those under \
        `autoload.files` of a Composer package. Any other component does not exist for it.",
    examples: &[r#"
--- app/code/Lab/Deep/Down/registration.php
«<?php \Magento\Framework\Component\ComponentRegistrar::register('module', 'Lab_Deep', __DIR__);¦»
--- app/code/Lab/Deep/Down/etc/module.xml
«<config><module name="Lab_Deep"/></config>¦»
"#],
    judge: Judge::Indexer,
};

pub const UNREADABLE_CONFIG: Rule = Rule {
    id: "unreadable-config",
    severity: Severity::Warning,
    meaning: "`config.php` or `env.php` does not list its modules in a plain array",
    explanation: "magesnap runs no PHP of the shop, so it cannot tell which modules are on, and \
        takes all for enabled. Keep the file as `bin/magento` writes it.",
    examples: &[r"
--- app/etc/config.php
«<?php return require 'elsewhere.php';¦»
"],
    judge: Judge::Indexer,
};
