//! Layouts, templates and static files that lie where neither a collector nor the fallback looks.

use std::collections::BTreeMap;

use magesnap_analysis::{Result, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::component::{Component, ComponentKind, Components};
use magesnap_format::records::facts::XML;
use magesnap_format::records::file::{Area, FileKind, Language};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::place::Place;
use magesnap_format::records::script::CONFIG_FILE;
use magesnap_lookup::design::is_module_name;

use crate::rule::{Judge, Report, Rule};
use crate::slip::{self, is_or_slip};
use crate::{places, views};

pub const RULE: Rule = Rule {
    id: "unread-view-file",
    severity: Severity::Warning,
    meaning: "A layout, template, script or style lies in a folder in which Magento never looks",
    explanation: "A module's view files lie in `view/AREA/`, and a theme's in a folder that is \
        named after the module. Below that Magento searches only `layout`, `page_layout`, \
        `ui_component`, `templates`, `web` and `email`, and `requirejs-config.js` beside them. A \
        theme's folder for a module that is not installed is fine, unless it is a near miss.",
    examples: &[
        "--- app/design/frontend/Teahouse/green/Kettle_«Chekout¦Checkout»/templates/cart/summary.phtml\n<p></p>",
        "--- app/design/frontend/Teahouse/green/Kettle_Checkout/«template¦templates»/cart/summary.phtml\n<p></p>",
        "--- app/design/frontend/Teahouse/green/Kettle_Checkout/«view/frontend/¦»web/js/quantity.js\ndefine({});",
        "--- app/design/frontend/Teahouse/green/«Kettle/Checkout¦Absent_Module»/templates/a.phtml\n<p></p>",
        "--- app/design/frontend/Teahouse/green/«¦Kettle_Checkout/»layout/default.xml\n<page/>",
        "--- Lab_One/view/frontend/«layouts¦layout»/default.xml\n<?xml version=\"1.0\"?><page/>",
        "--- Lab_One/view/frontend/layout/«override/base/¦»default.xml\n<?xml version=\"1.0\"?><page/>",
        "--- Lab_One/view/«admin¦adminhtml»/templates/a.phtml\n<p></p>",
        "--- Lab_One/view/frontend/«web/¦»requirejs-config.js\nvar config = {};",
        "--- Lab_One/view/frontend/«require¦requirejs»-config.js\nvar config = {};",
        "--- Lab_One/view/frontend/«js¦tailwind»/a.js\ndefine({});",
    ],
    judge: Judge::Shop(judge),
};

/// Below `web/`. Other folders beside it, such as `tailwind`, are read by build tools.
const STATIC_FOLDERS: [&str; 3] = ["js", "css", "template"];

fn judge(shop: &Shop<'_>, files: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let components = shop.snapshot.components()?;
    let mut causes: BTreeMap<_, Vec<(String, String)>> = BTreeMap::new();
    for &file in files {
        let is_view_file = matches!(
            file.class.language,
            Language::Template
                | Language::Xml
                | Language::JavaScript
                | Language::Html
                | Language::Style
        );
        if is_view_file
            && file.class.kind != FileKind::Config
            && let Some((component, inner)) = places::inside(shop, file)?
            && let Some(target) = proper_path(components, component, file, inner)?
            && target != inner
        {
            let (from, to) = differing(inner, &target);
            let cause = (component.join(""), from.to_owned(), to.to_owned());
            causes.entry(cause).or_default().push((file.path.clone(), component.join(&target)));
        }
    }
    for ((folder, from, to), moves) in causes {
        let (from, to) = match &moves[..] {
            [(from, to)] => (from[folder.len()..].to_owned(), to[folder.len()..].to_owned()),
            _ => (format!("{} files in {from}", moves.len()), to),
        };
        let message = format!("Magento never reads {from}; the place is {to}");
        let finding = report.warning(Place::new(&moves[0].0, 1), message);
        places::offer_moves(shop, finding, &to, moves)?;
    }
    Ok(())
}

/// The two paths up to the last folder in which they differ, or whole if one merely has more.
fn differing<'p>(from: &'p str, to: &'p str) -> (&'p str, &'p str) {
    let shared = from.rsplit('/').zip(to.rsplit('/')).take_while(|(a, b)| a == b);
    let shared: usize = shared.map(|(part, _)| part.len() + 1).sum();
    let head = |path: &'p str| path.get(..(path.len() + 1).checked_sub(shared)?);
    let heads = head(from).zip(head(to));
    heads.filter(|(from, to)| !from.is_empty() && !to.is_empty()).unwrap_or((from, to))
}

