//! The faults of this subject that the indexer meets as it merges.

use crate::rule::{Judge, Rule};
use magesnap_format::records::finding::Severity;

pub const PREFERENCE_CYCLE: Rule = Rule {
    id: "preference-cycle",
    severity: Severity::Error,
    meaning: "Preferences lead back to the name that they start from",
    explanation: "The object manager follows preferences until a name has none. In a circle it throws \
        \"Circular type preference\", and `setup:di:compile` fails. Remove one of the \
        preferences.",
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
    explanation: "The object manager follows virtual types until it meets a class. In a circle it never \
        does, and PHP runs out of memory or time. Base one of them on a class.",
    examples: &[r#"
--- Lab_One/etc/di.xml
<virtualType name="hen" type="egg"/>
<virtualType name="egg" type="«hen¦Kettle\Checkout\Model\Cart»"/>
"#],
    judge: Judge::Indexer,
};

pub const UNRELATED_PREFERENCE: Rule = Rule {
    id: "unrelated-preference",
    severity: Severity::Error,
    meaning: "The preferred class is no subtype of the type that it stands for",
    explanation: "The object manager hands out the preferred class wherever the type is asked for, and PHP \
        throws a TypeError at the first parameter or result that declares the type. That is an \
        error if a constructor does. Magento's own `SearchResults` may stand for any \
        `*SearchResultsInterface` until a method declares it. Make the class extend or implement \
        the type.",
    examples: &[
        r#"
--- Lab_One/Basket.php
class Basket «¦extends \Kettle\Checkout\Model\Cart» {}
--- Lab_One/etc/di.xml
<preference for="Kettle\Checkout\Model\Cart" type="Lab\One\Basket"/>
"#,
        r#"
--- vendor/magento/framework/Api/SearchResults.php
<?php namespace Magento\Framework\Api; class SearchResults implements SearchResultsInterface {}
--- vendor/magento/framework/Api/SearchResultsInterface.php
<?php namespace Magento\Framework\Api; interface SearchResultsInterface {}
--- Lab_One/TeaSearchResultsInterface.php
interface TeaSearchResultsInterface extends \Magento\Framework\Api\SearchResultsInterface
{
    public function setItems(array $items): TeaSearchResultsInterface;
}
--- Lab_One/TeaRepositoryInterface.php
interface TeaRepositoryInterface { public function getList()«: TeaSearchResultsInterface¦»; }
--- Lab_One/etc/di.xml
<preference for="Lab\One\TeaSearchResultsInterface" type="Magento\Framework\Api\SearchResults"/>
"#,
    ],
    judge: Judge::Indexer,
};

pub const UNKNOWN_TYPE: Rule = Rule {
    id: "unknown-type",
    severity: Severity::Warning,
    meaning: "A `<type>` configures a class that does not exist",
    explanation: "Magento keeps arguments and plugins under the exact name, and never looks whether it is \
        a class. With a slip in the name they silently apply to nothing. A class of a \
        module that is not installed is only a note.",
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
    explanation: "Arguments are matched to the constructor's parameters by name, without the `$` and in \
        the same case. Any other is dropped without a word, and the parameter keeps its default. \
        An object that no parameter could use is a leftover, and only a note.",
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
    explanation: "Files merge by element and name, but the merged file is then read by name alone. So of a \
        `<type>` and a `<virtualType>` of one name, or of names that differ by a leading \
        backslash, only the last counts. Write both alike.",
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
    explanation: "A plugin runs in an interceptor, a generated subclass of its target and of each class \
        below that. PHP stops with a fatal error when one of those is final. Remove `final`, or \
        use an event or a preference.",
    examples: &[r"
--- Lab_One/Sealed.php
«final ¦»class Sealed extends \Kettle\Checkout\Model\Cart {}
"],
    judge: Judge::Indexer,
};

pub const PLUGIN_ON_READONLY_CLASS: Rule = Rule {
    id: "plugin-on-readonly-class",
    severity: Severity::Error,
    meaning: "A readonly class has a plugin, so PHP refuses its interceptor",
    explanation: "A plugin runs in an interceptor, a generated subclass that is not readonly. PHP \
        stops with \"Non-readonly class cannot extend readonly class\". Make the properties readonly \
        instead of the class.",
    examples: &[r#"
--- Lab_One/Scale.php
«readonly ¦»class Scale { public function weigh() { return 1; } }
--- Lab_One/Tare.php
class Tare { public function afterWeigh($subject, $result) { return $result - 1; } }
--- Lab_One/etc/di.xml
<type name="Lab\One\Scale"><plugin name="tare" type="Lab\One\Tare"/></type>
"#],
    judge: Judge::Indexer,
};

pub const PLUGIN_NEVER_RUNS: Rule = Rule {
    id: "plugin-never-runs",
    severity: Severity::Warning,
    meaning: "A plugin aims at a method or type that Magento does not intercept",
    explanation: "Magento calls a method named `before`, `around` or `after` and the name of a public \
        method of the target, which is neither static nor final nor the constructor. Any other \
        is passed over without a word, and so is a plugin on a virtual type.",
    examples: &[
        r#"
--- Lab_One/Scale.php
class Scale { «protected¦public» function weigh() {} }
--- Lab_One/Tare.php
class Tare { public function afterWeigh($subject, $result) { return $result; } }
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
    explanation: "Whether a subtype inherits a disabled plugin depends on the order in which Magento meets \
        the classes, and so differs between requests and modes. Give both `type` and \
        `disabled=\"false\"`.",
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
    explanation: "A `<plugin>` without `type` changes the plugin of that name on the same type or one \
        above it, in its own area or globally. If there is none, nothing is disabled or \
        reordered. Name the type that the plugin was declared on.",
    examples: &[r#"
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\«Order¦Cart»"><plugin name="member_discount" disabled="true"/></type>
"#],
    judge: Judge::Indexer,
};
