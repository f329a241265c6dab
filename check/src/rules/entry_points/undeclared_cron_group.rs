use magesnap_analysis::{Result, Shop, etc, near};
use magesnap_format::FileRef;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::setting::{SAVED_VALUES, SETTINGS};
use magesnap_lookup::etc::{CRON_GROUPS, CRONTAB};

use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: "undeclared-cron-group",
    severity: Severity::Warning,
    meaning: "Cron jobs are in a group that no `cron_groups.xml` declares",
    explanation: "Magento schedules a group's jobs `schedule_ahead_for` minutes ahead. A group \
        without that value has none, so its jobs never run. Declare the group in \
        `cron_groups.xml`, or use `default`.",
    examples: &[r#"
--- Lab_One/etc/crontab.xml
<group id="«labs¦lab»"><job name="again" instance="Teahouse\Loyalty\Cron\ExpirePoints" method="execute">
    <schedule>0 0 * * *</schedule>
</job></group>
--- Lab_One/etc/cron_groups.xml
<group id="default"><schedule_ahead_for>20</schedule_ahead_for></group>
<group id="lab"><schedule_ahead_for>20</schedule_ahead_for></group>
"#],
    judge: Judge::Shop(judge),
};

fn judge(shop: &Shop<'_>, selected: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let merged = etc::merged(shop, &CRON_GROUPS, Area::Global)?;
    let declared = merged.keyed("group", "id");
    // Without Magento_Cron, which declares it, nothing is known of the groups.
    if !declared.contains_key("default") {
        return Ok(());
    }
    for &file in selected.iter().filter(|file| CRONTAB.reads(file)) {
        let root = etc::root(shop, file)?.unwrap_or_default();
        let groups = root.select("group").filter(|group| group.child("job").is_some());
        for id in groups.filter_map(|group| group.value("id")) {
            let (name, path) =
                (id.text.as_str(), format!("system/cron/{}/schedule_ahead_for", id.text));
            if !declared.contains_key(name)
                && shop.snapshot.get(&SETTINGS, &path)?.is_none_or(|it| it.defaults.is_empty())
                && shop.snapshot.get(&SAVED_VALUES, &path)?.is_none()
            {
                let message = format!(
                    "no cron_groups.xml declares the group `{name}`, so its jobs are never scheduled"
                );
                report
                    .warning(id.place(), message)
                    .with_correction(name, near::closest(name, declared.keys()));
            }
        }
    }
    Ok(())
}
