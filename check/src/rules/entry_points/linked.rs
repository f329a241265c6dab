//! The faults of this subject that the indexer meets as it merges.

use crate::rule::{Judge, Rule};
use magesnap_format::records::finding::Severity;

pub const WRONG_INTERFACE: Rule = Rule {
    id: "wrong-interface",
    severity: Severity::Error,
    meaning: "An observer, indexer or section source lacks the interface that Magento asks for",
    explanation: "",
    examples: &[r#"
--- Lab_One/etc/events.xml
<event name="lab_opened"><observer name="lab" instance="Lab\One\Watcher"/></event>
--- Lab_One/Watcher.php
class Watcher «¦implements \Magento\Framework\Event\ObserverInterface» { function execute($observer) {} }
"#],
    judge: Judge::Indexer,
};

pub const OBSERVER_LOST: Rule = Rule {
    id: "observer-lost",
    severity: Severity::Warning,
    meaning: "An `<event>` replaces the observers of its namesake",
    explanation: "",
    examples: &[r#"
--- Lab_One/etc/events.xml
<event name="«Checkout¦checkout»_order_placed">
    <observer name="again" instance="Teahouse\Loyalty\Observer\AwardPoints"/>
</event>
"#],
    judge: Judge::Indexer,
};

pub const EVENT_NEVER_DISPATCHED: Rule = Rule {
    id: "event-never-dispatched",
    severity: Severity::Warning,
    meaning: "An observer waits for an event that no code is found to dispatch",
    explanation: "",
    examples: &[r#"
--- Lab_One/etc/events.xml
<event name="checkout_order_«saved¦save»_after">
    <observer name="again" instance="Teahouse\Loyalty\Observer\AwardPoints"/>
</event>
"#],
    judge: Judge::Indexer,
};

pub const UNREACHABLE_ROUTE: Rule = Rule {
    id: "unreachable-route",
    severity: Severity::Error,
    meaning: "A route has another's front name, or a router that its area does not read",
    explanation: "",
    examples: &[r#"
--- Lab_One/etc/frontend/routes.xml
<router id="standard"><route id="lab" frontName="«checkout¦lab»"><module name="Lab_One"/></route></router>
"#],
    judge: Judge::Indexer,
};

pub const INVALID_SCHEDULE: Rule = Rule {
    id: "invalid-schedule",
    severity: Severity::Error,
    meaning: "A cron schedule does not have five fields",
    explanation: "",
    examples: &[r#"
--- Lab_One/etc/crontab.xml
<group id="default"><job name="again" instance="Teahouse\Loyalty\Cron\ExpirePoints" method="execute">
    <schedule>«@daily¦0 0 * * *»</schedule>
</job></group>
"#],
    judge: Judge::Indexer,
};

pub const INVALID_GRAPHQL: Rule = Rule {
    id: "invalid-graphql",
    severity: Severity::Error,
    meaning: "A `schema.graphqls` has a syntax error",
    explanation: "",
    examples: &[r"
--- Lab_One/etc/schema.graphqls
type Tea { name«¦:» String! }
"],
    judge: Judge::Indexer,
};

pub const IGNORED_GRAPHQL_TYPE: Rule = Rule {
    id: "ignored-graphql-type",
    severity: Severity::Warning,
    meaning: "Magento's schema reader passes over a type",
    explanation: "",
    examples: &[r"
--- Lab_One/etc/schema.graphqls
type Tea { name: String }
type «Tea¦Cup» { size: Int }
"],
    judge: Judge::Indexer,
};

pub const DUPLICATE_ACL: Rule = Rule {
    id: "duplicate-acl",
    severity: Severity::Error,
    meaning: "An ACL resource is declared under two parents",
    explanation: "",
    examples: &[r#"
--- Lab_One/etc/acl.xml
<acl><resources><resource id="Magento_Backend::admin">
    <resource id="«Kettle_Catalog::products¦Lab_One::lab»" title="Lab"/>
</resource></resources></acl>
"#],
    judge: Judge::Indexer,
};

pub const UNDECLARED_ACL: Rule = Rule {
    id: "undeclared-acl",
    severity: Severity::Error,
    meaning: "Something asks for an ACL resource that no `acl.xml` declares",
    explanation: "",
    examples: &[
        r#"
--- Lab_One/etc/webapi.xml
<?xml version="1.0"?>
<routes><route url="/V1/lab" method="GET">
    <service class="Kettle\Catalog\Api\ProductRepositoryInterface" method="get"/>
    <resources><resource ref="Kettle_Catalog::«produce¦products»"/></resources>
</route></routes>
"#,
        r#"
--- Lab_One/etc/adminhtml/system.xml
<system><section id="lab"><resource>Kettle_Catalog::«produce¦products»</resource></section></system>
"#,
    ],
    judge: Judge::Indexer,
};

pub const BROKEN_MENU: Rule = Rule {
    id: "broken-menu",
    severity: Severity::Error,
    meaning: "A menu item is added twice, never added, or has an unknown parent",
    explanation: "",
    examples: &[r#"
--- Lab_One/etc/adminhtml/menu.xml
<menu><add id="Lab_One::lab" title="Lab" module="Lab_One" resource="Kettle_Catalog::products" «parent="Lab_One::gone"¦»/></menu>
"#],
    judge: Judge::Indexer,
};
