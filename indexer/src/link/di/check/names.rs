//! Names that lead nowhere, or in a circle.

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::di::{Mention, MentionKind, Redirect};
use magesnap_format::records::finding::{Finding, Severity};

use magesnap_lookup::generated::PROXY;
use magesnap_lookup::near;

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
                // `setup:di:compile` generates every proxy that a `di.xml` names.
                if !name.ends_with(PROXY) && !self.is_reached(mention, &used)? {
                    // A preference or an argument that nothing takes is reported as that.
                    let is_idle = mention.kind == MentionKind::Preference
                        || self.is_dropped(mention)?
                        || !self.is_slip(name)?;
                    finding.severity = if is_idle { Severity::Note } else { Severity::Warning };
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
        let owner_exists = !self.context.references.is_missing(self.real_class(owner, *area))?;
        Ok(match kind {
            MentionKind::Preference => owner_exists || used.contains(owner.as_str()),
            MentionKind::VirtualType => used.contains(owner.as_str()),
            MentionKind::Plugin => {
                owner_exists && self.plugins.running().any(|plugin| plugin.place == mention.place)
            }
            MentionKind::Object | MentionKind::Text => owner_exists && !self.is_dropped(mention)?,
        })
    }

    /// Whether the name is in an argument that no constructor takes.
    fn is_dropped(&self, mention: &Mention) -> Result<bool> {
        let argument =
            mention.member.iter().flat_map(|it| it.split('/')).next().unwrap_or_default();
        Ok(mention.kind == MentionKind::Object
            && !self.takes(&mention.owner, argument, mention.area)?)
    }

    pub(super) fn unknown_types(&self, scope: &Scope, findings: &mut Vec<Finding>) -> Result<()> {
        for (name, config) in scope.types().filter(|(_, config)| config.base.is_none()) {
            for place in &config.places {
                let finding =
                    self.context.references.missing_class(name, place.clone(), "<type>")?;
                let Some(finding) = finding else { continue };
                let severity = if self.is_slip(name)? { Severity::Warning } else { Severity::Note };
                findings.push(match finding.severity {
                    Severity::Error => {
                        let message = format!("{name} does not exist, so this configures nothing");
                        let found = Finding::warning("unknown-type", finding.place, message);
                        Finding { severity, ..found.for_missing_class(name) }
                    }
                    _ => finding,
                });
            }
        }
        Ok(())
    }

    /// Whether the name is wrong, and not of a module that another shop may have.
    fn is_slip(&self, name: &str) -> Result<bool> {
        let shop = self.context.shop;
        let module = name.split('\\').take(2).join("_");
        Ok(!name.contains('\\')
            || module == "Magento_Framework"
            || shop.components.named(&module).is_some()
            || near::class(shop.snapshot, name)?.is_some())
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
}
