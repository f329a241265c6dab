//! Links that show the same page in another way: for an area, through a filter, or its next part.

use itertools::Itertools;
use magesnap_analysis::{Result, editor};
use magesnap_format::records::file::Area;
use maud::{Markup, Render, html};

use crate::ui::visit::Visit;

const ITEMS_PER_PART: usize = 30;
/// A filter with more choices than this starts folded, and has them in the order of the alphabet.
const OPEN_CHOICES: usize = 30;

/// The values of one parameter, each with its label, after the choice of none.
pub fn choices<V: AsRef<str>>(
    visit: Visit<'_>,
    parameter: &str,
    none: &str,
    values: impl IntoIterator<Item = (V, Markup)>,
) -> Markup {
    let choice = |value: Option<&str>, label: Markup| {
        let current = (visit.parameter(parameter) == value).then_some("true");
        html! { a href=(visit.with(&[(parameter, value)])) aria-current=[current] { (label) } }
    };
    html! {
        nav.choices aria-label=(parameter) {
            (choice(None, none.render()))
            @for (value, label) in values { (choice(Some(value.as_ref()), label)) }
        }
    }
}

/// A parameter, and its value for an item.
pub type Filter<T> = (&'static str, fn(&T) -> String);

/// The items that pass the filters, and the choices of each, with the number that a choice leaves.
pub fn filtered<'t, T>(
    visit: Visit<'_>,
    all: &'t [T],
    filters: &[Filter<T>],
) -> (Vec<&'t T>, Markup) {
    let passing = |but: &str| {
        let chosen = filters.iter().filter(|(name, _)| *name != but);
        let chosen = chosen.filter_map(|(name, value)| Some((visit.parameter(name)?, value)));
        let fits = |item: &&T| chosen.clone().all(|(wanted, value)| wanted == value(item));
        all.iter().filter(fits).collect_vec()
    };
    let controls = html! {
        @for (name, value) in filters {
            @let values = passing(name).into_iter().map(value).collect_vec();
            @let counts = values.iter().counts();
            @let is_long = counts.len() > OPEN_CHOICES;
            @let values = values.iter().unique().sorted_by_key(|it| is_long.then_some(*it));
            @let labels = values.map(|it| (it, html! { (it) " " span.count { (counts[it]) } }));
            details.more open[!is_long || visit.parameter(name).is_some()] {
                summary { "By " (name) }
                (choices(visit, name, "any", labels))
            }
        }
    };
    (passing(""), controls)
}

/// A list with its filters beside it, a part at a time.
pub fn beside<T>(
    visit: Visit<'_>,
    controls: &Markup,
    items: &[T],
    draw: impl Fn(&T) -> Result<Markup>,
) -> Result<Markup> {
    let (shown, parts) = part(visit, items, ITEMS_PER_PART);
    Ok(html! {
        div.filtered {
            aside aria-label="Filters" { (controls) }
            div {
                div.card {
                    @for item in shown { (draw(item)?) }
                    @if shown.is_empty() { p.faint { "Nothing to list." } }
                }
                (parts)
            }
        }
    })
}

pub fn areas(visit: Visit<'_>) -> Markup {
    let all = Area::ALL.iter().map(|area| (area.as_str(), area.as_str().render()));
    choices(visit, "area", "all areas", all)
}

/// The value in the area that was chosen, or each distinct one with a label for its areas.
pub fn by_area<T: PartialEq>(
    visit: Visit<'_>,
    value_in: impl Fn(Area) -> Result<T>,
) -> Result<Vec<(String, T)>> {
    let groups = match visit.area() {
        Some(area) => vec![(vec![area], value_in(area)?)],
        None => editor::by_area(None, value_in)?,
    };
    let is_alone = groups.len() == 1;
    let label = |areas: Vec<Area>| match (visit.area(), &areas[..]) {
        (None, [Area::Global]) if is_alone => "all areas".to_owned(),
        (None, [Area::Global]) => "global and all other areas".to_owned(),
        _ => areas.iter().join(", "),
    };
    Ok(groups.into_iter().map(|(areas, value)| (label(areas), value)).collect())
}

/// The part of `all` that was asked for, and the links to the parts beside it.
pub fn part<'t, T>(visit: Visit<'_>, all: &'t [T], size: usize) -> (&'t [T], Markup) {
    let parts = all.len().div_ceil(size).max(1);
    let asked = visit.parameter("part").and_then(|part| part.parse().ok());
    let part = asked.unwrap_or(1).clamp(1, parts);
    let to = |part: usize| visit.with(&[("part", Some(&part.to_string()))]);
    let links = html! {
        @if parts > 1 {
            nav.parts aria-label="Parts" {
                @if part > 1 { a.button href=(to(part - 1)) rel="prev" { "Previous" } }
                span.faint { "Part " (part) " of " (parts) }
                @if part < parts { a.button href=(to(part + 1)) rel="next" { "Next" } }
            }
        }
    };
    (all.chunks(size).nth(part - 1).unwrap_or_default(), links)
}
