//! Which theme a question is about, and how a file falls back through its ancestors.

mod default;
mod overrides;

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::theme::AREAS;
use magesnap_lookup::design::{Design, ViewId};

pub use self::default::{default_among, is_named};
pub use self::overrides::{Override, copies, hidden_by, overrides};
use crate::{Error, Result, Shop, clip};

/// The design that was asked for, or else the storefront's and then the admin's.
pub fn choices<'a>(
    shop: &Shop<'a>,
    theme: Option<&str>,
    area: Option<Area>,
) -> Result<Vec<Chosen<'a>>> {
    let mut designs = Design::all(shop.snapshot)?;
    // The other areas draw with the storefront's theme, if they draw at all.
    let area = area.filter(|area| *area != Area::Global);
    let area = area.map(|area| if area == Area::Adminhtml { area } else { Area::Frontend });
    if let Some(name) = theme {
        return Ok(vec![Chosen::new(design_named(designs, name, area)?, None)]);
    }
    let areas = AREAS.into_iter().filter(|each| area.is_none_or(|asked| asked == *each));
    let default_of = |area| {
        let mut designs: Vec<_> = designs.extract_if(.., |it| it.area == area).collect();
        let (position, reason) = default_among(shop, &designs, area)?;
        Ok(Chosen::new(designs.swap_remove(position), Some(reason)))
    };
    areas.map(default_of).collect()
}

/// The first of [`choices`] that `has` what is asked about, or else the very first.
pub fn first_with<'a>(
    mut choices: Vec<Chosen<'a>>,
    mut has: impl FnMut(&Design<'a>) -> Result<bool>,
) -> Result<Chosen<'a>> {
    let is_second = choices.len() > 1 && !has(&choices[0].design)? && has(&choices[1].design)?;
    Ok(choices.swap_remove(usize::from(is_second)))
}

/// A design, and how an answer tells of it.
pub struct Chosen<'a> {
    pub design: Design<'a>,
    pub note: ThemeNote,
}

fn design_named<'a>(
    designs: Vec<Design<'a>>,
    name: &str,
    area: Option<Area>,
) -> Result<Design<'a>> {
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

/// The theme of a design, and why it was chosen.
#[derive(Debug, Clone)]
pub struct ThemeNote {
    pub theme: Option<String>,
    pub area: Area,
    pub ancestors: Vec<String>,
    /// Why this theme, if none was asked for.
    pub theme_reason: Option<String>,
    pub theme_warning: Option<Finding>,
}

/// Where a copy of `id` would win: in the theme if that is the shop's own, and otherwise in a
/// `<theme>` that inherits from it.
pub fn override_path(design: &Design<'_>, id: &ViewId) -> String {
    let own = design.theme().filter(|theme| theme.own);
    own.map_or("<theme>/", |theme| &theme.folder).to_owned() + &id.in_theme()
}

/// All but the first of the `files` that `id` resolves to.
pub fn shadowed(id: &ViewId, files: &[FileRef<'_>]) -> Vec<Ineffective> {
    files
        .iter()
        .skip(1)
        .map(|file| Ineffective::new(id.to_string(), "shadowed", file.place(1)))
        .collect()
}

/// The designs that have what the chosen one lacks.
pub fn designs_with<'a>(
    shop: &Shop<'a>,
    has: impl Fn(&Design<'a>) -> Result<bool>,
) -> Result<Vec<Design<'a>>> {
    let mut designs = Vec::new();
    for design in Design::all(shop.snapshot)? {
        if has(&design)? {
            designs.push(design);
        }
    }
    Ok(designs)
}
