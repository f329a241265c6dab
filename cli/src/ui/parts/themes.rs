//! The theme in which a layout, a block or a view file is shown, and the choice of another.

use magesnap_analysis::Result;
use magesnap_analysis::themes::{self, is_named};
use magesnap_lookup::design::Design;
use maud::{Markup, html};

use crate::ui::visit::Visit;

pub struct Themed<'a> {
    /// For the names of the design's area.
    pub visit: Visit<'a>,
    pub design: Design<'a>,
    /// Every theme as a link. Those that lack the subject are struck out.
    pub picker: Markup,
}

/// The chosen theme stands in for the default of its area. Of the two areas, the one that was asked
/// for comes first, but gives way if only the other `has` the subject.
pub fn choose<'a>(
    visit: Visit<'a>,
    has: impl Fn(&Design<'a>) -> Result<bool>,
) -> Result<Themed<'a>> {
    let all = Design::all(visit.shop.snapshot)?;
    let chosen = visit.links.theme.and_then(|name| all.iter().find(|it| is_named(it, name)));
    let mut both = themes::choices(visit.shop, None, None)?;
    if let Some(chosen) = chosen {
        both.iter_mut()
            .filter(|it| it.design.area == chosen.area)
            .for_each(|it| it.design = chosen.clone());
    }
    let area = visit.area().or(chosen.map(|it| it.area));
    both.sort_by_key(|it| Some(it.design.area) != area);
    let design = themes::first_with(both, &has)?.design;
    let picker = html! {
        @if let (Some(name), None) = (visit.links.theme, chosen) {
            p.notice { "This snapshot has no theme " (name) ", so the default one is shown." }
        }
        nav.choices aria-label="Theme" {
            span { "Theme" }
            @for (each, theme) in all.iter().filter_map(|it| Some((it, it.theme()?))) {
                @let (is_shown, is_had) = (each.key() == design.key(), has(each)?);
                @if is_had || each.area == design.area {
                    a.absent[!is_had] href=(visit.with(&[("theme", Some(&theme.name)), ("area", None)]))
                        aria-current=[is_shown.then_some("true")] { (theme.name) }
                }
            }
        }
    };
    Ok(Themed { visit: visit.in_area(design.area), design, picker })
}
