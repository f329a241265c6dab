//! Attributes that the reader of a layout instruction does not look at.

use magesnap_analysis::{Result, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::layout::{Folder, Tag};

use super::declared::Declared;
use crate::places;
use crate::rule::{Judge, Report, Rule};
use crate::views::Views;

pub const RULE: Rule = Rule {
    id: "ignored-layout-attribute",
    severity: Severity::Warning,
    meaning: "An attribute does nothing on a reference or a container",
    explanation: "`ifconfig`, `cacheable`, `before` and `after` count only where a block is \
        declared. On a reference Magento ignores them and applies the rest, whatever the setting. \
        Nor does a container take a template, or a block an `htmlClass`.",
    examples: &[
        r#"
--- Lab_One/view/frontend/layout/checkout_cart_index.xml
<?xml version="1.0"?><page><body>
    <referenceBlock name="cart.summary"« ifconfig="lab/general/on"¦» template="Teahouse_Loyalty::hint.phtml"/>
</body></page>
"#,
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body>
    <referenceContainer name="«cart.summary¦header»" htmlClass="wide"/>
</body></page>
"#,
    ],
    judge: Judge::Shop(judge),
};

fn judge(shop: &Shop<'_>, files: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let (views, mut declared) = (Views::new(shop)?, Declared::new(shop));
    for layout in views.xml(files)?.iter().filter(|it| it.folder != Folder::UiComponent) {
        for element in layout.root.descendants() {
            let Some(tag) = Tag::parse(&element.name) else { continue };
            let is_reference = matches!(tag, Tag::ReferenceBlock | Tag::ReferenceContainer);
            let name = element.attribute("name").unwrap_or_default();
            let mut is_never = |kind: Tag| -> Result<bool> {
                Ok(declared.first(name)?.is_some()
                    && declared.find(name, |it| it.tag == kind)?.is_none())
            };
            for (attribute, _) in &element.attributes {
                let outcome = match (attribute.as_str(), tag) {
                    ("ifconfig", _)
                        if is_reference || matches!(tag, Tag::Container | Tag::Move) =>
                    {
                        "so it applies whatever the setting; a <block> or an <action> takes one"
                    }
                    ("cacheable", _) if is_reference => "so the page is cached as before",
                    ("before" | "after", _) if is_reference => "so the element stays; use <move>",
                    ("template", Tag::ReferenceBlock) if is_never(Tag::Block)? => {
                        "since the element is no block"
                    }
                    ("htmlTag" | "htmlClass" | "htmlId", Tag::ReferenceContainer)
                        if is_never(Tag::Container)? =>
                    {
                        "since the element is no container"
                    }
                    _ => continue,
                };
                let message = format!("Magento ignores `{attribute}` on this <{tag}>, {outcome}");
                report.warning(places::of_value(layout.file, element, attribute), message);
            }
        }
    }
    Ok(())
}
