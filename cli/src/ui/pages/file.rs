//! A file in which each name is a link and each line has an anchor, or a folder.

use itertools::Itertools;
use magesnap_analysis::words::counted;
use magesnap_analysis::{Result, Symbol, contents, paths, resolve};
use magesnap_format::{FileRef, Scope};
use magesnap_lookup::design::ViewId;
use maud::html;

use crate::ui::links::LINES_PER_PART;
use crate::ui::page::Page;
use crate::ui::parts::choices::part;
use crate::ui::parts::code::Source;
use crate::ui::parts::files;
use crate::ui::subjects;
use crate::ui::visit::Visit;

pub fn view(visit: Visit<'_>, given: &str) -> Result<Page> {
    let snapshot = visit.shop.snapshot;
    if let Some(file) = snapshot.file(given)? {
        return source(visit, file);
    }
    let path = paths::normalized(given)?;
    let folder = if path.is_empty() { String::new() } else { format!("{path}/") };
    let inside = snapshot.files_under(&folder, Scope::All)?;
    // Another snapshot may lack a folder, and its page then says so.
    if inside.is_empty() && !given.ends_with('/') {
        return source(visit, paths::find_file(visit.shop, given)?);
    }
    let lead = html! {
        p.summary { (counted(inside.len(), "file")) }
        @if !inside.is_empty() { div.card { (files::listing(visit, &folder, &inside)) } }
    };
    let page = Page::new(format!("{}/", paths::file_name(&path)), lead);
    Ok(Page { kind: "folder".to_owned(), above: files::folders(visit, &path), ..page })
}

fn source<'a>(visit: Visit<'a>, file: FileRef<'a>) -> Result<Page> {
    let (source, outline) = (Source::new(visit, file)?, contents::outline(file)?);
    let numbers = (1..=source.line_count()).collect_vec();
    let (shown, parts) = part(visit, &numbers, LINES_PER_PART);
    let components = visit.shop.snapshot.components()?;
    let view_id = ViewId::of_file(components, &file);
    let name = view_id.map_or(file.path.clone(), |id| id.requirejs_id().unwrap_or(id.to_string()));
    // A file that names nothing is still shown.
    let meant = resolve::symbols(visit.shop, &name).unwrap_or_default();
    let meant = meant.iter().filter(|it| !matches!(it, Symbol::File(_)));
    let lead = html! {
        p.meta {
            @if let Some(module) = &file.class.component { (visit.module(module)) }
            @for symbol in meant {
                @if let Some(address) = visit.in_area(file.class.area).address(symbol) {
                    a href=(address) { "Page of the " (subjects::kind(symbol).noun) }
                }
            }
            a href=(visit.links.to("findings", &[("path", &file.path)])) { "Check this file" }
        }
        @if let Some(reason) = &file.skipped { p.notice { "It was skipped: " (reason) } }
        @for it in &file.diagnostics { p.notice { (it.message) " " (visit.line(&file.place(it.line))) } }
        @if !visit.shop.snapshot.has_spans() {
            p.faint { "Index the shop again to make the names in its source links." }
        }
        (parts)
        div.file {
            (source.listing(shown))
            nav.outline aria-label="Outline" {
                @for section in outline.iter().take(LINES_PER_PART) {
                    a href=(visit.links.to_line(&file.place(section.lines.start))) {
                        (section.name.rsplit("::").next().unwrap_or_default())
                    }
                }
            }
        }
    };
    let mut page = Page::about(&Symbol::File(file.into()), lead);
    (page.above, page.title) = (files::folders(visit, &file.path), file.name().to_owned());
    Ok(page)
}
