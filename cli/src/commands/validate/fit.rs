//! Fits the weights of the signals, and scores each fit on the queries that it has not seen.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use itertools::Itertools;
use magesnap_server::search::{Signal, Signals, WEIGHTS};
use rayon::prelude::*;
use serde::Serialize;

use super::example::Example;
use super::newton::Problem;
use super::report::{Case, Report};

/// Every fifth query is in the same fold.
const FOLDS: usize = 5;

#[derive(Serialize)]
pub struct Fit<'a> {
    built_in: Report<'a>,
    cross_validated: Report<'a>,
    signals: Vec<Fitted<'a>>,
}

#[derive(Serialize)]
struct Fitted<'a> {
    signal: String,
    built_in: f32,
    /// From all the queries.
    weight: f32,
    /// The cross-validated MRR@10 of a fit without this signal.
    mrr_without: f64,
    /// The same for each kind of query.
    kinds_without: BTreeMap<&'a str, f64>,
}

impl<'a> Fit<'a> {
    pub fn new(cases: &'a [Case], examples: &[Example]) -> Result<Self> {
        let found = examples.iter().filter(|it| !it.files.is_empty()).count();
        ensure!(
            found >= FOLDS,
            "a fit needs at least {FOLDS} queries that find a relevant file, and {found} do"
        );
        let weights = Problem::new(examples.iter()).solve(WEIGHTS, None);
        let but_fold = |fold| {
            let others = examples.iter().enumerate().filter(|(at, _)| at % FOLDS != fold);
            Problem::new(others.map(|(_, example)| example))
        };
        let folds = (0..FOLDS).map(but_fold).collect_vec();
        let report = |by_fold: &[Signals]| {
            let ranks =
                examples.iter().zip(by_fold.iter().cycle()).map(|(it, weights)| it.rank(weights));
            Report::new(cases, &ranks.collect_vec())
        };
        let cross_validated =
            |left_out| report(&folds.iter().map(|it| it.solve(weights, left_out)).collect_vec());
        let fitted = |&signal: &Signal| {
            let Report { all, kinds, .. } = cross_validated(Some(signal));
            Fitted {
                signal: format!("{signal:?}"),
                built_in: WEIGHTS[signal],
                weight: weights[signal],
                mrr_without: all.mrr,
                kinds_without: kinds.into_iter().map(|(kind, scores)| (kind, scores.mrr)).collect(),
            }
        };
        Ok(Self {
            built_in: report(&[WEIGHTS]),
            cross_validated: cross_validated(None),
            signals: Signal::ALL.par_iter().map(fitted).collect(),
        })
    }

    pub fn table(&self) -> String {
        let kinds = self.built_in.kinds.keys().map(|kind| format!(" {kind:>10}")).join("");
        let mut rows = self.signals.iter().map(|it| {
            let Fitted { signal, built_in, weight, mrr_without, kinds_without } = it;
            let kinds = kinds_without.values().map(|mrr| format!(" {mrr:>10.3}")).join("");
            format!("{signal:<24}{built_in:>9.2}{weight:>8.2}{mrr_without:>16.3}{kinds}")
        });
        format!(
            "With the built-in weights:\n{}\n\nWith weights fitted to the other queries:\n{}\n\n\
             signal                   built in  fitted  MRR@10 without{kinds}\n{}",
            self.built_in.table(),
            self.cross_validated.table(),
            rows.join("\n")
        )
    }
}
