//! UI components that a layout names, and the parts of one that its own settings name.

use itertools::Itertools;
use magesnap_analysis::{Result, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::facts::XML;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::layout::Folder;
use magesnap_format::records::ui_component::{UI_COMPONENTS, UI_TREES};
use magesnap_format::records::xml::Element;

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
        or form spins for ever. A data source goes by the file's name, a dot and its provider's name.",
    examples: &[
        r#"
--- Lab_One/view/adminhtml/ui_component/tea_listing.xml
<?xml version="1.0"?>
<listing>
    <settings><deps><dep>«coffee¦tea»_listing.tea_source</dep></deps></settings>
    <dataSource name="any"><dataProvider name="tea_source"/></dataSource>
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
            if meant.is_some() || layout.is_of_known_page()? {
                let severity = if layout.is_surely_merged(shop)? {
                    Severity::Error
                } else {
                    Severity::Warning
                };
                let message = format!(
                    "no module or theme has ui_component/{name}.xml for {}, so the page fails",
                    design.area
                );
                report
                    .add(severity, places::of_value(layout.file, element, "name"), message)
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
    let named = named_parts(&xml.root);
    let tree = xml.designs[0].ui_component(xml.name)?.and_then(|it| it.tree);
    let Some(tree) = tree.filter(|_| !named.is_empty()) else { return Ok(()) };
    let tree = shop.snapshot.get(&UI_TREES, tree.to_be_bytes())?.unwrap_or_default();
    let columns = tree.root.descendants().filter(|it| it.kind == "columns");
    let columns = Vec::from_iter(columns.map(|it| it.name.clone()));
    let mut sources = Vec::new();
    for path in &tree.files {
        let root = shop.snapshot.file(path)?.map(|file| file.facts(&XML)).transpose()?.flatten();
        let declared = root.iter().flat_map(|root| root.children_named("dataSource"));
        sources.extend(declared.filter_map(provider_name).map(|it| format!("{}.{it}", xml.name)));
    }
    for (key, element) in named.into_iter().unique_by(|(_, it)| it.text.trim()) {
        let (written, known) =
            (element.text.trim(), if key == "spinner" { &columns } else { &sources });
        // Without such a part, the file only adds to the component of an optional module.
        let Some(meant) = known.last() else { continue };
        let is_other_part = |it: &str| {
            tree.root.children.iter().any(|part| part.kind != "dataSource" && part.name == it)
        };
        if known.iter().any(|it| it == written)
            || written.contains('$')
            || written.split('.').nth(1).is_some_and(is_other_part)
        {
            continue;
        }
        let message =
            format!("{} has no part `{written}`, so whatever waits for it never starts", xml.name);
        report
            .warning(places::of_text(xml.file, element), message)
            .with_correction(written, Some(meant.clone()));
    }
    Ok(())
}

/// The root's own provider, dependencies and spinner, in the old syntax and the new.
fn named_parts(root: &Element) -> Vec<(&str, &Element)> {
    let own = root.children.iter().filter(|it| matches!(&*it.name, "settings" | "argument"));
    let own = own.flat_map(|it| &it.children).flat_map(|it| {
        match it.attribute("name").unwrap_or(&it.name) {
            "js_config" | "deps" => &it.children[..],
            _ => std::slice::from_ref(it),
        }
    });
    let keyed = own.map(|it| (it.attribute("name").unwrap_or(&it.name), it));
    let is_part = |key: &str| ["provider", "dep", "deps", "spinner"].contains(&key);
    keyed.filter(|(key, it)| is_part(key) && !it.text.trim().is_empty()).collect()
}

/// `UiComponent\Context::getDataSourceData` names a source after its provider, not its element.
fn provider_name(source: &Element) -> Option<&str> {
    let by_argument = || {
        let provider =
            source.children.iter().find(|it| it.attribute("name") == Some("dataProvider"))?;
        Some(provider.children.iter().find(|it| it.attribute("name") == Some("name"))?.text.trim())
    };
    source.child("dataProvider").and_then(|it| it.attribute("name")).or_else(by_argument)
}
