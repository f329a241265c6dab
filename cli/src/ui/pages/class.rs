//! A class or a virtual type: what is built for it, its plugins, its arguments and its dependents.

use itertools::Itertools;
use magesnap_analysis::di::{self, Injected, Outcome, ValueSource};
use magesnap_analysis::graph::methods;
use magesnap_analysis::impact::{self, Effect};
use magesnap_analysis::{MemberName, Result, Symbol, classes};
use magesnap_format::records::di::{Argument, MentionKind, Value};
use magesnap_format::records::file::Area;
use magesnap_format::records::php::{Method, Modifiers, short_name};
use magesnap_format::records::place::Place;
use magesnap_lookup::types::Class;
use maud::{Markup, html};

use crate::ui::page::{Page, facts, rows};
use crate::ui::parts::choices::{areas, by_area};
use crate::ui::parts::names::{area_tag, joined, tag};
use crate::ui::parts::{chains, references};
use crate::ui::visit::Visit;

const DEPENDENTS: [(Effect, &str); 11] = [
    (Effect::Subtype, "Subtypes"),
    (Effect::Injector, "Injected into"),
    (Effect::Caller, "Called by"),
    (Effect::EntryPoint, "Reached from"),
    (Effect::Xml, "Named in XML"),
    (Effect::Template, "Templates"),
    (Effect::Email, "Emails"),
    (Effect::PageScript, "Scripts"),
    (Effect::Mention, "Other mentions"),
    (Effect::Test, "Tests"),
    (Effect::TestMention, "Other tests"),
];

pub fn view(visit: Visit<'_>, symbol: &Symbol, name: &str) -> Result<Page> {
    let (shop, class) = (visit.shop, visit.shop.types.class(name)?);
    let lead = html! {
        @if let Some(class) = &class { (declaration(visit, symbol, class)) }
        (areas(visit))
    };
    let mut page = Page::about(symbol, lead);
    page.title = short_name(name).to_owned();
    page.above = html! { (&name[..name.len() - page.title.len()]) };
    page.kind = class.as_ref().map_or(page.kind, |class| class.kind.to_string());

    page.add("Built as", built(visit, name)?);
    let targets = di::as_plugin(shop, name)?;
    page.list("Plugin for", &targets, |it| {
        let fact = html! {
            (visit.class(&it.target)) " " span.faint { (it.methods.join(", ")) } (area_tag(it.area))
            @if let Some(off) = &it.off { " " (tag(&off.reason)) }
        };
        visit.row(fact, &it.place)
    });
    chains::add(visit, &mut page, name, None)?;
    page.list("Started by", &methods::entry_points(shop, name)?, |it| visit.entry_point(it));
    page.add("Arguments", arguments(visit, name)?);

    let area = visit.area().unwrap_or(Area::Global);
    let injected = di::constructor(shop, &Outcome::new(shop, name, area)?, area)?;
    page.list("Constructor", &injected, |it| parameter(visit, it)).fold();
    let Some(class) = class else {
        references::add(visit, &mut page, symbol)?;
        return Ok(page);
    };
    page.list("Methods", &class.methods, |it| method(visit, &class, it)).fold();
    let impact = impact::class::impact(shop, &class)?;
    for (effect, title) in DEPENDENTS {
        let found = impact.references.iter().filter(|it| it.0 == effect).collect_vec();
        page.list(title, &found, |it| references::row(visit, &it.1)).fold();
    }
    page.list("Notes", &impact.notes, |note| html! { (note) }).fold();
    Ok(page)
}

fn declaration(visit: Visit<'_>, symbol: &Symbol, class: &Class) -> Markup {
    let names = |names: &[String]| joined(names.iter().map(|name| visit.class(name)));
    html! {
        @if !class.summary.is_empty() { p.summary { (class.summary) } }
        p.meta {
            @if let Some(module) = &class.file_class.component { (visit.module(module)) }
            (visit.place(&class.place()))
            (references::link(visit, symbol, "References"))
            (modifiers(class.modifiers))
        }
        (facts(&[
            ("Extends", names(class.parent.as_slice())),
            ("Implements", names(&class.interfaces)),
            ("Uses", names(&class.traits)),
        ]))
    }
}

