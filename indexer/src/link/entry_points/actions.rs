//! The action class that the router picks for each URL.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::Arc;

use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::admin::MenuItem;
use magesnap_format::records::component::Component;
use magesnap_format::records::entry_point::{EntryPoint, Subject};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::php::{Modifiers, TypeKind, short_name};
use magesnap_format::records::route::{ACTIONS, Action, Route, action_key, is_reserved_word};
use magesnap_lookup::types::Class;

use super::Linker;
use super::access::Access;
use super::routes::UNREACHABLE;

const ACTION_INTERFACE: &str = r"Magento\Framework\App\ActionInterface";

/// Mirrors `App\Router\Base::matchAction`: of the first route with a front name, the first module
/// that has the action wins.
pub fn link(linker: &mut Linker<'_>, routes: &[Route], menu: &[MenuItem]) -> Result<()> {
    let mut actions: BTreeMap<String, Action> = BTreeMap::new();
    let mut owners = BTreeMap::new();
    for route in routes {
        let Some(front_name) = &route.front_name else { continue };
        let owner: &Route = owners.entry((route.area, front_name)).or_insert(route);
        if owner.id != route.id {
            let message = format!(
                "the route `{}` is never reached: `{}` at {} has the front name `{front_name}` first",
                route.id, owner.id, owner.place
            );
            linker.report(Finding::error(UNREACHABLE, route.place.clone(), message));
            continue;
        }
        for module in &route.modules {
            let module = linker.shop.components.named(&module.name).filter(|module| module.enabled);
            let Some(module) = module else { continue };
            for (key, action) in actions_of(linker, route, front_name, module)? {
                match actions.entry(key) {
                    Entry::Vacant(vacant) => drop(vacant.insert(action)),
                    Entry::Occupied(winner) => {
                        let reason = "its module comes later in the route";
                        winner.into_mut().ineffective.push(Ineffective::new(
                            action.class,
                            reason,
                            action.place,
                        ));
                    }
                }
            }
        }
    }
    for item in menu {
        if let Some(action) = item.route.as_deref().and_then(|url| actions.get_mut(&admin_key(url)))
        {
            action.menu.get_or_insert_with(|| item.click_path.clone());
        }
    }
    actions.values().for_each(|action| enter(linker, action));
    linker.out.count("controller_actions", actions.len());
    linker.out.put_all(&ACTIONS, &actions);
    Ok(())
}

fn admin_key(url: &str) -> String {
    let mut parts = url.split('/').filter(|part| !part.is_empty());
    let [front_name, path, action] = [(); 3].map(|()| parts.next().unwrap_or("index"));
    action_key(Area::Adminhtml, front_name, path, action)
}

fn enter(linker: &mut Linker<'_>, action: &Action) {
    if let Some(resource) = &action.resource {
        linker.guard(resource, Subject::Route, &action.route, action.place.clone());
    }
    linker.enter_unchecked(EntryPoint {
        kind: Subject::Route,
        name: action.route.clone(),
        area: action.area,
        class: action.class.clone(),
        method: "execute".to_owned(),
        place: action.place.clone(),
    });
}

/// Mirrors `Module\Dir\Reader::getActionFiles` and `App\Router\ActionList`, which go by file names.
fn actions_of(
    linker: &Linker<'_>,
    route: &Route,
    front_name: &str,
    module: &Component,
) -> Result<Vec<(String, Action)>> {
    let types = linker.shop.types();
    let controllers = module.join("Controller/");
    let mut actions = Vec::new();
    for file in linker.shop.files_under(&controllers) {
        let Some(stem) = file.path[controllers.len()..].strip_suffix(".php") else { continue };
        let Some((path, name)) = url_parts(stem, route.area) else { continue };
        let class = format!("{}/Controller/{stem}", module.name).replace(['_', '/'], "\\");
        let lineage = types.lineage(&class)?;
        if !is_action(&lineage) {
            continue;
        }
        let Access { resource, decided_at } = match route.area {
            Area::Adminhtml => Access::new(linker.shop, &class)?,
            _ => Access::default(),
        };
        let interfaces = lineage.iter().flat_map(|class| &class.interfaces);
        let action = Action {
            route: format!("{front_name}/{path}/{name}"),
            area: route.area,
            class,
            module: module.name.clone(),
            place: lineage
                .first()
                .map_or_else(|| file.place(1), |it| linker.shop.place_of_class(it)),
            handle: format!("{}_{path}_{name}", route.id).to_ascii_lowercase(),
            verbs: interfaces.filter_map(|interface| verb(interface)).unique().collect(),
            resource,
            access_decided_at: decided_at,
            menu: None,
            ineffective: Vec::new(),
        };
        actions.push((action_key(route.area, front_name, &path, &name), action));
    }
    Ok(actions)
}

/// The second and third part of the URL that leads to the file `stem` below `Controller/`.
fn url_parts(stem: &str, area: Area) -> Option<(String, String)> {
    let stem = stem.to_ascii_lowercase();
    let area_folder = if area == Area::Adminhtml { "adminhtml/" } else { "" };
    let (path, name) = stem.strip_prefix(area_folder)?.rsplit_once('/')?;
    // The router turns each `_` into a folder, and refuses a path that holds `adminhtml`.
    if stem.contains('_') || path.split('/').next()?.contains("adminhtml") {
        return None;
    }
    let name = name.strip_suffix("action").filter(|word| is_reserved_word(word)).unwrap_or(name);
    Some((path.replace('/', "_"), name.to_owned()))
}

/// Whether the first of `lineage` can be instantiated and is an action. A supertype that the shop
/// lacks, as a lone extension lacks Magento's, gets the benefit of the doubt.
fn is_action(lineage: &[Arc<Class>]) -> bool {
    let Some(class) = lineage.first() else { return false };
    let is_known = |name: &str| lineage.iter().any(|above| above.name.eq_ignore_ascii_case(name));
    let constructor = lineage.iter().find_map(|class| class.method("__construct"));
    let implements = |class: &Arc<Class>| {
        class.parent.as_deref().is_some_and(|parent| !is_known(parent))
            || class.interfaces.iter().any(|name| {
                name.eq_ignore_ascii_case(ACTION_INTERFACE)
                    || !is_known(name) && verb(name).is_some()
            })
    };
    class.kind == TypeKind::Class
        && !class.modifiers.has(Modifiers::ABSTRACT)
        && constructor.is_none_or(|constructor| constructor.modifiers.is_public())
        && lineage.iter().any(implements)
}

/// The `POST` of `HttpPostActionInterface`.
fn verb(interface: &str) -> Option<String> {
    let verb = short_name(interface).strip_prefix("Http")?.strip_suffix("ActionInterface")?;
    // `HttpGetActionInterface` extends the one for HEAD, which says nothing more.
    (verb != "Head").then(|| verb.to_ascii_uppercase())
}
