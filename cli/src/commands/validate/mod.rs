//! `magesnap validate`: scores search against queries whose answers are known.

mod example;
mod fit;
mod newton;
mod report;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use magesnap_analysis::Deadline;
use magesnap_server::search::{Request, WEIGHTS, search};
use magesnap_server::service::{Service, TIME_LIMIT};

use self::example::Example;
use self::fit::Fit;
use self::report::{Case, Report};
use super::query::Asking;
use super::{inform, print};

#[derive(clap::Args)]
pub struct Validate {
    /// One JSON object a line: {"query": "...", "relevant": ["path", ...]}, and perhaps a "kind"
    #[arg(value_name = "QUERIES.jsonl")]
    queries: PathBuf,

    /// Exit with 1 if MRR@10 is lower
    #[arg(long, value_name = "MRR", default_value_t = 0.0)]
    min_mrr: f64,

    /// Fit the ranking's weights to the queries, and cross-validate them. Search stays as it is
    #[arg(long, conflicts_with = "min_mrr")]
    fit: bool,

    #[command(flatten)]
    asking: Asking,
}

impl Validate {
    pub fn run(self) -> Result<ExitCode> {
        let cases = read_cases(&self.queries)?;
        let (as_json, service) = (self.asking.json, self.asking.service()?);
        let examples: Vec<_> = cases.iter().map(|case| ask(&service, case)).try_collect()?;
        if self.fit {
            let fit = Fit::new(&cases, &examples)?;
            print(if as_json { serde_json::to_string(&fit)? } else { fit.table() })?;
            return Ok(ExitCode::SUCCESS);
        }
        let ranks = examples.iter().map(|example| example.rank(&WEIGHTS)).collect_vec();
        let report = Report::new(&cases, &ranks);
        print(if as_json { serde_json::to_string(&report)? } else { report.table() })?;
        Ok(if report.all.mrr < self.min_mrr { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

fn read_cases(path: &Path) -> Result<Vec<Case>> {
    let name = path.display();
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?;
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let cases = lines.map(|(number, line)| {
        serde_json::from_str(line).with_context(|| {
            format!("{name}:{number} is not an object with `query` and `relevant`")
        })
    });
    let cases: Vec<Case> = cases.try_collect()?;
    ensure!(!cases.is_empty(), "{name} holds no queries");
    Ok(cases)
}

fn ask(service: &Service, case: &Case) -> Result<Example> {
    let served = service.served(None)?;
    for path in &case.relevant {
        if served.snapshot.file(path)?.is_none() {
            inform(format_args!("warning: {path} is not in the snapshot"));
        }
    }
    let shop = service.begin_call(&served, Deadline::after(TIME_LIMIT));
    let ranking = search(&shop, &Request { query: &case.query, ..Request::default() })
        .with_context(|| format!("cannot search for {:?}", case.query))?;
    Ok(Example::new(&ranking.ranked, &case.relevant))
}
