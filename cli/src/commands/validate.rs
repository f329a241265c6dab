//! `magesnap validate`: scores search against queries whose answers are known.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use magesnap_analysis::Deadline;
use magesnap_server::search::{Request, search};
use magesnap_server::service::{Service, TIME_LIMIT};
use serde::{Deserialize, Serialize};

use super::query::Asking;
use super::{inform, print};

/// A file that ranks lower counts as missed.
const DEPTH: usize = 10;

#[derive(clap::Args)]
pub struct Validate {
    /// One JSON object a line: {"query": "...", "relevant": ["path", ...]}, and perhaps a "kind"
    #[arg(value_name = "QUERIES.jsonl")]
    queries: PathBuf,

    /// Exit with 1 if MRR@10 is lower
    #[arg(long, value_name = "MRR", default_value_t = 0.0)]
    min_mrr: f64,

    #[command(flatten)]
    asking: Asking,
}

#[derive(Deserialize)]
struct Case {
    query: String,
    relevant: Vec<String>,
    kind: Option<String>,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    all: Scores,
    kinds: BTreeMap<&'a str, Scores>,
    missed: Vec<&'a str>,
}

#[derive(Serialize)]
struct Scores {
    queries: usize,
    hit_at_1: f64,
    hit_at_5: f64,
    hit_at_10: f64,
    mrr: f64,
}

impl Validate {
    pub fn run(self) -> Result<ExitCode> {
        let cases = read_cases(&self.queries)?;
        let (as_json, service) = (self.asking.json, self.asking.service()?);
        let ranks: Vec<_> = cases.iter().map(|case| rank(&service, case)).try_collect()?;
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

/// The place of the first relevant file, from 1.
fn rank(service: &Service, case: &Case) -> Result<Option<usize>> {
    let served = service.served(None)?;
    for path in &case.relevant {
        if served.snapshot.file(path)?.is_none() {
            inform(format_args!("warning: {path} is not in the snapshot"));
        }
    }
    let shop = service.begin_call(&served, Deadline::after(TIME_LIMIT));
    let ranking = search(&shop, &Request { query: &case.query, ..Request::default() })
        .with_context(|| format!("cannot search for {:?}", case.query))?;
    let mut best = ranking.files.iter().take(DEPTH);
    Ok(best.position(|file| case.relevant.contains(&file.path)).map(|position| position + 1))
}

impl<'a> Report<'a> {
    fn new(cases: &'a [Case], ranks: &[Option<usize>]) -> Self {
        let outcomes = || cases.iter().zip(ranks.iter().copied());
        let by_kind = outcomes().filter_map(|(case, rank)| Some((case.kind.as_deref()?, rank)));
        let by_kind = by_kind.into_group_map().into_iter();
        let missed = outcomes().filter(|(_, rank)| rank.is_none());
        Self {
            all: Scores::from_ranks(ranks),
            kinds: by_kind.map(|(kind, ranks)| (kind, Scores::from_ranks(&ranks))).collect(),
            missed: missed.map(|(case, _)| case.query.as_str()).collect(),
        }
    }

    fn table(&self) -> String {
        let kinds = self.kinds.iter().map(|(kind, scores)| (*kind, scores));
        let mut rows = kinds.chain([("all", &self.all)]).map(|(kind, scores)| {
            let Scores { queries, hit_at_1, hit_at_5, hit_at_10, mrr } = scores;
            format!(
                "{kind:<12}{queries:>8}{hit_at_1:>8.3}{hit_at_5:>8.3}{hit_at_10:>8.3}{mrr:>8.3}"
            )
        });
        format!("kind         queries   hit@1   hit@5  hit@10  MRR@10\n{}", rows.join("\n"))
    }
}

impl Scores {
    fn from_ranks(ranks: &[Option<usize>]) -> Self {
        let mean = |score: &dyn Fn(usize) -> f64| {
            ranks.iter().flatten().fold(0.0, |sum, rank| sum + score(*rank)) / ranks.len() as f64
        };
        let hits = |depth| mean(&|rank| f64::from(u8::from(rank <= depth)));
        Self {
            queries: ranks.len(),
            hit_at_1: hits(1),
            hit_at_5: hits(5),
            hit_at_10: hits(DEPTH),
            mrr: mean(&|rank| 1.0 / rank as f64),
        }
    }
}
