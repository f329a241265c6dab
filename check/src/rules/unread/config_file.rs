//! Configuration files that no reader asks for.

use magesnap_analysis::{Result, Shop};
use magesnap_format::Scope;
use magesnap_format::records::component::{Component, ComponentKind};
use magesnap_format::records::file::{Area, FileKind, Language};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::xml::Element;
use magesnap_lookup::di::Di;

use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};
use crate::{places, slip};

pub const RULE: Rule = Rule {
    id: "unread-config-file",
    severity: Severity::Warning,
    meaning: "A configuration file has a name or a folder in which no reader looks",
    explanation: "Each reader asks every module for one file name, in `etc/` or in the folders of \
        certain areas, and passes over all else without a word. Move the file to where its reader \
        looks. A file whose name some code spells counts as read.",
    examples: &[
        r#"
--- Lab_One/etc/event.xml
«<event name="lab"/>¦»
"#,
        r#"
--- Lab_One/etc/routes.xml
«<router id="standard"/>¦»
--- Lab_One/etc/frontend/routes.xml
«¦<router id="standard"/>»
"#,
        "--- Lab_One/etc/frontend/crontab.xml\n«<group id=\"default\"/>¦»",
        "--- Lab_One/etc/admin/di.xml\n«<!-- Plugins. -->¦»",
        "--- app/design/frontend/Teahouse/green/etc/di.xml\n«<config/>¦»",
        r#"
--- Lab_One/etc/observers.xml
<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:noNamespaceSchemaLocation="urn:magento:framework:Event/etc/events.xsd"/>
--- Lab_One/Reader.php
class Reader { public function __construct($fileName = '«other¦observers».xml') {} }
"#,
        r"
--- Lab_One/etc/flavours.xml
<flavour/>
--- Lab_One/Reader.php
class Reader { const FILE = 'flavours.xml'; }
--- Lab_Two/etc/flavour.xml
«<flavour/>¦»
--- Lab_Two/etc/of_an_absent_module.xml
<flavour/>
",
    ],
    judge: Judge::File(judge),
};

const AREA_LIST: &str = r"Magento\Framework\App\AreaList";

/// The folders in which a reader looks.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Only(Area),
    /// In each area, but not in `etc/` itself.
    Areas,
    Anywhere,
}

const GLOBAL: Reach = Reach::Only(Area::Global);

