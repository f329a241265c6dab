//! A table: the tables around it, its columns and keys, and the code that uses it.

use itertools::Itertools;
use magesnap_analysis::data::{TableUse, tables};
use magesnap_analysis::{IdKind, Result, Symbol, schema};
use magesnap_format::records::schema::{Column, DbTable};
use maud::{Markup, html};

use crate::ui::page::Page;
use crate::ui::parts::names::{joined, tag};
use crate::ui::parts::{flow, references};
use crate::ui::visit::Visit;

const USES: [(TableUse, &str); 8] = [
    (TableUse::Class, "Models"),
    (TableUse::Write, "Written by"),
    (TableUse::Read, "Read by"),
    (TableUse::Schema, "Altered by"),
    (TableUse::Name, "Looked up by"),
    (TableUse::Xml, "Named in XML"),
    (TableUse::Declaration, "Constants and properties"),
    (TableUse::Other, "Other mentions"),
];

pub fn view(visit: Visit<'_>, given: &str) -> Result<Page> {
    let (shop, found) = (visit.shop, tables::find(visit.shop, given)?);
    let table = schema::table(shop, &found.name)?;
    let lead = html! {
        @if let Some(table) = &table {
            @if let Some(comment) = table.comment.as_ref().filter(|it| **it != table.name) {
                p.summary { (comment) }
            }
            p.meta {
                @if let Some(module) = &table.module { (visit.module(module)) }
                (visit.place(&table.place)) (tag(&table.engine))
            }
        } @else {
            p.notice { "No enabled module declares this table in its db_schema.xml." }
        }
    };
    let mut page = Page::about(&Symbol::Id(IdKind::Table, found.name.clone()), lead);
    let mut idle = schema::absent_table(shop, &found.name)?;
    if let Some(table) = table {
        add_schema(visit, &mut page, &table);
        let triggers = schema::triggers(shop, &table.name)?;
        page.list("Triggers", &triggers, |it| {
            let indexers = it.subscriptions.iter().flat_map(|it| &it.indexers).unique();
            let fact = html! {
                span.name { (it.triggers.iter().map(|it| &it.name).join(", ")) }
                @if !it.subscriptions.is_empty() { " feed " }
                (joined(indexers.map(|id| visit.id(IdKind::Indexer, id))))
            };
            visit.row(fact, &it.place)
        });
        idle.extend(table.ineffective);
    }
    page.list("Not in effect", &idle, |it| visit.ineffective(it)).fold();
    for (usage, title) in USES {
        let uses = found.uses.iter().filter(|it| it.0 == usage).collect_vec();
        page.list(title, &uses, |it| references::row(visit, &it.1)).fold();
    }
    Ok(page)
}

fn add_schema(visit: Visit<'_>, page: &mut Page, table: &DbTable) {
    let boxes = |names: Vec<&String>| {
        let names = names.into_iter().sorted().dedup();
        names.map(|name| html! { span.box { (visit.id(IdKind::Table, name)) } }).collect()
    };
    if table.foreign_keys.len() + table.referenced_by.len() > 0 {
        let above = boxes(table.foreign_keys.iter().map(|it| &it.reference_table).collect());
        let below = boxes(table.referenced_by.iter().map(|it| &it.table).collect());
        page.add(
            "Relations",
            flow::sides(("Refers to", above), &table.name, ("Referred to by", below)),
        );
    }
    page.list("Columns", &table.columns, |it| column(visit, table, it));
    let indexes = table.indexes.iter().map(|it| {
        let columns = joined(it.columns.iter().map(|name| column_name(visit, &table.name, name)));
        visit.row(
            html! { (tag(it.kind.as_str())) " " (columns) " " span.remark { (it.name) } },
            &it.place,
        )
    });
    let foreign = table.foreign_keys.iter().map(|it| {
        let target = format!("{}.{}", it.reference_table, it.reference_column);
        let fact = html! {
            (tag("foreign")) " " (column_name(visit, &table.name, &it.column)) " → "
            (visit.id(IdKind::Column, &target)) " " span.remark { "on delete " (it.on_delete) }
        };
        visit.row(fact, &it.place)
    });
    page.list("Keys", &indexes.chain(foreign).collect_vec(), Markup::clone).fold();
}

fn column_name(visit: Visit<'_>, table: &str, name: &str) -> Markup {
    visit.link(&Symbol::Id(IdKind::Column, format!("{table}.{name}")), name)
}

fn column(visit: Visit<'_>, table: &DbTable, it: &Column) -> Markup {
    html! {
        span.cell { (column_name(visit, &table.name, &it.name)) }
        span {
            span.name { (it.definition) }
            @if it.identity { " " (tag("identity")) }
            @if !it.nullable { " " (tag("not null")) }
            @if let Some(default) = &it.default { " " (tag(html! { "default " (default) })) }
            " " span.faint { (it.comment.as_deref().unwrap_or_default()) }
        }
        @if it.module == table.module { (visit.line(&it.place)) } @else { (visit.place(&it.place)) }
    }
}
