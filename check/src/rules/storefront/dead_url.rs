//! Menu items, buttons and redirects that lead to no controller action.

use foldhash::HashMap;
use magesnap_analysis::{Result, Shop, near, routing};
use magesnap_format::records::code::Value;
use magesnap_format::records::file::{Area, FileKind, Language};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::place::Place;
use magesnap_format::records::route::{ACTIONS, ROUTES, Route};
use magesnap_format::records::xml::Element;

use crate::file::JudgedFile;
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
    judge: Judge::File(judge),
};

const BUILDERS: [&str; 4] = ["getUrl", "_getUrl", "_redirect", "setPath"];

/// The URL of each action, by its file.
struct ActionUrls(HashMap<String, (Area, String)>);

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    let is_menu = file.path.ends_with("etc/adminhtml/menu.xml");
    let mut urls: Vec<(&str, Place)> = Vec::new();
    if is_menu || matches!(file.class.kind, FileKind::Layout | FileKind::UiComponent) {
        for element in file.xml()?.into_iter().flat_map(Element::descendants) {
            let is_url = element.attribute("xsi:type") == Some("url")
                || element.name.to_lowercase().ends_with("url");
            let attribute = if is_menu { "action" } else { "path" };
            if (is_url || is_menu) && element.attribute("dependsOnModule").is_none() {
                urls.extend(
                    element
                        .attribute(attribute)
                        .map(|it| (it, places::of_value(**file, element, attribute))),
                );
            }
        }
    } else if matches!(file.class.language, Language::Php | Language::Template) {
        let code = file.code()?;
        for call in code.bodies.iter().flat_map(|body| &body.calls) {
            if BUILDERS.contains(&call.name.as_str())
                && let Value::Text(url) = &code[call.argument(0)]
            {
                urls.push((url, file.place(call.line)));
            }
        }
    }
    for (written, place) in urls {
        let is_plain = written.bytes().all(|it| it.is_ascii_alphanumeric() || b"_/*".contains(&it));
        if is_plain
            && (is_menu || written.trim_matches('/').contains('/'))
            && places::is_whole_shop(shop)?
        {
            judge_url(shop, file, written, place, report)?;
        }
    }
    Ok(())
}

fn judge_url(
    shop: &Shop<'_>,
    file: &JudgedFile<'_>,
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
        let Some(module) = shop.snapshot.components()?.of_file(file) else { return Ok(()) };
        if meant.is_none() && (!is_menu || has_stray_routes(shop, module)?) {
            return Ok(());
        }
        (format!("no route is named `{first}`"), meant)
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
