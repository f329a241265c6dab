//! Cron jobs: `crontab.xml`, with the `crontab` section of `config.xml` laid over it.

use std::collections::BTreeMap;

use magesnap_format::Result;
use magesnap_format::records::cron::{CRON_JOBS, CronJob};
use magesnap_format::records::entry_point::{EntryPoint, Subject};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::loser::Loser;

use super::Linker;
use crate::link::Linked;
use crate::link::dom::{ConfigType, Id, Node};
use crate::link::settings::DEFAULTS;

pub const FILES: ConfigType = ConfigType::new(
    "crontab.xml",
    &[("/config/group", Id::One("id")), ("/config/group/job", Id::One("name"))],
);

/// By name and group.
type Jobs = BTreeMap<(String, String), CronJob>;

/// Mirrors `Cron\Model\Config\Data`.
pub fn link(linker: &mut Linker<'_>) -> Result<()> {
    let merged = linker.merge(&FILES, Area::Global)?;
    linker.note_modules_off(Subject::Cron, &merged, "group/job", "name");
    let mut jobs = Jobs::new();
    for group in merged.root.select("group") {
        for node in group.select("job") {
            let job = read_job(linker, node, group.attribute("id").unwrap_or_default());
            jobs.insert((job.name.clone(), job.group.clone()), job);
        }
    }
    lay_defaults_over(linker, &mut jobs)?;

    linker.out.count("cron_jobs", jobs.len());
    let mut by_name: BTreeMap<String, Vec<CronJob>> = BTreeMap::new();
    for ((name, _), job) in jobs {
        check(linker, &job)?;
        by_name.entry(name).or_default().push(job);
    }
    linker.out.put_all(&CRON_JOBS, &by_name);
    Ok(())
}

/// Mirrors `Cron\Model\Config\Converter\Xml`.
fn read_job(linker: &mut Linker<'_>, node: &Node, group: &str) -> CronJob {
    let name = node.attribute("name").unwrap_or_default();
    let subject = format!("the cron job `{name}`");
    let content = |name| node.select(name).map(|it| &it.content).find(|it| !it.text.is_empty());
    let schedule = content("schedule");
    let mut losers = linker.overridden(node, "instance", &subject);
    losers.extend(linker.overridden(node, "method", &subject));
    losers.extend(schedule.into_iter().flat_map(|it| linker.overridden_by(it, &subject)));
    CronJob {
        name: name.to_owned(),
        group: group.to_owned(),
        class: node.class("instance").map(str::to_owned),
        method: node.string("method"),
        schedule: schedule.map(|schedule| schedule.text.clone()),
        config_path: content("config_path").map(|path| path.text.clone()),
        place: node.place_of("instance"),
        scheduled_at: schedule.map(|schedule| schedule.place()),
        losers,
    }
}

fn lay_defaults_over(linker: &mut Linker<'_>, jobs: &mut Jobs) -> Result<()> {
    // The stage that links the settings reports what is wrong with these files.
    let mut unreported = Linked::default();
    let mut files = DEFAULTS.files(linker.shop, Area::Global, &mut unreported)?;
    files.retain(|root| root.select("default/crontab").next().is_some());
    let merged = DEFAULTS.merge_roots(&files, &mut unreported.findings);
    for group in merged.select("default/crontab/*") {
        for node in group.select("jobs/*") {
            let (name, group) = (node.name.clone(), group.name.clone());
            let job = jobs.entry((name.clone(), group.clone()));
            let new = || CronJob { name, group, place: node.place(), ..CronJob::default() };
            apply_defaults(job.or_insert_with(new), node);
        }
    }
    Ok(())
}

/// Mirrors `Cron\Model\Config\Converter\Db`, which passes unknown children on as they are.
fn apply_defaults(job: &mut CronJob, node: &Node) {
    let text = |node: &Node| Some(node.content.text.clone()).filter(|text| !text.is_empty());
    if let Some(schedule) = node.child("schedule") {
        let schedule = schedule.child("cron_expr").unwrap_or(schedule);
        let earlier = std::mem::replace(&mut job.schedule, text(schedule));
        let earlier = earlier.zip(job.scheduled_at.replace(schedule.content.place()));
        job.losers.extend(earlier.map(|(what, place)| Loser::new(what, Loser::OVERRIDDEN, place)));
    }
    if let Some(path) = node.select("schedule/config_path").next().or(node.child("config_path")) {
        job.config_path = text(path);
    }
    let model = node.select("run/model").next().and_then(|model| {
        let (class, method) = model.content.text.split_once("::")?;
        (!class.is_empty() && !method.is_empty()).then_some((model, class, method))
    });
    let direct = node.child("instance").zip(node.child("method"));
    let direct = direct.map(|(class, method)| (class, class.text(), method.text()));
    if let Some((source, class, method)) = model.or(direct) {
        let earlier = job.class.replace(class.trim_start_matches('\\').to_owned());
        let place = std::mem::replace(&mut job.place, source.content.place());
        job.losers.extend(earlier.map(|class| Loser::new(class, Loser::OVERRIDDEN, place)));
        job.method = Some(method.to_owned());
    }
}

fn check(linker: &mut Linker<'_>, job: &CronJob) -> Result<()> {
    if let Some((schedule, place)) = job.schedule.as_ref().zip(job.scheduled_at.clone()) {
        // `Cron\Model\Schedule::setCronExpr` throws, which stops the scheduling of the whole group.
        if !(5..=6).contains(&schedule.split_whitespace().count()) {
            let message = format!(
                "the schedule `{}` of the cron job `{}` does not have five fields",
                schedule.trim(),
                job.name
            );
            linker.report(Finding::error("invalid-schedule", place, message));
        }
    }
    let Some((class, method)) = job.class.clone().zip(job.method.clone()) else { return Ok(()) };
    linker.enter(EntryPoint {
        kind: Subject::Cron,
        name: job.name.clone(),
        area: Area::Crontab,
        class,
        method,
        place: job.place.clone(),
    })
}
