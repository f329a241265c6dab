//! What `di.xml` tells Hyvä's modules: which themes are theirs, and who supplies whose templates.

use magesnap_format::records::di::{Argument, Value};
use magesnap_format::records::file::Area;
use magesnap_format::{Result, Scope};

use super::Design;
use crate::di::Di;
use crate::types::Types;

/// A Hyvä theme loads a twin of each handle, whose name has this prefix.
pub const TWIN_PREFIX: &str = "hyva_";

const THEMES: &str = r"Hyva\Theme\Service\HyvaThemes";
const COMPAT_REGISTRY: &str = r"Hyva\CompatModuleFallback\Model\CompatModuleRegistry";

impl Design<'_> {
    /// Mirrors `HyvaThemes::isHyvaTheme`. Before that class, Hyvä went by the vendor's name.
    pub fn is_hyva(&self) -> Result<bool> {
        let decide = || {
            let bases = self.injected("Hyva_Theme", THEMES, "hyvaBaseThemes")?;
            let is_base = |name: &str| match bases.is_empty() {
                true => name.starts_with("Hyva/"),
                false => bases.iter().any(|base| base.name == name && is_set(base)),
            };
            Ok(self.area == Area::Frontend && self.themes.iter().any(|theme| is_base(&theme.name)))
        };
        super::remembered(&self.is_hyva, decide).copied()
    }

    /// The compatibility modules of `module`, in the order in which they are tried.
    pub(super) fn compat_modules(&self, module: &str) -> Result<Vec<&str>> {
        let pairs = super::remembered(&self.compat_modules, || {
            let entries =
                self.injected("Hyva_CompatModuleFallback", COMPAT_REGISTRY, "compatModules")?;
            let pair = |entry: &Argument| {
                let text = |name| Argument::text_among(items(entry), name).map(str::to_owned);
                text("original_module").zip(text("compat_module"))
            };
            let applies = !entries.is_empty() && self.is_hyva()?;
            Ok(entries.iter().filter(|_| applies).filter_map(pair).collect())
        })?;
        Ok(pairs.iter().filter(|(original, _)| original == module).map(|it| &*it.1).collect())
    }

    /// The items of an array argument, if `module` is on. Other shops never read `di.xml` here.
    pub(super) fn injected(&self, module: &str, class: &str, name: &str) -> Result<Vec<Argument>> {
        if !self.snapshot.components()?.is_enabled(module) {
            return Ok(Vec::new());
        }
        let types = Types::new(self.snapshot, Scope::Production);
        Di::new(self.snapshot, &types).injected_items(class, name, self.area)
    }
}

pub(super) fn items(argument: &Argument) -> &[Argument] {
    if let Value::Array(items) = &argument.value { items } else { &[] }
}

/// Whether PHP takes the value for true.
pub(super) fn is_set(argument: &Argument) -> bool {
    match &argument.value {
        Value::Null | Value::Bool(false) => false,
        Value::Text(text) | Value::Number(text) => !["", "0"].contains(&text.as_str()),
        _ => true,
    }
}
