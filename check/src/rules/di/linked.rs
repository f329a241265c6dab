//! The faults of this subject that the indexer meets as it merges.

use crate::rule::{Judge, Rule};
use magesnap_format::records::finding::Severity;

pub const PREFERENCE_CYCLE: Rule = Rule {
    id: "preference-cycle",
    severity: Severity::Error,
    meaning: "Preferences lead back to the name that they start from",
    explanation: "",
    examples: &[r#"
--- Lab_One/Hen.php
class Hen {}
--- Lab_One/Egg.php
class Egg extends Hen {}
--- Lab_One/etc/di.xml
<preference for="Lab\One\Hen" type="Lab\One\Egg"/>
«<preference for="Lab\One\Egg" type="Lab\One\Hen"/>¦»
"#],
    judge: Judge::Indexer,
};

pub const VIRTUAL_TYPE_CYCLE: Rule = Rule {
    id: "virtual-type-cycle",
    severity: Severity::Error,
    meaning: "A virtual type is based on itself",
    explanation: "",
    examples: &[r#"
--- Lab_One/etc/di.xml
<virtualType name="hen" type="egg"/>
<virtualType name="egg" type="«hen¦Kettle\Checkout\Model\Cart»"/>
"#],
    judge: Judge::Indexer,
};

pub const UNRELATED_PREFERENCE: Rule = Rule {
    id: "unrelated-preference",
    severity: Severity::Warning,
    meaning: "The preferred class is no subtype of the type that it stands for",
    explanation: "",
    examples: &[r#"
--- Lab_One/Basket.php
class Basket «¦extends \Kettle\Checkout\Model\Cart» {}
--- Lab_One/etc/di.xml
<preference for="Kettle\Checkout\Model\Cart" type="Lab\One\Basket"/>
"#],
    judge: Judge::Indexer,
};

pub const UNKNOWN_TYPE: Rule = Rule {
    id: "unknown-type",
    severity: Severity::Warning,
    meaning: "A `<type>` configures a class that does not exist",
    explanation: "",
    examples: &[r#"
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\«Kart¦Cart»" shared="false"/>
"#],
    judge: Judge::Indexer,
};

pub const UNKNOWN_ARGUMENT: Rule = Rule {
    id: "unknown-argument",
    severity: Severity::Warning,
    meaning: "No constructor takes an argument of that name",
    explanation: "",
    examples: &[r#"
--- Lab_One/Base.php
class Base {}
--- Lab_One/Heir.php
class Heir extends Base { public function __construct($«colour¦color») {} }
--- Lab_One/etc/di.xml
<type name="Lab\One\Base"><arguments><argument name="color" xsi:type="string">red</argument></arguments></type>
"#],
    judge: Judge::Indexer,
};

pub const DROPPED_DECLARATION: Rule = Rule {
    id: "dropped-declaration",
    severity: Severity::Warning,
    meaning: "A `<type>` or `<virtualType>` replaces its namesake instead of merging",
    explanation: "",
    examples: &[r#"
--- Lab_One/etc/di.xml
<virtualType name="basket" type="Kettle\Checkout\Model\Cart"/>
--- Lab_Two/etc/di.xml
<«type¦virtualType» name="basket" shared="false"/>
"#],
    judge: Judge::Indexer,
};

pub const PLUGIN_ON_FINAL_CLASS: Rule = Rule {
    id: "plugin-on-final-class",
    severity: Severity::Error,
    meaning: "A final class has a plugin, so PHP refuses its interceptor",
    explanation: "",
    examples: &[r"
--- Lab_One/Sealed.php
«final ¦»class Sealed extends \Kettle\Checkout\Model\Cart {}
"],
    judge: Judge::Indexer,
};

pub const PLUGIN_NEVER_RUNS: Rule = Rule {
    id: "plugin-never-runs",
    severity: Severity::Warning,
    meaning: "A plugin aims at a method or type that Magento does not intercept",
    explanation: "",
    examples: &[
        r#"
--- Lab_One/Scale.php
class Scale { «protected¦public» function weigh() {} }
--- Lab_One/Tare.php
class Tare { public function afterWeigh($subject, $result) {} }
--- Lab_One/etc/di.xml
<type name="Lab\One\Scale"><plugin name="tare" type="Lab\One\Tare"/></type>
"#,
        r#"
--- Lab_One/etc/di.xml
<virtualType name="basket" type="Kettle\Checkout\Model\Cart"/>
--- Lab_One/etc/frontend/di.xml
<type name="«basket¦Kettle\Checkout\Model\Cart»"><plugin name="again" type="Teahouse\Loyalty\Plugin\MemberDiscount"/></type>
"#,
    ],
    judge: Judge::Indexer,
};

pub const UNDECIDED_PLUGIN: Rule = Rule {
    id: "undecided-plugin",
    severity: Severity::Warning,
    meaning: "A subtype half restates a plugin that its parent disables, so it may or may not run",
    explanation: "",
    examples: &[r#"
--- Lab_One/Basket.php
class Basket extends \Kettle\Checkout\Model\Cart {}
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\Cart"><plugin name="member_discount" disabled="true"/></type>
<type name="Lab\One\Basket">
    <plugin name="member_discount" «¦type="Teahouse\Loyalty\Plugin\MemberDiscount" »disabled="false"/>
</type>
"#],
    judge: Judge::Indexer,
};

pub const UNKNOWN_PLUGIN: Rule = Rule {
    id: "unknown-plugin",
    severity: Severity::Warning,
    meaning: "A `<plugin>` without a class changes no plugin of its type",
    explanation: "",
    examples: &[r#"
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\«Order¦Cart»"><plugin name="member_discount" disabled="true"/></type>
"#],
    judge: Judge::Indexer,
};
