//! The faults of this subject that the indexer meets as it merges.

use crate::rule::{Judge, Rule};
use magesnap_format::records::finding::Severity;

pub const DUPLICATE_COMPONENT: Rule = Rule {
    id: "duplicate-component",
    severity: Severity::Error,
    meaning: "A module, theme or library is registered in two folders",
    explanation: "",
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
    explanation: "",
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
    explanation: "",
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
    explanation: "",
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
    explanation: "",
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
    explanation: "",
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
    explanation: "",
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
    explanation: "",
    examples: &[r"
--- app/etc/config.php
«<?php return require 'elsewhere.php';¦»
"],
    judge: Judge::Indexer,
};
