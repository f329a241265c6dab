//! Times `check` against `setup:di:compile`.

use anyhow::{Context, Result};

use super::kinds::{self, OwnCode};
use super::trial::{Setting, Trial};
use crate::measure::{Usage, duration, report, usage, usage_ending_with};

/// `check` exits with 1 if it finds an error.
const VERDICTS: &[i32] = &[0, 1];
const EDITS: usize = 5;

pub fn measure(setting: &Setting) -> Result<()> {
    let trial = Trial::new(setting)?;
    let compile = usage(&mut trial.compile())?;
    trial.remove_state()?;
    report("setup:di:compile", times(&compile));
    let compare = |what: &str, ours: &Usage| {
        let wall = compile.seconds / ours.seconds;
        let processor = compile.processor_seconds / ours.processor_seconds;
        report(what, format_args!("{}: {wall:.1} and {processor:.1} times as fast", times(ours)));
    };
    let check = || usage_ending_with(&mut trial.check(), VERDICTS);
    compare("check from nothing", &check()?);

    trial.index(setting)?;
    let (own, kinds) = (OwnCode::read(&trial.shop)?, kinds::all()?);
    for (file, kind) in [
        ("a class", "misspelled constant"),
        ("a di.xml", "misspelled plugin class"),
        ("a layout", "misspelled template"),
    ] {
        let mistakes = own.mistakes(&kinds[kind], kind, EDITS)?;
        let mut runs =
            mistakes.iter().map(|it| trial.with(&[it], check)).collect::<Result<Vec<_>>>()?;
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let median = runs.get(runs.len() / 2).with_context(|| format!("own code lacks {file}"))?;
        compare(&format!("check after an edit of {file}"), median);
    }
    Ok(())
}

fn times(usage: &Usage) -> String {
    format!("{}, {} of CPU", duration(usage.seconds), duration(usage.processor_seconds))
}
