//! Which changes are wanted. The command and the tool take the same arguments.

use itertools::Itertools;
use magesnap_analysis::diff::{Change, Kind, Severity};
use magesnap_analysis::{Error, Result, Shop, contents};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::answer::clip;

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
pub struct Filter {
    /// Only these kinds, such as `upgrade_risk,plugin`
    #[arg(long)]
    kind: Option<String>,

    /// Only in these modules or themes: names or patterns, such as `Acme_*,Magento_Tax`
    #[arg(long)]
    module: Option<String>,

    /// Only changes that are this serious, or more
    #[arg(long, value_enum)]
    severity: Option<MinSeverity>,

    /// Only changes that touch the shop's own code, or only the others
    #[arg(long, value_enum)]
    owner: Option<Owner>,
}

// The aliases are the severities of `magesnap check`.
#[derive(Clone, Copy, clap::ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MinSeverity {
    /// Data is lost, access widens or code breaks
    #[value(alias = "error")]
    High,
    /// What exists behaves otherwise
    #[value(alias = "warning")]
    Medium,
    /// Something is new, or of little consequence
    #[value(alias = "note")]
    Low,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Owner {
    Own,
    Vendor,
}

impl Filter {
    /// The changes from `old` to `new` that pass.
    pub fn changes(&self, old: &Shop<'_>, new: &Shop<'_>) -> Result<Vec<Change>> {
        let kinds = self.kind.iter().flat_map(|kinds| kinds.split(',')).map(|word| {
            serde_json::from_value(clip(word.trim(), 80).to_lowercase().into())
                .map_err(|error| Error::invalid(format!("Bad `kind`: {error}.")))
        });
        let kinds: Vec<Kind> = kinds.try_collect()?;
        let modules = self.module.as_deref().map(|given| {
            contents::known_modules(old, given).or_else(|_| contents::known_modules(new, given))
        });
        let modules = modules.transpose()?;
        let mut changes = magesnap_check::differences(old, new)?;
        changes.retain(|change| {
            let is_module = change.kind == Kind::Module;
            let module = if is_module { Some(&change.subject) } else { change.module.as_ref() };
            (kinds.is_empty() || kinds.contains(&change.kind))
                && modules.as_ref().is_none_or(|it| module.is_some_and(|name| it.matches(name)))
                && self.severity.is_none_or(|least| least.is_met_by(change))
                && self.owner.is_none_or(|owner| change.touches_own_code == (owner == Owner::Own))
        });
        Ok(changes)
    }
}

impl MinSeverity {
    pub fn is_met_by(self, change: &Change) -> bool {
        match self {
            Self::High => change.severity == Severity::High,
            Self::Medium => change.severity != Severity::Low,
            Self::Low => true,
        }
    }
}
