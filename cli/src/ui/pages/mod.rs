//! The pages, by their paths.

mod block;
mod changes;
mod class;
mod diff;
mod event;
mod file;
mod findings;
mod id;
mod layout;
mod method;
mod module;
mod modules;
mod route;
mod search;
mod setting;
mod start;
mod symbol;
mod table;
mod tools;
mod ui_component;
mod view_file;

use magesnap_analysis::Result;

pub use self::search::failure;
use super::page::Page;
use super::subjects;
use super::visit::Visit;

pub fn view(visit: Visit<'_>) -> Result<Page> {
    match visit.path.split_once('/').unwrap_or((visit.path, "")) {
        ("", "") => start::view(visit),
        ("changes", "") => changes::view(visit),
        ("diff", "") => diff::view(visit),
        ("findings", "") => findings::view(visit),
        ("modules", "") => modules::view(visit),
        ("search", "") => search::view(visit),
        ("tools", "") => Ok(tools::list(visit)),
        ("tool", name) => tools::one(visit, name),
        ("file", path) => file::view(visit, path),
        ("references", path) => {
            let (word, name) = path.split_once('/').unwrap_or_default();
            id::all_references(visit, &subjects::at(visit.shop, word, name)?)
        }
        (word, name) => symbol::view(visit, &subjects::at(visit.shop, word, name)?),
    }
}
