//! The changes in effect, with what newly fails among them.

use foldhash::HashMap;
use magesnap_analysis::diff::{self, Action, Change, Detail, Kind, Reason, Severity};
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::facts::SYMBOLS;
use magesnap_format::records::finding;

use super::reach::Changed;
use crate::finding::Finding;
use crate::run;
use crate::selection::Selection;

/// Every change: those that touch the shop's own code and then the others, the most serious
/// first. An upgrade risk is high only if a rule finds a new error in it.
pub fn differences(old: &Shop<'_>, new: &Shop<'_>) -> Result<Vec<Change>> {
    let changed = Changed::between(old, new)?;
    let (changes, failing) =
        rayon::join(|| diff::compare(old, new), || super::failing_after(old, new, &changed));
    let mut changes = changes?;
    let risks = changes.iter().enumerate().filter(|(_, it)| it.kind == Kind::UpgradeRisk);
    let mut risks: HashMap<_, _> = risks.map(|(at, it)| (it.subject.clone(), at)).collect();
    let has_upgrade = changed.in_dependencies() > 0;
    let by_folder = new.snapshot.components()?.by_folder();
    let mut failing = failing?;
    if !old.snapshot.has_spans() {
        failing.extend(failing_at_risk(new, &risks)?);
    }
    for finding in failing {
        let severity = severity(&finding);
        let added = Change {
            kind: Kind::Finding,
            severity,
            subject: finding.rule.clone(),
            action: Action::Added,
            reason: None,
            details: Vec::new(),
            scopes: Vec::new(),
            module: by_folder.holding(&finding.place.file).map(|it| it.name.clone()),
            touches_own_code: finding.own,
            place: finding.place.clone(),
            is_cited_from_old: false,
        };
        let is_risk = has_upgrade && finding.own && !changed.has(&finding.place.file);
        let change = if is_risk {
            let at = *risks.entry(customisation(new, &finding)?).or_insert_with_key(|subject| {
                let (kind, action) = (Kind::UpgradeRisk, Action::Changed);
                changes.push(Change { kind, action, subject: subject.clone(), ..added });
                changes.len() - 1
            });
            &mut changes[at]
        } else {
            changes.push_mut(added)
        };
        change.severity = change.severity.min(severity);
        if is_risk && severity == Severity::High {
            change.reason = Some(Reason::NowFails);
        } else if is_risk && change.reason == Some(Reason::SignatureFits) {
            change.reason = Some(Reason::SignatureChanged);
        }
        change.details.insert(0, Detail::Message(finding.message));
    }
    changes.sort_by(|a, b| rank(a).cmp(&rank(b)));
    Ok(changes)
}

/// The rules cannot tell what failed in a format 1 snapshot. So what they find in a customisation
/// whose target changed counts as new.
fn failing_at_risk(new: &Shop<'_>, risks: &HashMap<String, usize>) -> Result<Vec<Finding>> {
    let stored = new.snapshot.findings()?;
    let mut failing = Vec::new();
    for finding in run::unfolded(new, &Selection::Own, |_| true)? {
        let is_judged = finding.own
            && !stored.iter().any(|it| it.rule == finding.rule && it.place == finding.place);
        if is_judged && risks.contains_key(&customisation(new, &finding)?) {
            failing.push(finding);
        }
    }
    Ok(failing)
}

fn rank(it: &Change) -> impl Ord {
    (!it.touches_own_code, it.severity, it.kind, it.action, it.reason, &it.module, &it.subject)
}

fn severity(finding: &Finding) -> Severity {
    match finding.severity {
        finding::Severity::Error => Severity::High,
        finding::Severity::Warning if finding.own => Severity::Medium,
        _ => Severity::Low,
    }
}

/// The method or the class that holds the finding, or else its file.
fn customisation(shop: &Shop<'_>, Finding { place, .. }: &Finding) -> Result<String> {
    let symbols = shop.snapshot.file(&place.file)?.map(|it| it.facts(&SYMBOLS)).transpose()?;
    let mut types = symbols.iter().flat_map(|symbols| &symbols.types);
    let Some(class) = types.find(|class| class.lines.contains(place.line)) else {
        return Ok(place.file.clone());
    };
    let method = class.methods.iter().find(|method| method.lines.contains(place.line));
    Ok(method.map_or_else(|| class.name.clone(), |it| format!("{}::{}", class.name, it.name)))
}
