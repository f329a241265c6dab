//! Plugins that cannot run.

use std::collections::BTreeMap;

use itertools::Itertools;
use magesnap_format::records::di::{Hook, Plugin};
use magesnap_format::records::facts::Index;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::php::Modifiers;
use magesnap_format::records::place::Place;
use magesnap_format::{Result, Scope as Files};
use magesnap_lookup::di::{self, NONINTERCEPTABLE, Obstacle};

use magesnap_lookup::near;

use super::Checks;
use crate::link::di::scope::{DeclaredPlugin, Scope};

const NEVER_RUNS: &str = "plugin-never-runs";

impl Checks<'_> {
    pub(super) fn misplaced_plugins(&self, scope: &Scope, findings: &mut Vec<Finding>) {
        for (target, config) in scope.types() {
            let class = self.real_class(target, scope.area);
            for plugin in config.plugins.values() {
                if class != target && !plugin.is_disabled() {
                    let message = format!(
                        "the plugin `{}` is on the virtual type {target}, but Magento looks plugins \
                         up by the real class, {class}",
                        plugin.name
                    );
                    findings.push(Finding::warning(NEVER_RUNS, plugin.place.clone(), message));
                } else if plugin.class.is_none() && !self.changes_a_plugin(plugin) {
                    findings.extend(self.without_class(plugin));
                }
            }
        }
    }

    fn changes_a_plugin(&self, declared: &DeclaredPlugin) -> bool {
        let setups =
            self.relations.find(&declared.target).map_or(&[][..], |name| &self.setups[name]);
        let applies = |area| [area, declared.area].contains(&Area::Global) || area == declared.area;
        let interceptions = setups
            .iter()
            .filter(|(area, _)| applies(*area))
            .filter_map(|(_, setup)| setup.interception);
        interceptions
            .flat_map(|id| self.plugins.listed(id))
            .any(|plugin| plugin.name == declared.name)
    }

    fn without_class(&self, declared: &DeclaredPlugin) -> Option<Finding> {
        let DeclaredPlugin { name, target, place, .. } = declared;
        let fault = format!("{target} has no plugin `{name}` for this declaration to change");
        let rule = "unknown-plugin";
        match self.plugins.running().find(|plugin| plugin.name == *name) {
            Some(Plugin { target, area, .. }) => {
                let message =
                    format!("{fault}; one of that name is on {target}, in the {area} area");
                Some(Finding::warning(rule, place.clone(), message))
            }
            None if !self.context.references.is_whole_shop() => None,
            // Disabling a plugin of an optional module is good manners.
            None if declared.is_disabled() => Some(Finding::note(rule, place.clone(), fault)),
            None => Some(Finding::warning(rule, place.clone(), fault)),
        }
    }

    /// One class may be a plugin of several types, and a subclass may have a method that the target
    /// lacks. So a plugin method is idle only if it fits none of them.
    pub(super) fn idle_plugin_methods(&self, findings: &mut Vec<Finding>) -> Result<()> {
        let mut by_hook: BTreeMap<(&Place, &str), Vec<(&Hook, &Plugin)>> = BTreeMap::new();
        for plugin in self.plugins.running() {
            for hook in &plugin.hooks {
                by_hook.entry((&hook.place, &hook.signature)).or_default().push((hook, plugin));
            }
        }
        for uses in by_hook.into_values() {
            let (hook, plugin) = uses[0];
            let targets = uses.iter().map(|(_, plugin)| &plugin.target).unique();
            let obstacles: Vec<_> =
                targets.map(|target| self.obstacle_below(target, hook)).try_collect()?;
            if let Some(Some(obstacle)) =
                obstacles.first().filter(|_| obstacles.iter().all(Option::is_some))
            {
                let name = hook.name();
                let message = format!(
                    "{name} of the plugin `{}` never runs for {}::{}: {obstacle}",
                    plugin.name, plugin.target, hook.method
                );
                let methods = self.context.shop.types().methods(&plugin.target)?;
                let possible = methods.iter().filter_map(|method| {
                    let (first, rest) = method.name.split_at_checked(1)?;
                    Some(format!("{}{}{rest}", hook.kind, first.to_uppercase()))
                });
                let is_slip = matches!(obstacle, Obstacle::Missing | Obstacle::Spelling);
                let meant = near::closest(name, possible).filter(|_| is_slip);
                let finding = Finding::warning(NEVER_RUNS, hook.place.clone(), message);
                findings.push(finding.with_correction(name, meant));
            }
        }
        Ok(())
    }

    /// Why the hook cannot run for `target`, unless it can for one of its subtypes.
    fn obstacle_below(&self, target: &str, hook: &Hook) -> Result<Option<Obstacle>> {
        let Some(obstacle) = self.obstacle(target, hook)? else { return Ok(None) };
        for subtype in self.context.shop.types().subtypes(target)? {
            if self.obstacle(&subtype.name, hook)?.is_none() {
                return Ok(None);
            }
        }
        Ok(Some(obstacle))
    }

    fn obstacle(&self, class: &str, hook: &Hook) -> Result<Option<Obstacle>> {
        let (types, excluded) = (self.context.shop.types(), &self.context.release.exclusions);
        Ok(di::target(types, excluded, (class, &hook.method), |_| None)?.obstacle)
    }

    fn is_asked_for(&self, class: &str) -> Result<bool> {
        let snapshot = self.context.shop.snapshot;
        let injecting = snapshot.files_with(Index::Injects, class, Files::Production)?;
        let naming = snapshot.files_with(Index::Class, class, Files::Production)?;
        Ok(injecting.iter().any(|file| file.class.component.is_some())
            || naming.iter().any(|file| file.name() == "di.xml"))
    }

    /// An interceptor is a subclass, and is not `readonly`.
    pub(super) fn sealed_classes(&self, findings: &mut Vec<Finding>) -> Result<()> {
        for (name, setups) in self.setups.iter().enumerate() {
            let Some(entry) = self.relations.entry(name) else { continue };
            let (rule, keyword) = match entry.modifiers {
                it if it.has(Modifiers::FINAL) => ("plugin-on-final-class", "final"),
                it if it.has(Modifiers::ABSTRACT) => continue,
                it if it.has(Modifiers::READONLY) => ("plugin-on-readonly-class", "readonly"),
                _ => continue,
            };
            let interceptions = setups.iter().filter_map(|(_, setup)| setup.interception);
            let mut plugins = interceptions.flat_map(|id| self.plugins.listed(id));
            let Some(plugin) = plugins.next() else { continue };
            let Some(class) = self.context.shop.types().class(&entry.name)? else { continue };
            // The compiler does not read plain libraries, and they build their own objects.
            if class.file_class.component.is_none() && !self.is_asked_for(&entry.name)? {
                continue;
            }
            if self.context.shop.types().is_a(&entry.name, NONINTERCEPTABLE)? {
                continue;
            }
            let message = format!(
                "{} is {keyword}, so PHP refuses the interceptor that Magento generates for the plugin `{}` of {}",
                entry.name, plugin.name, plugin.target
            );
            let place = if class.file_class.own {
                self.context.shop.place_of_class(&class)
            } else {
                plugin.place.clone()
            };
            findings.push(Finding::error(rule, place, message));
        }
        Ok(())
    }
}
