//! Controller actions that no URL leads to.

use std::collections::BTreeMap;

use foldhash::HashSet;
use magesnap_analysis::{Result, Shop, files};
use magesnap_format::FileRef;
use magesnap_format::records::component::{Component, ComponentKind};
use magesnap_format::records::facts::Index;
use magesnap_format::records::file::{Area, Language};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_format::records::place::Place;
use magesnap_format::records::route::{ACTIONS, ROUTES, Route};

use crate::rule::{Judge, Report, Rule};
use crate::{places, slip};

pub const RULE: Rule = Rule {
    id: "unreachable-controller",
    severity: Severity::Warning,
    meaning: "No URL leads to a controller action",
    explanation: "The router looks for `Controller/PATH/ACTION.php`, or in the admin for \
        `Controller/Adminhtml/PATH/ACTION.php`, in the modules that the area's `routes.xml` lists. \
        Any other action answers with 404. One that a class extends or names counts as used.",
    examples: &[
        r#"
--- Lab_One/Controller/Cup/Show.php
class Show implements \Magento\Framework\App\ActionInterface { public function execute() {} }
--- Lab_One/etc/frontend/routes.xml
«¦<router id="standard"><route id="lab" frontName="lab"><module name="Lab_One"/></route></router>»
"#,
        r#"
--- Lab_One/Controller/«¦Cup/»Show.php
class Show implements \Magento\Framework\App\ActionInterface { public function execute() {} }
--- Lab_One/etc/frontend/routes.xml
<router id="standard"><route id="lab" frontName="lab"><module name="Lab_One"/></route></router>
"#,
    ],
    judge: Judge::Shop(judge),
};

const ACTION: &str = r"Magento\Framework\App\ActionInterface";
const ADMIN_ACTION: &str = r"Magento\Backend\App\AbstractAction";

fn judge(shop: &Shop<'_>, files: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let routes = shop.snapshot.only(&ROUTES)?;
    let mut reached = HashSet::default();
    for action in shop.snapshot.scan(&ACTIONS, "")? {
        reached.extend(
            action.ineffective.into_iter().map(|it| it.place.file).chain([action.place.file]),
        );
    }
    let mut causes: BTreeMap<(&str, String), Vec<Place>> = BTreeMap::new();
    for &file in files.iter().filter(|it| it.class.language == Language::Php) {
        let Some((module, inner)) = places::inside(shop, file)? else { continue };
        let is_meant = inner.split('/').next().is_some_and(|it| slip::is_or_slip(it, "Controller"));
        if module.kind != ComponentKind::Module || !is_meant || reached.contains(&file.path) {
            continue;
        }
        let name = format!("{}/{}", module.name.replace('_', "/"), inner.trim_end_matches(".php"));
        let name = name.replace('/', "\\");
        let Some(class) = shop.types.class(&name)? else { continue };
        let is_other = |other: &FileRef<'_>| other.path != file.path;
        if class.kind == TypeKind::Class
            && !class.modifiers.has(Modifiers::ABSTRACT)
            && shop.types.is_a(&name, ACTION)?
            && shop.types.subtypes(&name)?.is_empty()
            && !files::holding(shop, Index::Class, &name)?.iter().any(is_other)
            && let Some(reason) = reason(shop, &routes, module, inner, &name)?
        {
            causes.entry((&module.name, reason)).or_default().push(class.place());
        }
    }
    for ((_, reason), mut actions) in causes {
        let others = match actions.len() - 1 {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        report.warning(
            actions.swap_remove(0),
            format!("no URL leads to this action{others}: {reason}"),
        );
    }
    Ok(())
}

/// Nothing where another rule tells the cause.
fn reason(
    shop: &Shop<'_>,
    routes: &[Route],
    module: &Component,
    inner: &str,
    class: &str,
) -> Result<Option<String>> {
    let folders = Vec::from_iter(inner.split('/'));
    let is_admin = folders.get(1).is_some_and(|it| it.eq_ignore_ascii_case("Adminhtml"));
    let area = if is_admin { Area::Adminhtml } else { Area::Frontend };
    let listed = routes.iter().filter(|route| route.area == area).flat_map(|route| &route.modules);
    let listed = Vec::from_iter(listed.map(|it| it.name.as_str()));
    Ok(Some(if folders[0] != "Controller" {
        format!("the router looks in Controller/, not in {}/", folders[0])
    } else if !is_admin && shop.types.is_a(class, ADMIN_ACTION)? {
        "the admin's router looks only below Controller/Adminhtml/".to_owned()
    } else if !listed.contains(&module.name.as_str()) {
        if has_stray_routes(shop, module)? || slip::meant(&module.name, listed).is_some() {
            return Ok(None);
        }
        format!("no route in etc/{area}/routes.xml lists {}", module.name)
    } else if folders.len() < 3 + usize::from(is_admin) {
        "its URL needs a folder for the controller, as in Index/Index.php".to_owned()
    } else if inner.contains('_') {
        "the router takes each `_` for a folder".to_owned()
    } else {
        return Ok(None);
    }))
}

/// Whether the module has a file of routes that is misplaced or broken, and so the cause.
pub(crate) fn has_stray_routes(shop: &Shop<'_>, module: &Component) -> Result<bool> {
    let is_read = |file: &FileRef<'_>| {
        let read = ["etc/frontend/routes.xml", "etc/adminhtml/routes.xml"];
        file.diagnostics.is_empty() && read.iter().any(|it| file.path == module.join(it))
    };
    let files =
        shop.snapshot.files_under(&module.join("etc/"), magesnap_format::Scope::Production)?;
    Ok(files.iter().any(|it| slip::is_or_slip(it.name(), "routes.xml") && !is_read(it)))
}
