//! Which theme a question is about.

mod default;
mod note;

use itertools::Itertools;
use magesnap_format::records::file::Area;
use magesnap_format::records::theme::AREAS;
use magesnap_lookup::design::Design;
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::note::{ThemeNote, Themed};
use crate::answer::{clip, counted};
use crate::listing::Found;
use magesnap_analysis::{Error, Result, Shop};

/// The arguments of the storefront tools, to be flattened into their own.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct InTheme {
    /// Such as Magento/luma. Without it the shop's theme is used, and the answer says which.
    pub theme: Option<String>,
    /// frontend or adminhtml. Without it the storefront is tried first.
    #[schemars(with = "Option<String>")]
    pub area: Option<Area>,
}

/// A design, and how an answer tells of it.
pub struct Chosen<'a> {
    pub design: Design<'a>,
    pub note: ThemeNote,
}

impl InTheme {
    /// The design that was asked for, or else the storefront's and then the admin's.
    pub fn choices<'a>(&self, shop: &Shop<'a>) -> Result<Vec<Chosen<'a>>> {
        let mut designs = Design::all(shop.snapshot)?;
        // The other areas draw with the storefront's theme, if they draw at all.
        let area = self.area.filter(|area| *area != Area::Global);
        let area = area.map(|area| if area == Area::Adminhtml { area } else { Area::Frontend });
        if let Some(name) = &self.theme {
            return Ok(vec![Chosen::new(named(designs, name, area)?, None)]);
        }
        let areas = AREAS.into_iter().filter(|each| area.is_none_or(|asked| asked == *each));
        let default_of = |area| {
            let mut designs: Vec<_> = designs.extract_if(.., |it| it.area == area).collect();
            let (position, reason) = default::among(shop, &designs, area)?;
            Ok(Chosen::new(designs.swap_remove(position), Some(reason)))
        };
        areas.map(default_of).collect()
    }

    /// The first of [`Self::choices`] that `has` what is asked about, or else the very first.
    pub fn choose<'a>(
        &self,
        shop: &Shop<'a>,
        mut has: impl FnMut(&Design<'a>) -> Result<bool>,
    ) -> Result<Chosen<'a>> {
        let mut choices = self.choices(shop)?;
        if choices.len() > 1 && !has(&choices[0].design)? && has(&choices[1].design)? {
            return Ok(choices.swap_remove(1));
        }
        Ok(choices.swap_remove(0))
    }
}

fn is_named(design: &Design<'_>, name: &str) -> bool {
    let ending = format!("/{}", name.trim().trim_matches('/')).to_lowercase();
    let full_name = design.theme().map(|theme| format!("/{}", theme.full_name()).to_lowercase());
    full_name.is_some_and(|full_name| full_name.ends_with(&ending))
}

fn named<'a>(designs: Vec<Design<'a>>, name: &str, area: Option<Area>) -> Result<Design<'a>> {
    let full_names = |designs: &[Design<'_>]| {
        designs.iter().filter_map(Design::theme).map(|theme| theme.full_name()).collect_vec()
    };
    let installed = full_names(&designs);
    let fits = |it: &Design<'_>| is_named(it, name) && area.is_none_or(|area| it.area == area);
    let mut fitting = designs.into_iter().filter(fits).collect_vec();
    match fitting.len() {
        1 => Ok(fitting.remove(0)),
        0 => Err(Error::invalid(format!(
            "There is no theme `{}`{}. The shop has: {}.",
            clip(name, 200),
            area.map(|area| format!(" for {area}")).unwrap_or_default(),
            if installed.is_empty() { "none".to_owned() } else { installed.join(", ") }
        ))),
        _ => Err(Error::Ambiguous { name: name.to_owned(), candidates: full_names(&fitting) }),
    }
}

impl<'a> Chosen<'a> {
    fn new(design: Design<'a>, reason: Option<String>) -> Self {
        let theme = design.theme();
        let note = ThemeNote {
            theme: theme.map(|theme| theme.name.clone()),
            area: design.area,
            ancestors: theme.map(|theme| theme.ancestors.clone()).unwrap_or_default(),
            theme_reason: reason.filter(|_| theme.is_some()),
            theme_warning: design.fault().cloned(),
        };
        Self { design, note }
    }
}

/// What one design has of what was asked for.
pub struct Hits<'a, T> {
    pub chosen: Chosen<'a>,
    pub hits: Vec<T>,
}

impl<T> Hits<'_, T> {
    /// Takes those at `best`, and notes how many of that `noun` each other design has.
    pub fn take(mut all: Vec<Self>, best: usize, noun: &str, found: &mut Found) -> Self {
        let best = all.remove(best);
        for Self { chosen, hits } in all.iter().filter(|other| !other.hits.is_empty()) {
            let (area, count) = (chosen.design.area, counted(hits.len(), noun));
            found.notes.push(format!("With area={area}: {count}."));
        }
        best
    }
}
