//! `menu.xml`: the admin menu, built from its `add`, `update` and `remove` commands.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::admin::{CLICK, MENU, MenuItem};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::route::Route;
use magesnap_lookup::etc;

use super::Linker;
use crate::link::dom::{Node, Value};
use crate::link::numbers::php_int;

const BROKEN_MENU: &str = "broken-menu";

/// The commands for one id, in the order of the files.
#[derive(Default)]
struct Commands<'a> {
    adds: Vec<&'a Node>,
    updates: Vec<&'a Node>,
    removal: Option<&'a Node>,
}

impl<'a> Commands<'a> {
    /// An `add` only fills gaps, so an `update` wins wherever its module loads.
    fn value(&self, name: &str) -> Option<&'a Value> {
        self.updates.iter().rev().chain(&self.adds).find_map(|command| command.value(name))
    }

    fn get(&self, name: &str) -> Option<&'a str> {
        self.value(name).map(|value| value.text.as_str()).filter(|text| !text.is_empty())
    }
}

type Items<'a> = IndexMap<&'a str, Commands<'a>>;

/// Mirrors `Backend\Model\Menu\Builder`. Returns the items that show.
pub fn link(linker: &mut Linker<'_>, routes: &[Route]) -> Result<Vec<MenuItem>> {
    let merged = linker.merge(&etc::MENU, Area::Adminhtml)?;
    linker.note_modules_off(Subject::Menu, &merged, "menu/add", "id");
    let mut items = Items::new();
    for node in merged.root.select("menu/*") {
        let commands = items.entry(node.attribute("id").unwrap_or_default()).or_default();
        match node.name.as_str() {
            "add" => commands.adds.push(node),
            "update" => commands.updates.push(node),
            _ => commands.removal = Some(node),
        }
    }
    let mut shown = Vec::new();
    for (&id, commands) in &items {
        check(linker, id, commands, &items);
        let Some(add) = commands.adds.first() else { continue };
        let line = line_of(commands, &items);
        let click_path = line.iter().rev().filter_map(|item| item.get("title")).join(CLICK);
        if let Some(ignored) = line.iter().find_map(|item| hidden(linker, item, &click_path)) {
            linker.note_off(Subject::Menu, id, ignored);
            continue;
        }
        if let Some(resource) = commands.value("resource") {
            linker.guard(&resource.text, Subject::Menu, &click_path, resource.place());
        }
        let text = |name| commands.get(name).map(str::to_owned);
        shown.push(MenuItem {
            id: id.to_owned(),
            click_path,
            parent: text("parent"),
            children: Vec::new(),
            route: commands.get("action").map(|action| url(action, routes)),
            resource: text("resource"),
            depends_on_config: text("dependsOnConfig"),
            place: add.place(),
            updated_at: commands.updates.iter().map(|update| update.place()).collect(),
        });
    }
    add_children(&mut shown, &items);
    shown.iter().for_each(|item| linker.out.put(&MENU, &item.id, item));
    Ok(shown)
}

/// The item and those above it. A circle of parents ends when it has gone round.
fn line_of<'a>(item: &'a Commands<'a>, items: &'a Items<'a>) -> Vec<&'a Commands<'a>> {
    let line = std::iter::successors(Some(item), |item| items.get(item.get("parent")?));
    line.take(items.len()).collect()
}

fn hidden(linker: &Linker<'_>, item: &Commands<'_>, what: &str) -> Option<Ineffective> {
    if let Some(removal) = item.removal {
        return Some(Ineffective::new(what, "removed", removal.place()));
    }
    let needed = item.value("dependsOnModule").filter(|value| !value.text.is_empty())?;
    let is_on = match linker.shop.components.named(&needed.text) {
        Some(module) => module.enabled,
        None => !linker.references.is_whole_shop(),
    };
    (!is_on).then(|| Ineffective::new(what, format!("needs {}", needed.text), needed.place()))
}

fn check(linker: &mut Linker<'_>, id: &str, commands: &Commands<'_>, items: &Items<'_>) {
    let is_complete = linker.references.is_whole_shop() && commands.removal.is_none();
    let lost_parent =
        commands.value("parent").filter(|it| !it.text.is_empty() && !items.contains_key(&*it.text));
    let (place, fault) = match (&commands.adds[..], commands.updates.first(), lost_parent) {
        ([first, second, ..], ..) => {
            (second.place(), format!("is already added at {}", first.place()))
        }
        ([], Some(update), _) if is_complete && commands.get("module").is_none() => {
            (update.place(), "is updated but never added".to_owned())
        }
        ([_], _, Some(parent)) if is_complete => {
            (parent.place(), format!("has the unknown parent {}", parent.text))
        }
        _ => return,
    };
    let message = format!("the menu item {id} {fault}, so the admin cannot build its menu");
    linker.report(Finding::error(BROKEN_MENU, place, message));
}

/// An action starts with a route's id, which a URL replaces by its front name.
fn url(action: &str, routes: &[Route]) -> String {
    let action = action.trim_matches('/');
    let id = action.split('/').next().unwrap_or_default();
    let route = routes.iter().find(|route| route.area == Area::Adminhtml && route.id == id);
    let front_name = route.and_then(|route| route.front_name.as_deref()).unwrap_or(id);
    format!("{front_name}{}", &action[id.len()..])
}

/// Mirrors `Backend\Model\Menu::add`: an item whose `sortOrder` is taken gets the next free one.
fn add_children(shown: &mut [MenuItem], items: &Items<'_>) {
    let mut slots: BTreeMap<String, BTreeMap<i128, String>> = BTreeMap::new();
    for item in shown.iter() {
        let Some(parent) = item.parent.clone() else { continue };
        let siblings = slots.entry(parent).or_default();
        let wanted =
            items.get(item.id.as_str()).and_then(|it| it.get("sortOrder")).map_or(0, php_int);
        let free = (i128::from(wanted)..).find(|slot| !siblings.contains_key(slot));
        siblings.extend(free.map(|slot| (slot, item.id.clone())));
    }
    for item in shown {
        item.children = slots.remove(&item.id).unwrap_or_default().into_values().collect();
    }
}
