//! Plants mistakes one at a time, and counts those that `check` finds.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde::Deserialize;

use super::judge::Judge;
use super::kinds::{self, Mistake, OwnCode};
use super::trial::{Setting, Trial};
use crate::measure::report;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    setting: Setting,

    /// Picks the places
    #[arg(long, default_value_t = 1)]
    seed: u64,

    /// How many mistakes of each kind to plant
    #[arg(long, value_name = "N", default_value_t = 3)]
    sites: usize,

    /// Plant only the kinds whose name matches
    #[arg(long, value_name = "REGEX", default_value = "")]
    kinds: Regex,

    /// Save time: first check one mistake of each module at once. Only a finding in a mistake's own
    /// file counts then, and a mistake without one is checked again alone
    #[arg(long)]
    together: bool,

    /// Run `setup:di:compile` on each mistake too, which takes about a minute each
    #[arg(long)]
    compile: bool,
}

#[derive(Deserialize)]
struct Finding {
    file: Option<String>,
    severity: String,
    rule: String,
    message: String,
}

struct Planted<'a> {
    kind: &'a str,
    mistake: Mistake,
    outcome: Outcome,
}

#[derive(Default)]
struct Outcome {
    /// What PHP or Magento says, if the mistake is fatal.
    failure: Option<String>,
    stops_compiler: bool,
    found_by: Rules,
}

/// Those of the new errors and warnings, as `severity[rule]`.
type Rules = BTreeSet<String>;

/// Prints the figures, and on standard error a line for each mistake.
pub fn measure(options: &Options) -> Result<()> {
    let trial = Trial::new(&options.setting)?;
    let own = OwnCode::read(&trial.shop)?;
    let (judge, indexed) = rayon::join(|| Judge::new(&trial), || trial.index(&options.setting));
    let (judge, ()) = (judge?, indexed?);
    let known = new_findings(&trial, &[])?;
    ensure!(!options.compile || compiles(&trial)?, "setup:di:compile fails on the shop as it is");

    let mut kinds = kinds::all()?;
    kinds.retain(|name, _| options.kinds.is_match(name));
    let mut planted = Vec::new();
    for (name, kind) in &kinds {
        let mistakes = own.mistakes(kind, &format!("{} {name}", options.seed), options.sites)?;
        planted.extend(mistakes.into_iter().map(|mistake| Planted {
            kind: name,
            mistake,
            outcome: Outcome::default(),
        }));
    }
    if options.together {
        check_together(&trial, &mut planted, &known)?;
    }
    for name in kinds.keys() {
        for it in planted.iter_mut().filter(|it| it.kind == name) {
            it.try_alone(&trial, &judge, &known, options)?;
        }
        let [fatal, silent] = [true, false].map(|is_fatal| {
            let outcomes = planted.iter().filter(|it| it.kind == name).map(|it| &it.outcome);
            share(outcomes.filter(|it| it.failure.is_some() == is_fatal))
        });
        report(name, format_args!("fatal {fatal:<20} silent {silent}"));
    }
    let all = Vec::from_iter(planted.into_iter().map(|it| it.outcome));
    report("all fatal mistakes", share(all.iter().filter(|it| it.failure.is_some())));
    report("all silent mistakes", share(all.iter().filter(|it| it.failure.is_none())));
    if options.compile {
        report("all that stop setup:di:compile", share(all.iter().filter(|it| it.stops_compiler)));
    }
    Ok(())
}

fn check_together(trial: &Trial, planted: &mut [Planted<'_>], known: &[Finding]) -> Result<()> {
    let mut queues = BTreeMap::<_, Vec<_>>::new();
    for Planted { mistake, outcome, .. } in planted {
        queues.entry(mistake.component()).or_default().push((&*mistake, outcome));
    }
    while queues.values().any(|queue| !queue.is_empty()) {
        let (mistakes, outcomes): (Vec<_>, Vec<_>) =
            queues.values_mut().filter_map(Vec::pop).unzip();
        let found = trial.with(&mistakes, || new_findings(trial, known))?;
        for (mistake, outcome) in mistakes.iter().zip(outcomes) {
            outcome.found_by =
                rules(found.iter().filter(|it| it.file.as_ref() == Some(&mistake.to)));
        }
    }
    Ok(())
}

impl Planted<'_> {
    fn try_alone(
        &mut self,
        trial: &Trial,
        judge: &Judge,
        known: &[Finding],
        options: &Options,
    ) -> Result<()> {
        let Self { mistake, outcome, .. } = self;
        let mut failures = trial.with(&[mistake], || {
            let check = || outcome.found_by.is_empty().then(|| new_findings(trial, known));
            let (failures, found) =
                rayon::join(|| judge.failures(&mistake.to, &mistake.class), check);
            outcome.found_by.extend(rules(found.transpose()?.iter().flatten()));
            outcome.stops_compiler = options.compile && !compiles(trial)?;
            failures
        })?;
        if !failures.is_empty() {
            failures =
                &failures - &judge.failures_without_mistake(&mistake.from, &mistake.class)?;
        }
        let compiler = outcome.stops_compiler.then(|| "only setup:di:compile fails".to_owned());
        outcome.failure = failures.pop_first().or(compiler);
        let failure = outcome.failure.as_deref().unwrap_or("silent");
        eprintln!("  {}:{}: {:?}: {failure}", mistake.from, mistake.line, outcome.found_by);
        Ok(())
    }
}

/// Places and numbers do not count, so a finding that only moves is not new.
fn new_findings(trial: &Trial, known: &[Finding]) -> Result<Vec<Finding>> {
    #[derive(Deserialize)]
    struct Report {
        results: Vec<Finding>,
    }
    let output = trial.check().output()?;
    let Report { mut results } = serde_json::from_slice(&output.stdout)
        .with_context(|| format!("check failed: {}", String::from_utf8_lossy(&output.stderr)))?;
    results.retain(|it| it.severity != "note");
    results.iter_mut().for_each(|it| it.message.retain(|letter| !letter.is_ascii_digit()));
    for old in known {
        let alike = results
            .iter()
            .enumerate()
            .filter(|(_, it)| (&it.severity, &it.message) == (&old.severity, &old.message));
        if let Some((position, _)) = alike.max_by_key(|(_, it)| it.file == old.file) {
            results.swap_remove(position);
        }
    }
    Ok(results)
}

fn rules<'a>(findings: impl Iterator<Item = &'a Finding>) -> Rules {
    findings.map(|it| format!("{}[{}]", it.severity, it.rule)).collect()
}

fn compiles(trial: &Trial) -> Result<bool> {
    let status = trial.compile().output()?.status;
    trial.remove_state()?;
    Ok(status.success())
}

fn share<'a>(outcomes: impl Iterator<Item = &'a Outcome> + Clone) -> String {
    let found = outcomes.clone().filter(|it| !it.found_by.is_empty()).count();
    match outcomes.count() {
        0 => "-".to_owned(),
        all => format!("{found} of {all} ({:.1}%)", 100.0 * found as f64 / all as f64),
    }
}
