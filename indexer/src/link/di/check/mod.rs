//! The faults in `di.xml` that only show once everything is merged. `docs/check.md` lists the rules.

mod arguments;
mod depth;
mod names;
mod order;
mod plugins;
mod preferences;
mod unloadable;

use magesnap_format::Result;
use magesnap_format::records::file::{Area, FileClass};
use magesnap_format::records::place::Place;

pub use self::order::accidental_overrides;
use super::config::Config;
use super::plugins::Plugins;
use super::relations::Relations;
use super::scope::Scope;
use super::{Context, Setups};
use crate::link::Linked;

pub struct Checks<'a> {
    pub context: &'a Context<'a>,
    pub relations: &'a Relations,
    pub scopes: &'a [Scope],
    /// In the order of [`Area::ALL`].
    pub configs: &'a [Config],
    /// By name.
    pub setups: &'a [Setups],
    pub plugins: &'a Plugins<'a>,
}

impl Checks<'_> {
    pub fn run(&self) -> Result<Linked> {
        let mut out = Linked::default();
        self.unloadable_types(&mut out)?;
        let findings = &mut out.findings;
        self.missing_classes(findings)?;
        self.deep_classes(findings);
        for scope in self.scopes {
            self.unknown_types(scope, findings)?;
            self.deep_virtual_types(scope, findings);
            self.cycles(scope, findings);
            self.unrelated_preferences(scope, findings)?;
            self.unknown_arguments(scope, findings)?;
            self.misplaced_plugins(scope, findings);
            self.undecided_plugins(scope, findings);
        }
        self.idle_plugin_methods(findings)?;
        self.sealed_classes(findings)?;
        self.accidental_nesting(findings)?;
        Ok(out)
    }

    fn config(&self, area: Area) -> &Config {
        &self.configs[area as usize]
    }

    /// Where the virtual types of `name` end.
    fn real_class<'n>(&'n self, name: &'n str, area: Area) -> &'n str {
        let real = self.relations.find(name).map(|name| self.config(area).real_class(name));
        real.map_or(name, |real| self.relations.name(real))
    }

    fn file_class(&self, place: &Place) -> Result<Option<&FileClass>> {
        Ok(self.context.shop.snapshot.file(&place.file)?.map(|file| &file.file.class))
    }
}
