//! A template or a script: the file that wins in a theme, and those that it hides.

use magesnap_analysis::references::view_files_in;
use magesnap_analysis::{IdKind, Result, Symbol};
use magesnap_lookup::design::{ViewId, ViewKind};
use magesnap_lookup::requirejs;
use maud::html;

use crate::ui::page::Page;
use crate::ui::parts::code::Source;
use crate::ui::parts::names::{joined, tag};
use crate::ui::parts::references;
use crate::ui::parts::themes::{Themed, choose};
use crate::ui::visit::Visit;

const FIRST_LINES: usize = 60;

pub fn view(visit: Visit<'_>, kind: IdKind, id: &str) -> Result<Page> {
    let Themed { visit, design, picker } =
        choose(visit, |it| Ok(!view_files_in(it, kind, id)?.is_empty()))?;
    let (symbol, files) = (Symbol::Id(kind, id.to_owned()), view_files_in(&design, kind, id)?);
    let lead = html! {
        (picker)
        @if files.is_empty() { p.notice { "This theme has no file for it." } }
    };
    let mut page = Page::about(&symbol, lead);
    let fallback = html! {
        @for (position, file) in files.iter().enumerate() {
            div.box.stacked.wanted[position == 0].again[position > 0] { p {
                span { (tag(if position == 0 { "wins" } else { "hidden" })) " " (visit.path(&file.place(1))) }
                @if let Some(owner) = &file.class.component { (visit.module(owner)) }
            } }
        }
    };
    page.add("Fallback", fallback);
    if kind == IdKind::Script {
        let config = requirejs::config(&design)?;
        let path = requirejs::resolve(&config, id, None).path;
        let mixins = Vec::from_iter(requirejs::mixins_of(&config, &path));
        page.list("Mixins", &mixins, |it| visit.row(visit.id(IdKind::Script, &it.id), &it.place));
    } else {
        let uses = design.template_uses(&ViewId::parse(ViewKind::Template, id))?;
        page.list("Blocks", &uses, |it| {
            let classes = it.classes.iter().chain(it.view_models.iter().map(|(_, class)| class));
            let fact = html! {
                (visit.id(IdKind::Block, &it.block)) " on " (visit.id(IdKind::LayoutHandle, &it.handle))
                " " (joined(classes.map(|class| visit.short_class(class))))
            };
            visit.row(fact, &it.place)
        });
    }
    if let Some(&winner) = files.first() {
        let source = Source::new(visit, winner)?;
        let body = html! {
            (source.excerpt(1..=FIRST_LINES, &[]))
            @if source.line_count() > FIRST_LINES {
                p { "It goes on at " (visit.line(&winner.place(FIRST_LINES as u32 + 1))) }
            }
        };
        page.add("Source", body);
    }
    references::add(visit, &mut page, &symbol)?.fold();
    Ok(page)
}
