//! The faults of this subject that the indexer meets as it merges.

use crate::rule::{Judge, Rule};
use magesnap_format::records::finding::Severity;

pub const THEME_ANCESTRY: Rule = Rule {
    id: "theme-ancestry",
    severity: Severity::Warning,
    meaning: "A theme's parent is not installed, or its ancestors form a circle",
    explanation: "",
    examples: &[r"
--- app/design/frontend/Teahouse/green/theme.xml
<theme><title>Green</title><parent>Kettle/«gone¦base»</parent></theme>
"],
    judge: Judge::Indexer,
};

pub const ORPHANED_OVERRIDE: Rule = Rule {
    id: "orphaned-override",
    severity: Severity::Error,
    meaning: "A theme overrides a layout file, template or email that does not exist",
    explanation: "",
    examples: &[r"
--- app/design/frontend/Teahouse/green/Kettle_Checkout/layout/override/base/lab_gone.xml
«<page><body/></page>¦»
"],
    judge: Judge::Indexer,
};

pub const LAYOUT_CYCLE: Rule = Rule {
    id: "layout-cycle",
    severity: Severity::Warning,
    meaning: "The `<update>` entries of some handles form a circle",
    explanation: "",
    examples: &[r#"
--- Lab_One/view/frontend/layout/lab_hen.xml
<?xml version="1.0"?><page><update handle="lab_egg"/></page>
--- Lab_One/view/frontend/layout/lab_egg.xml
<?xml version="1.0"?><page>«<update handle="lab_hen"/>¦»</page>
"#],
    judge: Judge::Indexer,
};

pub const IGNORED_LAYOUT_INSTRUCTION: Rule = Rule {
    id: "ignored-layout-instruction",
    severity: Severity::Warning,
    meaning: "Magento passes over an instruction where it stands",
    explanation: "",
    examples: &[r#"
--- Lab_One/view/frontend/layout/lab_page.xml
<?xml version="1.0"?>
<page><body>
    <container name="box"/>
    <container name="lid">«¦</container>»<move element="lid" destination="box"/>«</container>¦»
</body></page>
"#],
    judge: Judge::Indexer,
};

pub const MISSING_TEMPLATE: Rule = Rule {
    id: "missing-template",
    severity: Severity::Error,
    meaning: "A block's template exists in no theme that reads the layout file",
    explanation: "",
    examples: &[
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body><block name="lab" template="Lab_One::lab.phtml"/></body></page>
--- app/design/frontend/Teahouse/green/Lab_One/templates/lab.phtml
«¦Only a theme has it.»
"#,
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body>
    <block name="lab" class="Kettle\Checkout\Block\CartSummary" template="«¦cart/»summary.phtml"/>
</body></page>
"#,
    ],
    judge: Judge::Indexer,
};

pub const UNKNOWN_LAYOUT_ELEMENT: Rule = Rule {
    id: "unknown-layout-element",
    severity: Severity::Warning,
    meaning: "A reference or move names an element that no layout declares",
    explanation: "",
    examples: &[
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body><referenceBlock name="cart.«sumary¦summary»"/></body></page>
"#,
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body><move element="header" destination="«nowhere¦content»"/></body></page>
"#,
    ],
    judge: Judge::Indexer,
};
