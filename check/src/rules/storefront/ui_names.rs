//! UI components that a layout names, and the parts of one that its own settings name.

use magesnap_analysis::{Result, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::layout::Folder;
use magesnap_format::records::ui_component::{UI_COMPONENTS, UI_TREES};

use crate::rule::{Judge, Report, Rule};
use crate::views::{ViewXml, Views};
use crate::{places, slip};

pub const MISSING_COMPONENT: Rule = Rule {
    id: "missing-ui-component",
    severity: Severity::Error,
    meaning: "A `<uiComponent>` has no file in the layout's area",
    explanation: "`UiComponentFactory` finds no configuration for the name, and the page fails with \
        a type error. The file must be `ui_component/NAME.xml`, in the layout's area or in `base`.",
    examples: &[r#"
--- Lab_One/view/adminhtml/layout/default.xml
<?xml version="1.0"?><page><body><uiComponent name="tea_«lisitng¦listing»"/></body></page>
--- Lab_One/view/adminhtml/ui_component/tea_listing.xml
<?xml version="1.0"?><listing/>
"#],
    judge: Judge::Shop(judge_components),
};

pub const UNKNOWN_PART: Rule = Rule {
    id: "unknown-ui-part",
    severity: Severity::Warning,
    meaning: "A UI component's provider, dependency or spinner names no part of it",
    explanation: "The browser waits for a component of that name, which never comes, so the grid \
        or form spins for ever. A data source goes by the file's name, a dot and its own name.",
    examples: &[
        r#"
--- Lab_One/view/adminhtml/ui_component/tea_listing.xml
<?xml version="1.0"?>
<listing>
    <settings><deps><dep>«coffee¦tea»_listing.tea_source</dep></deps></settings>
    <dataSource name="tea_source"/>
</listing>
"#,
        r#"
--- Lab_One/view/adminhtml/ui_component/tea_listing.xml
<?xml version="1.0"?>
<listing><settings><spinner>«columns¦tea_columns»</spinner></settings><columns name="tea_columns"/></listing>
"#,
    ],
    judge: Judge::Shop(judge_parts),
};

fn judge_components(shop: &Shop<'_>, files: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    if !places::is_whole_shop(shop)? {
        return Ok(());
    }
    let views = Views::new(shop)?;
    for layout in views.xml(files)? {
        'named: for element in layout.root.descendants().filter(|it| it.name == "uiComponent") {
            let Some(name) = element.attribute("name") else { continue };
            for design in &layout.designs {
                if design.fault().is_some() || design.ui_component(name)?.is_some() {
                    continue 'named;
                }
            }
            let design = layout.designs[0];
            let meant = slip::meant(name, design.names_in(&UI_COMPONENTS)?);
            // The page of an optional module brings that module's components along.
            let is_certain = meant.is_some() || layout.is_of_known_page()?;
            if is_certain {
                let message = format!(
                    "no module or theme has ui_component/{name}.xml for {}, so the page fails",
                    design.area
                );
                report
                    .error(places::of_value(layout.file, element, "name"), message)
                    .with_correction(name, meant);
            }
        }
    }
    Ok(())
}

fn judge_parts(shop: &Shop<'_>, files: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let views = Views::new(shop)?;
    let all = views.xml(files)?;
    all.iter()
        .filter(|it| it.folder == Folder::UiComponent)
        .try_for_each(|it| parts(shop, it, report))
}

fn parts(shop: &Shop<'_>, xml: &ViewXml<'_, '_>, report: &mut Report) -> Result<()> {
    let own = xml.root.children.iter().filter(|it| matches!(&*it.name, "settings" | "argument"));
    let own = own.flat_map(|it| it.descendants()).filter(|it| !it.text.trim().is_empty());
    let keyed =
        own.map(|it| (it.attribute("name").filter(|_| it.name == "item").unwrap_or(&it.name), it));
    let named = Vec::from_iter(
        keyed.filter(|(key, _)| ["provider", "dep", "deps", "spinner"].contains(key)),
    );
    let Some(tree) = xml.designs[0].ui_component(xml.name)?.and_then(|it| it.tree) else {
        return Ok(());
    };
    if named.is_empty() {
        return Ok(());
    }
    let root = shop.snapshot.get(&UI_TREES, tree.to_be_bytes())?.unwrap_or_default().root;
    let mut seen = Vec::new();
    for (key, element) in named {
        let (kind, prefix) = match key {
            "spinner" => ("columns", String::new()),
            _ => ("dataSource", format!("{}.", xml.name)),
        };
        let written = element.text.trim();
        let full = |name: &str| format!("{prefix}{name}");
        // Without such a part, the file only adds to the component of an optional module.
        let Some(part) = root.children.iter().find(|it| it.kind == kind) else { continue };
        let is_foreign = key != "spinner"
            && match written.split_once('.') {
                Some((other, _)) => {
                    other != xml.name
                        && xml.designs[0].ui_component(other)?.is_some()
                        && !written.ends_with(&part.name)
                }
                None => false,
            };
        if is_foreign
            || written.contains('$')
            || written.matches('.').count() > 1
            || root.children.iter().any(|it| full(&it.name) == written)
            || seen.contains(&written)
        {
            continue;
        }
        seen.push(written);
        let message =
            format!("{} has no part `{written}`, so the browser waits for it for ever", xml.name);
        report
            .warning(places::of_text(xml.file, element), message)
            .with_correction(written, Some(full(&part.name)));
    }
    Ok(())
}
