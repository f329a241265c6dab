//! A controller's or a web API's URL: what handles it, who may call it, and all that it runs.

use magesnap_analysis::graph::entries::{self, Entry, Start};
use magesnap_analysis::{IdKind, Result, Symbol, routing};
use magesnap_format::records::file::Area;
use maud::{Markup, Render, html};

use crate::ui::page::{Page, facts};
use crate::ui::parts::choices::choices;
use crate::ui::parts::flow;
use crate::ui::parts::names::{joined, tag};
use crate::ui::visit::Visit;

pub fn view(visit: Visit<'_>, url: &str) -> Result<Page> {
    let shop = visit.shop;
    // The admin's code also names the storefront's URLs.
    let all = entries::find(shop, url, visit.area()).or_else(|_| entries::find(shop, url, None))?;
    let first = &all[0];
    let kind = if routing::is_api_url(&first.name) { IdKind::ApiRoute } else { IdKind::Route };
    let actions = routing::dispatches(shop, url, None)?.into_iter().filter_map(|it| it.action);
    let areas = Vec::from_iter(actions.map(|it| (it.area.as_str(), it.area.as_str().render())));
    let lead = html! {
        @for entry in &all {
            @if all.len() > 1 { h2 { (visit.id(kind, &entry.name)) } }
            (handling(visit.in_area(entry.area), entry)?)
        }
        @if areas.len() > 1 { (choices(visit, "area", "default area", areas)) }
    };
    let name = if all.len() > 1 { routing::split_verb(&first.name).1 } else { &first.name };
    let mut page = Page::about(&Symbol::Id(kind, name.to_owned()), lead);
    let area = visit.area().filter(|_| first.handle.is_none()).unwrap_or(first.area);
    page.add("Flow", flow::tree(visit, &all, area)?);
    Ok(page)
}

fn handling(visit: Visit<'_>, entry: &Entry) -> Result<Markup> {
    let acl = |id: &String| match id.as_str() {
        "anonymous" => html! { span.tag.medium { (id) } " anybody may call it" },
        "self" => html! { (tag(id)) " a customer who is signed in" },
        _ => visit.id(IdKind::AclResource, id),
    };
    let mut rows = vec![("Area", entry.area.as_str().render())];
    if let Start::Method { class, method } = &entry.start {
        let built = visit.shop.di().built(class, entry.area)?.class;
        rows.push(("Handled by", visit.method(Some(class), method)));
        rows.extend((built != *class).then(|| ("Runs as", visit.method(Some(&built), method))));
    }
    if entry.area == Area::WebapiRest {
        let routes = routing::api_routes(visit.shop, &entry.name, None)?;
        let parameters = routes.iter().flat_map(|it| &it.parameters).map(|it| {
            html! { span.name { (it.name) " = " (it.value) } @if it.forced { " (forced)" } }
        });
        rows.push(("Needs", joined(routes.iter().flat_map(|it| &it.resources).map(acl))));
        rows.push(("Sets", joined(parameters)));
    }
    let dispatches = routing::dispatches(visit.shop, &entry.name, Some(entry.area))?;
    if let Some(action) = dispatches.into_iter().find_map(|it| it.action) {
        rows.extend([
            ("Takes", action.verbs.join(", ").render()),
            ("Needs", joined(action.resource.iter().map(acl))),
            ("In the menu", action.menu.unwrap_or_default().render()),
            ("Layout", visit.id(IdKind::LayoutHandle, &action.handle)),
            ("In place of", joined(action.ineffective.iter().map(|it| visit.class(&it.what)))),
        ]);
    }
    rows.push(("Declared at", visit.place(&entry.place)));
    Ok(facts(&rows))
}
