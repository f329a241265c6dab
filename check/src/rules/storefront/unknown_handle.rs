//! Page layouts and handles that a layout file asks for, and that have no file.

use magesnap_analysis::{Result, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::layout::{Folder, HANDLES};
use magesnap_lookup::design::TWIN_PREFIX;

use crate::rule::{Judge, Report, Rule};
use crate::views::Views;
use crate::{places, slip};

pub const RULE: Rule = Rule {
    id: "unknown-layout-handle",
    severity: Severity::Warning,
    meaning: "A page's `layout` or an `<update>` names a handle that has no file",
    explanation: "Without its page layout a page has no root container, and is blank. An `<update>` \
        without files adds nothing, and is reported if it is a near miss, since it may as well be \
        there for an optional module or for themes to fill.",
    examples: &[
        r#"
--- Lab_One/view/frontend/page_layout/2columns-left.xml
<?xml version="1.0"?><layout/>
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page layout="«2column¦2columns»-left"/>
"#,
        r#"
--- Lab_One/view/frontend/layout/checkout_cart_add.xml
<?xml version="1.0"?><page><update handle="checkout_«crat¦cart»_index"/><update handle="optional"/></page>
"#,
    ],
    judge: Judge::Shop(judge),
};

fn judge(shop: &Shop<'_>, files: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    if !places::is_whole_shop(shop)? {
        return Ok(());
    }
    let views = Views::new(shop)?;
    for layout in views.xml(files)?.iter().filter(|it| it.folder != Folder::UiComponent) {
        let updates = layout.root.children_named("update").map(|update| (update, "handle"));
        'named: for (element, attribute) in updates.chain([(&layout.root, "layout")]) {
            let Some(name) = element.attribute(attribute).filter(|it| !it.is_empty()) else {
                continue;
            };
            for design in &layout.designs {
                let has_twin = design.handle(&format!("{TWIN_PREFIX}{name}"))?.is_some();
                if has_twin || design.fault().is_some() || design.handle(name)?.is_some() {
                    continue 'named;
                }
            }
            let known = layout.designs[0].names_in(&HANDLES)?;
            let of_admin = format!("admin-{name}");
            let meant = slip::meant(name, known.iter().filter(|it| **it != layout.name));
            let meant = meant.or_else(|| known.contains(&of_admin.as_str()).then_some(of_admin));
            let message = match attribute {
                "layout" => format!("no page layout is named {name}, so the page is blank"),
                _ if meant.is_some() => {
                    format!("no file has the handle {name}, so this adds nothing")
                }
                _ => continue,
            };
            let place = places::of_value(layout.file, element, attribute);
            report.warning(place, message).with_correction(name, meant);
        }
    }
    Ok(())
}
