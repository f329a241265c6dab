//! A setting: where the admin shows it, its values, and the code that reads it.

use magesnap_analysis::settings::{self, SettingValues};
use magesnap_analysis::{IdKind, Result, Symbol};
use magesnap_format::records::setting::ConfigScope;
use maud::{Markup, Render, html};

use crate::ui::page::{Page, facts};
use crate::ui::parts::names::{joined, tag};
use crate::ui::parts::references;
use crate::ui::visit::Visit;

pub fn view(visit: Visit<'_>, given: &str) -> Result<Page> {
    let (shop, path) = (visit.shop, settings::plain_path(given));
    let setting = settings::named(shop, &path)?.unwrap_or_else(|| settings::undeclared(&path));
    let SettingValues { defaults, fields, saved, .. } = SettingValues::new(shop, setting)?;
    let class = |name: &Option<String>| joined(name.iter().map(|name| visit.class(name)));
    let lead = html! {
        @for field in &fields {
            p.summary { (field.click_path) " " (visit.place(&field.place)) }
            (facts(&[
                ("Field", html! { (field.kind) @for scope in &field.scopes { " " (tag(scope.as_str())) } }),
                ("Options from", class(&field.source_model)),
                ("Backend model", class(&field.backend_model)),
                ("Frontend model", class(&field.frontend_model)),
                ("Shown if", field.depends.join(", ").render()),
                ("Needs", joined(field.resource.iter().map(|it| visit.id(IdKind::AclResource, it)))),
            ]))
        }
        @if fields.is_empty() { p.summary { "The admin has no field for it." } }
    };
    let mut page = Page::about(&Symbol::Id(IdKind::ConfigPath, path.clone()), lead);
    page.list("Saved values", &saved, |it| {
        let value = value(&it.value, it.scope, &it.scope_code);
        visit.row(
            html! { (value) @if let Some(name) = &it.environment { " " (tag(name)) } },
            &it.place,
        )
    });
    page.list("Defaults", &defaults, |it| {
        visit.row(value(&it.value, it.scope, &it.scope_code), &it.place)
    });
    let mut idle = settings::switched_off(shop, &path)?;
    idle.extend(defaults.into_iter().flat_map(|it| it.ineffective));
    page.list("Not in effect", &idle, |it| visit.ineffective(it));
    page.list("Used by", &references::uses(visit, &path)?, |it| references::row(visit, it));
    Ok(page)
}

fn value(value: &Option<String>, scope: ConfigScope, code: &Option<String>) -> Markup {
    html! {
        b.name { @match value { Some(value) => { "\"" (value) "\"" } None => "null" } }
        @if let Some(code) = code { " " (tag(html! { (scope) " " (code) })) }
    }
}
