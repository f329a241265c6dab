//! Handles by their words, or by the elements that they touch.

use itertools::Itertools;
use magesnap_analysis::layout::{Statements, has_files};
use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::{Result, Shop, layout, themes};
use magesnap_format::records::place::Place;
use magesnap_lookup::design::Design;

use crate::answer::{Text, counted, json};
use crate::listing::{Entry, Found};
use crate::tools::storefront::theme::InTheme;

struct HandleHit {
    handle: String,
    /// Its area, and how many files it has or what one of them does to the element.
    about: String,
    place: Place,
}

json::objects! { HandleHit { handle, about, ..place } }

/// The lookup of `find_config`, in the theme of the query or else the default of each area.
pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::default();
    for chosen in (InTheme { theme: query.theme.clone(), area: query.area }).choices(shop)? {
        add_fitting(&chosen.design, query, &mut found)?;
    }
    Ok(found)
}

pub(super) fn fitting(design: &Design<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::default();
    add_fitting(design, query, &mut found)?;
    Ok(found)
}

/// Nothing, with every handle as a near match.
pub(super) fn missed(design: &Design<'_>) -> Result<Found> {
    let mut found = Found::default();
    found.miss_all(layout::handle_names(design)?);
    Ok(found)
}

fn add_fitting(design: &Design<'_>, query: &Query, found: &mut Found) -> Result<()> {
    for (fit, name) in found.fitting(query, layout::handle_names(design)?) {
        let files = design.handle(name)?.unwrap_or_default().files;
        let Some(first) = files.first() else { continue };
        let about = format!("{} handle, {}", design.area, counted(files.len(), "file"));
        let place = design.layout_file(*first)?.place(1);
        found.add(fit, HandleHit { handle: name.to_owned(), about, place });
    }
    let name = &query.text;
    for statement in Statements::new(design).naming(name)? {
        let tag = statement.instruction().tag;
        let (fit, about) = match statement.change() {
            Some(change) => (Fit::Text, format!("{name}: {change}")),
            None if tag.declares() => (Fit::Name, format!("declares the {tag} {name}")),
            None => continue,
        };
        let handle = statement.file.handle.clone();
        found.add(fit, HandleHit { handle, about, place: statement.place() });
    }
    Ok(())
}

pub(super) fn explain_absence(
    shop: &Shop<'_>,
    design: &Design<'_>,
    name: &str,
    found: &mut Found,
) -> Result<()> {
    let handle = design.handle(name)?.unwrap_or_default();
    found.ineffective.extend(handle.ineffective);
    found.warnings.extend(handle.faults);
    let others = themes::designs_with(shop, |other| has_files(other, name))?;
    if !others.is_empty() {
        let others = others.iter().map(Design::key).join(", ");
        found.notes.push(format!("It has files in {others}; pass that as `theme` or `area`."));
    }
    Ok(())
}

impl Entry for HandleHit {
    fn summary(&self, out: &mut Text) {
        out.fact(format_args!("{} ({})", self.handle, self.about), &self.place);
    }

    fn detail(&self, out: &mut Text) {
        out.line(format_args!("For its files and tree: find_layout handle={}", self.handle));
    }
}
