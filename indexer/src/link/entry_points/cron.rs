//! Cron jobs: `crontab.xml`, with the settings below `crontab/` laid over it.

use std::collections::BTreeMap;

use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::cron::{CRON_JOBS, CronJob};
use magesnap_format::records::entry_point::{EntryPoint, Subject};
use magesnap_format::records::file::Area;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use magesnap_format::records::setting::{ConfigScope, MASK, SAVED_VALUES, SETTINGS};
use magesnap_lookup::etc;

use super::Linker;
use crate::link::dom::Node;

/// By name and group.
type Jobs = BTreeMap<(String, String), CronJob>;

/// By path: a value, and where it stands.
type Settings = BTreeMap<String, (Option<String>, Place)>;

/// Mirrors `Cron\Model\Config\Data`.
pub fn link(linker: &mut Linker<'_>) -> Result<()> {
    let merged = linker.merge(&etc::CRONTAB, Area::Global)?;
    linker.note_modules_off(Subject::Cron, &merged, "group/job", "name");
    let mut jobs = Jobs::new();
    for group in merged.root.select("group") {
        for node in group.select("job") {
            let job = read_job(linker, node, group.attribute("id").unwrap_or_default());
            jobs.insert((job.name.clone(), job.group.clone()), job);
        }
    }
    let (certain, exported) = settings(linker)?;
    for (path, (value, place)) in certain {
        if let Some((job, field)) = job_of(&mut jobs, &path, &place) {
            apply_setting(job, field, value, place);
        }
    }
    jobs.values().filter_map(entry_point).try_for_each(|entry| linker.enter(entry))?;
    // What a database holds is no fault of the files, and holds for one environment alone. So it
    // is not checked, and only gives a class to a job that has none.
    for (path, (value, place)) in exported {
        if let Some((job, field @ "run/model")) = job_of(&mut jobs, &path, &place)
            && job.class.is_none()
        {
            apply_setting(job, field, value, place);
            entry_point(job).into_iter().for_each(|entry| linker.enter_unchecked(entry));
        }
    }

    linker.out.count("cron_jobs", jobs.len());
    let mut by_name: BTreeMap<String, Vec<CronJob>> = BTreeMap::new();
    for ((name, _), job) in jobs {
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
    let mut ineffective = linker.overridden(node, "instance", &subject);
    ineffective.extend(linker.overridden(node, "method", &subject));
    ineffective.extend(schedule.into_iter().flat_map(|it| linker.overridden_by(it, &subject)));
    CronJob {
        name: name.to_owned(),
        group: group.to_owned(),
        class: node.class("instance").map(str::to_owned),
        method: node.string("method"),
        schedule: schedule.map(|schedule| schedule.text.clone()),
        config_path: content("config_path").map(|path| path.text.clone()),
        place: node.place_of("instance"),
        scheduled_at: schedule.map(|schedule| schedule.place()),
        ineffective,
    }
}

/// The settings below `crontab/` in the default scope: those of `config.xml` with `config.php` laid
/// over them, and those of the exports.
fn settings(linker: &Linker<'_>) -> Result<(Settings, Settings)> {
    const PREFIX: &str = "crontab/";
    let snapshot = linker.shop.snapshot;
    let (mut certain, mut exported) = (Settings::new(), Settings::new());
    for setting in snapshot.scan(&SETTINGS, PREFIX)? {
        let default = setting.defaults.into_iter().find(|it| it.scope == ConfigScope::Default);
        certain.extend(default.map(|it| (setting.path, (it.value, it.place))));
    }
    for path in snapshot.keys(&SAVED_VALUES)?.into_iter().filter(|it| it.starts_with(PREFIX)) {
        let values = snapshot.get(&SAVED_VALUES, path)?.into_iter().flatten();
        for saved in values.filter(|it| it.scope == ConfigScope::Default) {
            let settings = if saved.environment.is_none() { &mut certain } else { &mut exported };
            settings.insert(path.to_owned(), (saved.value, saved.place));
        }
    }
    Ok((certain, exported))
}

/// The job that `crontab/GROUP/jobs/NAME/FIELD` is about, which the setting may create, and FIELD.
fn job_of<'j, 'p>(
    jobs: &'j mut Jobs,
    path: &'p str,
    place: &Place,
) -> Option<(&'j mut CronJob, &'p str)> {
    let (_, group, "jobs", name, field) = path.splitn(5, '/').collect_tuple()? else { return None };
    let (name, group) = (name.to_owned(), group.to_owned());
    let job = jobs.entry((name.clone(), group.clone()));
    let new = || CronJob { name, group, place: place.clone(), ..CronJob::default() };
    Some((job.or_insert_with(new), field))
}

/// Mirrors `Cron\Model\Config\Converter\Db`, which passes unknown fields on as they are. A job's
/// fields come sorted by name, which puts each after those that it overrides.
fn apply_setting(job: &mut CronJob, field: &str, value: Option<String>, place: Place) {
    match field {
        "schedule" | "schedule/cron_expr" => set_schedule(job, value, place),
        "config_path" => job.config_path = value,
        "schedule/config_path" => {
            job.config_path = value;
            set_schedule(job, None, place);
        }
        "instance" | "method" if value.as_deref() == Some(MASK) => {}
        "instance" => set_class(job, value.as_deref(), place),
        "method" => job.method = value,
        "run/model" => {
            let parts = value.as_deref().and_then(|model| model.trim().split("::").next_tuple());
            if let Some((class, method)) = parts.filter(|(a, b)| !a.is_empty() && !b.is_empty()) {
                set_class(job, Some(class), place);
                job.method = Some(method.to_owned());
            }
        }
        _ => {}
    }
}

fn set_schedule(job: &mut CronJob, schedule: Option<String>, place: Place) {
    let earlier = std::mem::replace(&mut job.schedule, schedule.filter(|it| !it.is_empty()));
    let earlier = earlier.zip(job.scheduled_at.replace(place));
    job.ineffective.extend(
        earlier.map(|(what, place)| Ineffective::new(what, Ineffective::OVERRIDDEN, place)),
    );
}

fn set_class(job: &mut CronJob, class: Option<&str>, place: Place) {
    let class = class.map(|class| class.trim().trim_start_matches('\\').to_owned());
    let earlier = std::mem::replace(&mut job.class, class);
    let place = std::mem::replace(&mut job.place, place);
    job.ineffective
        .extend(earlier.map(|class| Ineffective::new(class, Ineffective::OVERRIDDEN, place)));
}

fn entry_point(job: &CronJob) -> Option<EntryPoint> {
    Some(EntryPoint {
        kind: Subject::Cron,
        name: job.name.clone(),
        area: Area::Crontab,
        class: job.class.clone()?,
        method: job.method.clone()?,
        place: job.place.clone(),
    })
}
