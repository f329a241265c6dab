//! A grid or a form: where its data comes from, and its parts as the files of a theme merge them.

use magesnap_analysis::layout::{Remark, Statements};
use magesnap_analysis::ui_components::{Owner, OwnerKind, UiPart, UiSetting};
use magesnap_analysis::{IdKind, Result, Symbol};
use magesnap_format::records::place::Place;
use maud::{Markup, html};

use super::id;
use crate::ui::page::{Page, rows};
use crate::ui::parts::findings::prose;
use crate::ui::parts::names::tag;
use crate::ui::parts::references;
use crate::ui::parts::themes::{Themed, choose};
use crate::ui::visit::Visit;

pub fn view(visit: Visit<'_>, name: &str) -> Result<Page> {
    let symbol = Symbol::Id(IdKind::UiComponent, name.to_owned());
    let Themed { visit, design, picker } =
        choose(visit, |it| Ok(it.ui_component(name)?.is_some()))?;
    let found = Owner::load(&design, &mut Statements::new(&design), OwnerKind::UiComponent, name)?;
    let Some(owner) = found.first() else { return id::view(visit, &symbol) };

    let mut page = Page::about(&symbol, picker);
    let context = owner.context(visit.shop, &design, &owner.root)?;
    page.list("Pages and data", &context, |Remark { what, place }| visit.row(prose(what), place));
    page.list("Parts", &owner.root.children, |it| part(visit, it));
    page.list("Settings", &owner.root.settings, |it| setting(visit, it)).fold();
    page.list("Files", &owner.files, |file| visit.path(&Place::new(file, 1)));
    references::add(visit, &mut page, &symbol)?.fold();
    Ok(page)
}

/// The XML reader bounds the depth.
fn part(visit: Visit<'_>, it: &UiPart) -> Markup {
    let fact = html! {
        b.name { (it.name) }
        @if let Some(kind) = &it.kind { " " (tag(kind)) }
        @if let Some(label) = it.value("label") { " " (label) }
        (visit.owner_tag(&it.place))
    };
    html! {
        details.nested {
            summary { (visit.row(fact, &it.place)) }
            (rows(&it.children, |it| part(visit, it)))
            (rows(&it.settings, |it| setting(visit, it)))
        }
    }
}

fn setting(visit: Visit<'_>, UiSetting { key, value, place, .. }: &UiSetting) -> Markup {
    let value = match key.rsplit('/').next() {
        Some("class") => visit.class(value),
        Some("component") => visit.id(IdKind::Script, value),
        Some("aclResource") => visit.id(IdKind::AclResource, value),
        _ => html! { span.name { (value) } },
    };
    visit.row(html! { span.faint { (key) } " " (value) }, place)
}