/// Magento's own readers: the file, how the URN of its schema ends, and where it is looked for.
const READERS: &[(&str, &str, Reach)] = &[
    ("acl.xml", "Acl/etc/acl.xsd", GLOBAL),
    ("address_formats.xml", "/address_formats.xsd", GLOBAL),
    ("cache.xml", "Cache/etc/cache.xsd", Reach::Anywhere),
    ("catalog_attributes.xml", "/catalog_attributes.xsd", GLOBAL),
    ("communication.xml", "/communication.xsd", GLOBAL),
    ("config.xml", "Magento_Store:etc/config.xsd", GLOBAL),
    ("cron_groups.xml", "/cron_groups.xsd", GLOBAL),
    ("crontab.xml", "/crontab.xsd", GLOBAL),
    ("csp_whitelist.xml", "/csp_whitelist.xsd", Reach::Anywhere),
    ("db_schema.xml", "Schema/etc/schema.xsd", GLOBAL),
    ("di.xml", "ObjectManager/etc/config.xsd", Reach::Anywhere),
    ("eav_attributes.xml", "/eav_attributes.xsd", GLOBAL),
    ("email_templates.xml", "/email_templates.xsd", GLOBAL),
    ("events.xml", "Event/etc/events.xsd", Reach::Anywhere),
    ("export.xml", "ImportExport:etc/export.xsd", GLOBAL),
    ("extension_attributes.xml", "/extension_attributes.xsd", GLOBAL),
    ("fieldset.xml", "/fieldset.xsd", GLOBAL),
    ("import.xml", "ImportExport:etc/import.xsd", GLOBAL),
    ("indexer.xml", "Indexer/etc/indexer.xsd", GLOBAL),
    ("menu.xml", "Magento_Backend:etc/menu.xsd", Reach::Only(Area::Adminhtml)),
    ("module.xml", "Module/etc/module.xsd", GLOBAL),
    ("mview.xml", "/mview.xsd", GLOBAL),
    ("page_types.xml", "/page_types.xsd", Reach::Only(Area::Frontend)),
    ("payment.xml", "Magento_Payment:etc/payment.xsd", GLOBAL),
    ("pdf.xml", "/pdf_file.xsd", GLOBAL),
    ("product_options.xml", "/product_options.xsd", GLOBAL),
    ("product_types.xml", "/product_types.xsd", GLOBAL),
    ("queue_consumer.xml", "queue:etc/consumer.xsd", GLOBAL),
    ("queue_publisher.xml", "queue:etc/publisher.xsd", GLOBAL),
    ("queue_topology.xml", "queue:etc/topology.xsd", GLOBAL),
    ("routes.xml", "App/etc/routes.xsd", Reach::Areas),
    ("sales.xml", "Magento_Sales:etc/sales.xsd", GLOBAL),
    ("schema.graphqls", ".graphqls", GLOBAL),
    ("search_request.xml", "/search_request.xsd", GLOBAL),
    ("sections.xml", "Magento_Customer:etc/sections.xsd", Reach::Only(Area::Frontend)),
    ("system.xml", "/system_file.xsd", Reach::Only(Area::Adminhtml)),
    ("view.xml", "Config/etc/view.xsd", GLOBAL),
    ("webapi.xml", "/webapi.xsd", GLOBAL),
    ("webapi_async.xml", "/webapi_async.xsd", GLOBAL),
    ("widget.xml", "/widget.xsd", GLOBAL),
];

/// A theme's `etc/` is searched for these alone.
const OF_THEMES: [&str; 2] = ["view.xml", "widget.xml"];

/// Whether one of Magento's own readers looks for a module's file at this path.
pub fn has_reader(inner: &str) -> bool {
    let (area, name) = match Vec::from_iter(inner.split('/'))[..] {
        ["etc", name] => (Some(Area::Global), name),
        ["etc", area, name] => (Area::parse(area).filter(|it| *it != Area::Global), name),
        _ => return false,
    };
    let reach = READERS.iter().find(|(proper, ..)| *proper == name).map(|(.., reach)| *reach);
    reach.zip(area).is_some_and(|(reach, area)| match reach {
        Reach::Only(only) => area == only,
        Reach::Areas => area != Area::Global,
        Reach::Anywhere => true,
    })
}

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    if !matches!(file.class.language, Language::Xml | Language::GraphQl) {
        return Ok(());
    }
    let Some((component, inner)) = places::inside(shop, **file)? else { return Ok(()) };
    if !matches!(component.kind, ComponentKind::Module | ComponentKind::Theme) {
        return Ok(());
    }
    let (folder, name) = inner.rsplit_once('/').unwrap_or(("", inner));
    let is_in_etc = slip::is_or_slip(&folder.split('/').next().unwrap_or("").to_lowercase(), "etc");
    let root = file.xml()?;
    let schema = root.and_then(|it| it.attribute("xsi:noNamespaceSchemaLocation")).unwrap_or("");
    let by_name = READERS.iter().find(|(proper, ..)| *proper == name);
    let by_slip = || READERS.iter().find(|(proper, ..)| slip::is_slip(name, proper));
    let by_schema = || READERS.iter().find(|(_, ending, _)| schema.ends_with(ending));
    let reader = match is_in_etc || folder.is_empty() {
        true => by_name.or_else(by_schema).or_else(by_slip),
        // Elsewhere, a file may be a sample or a generator's template.
        false => {
            by_schema().filter(|_| folder.split('/').count() == 1 || folder.starts_with("view/"))
        }
    };
    let target = match reader {
        Some((proper, ..)) if component.kind == ComponentKind::Theme => {
            OF_THEMES.contains(proper).then(|| format!("etc/{proper}"))
        }
        Some((proper, _, reach)) => Some(format!("{}/{proper}", home(shop, folder, *reach, root)?)),
        None if is_in_etc && !is_asked_for(shop, file, component, inner, true)? => {
            let Some(proper) = of_other_reader(shop, file)? else { return Ok(()) };
            Some(format!("{folder}/{proper}"))
        }
        None => return Ok(()),
    };
    if target.as_deref() == Some(inner)
        || is_asked_for(shop, file, component, inner, by_name.is_none())?
    {
        return Ok(());
    }
    let Some(target) = target else {
        let message = format!("Magento never reads {inner} of a theme; it belongs in a module");
        report.warning(file.place(1), message);
        return Ok(());
    };
    let message = format!("Magento never reads {inner}; its reader looks for {target}");
    places::offer_move(shop, report.warning(file.place(1), message), component, &target)
}