pub fn modifiers(modifiers: Modifiers) -> Markup {
    let words = [
        (Modifiers::API, "@api"),
        (Modifiers::DEPRECATED, "deprecated"),
        (Modifiers::ABSTRACT, "abstract"),
        (Modifiers::FINAL, "final"),
    ];
    html! { @for (flag, word) in words { @if modifiers.has(flag) { " " (tag(word)) } } }
}

/// The preferences and virtual types that lead away from the name, as boxes in a row.
fn built(visit: Visit<'_>, name: &str) -> Result<Markup> {
    let outcomes = by_area(visit, |area| Outcome::new(visit.shop, name, area))?;
    let idle = outcomes.iter().flat_map(|(_, it)| &it.ineffective).unique().collect_vec();
    Ok(html! {
        @for (areas, outcome) in outcomes.iter().filter(|(_, it)| !it.steps.is_empty()) {
            figure {
                figcaption { (tag(areas)) }
                div.steps {
                    span.box { (short_name(name)) }
                    @for (position, step) in outcome.steps.iter().enumerate() {
                        @let is_preference = step.kind == MentionKind::Preference;
                        span.arrow {
                            (visit.place_as(&step.place, if is_preference { "preference" } else { "virtual type" }))
                        }
                        span.box.main[position + 1 == outcome.steps.len()] { (visit.class(&step.to)) }
                    }
                }
                @if let Some(failure) = &outcome.failure { p.notice { "It cannot be built: " (failure) "." } }
            }
        }
        @if !idle.is_empty() { h3 { "Not in effect" } (rows(&idle, |it| visit.ineffective(it))) }
    })
}

fn arguments(visit: Visit<'_>, name: &str) -> Result<Markup> {
    let di = visit.shop.di();
    let groups = by_area(visit, |area| Ok(di.arguments(&di.built(name, area)?.type_name, area)?))?;
    let (first, others) = (&groups[0], &groups[1..]);
    Ok(html! {
        (rows(&first.1, |it| argument(visit, it)))
        @for (areas, own) in others {
            h3 { "Otherwise in " (areas) }
            (rows(&own.iter().filter(|it| !first.1.contains(it)).collect_vec(), |it| argument(visit, it)))
        }
    })
}

/// The XML reader bounds the depth.
fn argument(visit: Visit<'_>, it: &Argument) -> Markup {
    let value = match &it.value {
        Value::Object { instance: name, .. } => visit.class(name),
        Value::Text(name) if name.contains('\\') => visit.class(name),
        other => html! { span.name { (other.summary()) } },
    };
    let row = visit.row(html! { b.name { (it.name) } " " (value) }, &it.place);
    match &it.value {
        Value::Array(items) if !items.is_empty() => {
            html! { details.nested { summary { (row) } (rows(items, |it| argument(visit, it))) } }
        }
        _ => row,
    }
}

fn parameter(visit: Visit<'_>, it: &Injected) -> Markup {
    let fact = html! {
        b.name { "$" (it.name) } " "
        @match (&it.class, &it.value) {
            (Some(class), Some(asked)) if asked != class => {
                (visit.short_class(asked)) " → " (visit.class(class))
            }
            (Some(class), _) => (visit.class(class)),
            (None, Some(value)) => span.name { (value) },
            (None, None) => span.faint { "given by the caller" },
        }
        @if matches!(it.source, ValueSource::DiXml) { " " (tag("di.xml")) }
    };
    visit.row(fact, &it.place)
}

fn method(visit: Visit<'_>, class: &Class, it: &Method) -> Markup {
    let symbol = Symbol::Method(MemberName::new(&class.name, &it.name));
    html! {
        span { (visit.link(&symbol, classes::signature(it))) " " span.faint { (it.summary) } }
        (visit.line(&Place::new(&class.file, it.lines.start)))
    }
}
