//! Cron jobs, and the settings that say when they run.

use std::sync::Arc;

use magesnap_format::records::cron::{CRON_JOBS, CronJob};
use magesnap_format::records::place::Place;
use magesnap_format::records::setting::{ConfigScope, SAVED_VALUES, SETTINGS};

use crate::{Result, Shop};

/// A value of a setting that takes the place of a job's own schedule.
pub struct ScheduleSetting {
    pub path: String,
    pub schedule: String,
    /// The export that holds it. A value of `config.php` or `config.xml` has none.
    pub environment: Option<String>,
    pub place: Place,
}

/// Sorted by name.
pub fn jobs(shop: &Shop<'_>) -> Result<Arc<Vec<CronJob>>> {
    shop.cached(|| Ok(shop.snapshot.scan(&CRON_JOBS, "")?.concat()))
}

/// The setting that the admin saves to change the job's schedule.
pub fn schedule_path(job: &CronJob) -> String {
    job.config_path.as_ref().map_or_else(|| own_path(job), |path| path.trim().to_owned())
}

fn own_path(CronJob { name, group, .. }: &CronJob) -> String {
    format!("crontab/{group}/jobs/{name}/schedule/cron_expr")
}

/// Mirrors `ProcessCronQueueObserver::getCronExpression`: a `config_path` with a value comes before
/// the schedule. What holds without a database comes first, and then what each export changes.
pub fn schedule_settings(shop: &Shop<'_>, job: &CronJob) -> Result<Vec<ScheduleSetting>> {
    let mut settings = match &job.config_path {
        Some(path) => values(shop, path.trim())?,
        None => Vec::new(),
    };
    if settings.iter().all(|it| it.environment.is_some()) {
        // The job's own schedule has what the files say of this path already.
        let mut exported = values(shop, &own_path(job))?;
        exported.retain(|it| {
            it.environment.is_some() && settings.iter().all(|set| set.environment != it.environment)
        });
        settings.extend(exported);
    }
    Ok(settings)
}

/// The values in the default scope that are not empty. One in `config.php` hides all others.
fn values(shop: &Shop<'_>, path: &str) -> Result<Vec<ScheduleSetting>> {
    let mut saved = shop.snapshot.get(&SAVED_VALUES, path)?.unwrap_or_default();
    saved.retain(|it| it.scope == ConfigScope::Default);
    let mut defaults = shop.snapshot.get(&SETTINGS, path)?.unwrap_or_default().defaults;
    defaults.retain(|it| it.scope == ConfigScope::Default);
    if saved.iter().any(|it| it.environment.is_none()) {
        saved.retain(|it| it.environment.is_none());
        defaults.clear();
    }
    let defaults = defaults.into_iter().map(|it| (it.value, None, it.place));
    let all = defaults.chain(saved.into_iter().map(|it| (it.value, it.environment, it.place)));
    let settings = all.filter_map(|(value, environment, place)| {
        let schedule = value?.trim().to_owned();
        let path = path.to_owned();
        (!schedule.is_empty()).then_some(ScheduleSetting { path, schedule, environment, place })
    });
    Ok(settings.collect())
}