/// The folder that is nearest to `folder` among those that the reader searches.
fn home(shop: &Shop<'_>, folder: &str, reach: Reach, root: Option<&Element>) -> Result<String> {
    let below = folder.strip_prefix("etc/").filter(|it| Area::parse(it).is_none());
    if let (Some(below), Reach::Areas | Reach::Anywhere) = (below, reach) {
        let areas =
            Di::new(shop.snapshot, &shop.types).injected_items(AREA_LIST, "areas", Area::Global)?;
        if areas.iter().any(|area| area.name == below) {
            return Ok(folder.to_owned());
        }
    }
    let written = folder.split('/').find_map(slip::area).unwrap_or(Area::Global);
    let router = root.and_then(|root| root.child("router")?.attribute("id"));
    Ok(match (reach, written) {
        (Reach::Areas, Area::Global) if router == Some("admin") => "etc/adminhtml".to_owned(),
        (Reach::Areas, Area::Global) => "etc/frontend".to_owned(),
        (Reach::Only(Area::Global), _) | (Reach::Anywhere, Area::Global) => "etc".to_owned(),
        (Reach::Only(area), _) | (_, area) => format!("etc/{area}"),
    })
}

/// Whether code spells the file's path, or an `<include>` does. Magento's own readers spell their
/// files' names, so a name alone counts only if it `is_unusual`.
fn is_asked_for(
    shop: &Shop<'_>,
    file: &JudgedFile<'_>,
    component: &Component,
    inner: &str,
    is_unusual: bool,
) -> Result<bool> {
    let tails = std::iter::once(inner).chain(magesnap_analysis::paths::tails(inner));
    let is_telling = |tail: &&str| {
        tail.contains('/')
            && tail.split('/').nth_back(1).is_none_or(|it| it != "etc" && Area::parse(it).is_none())
            || is_unusual
                && !READERS.iter().any(|(proper, ..)| proper.eq_ignore_ascii_case(file.name()))
    };
    let forms =
        |tail: &str| [tail.to_owned(), format!("/{tail}"), format!("{}::{tail}", component.name)];
    places::is_named_elsewhere(shop, **file, tails.filter(is_telling).flat_map(forms))
}

/// The name that other modules use, and that code spells, of which this file's is a slip.
fn of_other_reader(shop: &Shop<'_>, file: &JudgedFile<'_>) -> Result<Option<String>> {
    let files = shop.snapshot.files(Scope::Production)?;
    let others = files.iter().filter(|it| it.class.kind == FileKind::Config);
    match slip::meant(file.name(), others.map(|it| it.name())) {
        Some(proper) if places::is_named_elsewhere(shop, **file, [&proper])? => Ok(Some(proper)),
        _ => Ok(None),
    }
}
