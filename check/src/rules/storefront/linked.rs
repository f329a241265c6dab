//! The faults of this subject that the indexer meets as it merges.

use crate::rule::{Judge, Rule};
use magesnap_format::records::finding::Severity;

pub const THEME_ANCESTRY: Rule = Rule {
    id: "theme-ancestry",
    severity: Severity::Warning,
    meaning: "A theme's parent is not installed, or its ancestors form a circle",
    explanation: "The theme inherits no layout, template or style from beyond the break. Name the \
        parent as it is registered, without its area: `Magento/luma`.",
    examples: &[r"
--- app/design/frontend/Teahouse/green/theme.xml
<theme><title>Green</title><parent>Kettle/«gone¦base»</parent></theme>
"],
    judge: Judge::Indexer,
};

pub const LAYOUT_CYCLE: Rule = Rule {
    id: "layout-cycle",
    severity: Severity::Warning,
    meaning: "The `<update>` entries of some handles form a circle",
    explanation: "Magento merges each handle once and logs a \"Cyclic dependency\", so the order \
        of the files depends on which handle a page asks for. Remove one `<update>`.",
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
    explanation: "The readers of containers do not look for a `<move>`, and those of blocks take \
        only the first `<arguments>`. Put the move right in `<body>`, and join the arguments.",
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
