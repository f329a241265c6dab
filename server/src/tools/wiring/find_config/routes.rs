//! Routes, with their modules in the router's order.

use itertools::Itertools;
use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::{Result, Shop, routing};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use magesnap_format::records::route::Route;

use crate::answer::{Text, counted, labelled};
use crate::listing::{Entry, Found};

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::about(shop, Subject::Route, &query.text)?;
    // No route is global.
    let area = query.area.filter(|area| *area != Area::Global);
    for route in routing::routes(shop)? {
        let modules = route.modules.iter().map(|module| &module.name);
        let by_front_name = route.front_name.as_deref().and_then(|name| query.fit(name));
        let is_in_area = area.is_none_or(|area| area == route.area);
        match query.fit_with(&route.id, modules).into_iter().chain(by_front_name).min() {
            Some(fit) if is_in_area => found.add(fit, route),
            Some(Fit::Exact) => {
                found.notes.push(format!("With area={}: the route {}.", route.area, route.id))
            }
            Some(_) => {}
            None => found.miss(&route.id),
        }
    }
    Ok(found)
}

impl Entry for Route {
    fn summary(&self, out: &mut Text) {
        let Self { id, area, front_name, modules, place, .. } = self;
        let front_name = labelled(", front name ", front_name.as_deref());
        out.fact(
            format_args!("route {id} ({area}){front_name}, {}", counted(modules.len(), "module")),
            place,
        );
    }

    fn detail(&self, out: &mut Text) {
        let mut names = self.modules.iter().map(|module| &module.name);
        out.line(format_args!("the first of these that has an action wins: {}", names.join(", ")));
        out.ineffective(&self.ineffective);
    }
}