/// Where the file would be read. Nothing if it is not plainly meant for Magento.
fn proper_path(
    components: &Components,
    component: &Component,
    file: FileRef<'_>,
    inner: &str,
) -> Result<Option<String>> {
    let name = file.name();
    let folders = Vec::from_iter(inner[..inner.len() - name.len()].split_terminator('/'));
    let start = match component.kind {
        ComponentKind::Module => in_module(&folders),
        ComponentKind::Theme => in_theme(components, &folders),
        _ => None,
    };
    let Some(Start { mut base, rest, is_marked }) = start else { return Ok(None) };
    let first = rest.first().copied().unwrap_or_default();
    if name == CONFIG_FILE && rest.len() <= 2 || rest.is_empty() && is_or_slip(name, CONFIG_FILE) {
        let is_meant = rest.is_empty() || first == "web" || is_marked;
        return Ok(is_meant.then(|| format!("{base}{CONFIG_FILE}")));
    }
    let homes: &[&str] = match file.class.language {
        Language::Template => &["templates"],
        Language::Html => &["web", "email"],
        Language::Xml => &["layout", "page_layout", "ui_component"],
        _ => &["web"],
    };
    let home = homes.iter().copied().find(|home| is_or_slip(first, home));
    let mut below = &rest[usize::from(home.is_some())..];
    let home = match file.class.language {
        Language::Xml => {
            let is_collected = views::collected_as(component, inner).is_some();
            if is_collected && inner.starts_with(&base) && !base.is_empty() {
                return Ok(None);
            }
            let Some(root) = file.facts(&XML)? else { return Ok(None) };
            let by_root = match root.name.as_str() {
                "page" | "layout" => home.filter(|it| *it == "page_layout").unwrap_or("layout"),
                "listing" | "form" => "ui_component",
                _ => return Ok(None),
            };
            if !is_marked && home.is_none() {
                return Ok(None);
            }
            below = match below {
                _ if component.kind == ComponentKind::Module || by_root == "ui_component" => &[],
                ["override", "theme", _, _] => below,
                ["override", ..] => &["override", "base"],
                _ => &[],
            };
            if base.is_empty() {
                base = "Magento_Theme/".to_owned();
            }
            by_root
        }
        _ if !is_marked && component.kind == ComponentKind::Module => return Ok(None),
        Language::Template if is_marked && first != "web" => "templates",
        Language::Template => return Ok(home.map(|it| joined(&base, it, below, name))),
        _ => match home {
            Some(home) => home,
            None if STATIC_FOLDERS.contains(&first) => "web",
            None => return Ok(None),
        },
    };
    Ok(Some(joined(&base, home, below, name)))
}

fn joined(base: &str, home: &str, below: &[&str], name: &str) -> String {
    format!("{base}{}", [&[home], below, &[name]].concat().join("/"))
}

/// The start of a path, up to the folder that holds `layout/`, `templates/` and `web/`.
struct Start<'p> {
    /// As it should be spelled. It ends in a slash, unless it is a theme's own folder.
    base: String,
    rest: &'p [&'p str],
    /// Whether the path shows that it is meant to be such a folder.
    is_marked: bool,
}

fn in_module<'p>(folders: &'p [&'p str]) -> Option<Start<'p>> {
    let (is_marked, folders) = match folders {
        [first, rest @ ..] if is_or_slip(first, "view") => (true, rest),
        _ => (false, folders),
    };
    let is_home = |folder: &str| ["layout", "templates", "web", "ui_component"].contains(&folder);
    let (area, rest) = match folders.split_first() {
        Some((first, rest)) if is_or_slip(first, "base") => ("base", rest),
        Some((first, rest)) => match slip::area(first) {
            Some(Area::Global) => ("base", rest),
            Some(area) => (area.as_str(), rest),
            None if is_home(first) => ("frontend", folders),
            // A module may bring an area of its own.
            None => return None,
        },
        None => ("frontend", folders),
    };
    Some(Start { base: format!("view/{area}/"), rest, is_marked })
}

fn in_theme<'p>(components: &Components, folders: &'p [&'p str]) -> Option<Start<'p>> {
    let installed = |name: &str| {
        let exact = components.named(name).map(|module| module.name.clone());
        exact.or_else(|| name.contains('_').then(|| slip::module(components, name))?)
    };
    let (module, rest) = match folders {
        [first, rest @ ..] if let Some(module) = installed(first) => (module, rest),
        [first, ..] if is_module_name(first) => return None,
        [vendor, name, rest @ ..] if components.named(&format!("{vendor}_{name}")).is_some() => {
            (format!("{vendor}_{name}"), rest)
        }
        _ => return Some(Start { base: String::new(), rest: folders, is_marked: false }),
    };
    let rest = match rest {
        ["view", "frontend" | "adminhtml" | "base", rest @ ..]
        | ["frontend" | "adminhtml", rest @ ..] => rest,
        _ => rest,
    };
    Some(Start { base: format!("{module}/"), rest, is_marked: true })
}
