//! What one merged `di.xml` declares.

use indexmap::IndexMap;
use magesnap_format::records::di::{Argument, Redirect};
use magesnap_format::records::file::Area;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;

/// `app/etc`, the modules' global files, or their files of one area. Keys are names as written, so
/// `\A` and `A` are two entries, which are laid over one another later.
pub struct Scope {
    pub area: Area,
    pub preferences: IndexMap<String, Redirect>,
    pub types: IndexMap<String, TypeConfig>,
}

#[derive(Default)]
pub struct TypeConfig {
    pub places: Vec<Place>,
    pub base: Option<Redirect>,
    pub shared: Option<(bool, Place)>,
    pub arguments: IndexMap<String, Argument>,
    pub plugins: IndexMap<String, DeclaredPlugin>,
}

/// A `<plugin>`, or several of one name laid over one another.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct DeclaredPlugin {
    pub name: String,
    pub class: Option<String>,
    pub target: String,
    pub area: Area,
    pub place: Place,
    pub sort_order: i64,
    pub sorted_at: Place,
    pub disabled: Option<(bool, Place)>,
    pub overridden: Vec<Ineffective>,
}

impl DeclaredPlugin {
    pub fn is_disabled(&self) -> bool {
        matches!(self.disabled, Some((true, _)))
    }

    /// PHP's `array_replace_recursive`. The mapper always gives a sort order, so a declaration
    /// without one resets it to 0.
    pub fn overlaid(&self, later: &Self) -> Self {
        let mut overridden = self.overridden.clone();
        if let Some(class) = self.class.as_ref().filter(|_| later.class.is_some())
            && self.class != later.class
        {
            overridden.push(Ineffective::new(class, Ineffective::OVERRIDDEN, self.place.clone()));
        }
        overridden.extend(later.overridden.iter().cloned());
        Self {
            sort_order: later.sort_order,
            sorted_at: later.sorted_at.clone(),
            disabled: later.disabled.clone().or_else(|| self.disabled.clone()),
            overridden,
            ..if later.class.is_some() { later.clone() } else { self.clone() }
        }
    }
}

impl Scope {
    /// The types under their names without a leading backslash, which may repeat.
    pub fn types(&self) -> impl Iterator<Item = (&str, &TypeConfig)> {
        self.types.iter().map(|(name, config)| (name.trim_start_matches('\\'), config))
    }

    pub fn preferences(&self) -> impl Iterator<Item = (&str, &Redirect)> {
        self.preferences.iter().map(|(name, redirect)| (name.trim_start_matches('\\'), redirect))
    }
}

/// `later`, with `earlier` among what it overrides.
pub fn overriding(earlier: Option<&Redirect>, later: &Redirect) -> Redirect {
    let mut redirect = later.clone();
    if let Some(earlier) = earlier {
        let lost = Ineffective::new(&earlier.to, Ineffective::OVERRIDDEN, earlier.place.clone());
        let lost = (earlier.to != later.to).then_some(lost);
        redirect.overridden.splice(..0, earlier.overridden.iter().cloned().chain(lost));
    }
    redirect
}
