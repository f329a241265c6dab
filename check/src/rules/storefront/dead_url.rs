//! Menu items, buttons and redirects that lead to no controller action.

use foldhash::{HashMap, HashSet};
use magesnap_analysis::{Result, Shop, files, near, routing};
use magesnap_format::FileRef;
use magesnap_format::records::facts::{CODE, Index, XML};
use magesnap_format::records::file::{Area, FileKind};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::place::Place;
use magesnap_format::records::route::{ACTIONS, ROUTES, Route};
use magesnap_format::records::xml::Element;

use crate::rule::{Judge, Report, Rule};
use crate::rules::unread::has_stray_routes;
use crate::{places, slip};

pub const RULE: Rule = Rule {
    id: "dead-url",
    severity: Severity::Warning,
    meaning: "A menu item, button, link or redirect leads to no controller action",
    explanation: "Magento builds any URL that it is asked for, and answers it with 404. A path is \
        judged only if its route is in the shop or is a near miss, since others may be rewrites or \
        of an optional module.",
    examples: &[
        r"
--- Lab_One/view/frontend/templates/link.phtml
<?= $block->getUrl('checkout/cart/«dad¦add»'), $block->getUrl('about/us') ?>
",
        r"
--- Lab_One/view/frontend/templates/link.phtml
<?= $block->getUrl('«chekout¦checkout»/cart') ?>
",
        r#"
--- Lab_One/etc/adminhtml/menu.xml
<menu><add id="Lab_One::cups" title="Cups" module="Lab_One" resource="Magento_Backend::admin"« action="lab/cups"¦»/></menu>
"#,
    ],
    judge: Judge::Shop(judge),
};

const BUILDERS: [&str; 4] = ["getUrl", "_getUrl", "_redirect", "setPath"];

/// The URL of each action, by its file.
struct ActionUrls(HashMap<String, (Area, String)>);

fn judge(shop: &Shop<'_>, files: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    if !places::is_whole_shop(shop)? {
        return Ok(());
    }
    let mut building = HashSet::default();
    for builder in BUILDERS {
        building.extend(files::holding(shop, Index::Call, builder)?.iter().map(|it| &it.file.path));
    }
    let mut seen = HashSet::default();
    for &file in files {
        let urls = if building.contains(&file.path) { in_code(file)? } else { in_xml(file)? };
        for (written, place) in urls {
            let is_plain =
                written.bytes().all(|it| it.is_ascii_alphanumeric() || b"_/*".contains(&it));
            let has_path = file.name() == "menu.xml" || written.trim_matches('/').contains('/');
            // A module's copies of one URL have one cause.
            let is_new =
                written.contains('*') || seen.insert((&file.file.class.component, written.clone()));
            if is_plain && has_path && is_new {
                judge_url(shop, file, &written, place, report)?;
            }
        }
    }
    Ok(())
}

fn in_code(file: FileRef<'_>) -> Result<Vec<(String, Place)>> {
    let code = file.facts(&CODE)?;
    let calls = code.bodies.iter().flat_map(|body| &body.calls);
    let urls = calls.filter(|call| BUILDERS.contains(&call.name.as_str()));
    Ok(urls
        .filter_map(|call| Some((code.text(call.argument(0))?.to_owned(), file.place(call.line))))
        .collect())
}

fn in_xml(file: FileRef<'_>) -> Result<Vec<(String, Place)>> {
    let attribute = match file.class.kind {
        FileKind::Layout | FileKind::UiComponent => "path",
        FileKind::Config if file.path.ends_with("etc/adminhtml/menu.xml") => "action",
        _ => return Ok(Vec::new()),
    };
    let is_url = |it: &&Element| match attribute {
        "path" => {
            it.attribute("xsi:type") == Some("url") || it.name.to_lowercase().ends_with("url")
        }
        _ => it.attribute("dependsOnModule").is_none(),
    };
    let root = file.facts(&XML)?;
    let urls = root.iter().flat_map(Element::descendants).filter(is_url);
    Ok(urls
        .filter_map(|it| {
            Some((it.attribute(attribute)?.to_owned(), places::of_value(file, it, attribute)))
        })
        .collect())
}

