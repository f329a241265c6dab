use std::ops::RangeInclusive;

use itertools::Itertools;
use magesnap_analysis::{Result, Shop, cron};
use magesnap_format::FileRef;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::setting::is_masked;

use crate::rule::{Judge, Report, Rule};

macro_rules! example {
    ($schedule:literal) => {
        concat!(
            r#"
--- Lab_One/etc/crontab.xml
<group id="default"><job name="again" instance="Teahouse\Loyalty\Cron\ExpirePoints" method="execute">
    <schedule>"#,
            $schedule,
            "</schedule>\n</job></group>\n"
        )
    };
}

pub const RULE: Rule = Rule {
    id: "invalid-schedule",
    severity: Severity::Error,
    meaning: "Magento cannot read a cron schedule, or it fits no time",
    explanation: "Magento throws at a schedule without five fields or with a field that it cannot \
        read, and then schedules none of the later jobs of that group. It knows `*`, numbers, the \
        names of months and days, lists, ranges and steps. It is a warning if a field fits no \
        time, so that the job never runs: Sunday is 0 and not 7, and a range cannot wrap around.",
    examples: &[
        example!("«@daily¦0 0 * * *»"),
        example!("0 0 «?¦*» * *"),
        example!("*/«0¦5» * * * *"),
        example!("0,«x¦30» 1-5/2 * jan-Mar MONDAY"),
        example!("0 0 * * «7¦0»"),
        example!("0 «22-2¦22-23,0-2» * * *"),
    ],
    judge: Judge::Shop(judge),
};

const FIELDS: [(&str, RangeInclusive<i32>); 5] =
    [("minute", 0..=59), ("hour", 0..=23), ("day", 1..=31), ("month", 1..=12), ("weekday", 0..=6)];
const MONTHS: &str = "- jan feb mar apr may jun jul aug sep oct nov dec";
const DAYS: &str = "sun mon tue wed thu fri sat";

fn judge(shop: &Shop<'_>, _: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    for job in cron::jobs(shop)?.iter() {
        // What a database holds is no fault of the files.
        let setting =
            cron::schedule_settings(shop, job)?.into_iter().find(|it| it.environment.is_none());
        let own = job.schedule.clone().zip(job.scheduled_at.clone());
        let Some((schedule, place)) = setting.map(|it| (it.schedule, it.place)).or(own) else {
            continue;
        };
        if let Some((severity, fault)) = fault(&schedule).filter(|_| !is_masked(&schedule)) {
            let (schedule, name) = (schedule.trim(), &job.name);
            report.add(
                severity,
                place,
                format!("the schedule `{schedule}` of the cron job `{name}` {fault}"),
            );
        }
    }
    Ok(())
}

/// Mirrors `Cron\Model\Schedule`, which takes a sixth field and never reads it.
fn fault(schedule: &str) -> Option<(Severity, String)> {
    let fields = schedule.split_ascii_whitespace().collect_vec();
    if !(5..=6).contains(&fields.len()) {
        return Some((Severity::Error, "does not have five fields".to_owned()));
    }
    fields.into_iter().zip(FIELDS).find_map(|(field, (name, range))| {
        match range.map(|number| fits(field, number.into())).collect::<Option<Vec<_>>>() {
            None => Some((
                Severity::Error,
                format!("has the {name} `{field}`, at which Magento throws"),
            )),
            Some(fit) if fit.contains(&true) => None,
            Some(_) => {
                Some((Severity::Warning, format!("never runs it, since no {name} fits `{field}`")))
            }
        }
    })
}

/// Mirrors `matchCronExpression`. There is no answer where that throws.
fn fits(field: &str, number: f64) -> Option<bool> {
    field
        .split(',')
        .map(|part| part_fits(part, number))
        .find(|it| *it != Some(false))
        .unwrap_or(Some(false))
}

fn part_fits(part: &str, number: f64) -> Option<bool> {
    let (span, step) = match part.split_once('/') {
        Some((span, step)) => (span, Some(numeric(step)?.trunc())),
        None => (part, None),
    };
    let (from, to, offset) = match span.split_once('-') {
        _ if span == "*" => (0.0, 60.0, 0.0),
        Some((_, to)) if to.contains('-') => return None,
        Some((from, to)) => (value(from)?, value(to)?, value(from)?),
        None if step.is_some() => (0.0, 60.0, value(span).unwrap_or_default()),
        None => (value(span)?, value(span)?, 0.0),
    };
    let step = Some(step.unwrap_or(1.0)).filter(|step| *step != 0.0)?;
    Some((from..=to).contains(&number) && (number - offset).trunc() % step == 0.0)
}

fn numeric(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// A name counts by its first three letters.
fn value(text: &str) -> Option<f64> {
    let position = |names: &str| {
        names
            .split(' ')
            .position(|it| text.get(..3).is_some_and(|text| it.eq_ignore_ascii_case(text)))
    };
    numeric(text).or_else(|| Some(position(MONTHS).or(position(DAYS))? as f64))
}
