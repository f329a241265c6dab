//! A layout handle: the containers and blocks of its page in one theme, nested as they are drawn.

use std::iter::Peekable;

use magesnap_analysis::layout::{self, Handles, PageLayout, PageRow, Remark};
use magesnap_analysis::{Error, IdKind, Result, Symbol, themes};
use magesnap_format::records::layout::Tag;
use maud::{Markup, html};

use crate::ui::page::{Page, facts};
use crate::ui::parts::names::{joined, tag};
use crate::ui::parts::themes::{Themed, choose};
use crate::ui::visit::Visit;

/// What lies deeper is drawn at this depth.
const MAX_DEPTH: usize = 40;

pub fn view(visit: Visit<'_>, given: &str) -> Result<Page> {
    let handles = Handles::parse(visit.shop, given, visit.area())?;
    let is_in_area = |area| handles.route_area.is_none_or(|own| own == area);
    let Themed { visit, design, picker } =
        choose(visit, |it| Ok(is_in_area(it.area) && handles.is_page_in(it)?))?;
    let symbol = Symbol::Id(IdKind::LayoutHandle, handles.names.join(","));
    if !handles.is_page_in(&design)? {
        let elsewhere = themes::designs_with(visit.shop, |it| handles.is_page_in(it))?;
        if elsewhere.is_empty() && visit.address(&symbol).is_none() {
            return Err(Error::unknown("layout handle", given, layout::handle_names(&design)?));
        }
        let lead = html! { (picker) p.notice { "No file of this handle is read in this theme." } };
        return Ok(Page::about(&symbol, lead));
    }
    let merged = PageLayout::new(&design, handles, None)?;
    let names =
        |names: &[String]| joined(names.iter().map(|it| visit.id(IdKind::LayoutHandle, it)));
    let frame = merged.page_layout.iter().map(|it| visit.id(IdKind::LayoutHandle, &it.what));
    let lead = html! {
        (picker)
        (facts(&[
            ("Opened by", joined(merged.opened_by.iter().map(|it| visit.id(IdKind::Route, it)))),
            ("Page layout", joined(frame)),
            ("Included by", names(&merged.included_by)),
        ]))
        @for it in &merged.warnings { p.notice { (it.message) " " (visit.place(&it.place)) } }
    };
    let mut page = Page::about(&symbol, lead);
    let boxes = Boxes { visit, handle: &symbol.to_string() };
    let tree = html! {
        figure.layout {
            figcaption { "Containers are dashed. What this handle adds or changes is coloured; the rest is folded." }
            (boxes.level(&mut merged.tree.iter().peekable(), 0))
        }
    };
    page.add("Containers and blocks", tree).count(merged.tree.len());
    page.list(
        "Files",
        &merged.files,
        |it| html! { span { (visit.path(&it.place)) } (visit.module(&it.module)) },
    );
    page.list("Not on the page", &merged.lost, |it| {
        let why = if it.is_removed { "removed" } else { "without a parent on the page" };
        visit.row(html! { (boxes.name(it)) " " (tag(why)) }, &it.element.place)
    })
    .fold();
    let remark = |it: &Remark| visit.row(html! { span.name { (it.what) } }, &it.place);
    page.list("Referred to, but not declared", &merged.undeclared, remark).fold();
    page.list("Scripts and styles", &merged.assets, remark).fold();
    page.list("Not in effect", &merged.ineffective, |it| visit.ineffective(it)).fold();
    page.list("Merged handles", &merged.handles, |it| visit.id(IdKind::LayoutHandle, it)).fold();
    page.list("Variants", &merged.variants, |it| visit.id(IdKind::LayoutHandle, it)).fold();
    Ok(page)
}

struct Boxes<'a> {
    visit: Visit<'a>,
    handle: &'a str,
}

impl Boxes<'_> {
    fn level<'r>(
        &self,
        rows: &mut Peekable<impl Iterator<Item = &'r PageRow>>,
        depth: usize,
    ) -> Markup {
        html! {
            div.inner {
                @while let Some(row) = rows.next_if(|row| row.depth >= depth) {
                    @let is_container = row.element.tag == Tag::Container;
                    @if depth < MAX_DEPTH && rows.peek().is_some_and(|next| next.depth > row.depth) {
                        details.box.container[is_container].wanted[row.is_wanted] open[row.is_shown] {
                            summary { (self.name(row)) }
                            (self.level(rows, row.depth + 1))
                        }
                    } @else {
                        div.box.container[is_container].wanted[row.is_wanted] { (self.name(row)) }
                    }
                }
            }
        }
    }

    /// It leads to the element as this page has it.
    fn name(&self, row: &PageRow) -> Markup {
        let symbol = Symbol::Id(IdKind::Block, row.element.name.clone());
        let address = match self.visit.address(&symbol) {
            Some(_) => Some(self.visit.links.to_symbol(&symbol, &[("handle", self.handle)])),
            // An element without a name has only its line.
            None => self.visit.line_address(&row.element.place),
        };
        html! { a.name href=[address] { (row.element.name) } }
    }
}
