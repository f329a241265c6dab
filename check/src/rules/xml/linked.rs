//! The faults of this subject that the indexer meets as it merges.

use crate::rule::{Judge, Rule};
use magesnap_format::records::finding::Severity;

pub const UNMERGEABLE_XML: Rule = Rule {
    id: "unmergeable-xml",
    severity: Severity::Error,
    meaning: "Magento cannot merge a file into those before it",
    explanation: "Magento merges the files of one kind with XPath queries by id. It throws if a \
        query finds two elements, if an id holds a `'`, or if the root differs from that of the \
        other files.",
    examples: &[r#"
--- Lab_One/etc/events.xml
<event name="«it's¦its»_time"/>
"#],
    judge: Judge::Indexer,
};

pub const INVALID_VALUE: Rule = Rule {
    id: "invalid-value",
    severity: Severity::Error,
    meaning: "A value or element makes Magento's reader throw",
    explanation: "The reader of the file converts each value as it loads, and throws at one that \
        it cannot convert or find, in any mode. Nothing of that kind of file is then loaded.",
    examples: &[
        r#"
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\Cart" shared="«no¦false»"/>
"#,
        r#"
--- Lab_One/Rates.php
class Rates { const LOW = 5; public function __construct($rate) {} }
--- Lab_One/etc/di.xml
<type name="Lab\One\Rates"><arguments>
    <argument name="rate" xsi:type="const">Lab\One\Rates::«HIGH¦LOW»</argument>
</arguments></type>
"#,
        r#"
--- Lab_One/etc/adminhtml/system.xml
<system><section id="lab"><include path="Lab_One::system/«gone¦main».xml"/></section></system>
--- Lab_One/etc/adminhtml/system/main.xml
<group id="main"/>
"#,
        r#"
--- Lab_One/etc/adminhtml/system.xml
<system><section id="lab"><include path="Lab_One::system/main.xml"/></section></system>
--- Lab_One/etc/adminhtml/system/main.xml
<group id="main">«<include path="Lab_One::system/main.xml"/>¦»</group>
"#,
        r#"
--- Lab_One/etc/adminhtml/system.xml
<system><section id="lab">
    <group id="one" extends="two"/>
    <group id="two" «extends="one"¦»/>
</section></system>
"#,
        r"
--- Lab_One/etc/config.xml
<default><carriers><flatrate><«price¦prices»><north>5</north></«price¦prices»></flatrate></carriers></default>
",
    ],
    judge: Judge::Indexer,
};

pub const MAGENTO_REJECTS: Rule = Rule {
    id: "magento-rejects",
    severity: Severity::Error,
    meaning: "Magento's own reader or schema rejects a file; only with `--php`",
    explanation: "With `--php`, Magento's own readers load the files as in developer mode, and \
        the message is theirs.",
    examples: &[],
    judge: Judge::Indexer,
};

pub const MISREAD_VALUE: Rule = Rule {
    id: "misread-value",
    severity: Severity::Warning,
    meaning: "Magento reads a value otherwise than it is written",
    explanation: "Nothing fails, but the value that takes effect is not the one that was meant. \
        The message says what Magento makes of it.",
    examples: &[
        r#"
--- Lab_One/etc/events.xml
<event name="checkout_order_placed"><observer name="award_points" disabled="«1¦true»"/></event>
"#,
        r#"
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\Cart"><plugin name="member_discount" sortOrder="«1O¦10»"/></type>
"#,
        r"
--- Lab_One/view/frontend/requirejs-config.js
var config = {«mixins: {}¦config: {mixins: {}}»};
",
        r"
--- Lab_One/etc/config.xml
<default><lab><pot><size>1</size><size>«2¦1»</size></pot></lab></default>
",
    ],
    judge: Judge::Indexer,
};

pub const ACCIDENTAL_ORDER: Rule = Rule {
    id: "accidental-order",
    severity: Severity::Warning,
    meaning: "A result hangs on an order of modules that no `sequence` demands",
    explanation: "Two modules set the same thing, and the one that loads later wins. Without a \
        `<sequence>` that order may change with any module that is added. Name the other module \
        in the `<sequence>` of `module.xml`.",
    examples: &[
        r#"
--- Lab_One/Rate.php
class Rate extends \Kettle\Shipping\Model\Carrier\FlatRate {}
--- Lab_One/etc/di.xml
<preference for="Kettle\Shipping\Api\CarrierInterface" type="Lab\One\Rate"/>
--- Lab_One/etc/module.xml
<module name="Lab_One">«¦<sequence><module name="Kettle_Shipping"/></sequence>»</module>
"#,
        r"
--- Lab_One/etc/config.xml
<default><carriers><flatrate><«price¦fee»>5</«price¦fee»></flatrate></carriers></default>
",
    ],
    judge: Judge::Indexer,
};

pub const MISSING_CLASS: Rule = Rule {
    id: "missing-class",
    severity: Severity::Error,
    meaning: "The configuration names a class that does not exist",
    explanation: "The object manager throws `Class ... does not exist` when it first builds the \
        object. Correct the name, or move the file to where the autoloader looks for it.",
    examples: &[
        r#"
--- Lab_One/Guard.php
class Guard {}
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\Cart"><plugin name="guard" type="Lab\One\«Gaurd¦Guard»"/></type>
"#,
        r#"
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\OrderManagement"><arguments>
    <argument name="cart" xsi:type="object">Kettle\Checkout\Model\«Kart¦Cart»\Proxy</argument>
</arguments></type>
"#,
        r#"
--- Lab_One/etc/adminhtml/system.xml
<system><section id="lab"><group id="main"><field id="mode">
    <source_model>Lab\One\«Gone¦Modes»::options</source_model>
</field></group></section></system>
--- Lab_One/Modes.php
class Modes { public function options() { return []; } }
"#,
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body><block class="Kettle\Checkout\Block\Cart«¦Summary»"/></body></page>
"#,
        r#"
--- Lab_One/view/adminhtml/ui_component/lab_form.xml
<?xml version="1.0"?><form><dataSource><dataProvider class="Kettle\Checkout\Model\«Gone¦Cart»"/></dataSource></form>
"#,
    ],
    judge: Judge::Indexer,
};

pub const MISSING_METHOD: Rule = Rule {
    id: "missing-method",
    severity: Severity::Error,
    meaning: "The configuration names a method that is missing or not public",
    explanation: "Magento calls the method by the name that the file gives, and the call fails. \
        Correct the name, or make the method public.",
    examples: &[
        r#"
--- Lab_One/Sweep.php
class Sweep { «private¦public» function run() {} }
--- Lab_One/etc/crontab.xml
<group id="default"><job name="sweep" instance="Lab\One\Sweep" method="run"/></group>
"#,
        r#"
--- Lab_One/etc/sales.xml
<section name="quote"><group name="totals"><item name="lab" instance="Lab\One\Fee" sort_order="1"/></group></section>
--- Lab_One/Fee.php
class Fee { function «fetch¦collect»() {} }
"#,
    ],
    judge: Judge::Indexer,
};

pub const CLASS_NAME_CASE: Rule = Rule {
    id: "class-name-case",
    severity: Severity::Warning,
    meaning: "A class is named in another letter case than its own",
    explanation: "PHP ignores the case of a class that is loaded already, but the autoloader on \
        Linux and the lookups of `di.xml` do not. So the name may work on one machine and fail \
        on another, or miss its plugins and arguments.",
    examples: &[r#"
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\«cart¦Cart»" shared="false"/>
"#],
    judge: Judge::Indexer,
};
