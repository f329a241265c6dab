//! Handles by their words, or by the elements that they touch.

use itertools::Itertools;
use magesnap_format::records::layout::HANDLES;
use magesnap_format::records::place::Place;
use magesnap_lookup::design::Design;
use magesnap_lookup::layouts;
use serde::Serialize;

use crate::answer::{Text, counted};
use crate::listing::{Entry, Fit, Found, Query};
use crate::tools::storefront::fallback;
use crate::tools::storefront::handles::has_files;
use crate::tools::storefront::theme::InTheme;
use magesnap_analysis::layout::Statements;
use magesnap_analysis::{Result, Shop};

#[derive(Serialize)]
struct HandleHit {
    handle: String,
    /// Its area, and how many files it has or what one of them does to the element.
    about: String,
    #[serde(flatten)]
    place: Place,
}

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
    found.miss_all(design.names_in(&HANDLES)?);
    Ok(found)
}

fn add_fitting(design: &Design<'_>, query: &Query, found: &mut Found) -> Result<()> {
    for name in design.names_in(&HANDLES)? {
        let Some(fit) = query.fit(name) else {
            found.miss(name);
            continue;
        };
        let files = design.handle(name)?.unwrap_or_default().files;
        let Some(first) = files.first() else { continue };
        let about = format!("{} handle, {}", design.area, counted(files.len(), "file"));
        let place = layouts::layout_file(design.snapshot, *first)?.place(1);
        found.add(fit, HandleHit { handle: name.to_owned(), about, place });
    }
    let name = &query.text;
    for statement in Statements::new(design).of(name)? {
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

pub(super) fn explain_absence(design: &Design<'_>, name: &str, found: &mut Found) -> Result<()> {
    let handle = design.handle(name)?.unwrap_or_default();
    found.losers.extend(handle.losers);
    found.warnings.extend(handle.faults);
    let others = fallback::designs_with(design.snapshot, |other| has_files(other, name))?;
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
