//! Layout files whose handle no page gets.

use foldhash::HashSet;
use magesnap_analysis::{Result, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::component::ComponentKind;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::layout::{Folder, HANDLES};
use magesnap_format::records::route::{ACTIONS, ROUTES, Route};
use magesnap_lookup::design::TWIN_PREFIX;

use crate::rule::{Judge, Report, Rule};
use crate::views::{ViewXml, Views};
use crate::{places, slip};

pub const RULE: Rule = Rule {
    id: "unused-layout-handle",
    severity: Severity::Warning,
    meaning: "No route, `<update>` or code adds the handle of a layout file",
    explanation: "A page gets the handle `ROUTE_CONTROLLER_ACTION` in lower case, with the route's \
        id and not its front name, and those that `<update>` or PHP adds. A file of any other name \
        is never merged. A handle that may be of a module which is not installed is left alone.",
    examples: &[
        "--- Lab_One/view/frontend/layout/checkout_cart_«indx¦index».xml\n<?xml version=\"1.0\"?><page/>",
        "--- Lab_One/view/frontend/layout/checkout_cart«¦_index_type_tea».xml\n<?xml version=\"1.0\"?><page/>",
        "--- Lab_One/view/«adminhtml¦frontend»/layout/checkout_cart_add.xml\n<?xml version=\"1.0\"?><page/>",
        r#"
--- Lab_One/etc/frontend/routes.xml
<router id="standard"><route id="lab" frontName="tasting"><module name="Lab_One"/></route></router>
--- Lab_One/Controller/Cup/Show.php
class Show implements \Magento\Framework\App\ActionInterface { public function execute() {} }
--- Lab_One/view/frontend/layout/«tasting¦lab»_cup_show.xml
<?xml version="1.0"?><page/>
--- Lab_One/view/frontend/layout/absent_module_page.xml
<?xml version="1.0"?><page/>
"#,
    ],
    judge: Judge::Shop(judge),
};

struct Pages {
    routes: Vec<Route>,
    handles: HashSet<(Area, String)>,
}

impl Pages {
    fn has(&self, layout: &ViewXml<'_, '_>, handle: &str) -> bool {
        let mut areas = layout.designs.iter().map(|design| design.area);
        handle == "default" || areas.any(|area| self.handles.contains(&(area, handle.to_owned())))
    }
}

fn judge(shop: &Shop<'_>, files: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let views = Views::new(shop)?;
    let actions = shop.snapshot.scan(&ACTIONS, "")?.into_iter();
    let handles = actions.map(|action| (action.area, action.handle)).collect();
    let pages = Pages { routes: shop.snapshot.only(&ROUTES)?, handles };
    for layout in views.xml(files)?.iter().filter(|it| it.folder == Folder::Layout) {
        let handle = layout.name.strip_prefix(TWIN_PREFIX).unwrap_or(layout.name);
        // Controllers add variants of their handle, such as `catalog_product_view_type_simple`.
        let mut stems = handle.match_indices('_').map(|(end, _)| &handle[..end]).chain([handle]);
        if stems.any(|stem| pages.has(layout, stem)) || is_shared(layout)? {
            continue;
        }
        let Some((reason, target)) = mistake(&pages, layout, handle)? else { continue };
        // The index of names ignores letter case, and layout does not.
        let is_miscased = pages.has(layout, &handle.to_lowercase());
        let starts = handle.match_indices('_').skip(1).map(|(end, _)| &handle[..=end]);
        let words = starts.chain([handle, layout.name]);
        if !is_miscased && places::is_named_elsewhere(shop, layout.file, words)? {
            continue;
        }
        let message =
            format!("no page gets the handle {handle}, so this file is never merged: {reason}");
        let finding = report.warning(layout.file.place(1), message);
        if let Some(target) = target {
            let inner = &target[layout.component.join("").len()..];
            places::offer_move(shop, finding, layout.component, inner)?;
        }
    }
    Ok(())
}

/// Whether an `<update>` pulls it in, or another module has a file for it too.
fn is_shared(layout: &ViewXml<'_, '_>) -> Result<bool> {
    for design in &layout.designs {
        let files = design.handle(layout.name)?.map_or(0, |handle| handle.files.len());
        if files > 1 || !design.includers(layout.name)?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// What shows that the handle is a mistake, and the path that the file should have.
fn mistake(
    pages: &Pages,
    layout: &ViewXml<'_, '_>,
    handle: &str,
) -> Result<Option<(String, Option<String>)>> {
    let (path, design) = (&layout.file.path, layout.designs[0]);
    let routes = || pages.routes.iter().filter(|route| route.area == design.area);
    let lower = handle.to_lowercase().replace('-', "_").replace("_adminhtml_", "_");
    let by_id = routes().filter_map(|route| {
        let rest = lower.strip_prefix(route.front_name.as_deref()?)?;
        Some(format!("{}{rest}", route.id))
    });
    let starts = by_id.chain([lower.clone(), format!("adminhtml_{lower}")]);
    let whole =
        starts.flat_map(|it| ["", "_index", "_index_index"].map(|end| format!("{it}{end}")));
    let mut meant = whole.into_iter().find(|it| pages.has(layout, it));
    if meant.is_none() {
        let actions = pages.handles.iter().filter(|(area, _)| *area == design.area);
        let actions = actions.map(|(_, handle)| handle.as_str());
        let known = design.names_in(&HANDLES)?.into_iter().chain(actions).chain(["default"]);
        meant = slip::meant(handle, itertools::sorted(known));
    }
    if let Some(meant) = meant {
        let target = format!("{}{meant}.xml", &path[..path.len() - handle.len() - ".xml".len()]);
        return Ok(Some((format!("the page's handle is {meant}"), Some(target))));
    }
    let other = if design.area == Area::Frontend { Area::Adminhtml } else { Area::Frontend };
    if pages.handles.contains(&(other, handle.to_owned())) {
        let target = layout.component.join(&format!("view/{other}/layout/{}", layout.file.name()));
        let is_module = layout.component.kind == ComponentKind::Module;
        return Ok(Some((format!("its action is in {other}"), is_module.then_some(target))));
    }
    let is_own = |route: &&Route| {
        matches!(&route.modules[..], [only] if only.name == layout.component.name)
            && handle.strip_prefix(&route.id).is_some_and(|rest| rest.starts_with('_'))
    };
    let route = routes().find(is_own);
    Ok(route.map(|route| (format!("the route `{}` has no such action", route.id), None)))
}