fn judge_url(
    shop: &Shop<'_>,
    file: FileRef<'_>,
    written: &str,
    place: Place,
    report: &mut Report,
) -> Result<()> {
    let is_menu = file.name() == "menu.xml";
    let mut area = is_menu.then_some(Area::Adminhtml);
    let mut parts =
        Vec::from_iter(written.split('/').filter(|it| !it.is_empty()).take(3).map(str::to_owned));
    if written.contains('*') {
        // A star is the same part of the request, which only an action's own file tells.
        let actions = shop.cached(|| {
            let actions = shop.snapshot.scan(&ACTIONS, "")?.into_iter();
            Ok(ActionUrls(actions.map(|it| (it.place.file, (it.area, it.route))).collect()))
        })?;
        let Some((own_area, own)) = actions.0.get(&file.path) else { return Ok(()) };
        area = Some(*own_area);
        let starred = parts.iter_mut().zip(own.split('/')).filter(|(part, _)| *part == "*");
        starred.for_each(|(part, own)| own.clone_into(part));
    }
    let (url, Some(first)) = (parts.join("/"), parts.first()) else { return Ok(()) };
    let dispatches = routing::dispatches(shop, &url, area)?;
    if dispatches.iter().any(|it| it.action.is_some()) {
        return Ok(());
    }
    let is_first = |route: &&Route| route.id == *first || route.front_name.as_ref() == Some(first);
    let routes = Vec::from_iter(dispatches.iter().map(|it| &it.route).filter(is_first));
    let (reason, meant) = if routes.is_empty() {
        let all = shop.cached(|| Ok(shop.snapshot.only(&ROUTES)?))?;
        let meant = slip::meant(first, all.iter().map(|route| &route.id));
        let mut meant = meant.map(|id| written.replacen(first, &id, 1));
        if let Some(url) = &meant
            && routing::dispatches(shop, url, area)?.iter().all(|it| it.action.is_none())
        {
            meant = None;
        }
        let Some(module) = shop.snapshot.components()?.of_file(&file) else { return Ok(()) };
        if meant.is_none() && (!is_menu || has_stray_routes(shop, module)?) {
            return Ok(());
        }
        (format!("no route is named `{first}`"), meant)
    } else if let Some(joined) = with_folders_joined(shop, written, area)? {
        ("the folders of a controller are joined by `_`".to_owned(), Some(joined))
    } else {
        let meant = action_meant(shop, &routes, &parts)?;
        if meant.is_none() && has_own_router(shop, &routes)? {
            return Ok(());
        }
        let given = written.split('/').filter(|it| !it.is_empty()).zip(0..);
        let mended = |meant: String| {
            let meant = Vec::from_iter(meant.split('/'));
            let kept = |(part, at): (_, usize)| {
                if part == "*" || at == 0 {
                    part
                } else {
                    meant.get(at - 1).copied().unwrap_or(part)
                }
            };
            Vec::from_iter(given.map(kept)).join("/")
        };
        (format!("no module of the route `{first}` has that action"), meant.map(mended))
    };
    report
        .warning(place, format!("{url} answers with 404: {reason}"))
        .with_correction(written, meant);
    Ok(())
}

/// `route/a_b/c` for `route/a/b/c`, if that has an action.
fn with_folders_joined(
    shop: &Shop<'_>,
    written: &str,
    area: Option<Area>,
) -> Result<Option<String>> {
    let Some((route, rest)) = written.split_once('/') else { return Ok(None) };
    let joined = format!("{route}/{}", rest.replacen('/', "_", 1));
    let has_action = routing::dispatches(shop, &joined, area)?.iter().any(|it| it.action.is_some());
    Ok(has_action.then_some(joined))
}

/// The `controller/action` of these routes that the URL's is a slip for.
fn action_meant(shop: &Shop<'_>, routes: &[&Route], parts: &[String]) -> Result<Option<String>> {
    let mut known = Vec::new();
    for route in routes {
        let prefix = format!("{} {}/", route.area, route.front_name.as_deref().unwrap_or_default());
        let actions = shop.snapshot.scan(&ACTIONS, prefix)?;
        known.extend(actions.iter().filter_map(|it| Some(it.route.split_once('/')?.1.to_owned())));
    }
    let [path, action] = [1, 2].map(|at| parts.get(at).map_or("index", String::as_str));
    Ok(near::closest(&format!("{path}/{action}"), known))
}

/// Such a router serves URLs below the front name, such as a blog's posts.
fn has_own_router(shop: &Shop<'_>, routes: &[&Route]) -> Result<bool> {
    let components = shop.snapshot.components()?;
    let modules = routes.iter().filter(|it| it.area == Area::Frontend).flat_map(|it| &it.modules);
    for module in modules.filter_map(|it| components.named(&it.name)) {
        if shop.snapshot.file(&module.join("Controller/Router.php"))?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
