//! The faults in `di.xml` that only show once everything is merged. `docs/check.md` lists the rules.

mod arguments;
mod names;
mod order;
mod plugins;
mod unloadable;

use magesnap_format::Result;
use magesnap_format::records::di::Setup;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;

use super::Context;
use super::config::Config;
use super::plugins::Plugins;
use super::relations::Relations;
use super::scope::Scope;
use crate::link::Linked;
use crate::link::dom::{Node, Value};

pub struct Checks<'a> {
    pub context: &'a Context<'a>,
    pub relations: &'a Relations,
    pub scopes: &'a [Scope],
    /// In the order of [`Area::ALL`].
    pub configs: &'a [Config],
    /// By name.
    pub setups: &'a [Vec<(Area, Setup)>],
    pub plugins: &'a Plugins<'a>,
}

impl Checks<'_> {
    pub fn run(&self, out: &mut Linked) -> Result<()> {
        self.unloadable_types(out)?;
        let findings = &mut out.findings;
        self.missing_classes(findings)?;
        for scope in self.scopes {
            self.unknown_types(scope, findings)?;
            self.cycles(scope, findings);
            self.unrelated_preferences(scope, findings)?;
            self.unknown_arguments(scope, findings)?;
            self.misplaced_plugins(scope, findings);
            self.undecided_plugins(scope, findings);
        }
        self.idle_plugin_methods(findings)?;
        self.final_classes(findings)?;
        self.accidental_nesting(findings)
    }

    fn config(&self, area: Area) -> &Config {
        &self.configs[area as usize]
    }

    /// Where the virtual types of `name` end.
    fn real_class<'n>(&'n self, name: &'n str, area: Area) -> &'n str {
        let real = self.relations.find(name).map(|name| self.config(area).real_class(name));
        real.map_or(name, |real| self.relations.name(real))
    }
}

/// The values in one merged file that won only by the accident of module order.
pub fn accidental_overrides(context: &Context<'_>, root: &Node) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut check = |subject: &dyn Fn() -> String, value: Option<&Value>| {
        let Some(value) = value else { return };
        let bare = |text: &str| text.trim().trim_start_matches('\\').to_owned();
        let rivals = value.replaced.iter().filter(|(text, _)| bare(text) != bare(&value.text));
        findings.extend(rivals.filter_map(|(_, loser)| {
            context.load_order.accidental_override(&subject(), loser, &value.origin)
        }));
    };
    for top in &root.children {
        let owner = top.class("name").or(top.class("for")).unwrap_or_default();
        check(&|| format!("the {} for {owner}", top.name), top.value("type"));
        for node in top.descendants().skip(1) {
            let name = node.attribute("name").unwrap_or_default();
            let subject = || format!("the {} `{name}` of {owner}", node.name);
            if node.name == "plugin" {
                check(&subject, node.value("type"));
                check(&subject, node.value("disabled"));
            } else {
                check(&subject, Some(&node.content));
            }
        }
    }
    findings
}
