//! Which theme a question is about.

use itertools::Itertools;
use magesnap_format::design::Design;
use magesnap_format::di::Di;
use magesnap_format::records::di::Value;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::setting::SAVED_VALUES;
use magesnap_format::records::theme::AREAS;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Diagram, Text, clip};
use crate::tools::wiring::listing::write_warnings;
use crate::{Result, Shop, ToolError};

/// Its argument `themes` holds the theme that each area has unless a setting names another.
const DESIGN_CLASS: &str = r"Magento\Theme\Model\View\Design";
const THEME_SETTING: &str = "design/theme/theme_id";
const STOCK_THEMES: [&str; 2] = ["Magento/luma", "Magento/backend"];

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

/// To be flattened into an answer.
#[derive(Debug, Clone, Serialize)]
pub struct ThemeNote {
    pub theme: Option<String>,
    pub area: Area,
    pub ancestors: Vec<String>,
    /// Why this theme, if none was asked for.
    pub theme_reason: Option<String>,
    pub theme_warning: Option<Finding>,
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
        let default = |area| {
            let mut designs: Vec<_> = designs.extract_if(.., |it| it.area == area).collect();
            let (position, reason) = default_among(shop, &designs, area)?;
            Ok(Chosen::new(designs.swap_remove(position), Some(reason)))
        };
        areas.map(default).collect()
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
        0 => Err(ToolError::invalid(format!(
            "There is no theme `{}`{}. The shop has: {}.",
            clip(name, 200),
            area.map(|area| format!(" for {area}")).unwrap_or_default(),
            if installed.is_empty() { "none".to_owned() } else { installed.join(", ") }
        ))),
        _ => Err(ToolError::Ambiguous { name: name.to_owned(), candidates: full_names(&fitting) }),
    }
}

/// The position of the area's theme among its `designs`, and why it is that one.
fn default_among(shop: &Shop<'_>, designs: &[Design<'_>], area: Area) -> Result<(usize, String)> {
    let position = |name: &str| designs.iter().position(|design| is_named(design, name));
    if area == Area::Frontend
        && let Some(found) = configured(shop, position)?
    {
        return Ok(found);
    }
    let own = designs.iter().positions(|design| design.theme().is_some_and(|theme| theme.own));
    if let Some(own) = own.exactly_one().ok().filter(|_| area == Area::Frontend) {
        return Ok((own, "the shop's own only theme".to_owned()));
    }
    let arguments = Di::new(shop.snapshot, &shop.types).arguments(DESIGN_CLASS, area)?;
    if let Some(Value::Array(items)) =
        arguments.into_iter().find(|argument| argument.name == "themes").map(|it| it.value)
        && let Some(item) = items.into_iter().find(|item| item.name == area.as_str())
        && let Value::Text(name) = &item.value
        && let Some(found) = position(name)
    {
        let is_stock = STOCK_THEMES.contains(&name.as_str());
        let reason =
            if is_stock { "Magento's default".into() } else { format!("set at {}", item.place) };
        return Ok((found, reason));
    }
    if let Some(stock) = STOCK_THEMES.into_iter().find_map(position) {
        return Ok((stock, "Magento's default".to_owned()));
    }
    let deepest = designs.iter().position_max_by_key(|design| design.themes.len());
    Ok((deepest.unwrap_or(0), "a guess, since no file names a theme".to_owned()))
}

/// The theme that `config.php` or an export names, for the widest scope. A theme's id in the
/// database tells nothing, so such a value is passed over.
fn configured(
    shop: &Shop<'_>,
    position: impl Fn(&str) -> Option<usize>,
) -> Result<Option<(usize, String)>> {
    let saved = shop.snapshot.get(&SAVED_VALUES, THEME_SETTING)?;
    let saved = saved.into_iter().flatten().sorted_by_key(|saved| saved.scope);
    let mut named = saved.filter_map(|it| Some((position(it.value.as_deref()?)?, it.place)));
    Ok(named.next().map(|(found, place)| (found, format!("set at {place}"))))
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

impl ThemeNote {
    /// One line that names the theme, its ancestors and why it was chosen, and any warning.
    pub fn write(&self, out: &mut Text) {
        out.line(self);
        write_warnings(self.theme_warning.as_slice(), out);
    }
}

impl std::fmt::Display for ThemeNote {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Some(theme) = &self.theme else {
            return write!(f, "The shop has no {} theme, so only modules count.", self.area);
        };
        let lineage = std::iter::once(theme).chain(&self.ancestors).join(" < ");
        let reason = self.theme_reason.as_ref().map(|reason| format!("; {reason}"));
        write!(f, "Theme: {lineage} ({}{})", self.area, reason.unwrap_or_default())
    }
}

/// An answer, with the theme that it is about.
#[derive(Serialize)]
pub struct Themed<A> {
    #[serde(flatten)]
    pub answer: A,
    #[serde(flatten)]
    pub note: ThemeNote,
}

impl<A: Answer> Answer for Themed<A> {
    fn render(&self, out: &mut Text) {
        write_warnings(self.note.theme_warning.as_slice(), out);
        let note = self.note.to_string();
        out.within(out.room().saturating_sub(note.len() + 1), |out| self.answer.render(out));
        out.line(note);
    }

    fn diagram(&self) -> Option<Diagram> {
        self.answer.diagram()
    }
}
