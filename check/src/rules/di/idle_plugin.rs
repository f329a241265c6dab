//! Methods that were meant as plugin methods, and that Magento does not take for any.

use magesnap_analysis::{Result, Shop, near};
use magesnap_format::records::di::{HookKind, Plugin};
use magesnap_format::records::finding::Severity;
use magesnap_lookup::types::Member;

use crate::file::JudgedFile;
use crate::plugins;
use crate::rule::{Judge, Report, Rule};

pub const IDLE_PLUGIN: Rule = Rule {
    id: "idle-plugin",
    severity: Severity::Warning,
    meaning: "A plugin class has no plugin method, or one that is misnamed or not public",
    explanation: "Magento looks only at the public methods of a plugin whose names start with \
        `before`, `around` or `after`, in lower case. It passes over the others without a word.",
    examples: &[
        r#"
--- Lab_One/Tare.php
class Tare { «protected¦public» function afterGetSubtotal($subject, $result) { return $result; } }
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\Cart"><plugin name="tare" type="Lab\One\Tare"/></type>
"#,
        r#"
--- Lab_One/Tare.php
class Tare { public function «aftre¦after»GetSubtotal($subject, $result) { return $result; } }
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\Cart"><plugin name="tare" type="Lab\One\Tare"/></type>
"#,
        r#"
--- Lab_One/Tare.php
class Tare { public function «get¦afterGet»Subtotal($subject, $result) { return $result; } }
--- Lab_One/etc/di.xml
<type name="Kettle\Checkout\Model\Cart"><plugin name="tare" type="Lab\One\Tare"/></type>
"#,
    ],
    judge: Judge::File(judge),
};

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    if file.name() != "di.xml" {
        return Ok(());
    }
    for plugin in plugins::running(shop)?.declared_in(&file.path) {
        let class = plugin.built.as_ref().unwrap_or(&plugin.class);
        let Some(linked) = shop.types.linked(class)?.filter(|it| it.knows_members) else {
            continue;
        };
        let known = report.findings.len();
        for method in linked.methods().filter(|it| it.owner.name == *class) {
            missed(shop, plugin, method, report)?;
        }
        if plugin.hooks.is_empty() && report.findings.len() == known {
            let message =
                format!("{class} has no public before, around or after method, so it never runs");
            report.warning(plugin.place.clone(), message);
        }
    }
    Ok(())
}

/// Reports a method that takes a `$subject` first, and is all but a plugin method.
fn missed(shop: &Shop<'_>, plugin: &Plugin, method: &Member, report: &mut Report) -> Result<()> {
    let name = &method.name;
    let takes_subject = method
        .parameters
        .first()
        .is_some_and(|it| it.name == "subject" || it.class() == Some(&plugin.target));
    if !takes_subject || plugin.hooks.iter().any(|hook| hook.name() == name) {
        return Ok(());
    }
    let mut possible = Vec::new();
    for target in shop.types.methods(&plugin.target)?.iter().filter(|it| it.modifiers.is_public()) {
        let Some((first, rest)) = target.name.split_at_checked(1) else { continue };
        possible.extend(
            HookKind::ALL.iter().map(|kind| format!("{kind}{}{rest}", first.to_uppercase())),
        );
    }
    if method.modifiers.is_public() {
        if let Some(meant) = near::closest(name, &possible) {
            let message =
                format!("{name} does not start as a plugin method does, so it never runs");
            report.warning(method.place(), message).with_correction(name, Some(meant));
        }
    } else if possible.contains(name) {
        report.warning(method.place(), format!("{name} is not public, so it never runs"));
    }
    Ok(())
}
