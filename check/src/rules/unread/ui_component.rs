//! UI components that no page shows.

use magesnap_analysis::{Result, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::layout::{ELEMENTS, Folder};
use magesnap_format::records::ui_component::UI_COMPONENTS;

use crate::rule::{Judge, Report, Rule};
use crate::views::Views;
use crate::{places, slip};

pub const RULE: Rule = Rule {
    id: "unused-ui-component",
    severity: Severity::Warning,
    meaning: "Nothing names a UI component, so its file is never read",
    explanation: "Magento reads the files that are named like the `<uiComponent>` of a layout, and \
        merges only those of one name. A file that adds to the component of a module which is not \
        installed is left alone.",
    examples: &[r#"
--- Lab_One/view/adminhtml/layout/default.xml
<?xml version="1.0"?><page><body><uiComponent name="tea_listing"/></body></page>
--- Lab_One/view/adminhtml/ui_component/tea_listing.xml
<?xml version="1.0"?><listing/>
--- Lab_Two/view/adminhtml/ui_component/tea_«lisitng¦listing».xml
<?xml version="1.0"?><listing/>
"#],
    judge: Judge::Shop(judge),
};

fn judge(shop: &Shop<'_>, files: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let views = Views::new(shop)?;
    for xml in views.xml(files)?.iter().filter(|it| it.folder == Folder::UiComponent) {
        let name = xml.name;
        // Code may put the name together, as in `$scope . '_product_listing'`.
        let endings = name.rmatch_indices('_').skip(1).map(|(start, _)| &name[start..]);
        if places::is_named_elsewhere(shop, xml.file, endings.chain([name]))? {
            continue;
        }
        let message =
            format!("no layout, component or class names {name}, so this file is never read");
        if let Some(meant) = slip::meant(name, xml.designs[0].names_in(&UI_COMPONENTS)?)
            && places::is_named_elsewhere(shop, xml.file, [&meant])?
        {
            let folder = &xml.file.path[..xml.file.path.len() - xml.file.name().len()];
            let target = format!("{}{meant}.xml", &folder[xml.component.join("").len()..]);
            let finding = report.warning(xml.file.place(1), message);
            places::offer_move(shop, finding, xml.component, &target)?;
        } else if xml.root.descendants().any(|it| it.name == "dataProvider")
            // A layout that misspells it has the finding.
            && slip::meant(name, shop.snapshot.keys(&ELEMENTS)?).is_none()
        {
            report.warning(xml.file.place(1), message);
        }
    }
    Ok(())
}
