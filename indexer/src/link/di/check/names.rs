//! Names that lead nowhere, or in a circle.

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::di::{Mention, MentionKind, Redirect};
use magesnap_format::records::finding::{Finding, Severity};
use magesnap_format::records::php::TypeKind;

use super::Checks;
use crate::link::di::config::Config;
use crate::link::di::declarations::mentions;
use crate::link::di::relations::{MAX_DEPTH, NameId};
use crate::link::di::scope::Scope;

impl Checks<'_> {
    pub(super) fn missing_classes(&self, findings: &mut Vec<Finding>) -> Result<()> {
        let all = self.scopes.iter().flat_map(mentions).collect_vec();
        let used: HashSet<&str> = all.iter().map(|(name, _)| *name).collect();
        for (name, mention) in &all {
            let (owner, member) = (&mention.owner, mention.member.as_deref().unwrap_or_default());
            let subject = match mention.kind {
                MentionKind::Preference => format!("the preference for {owner}"),
                MentionKind::VirtualType => format!("the virtual type {owner}"),
                MentionKind::Plugin => format!("the plugin `{member}` of {owner}"),
                MentionKind::Object => format!("the argument `{member}` of {owner}"),
                MentionKind::Text => continue,
            };
            let references = &self.context.references;
            if let Some(mut finding) =
                references.missing_class(name, mention.place.clone(), &subject)?
            {
                if !self.is_reached(mention, &used)? {
                    finding.severity = Severity::Warning;
                }
                findings.push(finding);
            }
        }
        Ok(())
    }

    /// Whether Magento would use the name when it builds the mention's owner. `used` has all
    /// names that any `di.xml` mentions.
    fn is_reached(&self, mention: &Mention, used: &HashSet<&str>) -> Result<bool> {
        let Mention { kind, owner, area, .. } = mention;
        let member = mention.member.as_deref().unwrap_or_default();
        let owner_exists = !self.context.references.is_missing(self.real_class(owner, *area))?;
        Ok(match kind {
            MentionKind::Preference => owner_exists || used.contains(owner.as_str()),
            MentionKind::VirtualType => used.contains(owner.as_str()),
            MentionKind::Plugin => {
                owner_exists && self.plugins.running().any(|plugin| plugin.place == mention.place)
            }
            MentionKind::Object | MentionKind::Text => {
                let argument = member.split('/').next().unwrap_or_default();
                owner_exists && self.takes(owner, argument, *area)?
            }
        })
    }

    pub(super) fn unknown_types(&self, scope: &Scope, findings: &mut Vec<Finding>) -> Result<()> {
        for (name, config) in scope.types().filter(|(_, config)| config.base.is_none()) {
            for place in &config.places {
                let finding =
                    self.context.references.missing_class(name, place.clone(), "<type>")?;
                findings.extend(finding.map(|finding| match finding.severity {
                    Severity::Error => {
                        let message = format!("{name} does not exist, so this configures nothing");
                        Finding::warning("unknown-type", finding.place, message)
                            .for_missing_class(name)
                    }
                    _ => finding,
                }));
            }
        }
        Ok(())
    }

    pub(super) fn cycles(&self, scope: &Scope, findings: &mut Vec<Finding>) {
        let config = self.config(scope.area);
        let mut check =
            |rule, name, redirect: &Redirect, next: fn(&Config, NameId) -> Option<NameId>| {
                let Some(start) = self.relations.find(name) else { return };
                let path = std::iter::successors(next(config, start), |&name| next(config, name));
                let path =
                    path.take(MAX_DEPTH as usize).take_while_inclusive(|&name| name != start);
                let path = path.collect_vec();
                if path.last() == Some(&start) {
                    let names = path.iter().map(|&name| self.relations.name(name)).join(" > ");
                    let message = format!(
                        "Magento cannot build a name that leads back to itself: {name} > {names}"
                    );
                    findings.push(Finding::error(rule, redirect.place.clone(), message));
                }
            };
        for (name, preference) in scope.preferences() {
            check("preference-cycle", name, preference, Config::preference);
        }
        for (name, own) in scope.types() {
            own.base.iter().for_each(|base| check("virtual-type-cycle", name, base, Config::base));
        }
    }

    pub(super) fn unrelated_preferences(
        &self,
        scope: &Scope,
        findings: &mut Vec<Finding>,
    ) -> Result<()> {
        let types = self.context.shop.types();
        for (name, preference) in scope.preferences() {
            let Some(number) = self.relations.find(name) else { continue };
            let class = self.relations.name(self.config(scope.area).built_class(number));
            let Some(wanted) = types.entry(name)? else { continue };
            if !self.inherits(class, name)
                && self.context.references.knows_lineage(class)?
                && !types.is_a(class, name)?
            {
                let verb = if wanted.kind == TypeKind::Interface { "implement" } else { "extend" };
                let message = format!(
                    "{class} does not {verb} {name}, so a constructor that asks for that type fails"
                );
                findings.push(Finding::warning(
                    "unrelated-preference",
                    preference.place.clone(),
                    message,
                ));
            }
        }
        Ok(())
    }

    /// A quick yes for the usual case, which spares decoding the classes.
    fn inherits(&self, class: &str, ancestor: &str) -> bool {
        let pair = self.relations.find(class).zip(self.relations.find(ancestor));
        pair.is_some_and(|(class, ancestor)| self.relations.parents(class).contains(&ancestor))
    }
}
