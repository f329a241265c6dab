//! `find_cron`: cron jobs and when they run.

use magesnap_analysis::config::Implementation;
use magesnap_analysis::cron::ScheduleSetting;
use magesnap_analysis::layout::Remark;
use magesnap_analysis::query::Query;
use magesnap_analysis::uses::Uses;
use magesnap_analysis::{Result, Shop, cron, settings};
use magesnap_format::records::cron::CronJob;
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Paging, Render, Text, json, labelled};
use crate::listing::{Entry, Found, Listing};
use crate::tool::Tool;

pub fn tool() -> Tool {
    let description =
        "Cron jobs with their group, class and schedule. For what one does: trace_flow.";
    Tool::new("find_cron", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A job, or words of its name, group or class. `*` lists all.
    pub job_name: String,
    #[serde(flatten)]
    pub paging: Paging,
}

struct Job {
    job: CronJob,
    implementation: Option<Implementation>,
    /// Whether neither `crontab.xml`, a default nor a saved value says when it runs.
    is_unscheduled: bool,
    schedule_settings: Vec<ScheduleSetting>,
    /// The fields of the admin that write the schedule of a job which has none.
    scheduled_by: Vec<Remark>,
}

json::objects! {
    ScheduleSetting { path, schedule, environment, ..place }
    Job { ..job, implementation, is_unscheduled, schedule_settings? }
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Listing> {
    let query = Query::new(&args.job_name, None);
    let mut found = Found::about(shop, Subject::Cron, &query.text)?;
    let mut fitting = Vec::new();
    for job in cron::jobs(shop)?.iter() {
        let texts = job.class.iter().chain(&job.config_path).chain([&job.group]);
        fitting.extend(found.weigh(&query, &job.name, texts).map(|fit| (fit, job.clone())));
    }
    found.add_all(fitting, |job, in_detail| {
        let implementation = match job.class.as_ref().zip(job.method.as_ref()) {
            Some((class, method)) if in_detail => {
                Implementation::find(shop, class, method, Area::Crontab)?
            }
            _ => None,
        };
        let schedule_settings = cron::schedule_settings(shop, &job)?;
        let is_unscheduled = job.schedule.is_none() && schedule_settings.is_empty();
        let scheduled_by = match is_unscheduled && in_detail {
            true => {
                let path = cron::schedule_path(&job);
                settings::saved_with(shop, &path, &Uses::find(shop, &path)?)?
            }
            false => Vec::new(),
        };
        Ok(Job { job, implementation, is_unscheduled, schedule_settings, scheduled_by })
    })?;
    found.into_listing("cron job", &query, args.paging)
}

impl Entry for Job {
    fn summary(&self, out: &mut Text) {
        let CronJob { name, group, class, method, schedule, config_path, place, .. } = &self.job;
        let settings = &self.schedule_settings;
        let decisive = settings.first().filter(|it| it.environment.is_none() || schedule.is_none());
        let when = match (decisive, config_path, schedule) {
            (Some(ScheduleSetting { schedule, environment: Some(name), .. }), ..) => {
                format!("`{schedule}` in {name}")
            }
            (Some(it), ..) => format!("`{}`, as set in {}", it.schedule, it.path),
            (_, Some(path), Some(schedule)) => {
                format!("as set in {}, else `{}`", path.trim(), schedule.trim())
            }
            (_, Some(path), None) => format!("as set in {}", path.trim()),
            (_, None, Some(schedule)) => format!("`{}`", schedule.trim()),
            (_, None, None) => "no schedule in the files".to_owned(),
        };
        let handler =
            class.as_deref().unwrap_or("no class").to_owned() + &labelled("::", method.as_deref());
        out.fact(format_args!("{name} (group {group}; {when}): {handler}"), place);
    }

    fn detail(&self, out: &mut Text) {
        let CronJob { place, scheduled_at, ineffective, .. } = &self.job;
        if let Some(scheduled_at) = scheduled_at.as_ref().filter(|at| at.file != place.file) {
            out.fact("schedule", scheduled_at);
        }
        out.aside(|out| self.implementation.iter().for_each(|it| it.write(out)));
        for ScheduleSetting { path, schedule, environment, place } in &self.schedule_settings {
            let environment = labelled(" in ", environment.as_deref());
            out.fact(format_args!("{path} is `{schedule}`{environment}"), place);
        }
        let path = cron::schedule_path(&self.job);
        if self.is_unscheduled {
            out.line(format_args!(
                "It never runs until a value is saved for {path}; see trace_config."
            ));
            self.scheduled_by.iter().for_each(|it| out.fact(&it.what, &it.place));
        } else if !out.is_terse() {
            out.line(format_args!("A value saved for {path} comes first; see trace_config."));
        }
        out.ineffective(ineffective);
    }
}
