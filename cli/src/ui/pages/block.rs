//! A block or a container, as one page has it in one theme.

use itertools::Itertools;
use magesnap_analysis::layout::{
    BlockDetail, Handles, MergedArgument, PageFiles, Remark, Statements,
};
use magesnap_analysis::{IdKind, Result, Symbol};
use magesnap_format::records::layout::ArgumentKind;
use magesnap_lookup::design::ViewId;
use maud::{Markup, Render, html};

use crate::ui::page::{Page, facts, rows};
use crate::ui::parts::names::joined;
use crate::ui::parts::references;
use crate::ui::parts::themes::{Themed, choose};
use crate::ui::visit::Visit;

/// Each costs the merge of a page.
const MAX_TRIED: usize = 8;

pub fn view(visit: Visit<'_>, name: &str) -> Result<Page> {
    let Themed { visit, design, picker } =
        choose(visit, |it| Ok(!Statements::new(it).declarations(name)?.is_empty()))?;
    let mut statements = Statements::new(&design);
    let declarations = statements.declarations(name)?;
    let handles = visit.parameter("handle").map(|it| Handles::parse(visit.shop, it, None));
    let files = handles.transpose()?.map(|it| PageFiles::load(&design, &it.names)).transpose()?;
    let files = files.filter(|page| declarations.iter().any(|it| page.reads(&it.file)));
    let on_page = declarations.iter().filter(|it| files.iter().all(|page| page.reads(&it.file)));
    let mut details = on_page.take(MAX_TRIED).map(|declaration| {
        BlockDetail::new(visit.shop, &design, &mut statements, declaration, files.as_ref())
    });
    let detail = details.find_map(Result::transpose).transpose()?;

    let symbol = Symbol::Id(IdKind::Block, name.to_owned());
    let lead = html! {
        (picker)
        @match &detail {
            Some(detail) => (summary(visit, detail)),
            None => p.notice { "No layout file of this theme declares it." },
        }
    };
    let mut page = Page::about(&symbol, lead);
    if let Some(detail) = &detail {
        page.kind = detail.merged.tag.to_string();
        add_detail(visit, &mut page, detail);
    }
    let shown = detail.map(|it| it.merged.place);
    let others = declarations.iter().filter(|it| Some(it.place()) != shown).collect_vec();
    page.list("Other declarations", &others, |it| {
        let address = visit.links.to_symbol(&symbol, &[("handle", &it.file.handle)]);
        visit.row(html! { "on " a.name href=(address) { (it.file.handle) } }, &it.place())
    });
    references::add(visit, &mut page, &symbol)?.fold();
    Ok(page)
}

fn summary(visit: Visit<'_>, BlockDetail { merged, drawn_with, lost, .. }: &BlockDetail) -> Markup {
    let templates = drawn_with.iter().filter_map(|it| {
        let id = ViewId::of_block_template(&it.template.as_ref()?.what, &it.class);
        Some(visit.id(IdKind::Template, &id.to_string()))
    });
    let files = drawn_with.iter().filter_map(|it| Some(visit.path(it.template_file.as_ref()?)));
    html! {
        @if let Some(it) = lost { p.notice { "It is not on the page: " (it.what) " " (visit.place(&it.place)) } }
        @if merged.hidden { p.notice { "It draws nothing, since it has display=\"false\"." } }
        @if merged.uncacheable { p.notice { "It keeps the whole page out of the page cache." } }
        (facts(&[
            ("Class", joined(drawn_with.iter().map(|it| visit.class(&it.class)))),
            ("Template", joined(templates)),
            ("Drawn from", joined(files)),
            ("Draws", merged.html.as_deref().unwrap_or_default().render()),
            ("Alias", merged.alias.as_deref().unwrap_or_default().render()),
            ("Only if", merged.conditions.join(", ").render()),
            ("Declared on", html! { (visit.id(IdKind::LayoutHandle, &merged.handle)) " " (visit.place(&merged.place)) }),
        ]))
    }
}

fn add_detail(visit: Visit<'_>, page: &mut Page, detail: &BlockDetail) {
    let handle = visit.parameter("handle").unwrap_or(&detail.merged.handle);
    let element = |name: &String| {
        let symbol = Symbol::Id(IdKind::Block, name.clone());
        let address =
            visit.address(&symbol).map(|_| visit.links.to_symbol(&symbol, &[("handle", handle)]));
        html! { a.name href=[address] { (name) } }
    };
    let picture = html! {
        figure.layout {
            figcaption { @for name in &detail.path { (element(name)) " › " } }
            div.box.wanted {
                b { (detail.merged.name) }
                div.inner { @for name in &detail.children { div.box { (element(name)) } } }
            }
        }
    };
    page.add("On the page", picture);
    let remark = |it: &Remark| visit.row(html! { span.name { (it.what) } }, &it.place);
    page.list("Changed by", &detail.merged.changes, remark);
    page.list("Arguments", &detail.merged.arguments, |it| argument(visit, it));
    page.list("Actions", &detail.merged.actions, remark);
    page.list("Changed on other pages", &detail.elsewhere, remark).fold();
    page.list("Not in effect", &detail.ineffective, |it| visit.ineffective(it)).fold();
}

/// The XML reader bounds the depth.
fn argument(visit: Visit<'_>, it: &MergedArgument) -> Markup {
    let is_class = matches!(it.kind, ArgumentKind::Object | ArgumentKind::Options);
    let value = if is_class {
        visit.class(&it.value)
    } else {
        html! { span.name { (it.value) } }
    };
    let row = visit.row(html! { b.name { (it.name) } " " (value) }, &it.place);
    match &it.items[..] {
        [] => row,
        items => {
            html! { details.nested { summary { (row) } (rows(items, |it| argument(visit, it))) } }
        }
    }
}
