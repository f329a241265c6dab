//! Cron jobs and schedules that come from settings.

use serde_json::json;

use crate::support::sketch::draw;
use crate::support::{Shop, assert_holds};

#[test]
fn settings_make_jobs_and_decide_their_schedules() {
    let shop = Shop::new();
    draw(
        &shop,
        r#"--- Lab_One/Urn.php
class Urn { function boil() {} }
--- Lab_One/etc/crontab.xml
<group id="default">
<job name="urn_moved" instance="Lab\One\Urn" method="boil"><schedule>1 * * * *</schedule></job>
<job name="urn_chosen" instance="Lab\One\Urn" method="boil"><config_path>urn/cron/when</config_path></job>
<job name="urn_blank" instance="Lab\One\Urn" method="boil"><config_path>urn/cron/blank</config_path></job>
</group>
--- Lab_One/etc/config.xml
<default><urn><cron><when>2 * * * *</when><blank/></cron></urn></default>
--- .magesnap/config-data/live.csv
path,value
urn/cron/when,3 * * * *
crontab/default/jobs/urn_moved/schedule/cron_expr,4 * * * *
crontab/default/jobs/urn_live/schedule/cron_expr,5 * * * *
crontab/default/jobs/urn_live/run/model,Lab\Gone\Urn::boil"#,
    );
    let locked = r"'system' => ['default' => ['crontab' => ['default' => ['jobs' => [
        'urn_moved' => ['schedule' => ['cron_expr' => '6 * * * *']],
        'urn_new' => ['schedule' => ['cron_expr' => '7 * * * *'], 'run' => ['model' => 'Lab\One\Urn::boil']],
    ]]]]], 'modules'";
    shop.write("app/etc/config.php", format!("<?php return [{locked} => ['Lab_One' => 1]];"));
    let server = shop.serve();
    let job = |name| server.text("find_cron", json!({ "jobName": name }));

    assert_holds(
        &job("urn_new"),
        &["`7 * * * *`", r"Lab\One\Urn::boil", "config.php", "runs boil"],
    );
    assert_holds(&job("urn_moved"), &["`6 * * * *`", "1 * * * * (overridden)"]);
    assert!(!job("urn_moved").contains("4 * * * *"), "config.php wins over the database");
    assert_holds(
        &job("urn_chosen"),
        &["`2 * * * *`, as set in urn/cron/when", "`3 * * * *` in live"],
    );
    assert_holds(&job("urn_blank"), &["never runs"]);
    assert_holds(&job("urn_live"), &["`5 * * * *` in live", r"Lab\Gone\Urn::boil"]);
    assert!(!server.shop.run(&["check"]).out.contains("Gone"));
}
