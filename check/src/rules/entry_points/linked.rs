//! The faults of this subject that the indexer meets as it merges.

use crate::rule::{Judge, Rule};
use magesnap_format::records::finding::Severity;

pub const OBSERVER_LOST: Rule = Rule {
    id: "observer-lost",
    severity: Severity::Warning,
    meaning: "An `<event>` replaces the observers of its namesake",
    explanation: "Files merge by the event's name as written, but Magento then files the observers under \
        its lower case. Of two spellings only the later list is kept. Write the name in lower \
        case.",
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
    explanation: "Magento accepts an observer for any name. With a slip in it, or for an event that a \
        release has removed, the observer silently never runs. Names that are computed from data \
        may be missed, so it is a warning.",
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
    explanation: "The router takes the first route that has a URL's front name, and each area reads one \
        router: `standard` in the storefront and `admin` in the admin. The other route's pages \
        answer 404. To add actions to a front name, use that route's id.",
    examples: &[r#"
--- Lab_One/etc/frontend/routes.xml
<router id="standard"><route id="lab" frontName="«checkout¦lab»"><module name="Lab_One"/></route></router>
"#],
    judge: Judge::Indexer,
};

pub const INVALID_GRAPHQL: Rule = Rule {
    id: "invalid-graphql",
    severity: Severity::Error,
    meaning: "A `schema.graphqls` has a syntax error",
    explanation: "All modules' schemas are built as one, so a syntax error in any of them fails every \
        GraphQL request. Magento cuts definitions out by a pattern, so a comment with the word \
        `type` or a brace in a description can cause one too.",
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
    explanation: "Magento finds definitions by a pattern that needs a space after the name and a body in \
        braces, and keeps one for each name in a file. What the pattern misses is not in the \
        schema.",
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
    explanation: "Resources merge by their whole path from the root. One id under two parents is added \
        twice, and Magento throws \"Resource id already exists in the ACL\" on every admin page. \
        Repeat the parents of the first declaration.",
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
    severity: Severity::Warning,
    meaning: "Something asks for an ACL resource that no `acl.xml` declares",
    explanation: "A role cannot be granted a resource that no `acl.xml` declares. Only a role with full \
        access passes, so it works for the developer and is refused to all others.",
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
    explanation: "The admin menu is built from the commands of all modules, and throws on every admin page \
        if an id is added twice, is changed but never added, or has a parent that does not \
        exist.",
    examples: &[r#"
--- Lab_One/etc/adminhtml/menu.xml
<menu><add id="Lab_One::lab" title="Lab" module="Lab_One" resource="Kettle_Catalog::products" «parent="Lab_One::gone"¦»/></menu>
"#],
    judge: Judge::Indexer,
};
