//! `find_cron`: cron jobs and when they run.

use magesnap_format::records::cron::{CRON_JOBS, CronJob};
use magesnap_format::records::entry_point::{ROLE, Subject};
use magesnap_format::records::file::Area;
use magesnap_format::records::setting::{SAVED_VALUES, SETTINGS};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Paging, Text, labelled};
use crate::listing::{Entry, Found, Listing, Query};
use crate::tool::Tool;
use crate::tools::wiring::handlers::Implementation;
use magesnap_analysis::{Result, Shop};

pub fn tool() -> Tool {
    let description =
        "Cron jobs with their group, class and schedule. For what one does: trace_flow.";
    Tool::new("find_cron", description, run)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// A job, or words of its name, group or class. `*` lists all.
    job_name: String,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct Job {
    #[serde(flatten)]
    job: CronJob,
    implementation: Option<Implementation>,
    /// Whether neither `crontab.xml`, a default nor a saved value says when it runs.
    is_unscheduled: bool,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<Listing> {
    let query = Query::new(&args.job_name, None);
    let mut found = Found::resting_on(shop, ROLE, &["crontab.xml"])?;
    found.add_switched_off(shop, Subject::Cron, &query.text)?;
    let mut fitting = Vec::new();
    for job in shop.snapshot.scan(&CRON_JOBS, "")?.into_iter().flatten() {
        let texts = job.class.iter().chain(&job.config_path).chain([&job.group]);
        fitting.extend(found.weigh(&query, &job.name, texts).map(|fit| (fit, job)));
    }
    found.add_all(fitting, |job, in_detail| {
        let implementation = match job.class.as_ref().zip(job.method.as_ref()) {
            Some((class, method)) if in_detail => {
                Implementation::of(shop, class, method, Area::Crontab)?
            }
            _ => None,
        };
        let is_unscheduled = job.schedule.is_none() && !has_value(shop, &schedule_path(&job))?;
        Ok(Job { job, implementation, is_unscheduled })
    })?;
    found.into_listing("cron job", &query, args.paging)
}

/// The setting that comes before the job's `<schedule>`.
fn schedule_path(CronJob { name, group, config_path, .. }: &CronJob) -> String {
    let own = || format!("crontab/{group}/jobs/{name}/schedule/cron_expr");
    config_path.as_ref().map_or_else(own, |path| path.trim().to_owned())
}

fn has_value(shop: &Shop<'_>, path: &str) -> Result<bool> {
    Ok(shop.snapshot.get(&SETTINGS, path)?.is_some_and(|it| !it.defaults.is_empty())
        || shop.snapshot.get(&SAVED_VALUES, path)?.is_some())
}

impl Entry for Job {
    fn summary(&self, out: &mut Text) {
        let CronJob { name, group, class, method, schedule, config_path, place, .. } = &self.job;
        let when = match (config_path, schedule) {
            (Some(path), Some(schedule)) => {
                format!("as set in {}, else `{}`", path.trim(), schedule.trim())
            }
            (Some(path), None) => format!("as set in {}", path.trim()),
            (None, Some(schedule)) => format!("`{}`", schedule.trim()),
            (None, None) => "no schedule in the files".to_owned(),
        };
        let handler =
            class.as_deref().unwrap_or("no class").to_owned() + &labelled("::", method.as_deref());
        out.fact(format_args!("{name} (group {group}; {when}): {handler}"), place);
    }

    fn detail(&self, out: &mut Text) {
        let CronJob { place, scheduled_at, losers, .. } = &self.job;
        if let Some(scheduled_at) = scheduled_at.as_ref().filter(|at| at.file != place.file) {
            out.fact("schedule", scheduled_at);
        }
        self.implementation.iter().for_each(|implementation| implementation.write(out));
        let path = schedule_path(&self.job);
        if self.is_unscheduled {
            out.line(format_args!(
                "It never runs until a value is saved for {path}; see trace_config."
            ));
        } else {
            out.line(format_args!("A value saved for {path} comes first; see trace_config."));
        }
        out.losers(losers);
    }
}
