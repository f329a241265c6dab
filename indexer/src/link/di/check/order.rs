//! Plugins and values whose effect is left to chance.

use std::collections::BTreeMap;

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::di::{HookKind, Plugin, Setup};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;

use super::Checks;
use crate::link::di::Context;
use crate::link::di::relations::NameId;
use crate::link::di::scope::{DeclaredPlugin, Scope};
use crate::link::dom::{LoadOrder, Node, Value};

/// A plugin is compared with this many before it that have the same sort order.
const MAX_TIED: usize = 32;

impl Checks<'_> {
    /// `inheritPlugins` hands down a parent's disabled plugins only if it has met the parent before.
    pub(super) fn undecided_plugins(&self, scope: &Scope, findings: &mut Vec<Finding>) {
        let is_partial =
            |it: &&DeclaredPlugin| !it.is_disabled() && it.class.is_some() != it.disabled.is_some();
        for (target, config) in scope.types() {
            let parents = self.relations.find(target).map(|name| self.relations.parents(name));
            for declared in config.plugins.values().filter(is_partial) {
                let parents = parents.unwrap_or_default().iter();
                let inherited = parents.flat_map(|&parent| self.plugins_in(parent, scope.area));
                let mut namesakes = inherited.filter(|plugin| plugin.name == declared.name);
                findings.extend(namesakes.find_map(|plugin| plugin.off.as_ref()).map(|off| {
                    let message = format!(
                        "the plugin `{}` is disabled above {target}, at {}, so whether it runs \
                         depends on which class Magento meets first; give both its type and \
                         disabled=\"false\"",
                        declared.name, off.place
                    );
                    Finding::warning("undecided-plugin", declared.place.clone(), message)
                }));
            }
        }
    }

    fn plugins_in(&self, name: NameId, area: Area) -> Vec<&Plugin> {
        let interception = Setup::in_area(&self.setups[name], area).and_then(|it| it.interception);
        interception.into_iter().flat_map(|id| self.plugins.listed(id)).collect()
    }

    /// Ties are common and mostly harmless, but an `around` may skip all that comes after it.
    pub(super) fn accidental_nesting(&self, findings: &mut Vec<Finding>) -> Result<()> {
        for (first, second) in self.tied_pairs() {
            let hooks = first.hooks.iter().cartesian_product(&second.hooks);
            let mut shared = hooks.filter(|(a, b)| {
                a.method == b.method && [a.kind, b.kind].contains(&HookKind::Around)
            });
            let Some((hook, _)) = shared.next() else { continue };
            let module = |plugin: &Plugin| {
                self.file_class(&plugin.place).map(|file| file?.component.as_deref())
            };
            let Some((earlier, later)) = module(first)?.zip(module(second)?) else { continue };
            if !self.context.load_order.is_demanded(earlier, later) {
                let message = format!(
                    "the plugins `{}` and `{}` nest on {}::{} with the same sortOrder, so the order \
                     in which {earlier} and {later} happen to load decides",
                    first.name, second.name, second.target, hook.method
                );
                findings.push(Finding::note(LoadOrder::RULE, second.place.clone(), message));
            }
        }
        Ok(())
    }

    /// The running plugins of one type that only the order of modules puts before one another.
    fn tied_pairs(&self) -> impl Iterator<Item = (&Plugin, &Plugin)> {
        fn rank(plugin: &Plugin) -> (i64, Area, &str) {
            (plugin.sort_order, plugin.area, &plugin.target)
        }
        // Thousands of classes inherit the same tie, whose pairs are made once.
        let (mut seen, mut pairs) = (HashSet::default(), BTreeMap::new());
        for id in self.plugins.interceptions() {
            let running = self.plugins.listed(id).filter(|plugin| plugin.off.is_none());
            let running = running.sorted_by_key(|&plugin| rank(plugin)).collect_vec();
            for tie in running.chunk_by(|a, b| rank(a) == rank(b)) {
                if seen.insert(tie.iter().copied().map(std::ptr::from_ref).collect_vec()) {
                    for (position, &second) in tie.iter().enumerate() {
                        for &first in tie[..position].iter().rev().take(MAX_TIED) {
                            pairs.insert((&first.place, &second.place), (first, second));
                        }
                    }
                }
            }
        }
        pairs.into_values()
    }
}

/// The values in one merged file that won only by the accident of module order.
pub fn accidental_overrides(context: &Context<'_>, root: &Node) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut check = |subject: &dyn Fn() -> String, value: Option<&Value>| {
        let Some(value) = value else { return };
        let bare = |text: &str| text.trim().trim_start_matches('\\').to_owned();
        let rivals = value.replaced.iter().filter(|(text, _)| bare(text) != bare(&value.text));
        findings.extend(rivals.filter_map(|(_, ignored)| {
            context.load_order.accidental_override(&subject(), ignored, &value.origin)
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
