//! References, moves and siblings that name no block or container.

use foldhash::HashSet;
use magesnap_analysis::{Result, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::layout::Tag;
use magesnap_format::records::xml::Element;

use super::declared::Declared;
use crate::places;
use crate::rule::{Judge, Report, Rule};
use crate::views::Views;

pub const RULE: Rule = Rule {
    id: "unknown-layout-element",
    severity: Severity::Warning,
    meaning: "A reference or move names an element that no layout declares",
    explanation: "Magento logs a \"Broken reference\" at most, and what the instruction holds is \
        never drawn. Removing what does not exist is only a note, and a file for the page of a \
        module that is not installed is left alone, unless the name is a near miss.",
    examples: &[
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body><referenceBlock name="cart.«sumary¦summary»"/></body></page>
--- Lab_One/view/frontend/layout/absent_module_page.xml
<?xml version="1.0"?><page><body><referenceBlock name="absent.module.block"/></body></page>
"#,
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body><move element="header" destination="«nowhere¦content»"/></body></page>
"#,
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body><container name="lab" after="«haeder¦header»"/></body></page>
"#,
    ],
    judge: Judge::Shop(judge),
};

/// `ScheduledStructure\Helper` makes a name with this for each element that has none.
const ANONYMOUS_BLOCK: &str = "schedule_block";

fn judge(shop: &Shop<'_>, files: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    if !places::is_whole_shop(shop)? {
        return Ok(());
    }
    let (views, mut declared) = (Views::new(shop)?, Declared::new(shop));
    let mut seen = HashSet::default();
    for layout in views.xml(files)? {
        // A theme's missing ancestor may declare anything.
        if layout.designs.iter().all(|design| design.fault().is_some()) {
            continue;
        }
        for element in layout.root.descendants() {
            let attributes: &[&str] = match Tag::parse(&element.name) {
                Some(Tag::Move) => &["element", "destination", "before", "after"],
                Some(tag) if tag.declares() => &["before", "after"],
                Some(_) => &["name"],
                None => continue,
            };
            for &attribute in attributes {
                let Some(name) = element.attribute(attribute) else { continue };
                if ["", "-"].contains(&name)
                    || name.contains(ANONYMOUS_BLOCK)
                    || declared.first(name)?.is_some()
                {
                    continue;
                }
                let meant = declared.meant(name)?;
                let is_sibling = matches!(attribute, "before" | "after");
                // A sibling may go by its alias, which is a value like any other.
                let is_alias = is_sibling && is_alias(&views, name)?;
                if is_alias || meant.is_none() && (is_sibling || !layout.is_of_known_page()?) {
                    continue;
                }
                // One absent block that many files of a module or theme wait for is one cause.
                if meant.is_none() && !seen.insert((&layout.component.name, name.to_owned())) {
                    break;
                }
                let (severity, outcome) = outcome(element, attribute);
                let severity = if meant.is_some() { Severity::Warning } else { severity };
                let message = format!("no layout declares `{name}`, so {outcome}");
                let place = places::of_value(layout.file, element, attribute);
                report.add(severity, place, message).with_correction(name, meant);
                break;
            }
        }
    }
    Ok(())
}

fn outcome(element: &Element, attribute: &str) -> (Severity, String) {
    let moved = element.attribute("element").unwrap_or_default();
    let outcome = match attribute {
        _ if element.attribute("remove") == Some("true") => {
            return (Severity::Note, "there is nothing to remove".to_owned());
        }
        "destination" => format!("this move leaves `{moved}` without a parent"),
        "before" | "after" => format!("`{attribute}` does not place the element"),
        _ => format!("this <{}> has no effect", element.name),
    };
    (Severity::Warning, outcome)
}

fn is_alias(views: &Views<'_, '_>, name: &str) -> Result<bool> {
    let layouts = views.xml(&places::spelling(views.shop, name)?)?;
    Ok(layouts
        .iter()
        .flat_map(|it| it.root.descendants())
        .any(|it| it.attribute("as") == Some(name)))
}
