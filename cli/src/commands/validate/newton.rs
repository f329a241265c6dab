//! Finds the weights under which the relevant files are most likely, by Newton's method.

use itertools::{Itertools, izip};
use magesnap_server::search::{Signal, Signals};

use super::example::Example;

const SIGNALS: usize = Signal::ALL.len();
/// A weight costs this times half the variance that it gives the scores, which keeps it finite
/// where one signal alone would tell the relevant files.
const PENALTY: f32 = 2.0;
const MAX_STEPS: usize = 30;
const MAX_HALVINGS: i32 = 10;
/// A step that lowers the loss by less is the last.
const LEAST_GAIN: f32 = 0.02;
/// A less likely file adds too little to the curvature to be worth its time.
const LEAST_LIKELIHOOD: f32 = 1e-3;

type Vector = [f32; SIGNALS];

pub struct Problem<'a> {
    examples: Vec<&'a Example>,
    penalties: Vector,
}

impl<'a> Problem<'a> {
    pub fn new(examples: impl Iterator<Item = &'a Example>) -> Self {
        let examples = examples.filter(|it| !it.files.is_empty()).collect_vec();
        let penalties = std::array::from_fn(|signal| {
            let variances = examples.iter().map(|it| variance(&it.files, signal));
            PENALTY * (variances.sum::<f32>() / examples.len().max(1) as f32 + 1e-3)
        });
        Self { examples, penalties }
    }

    /// `start` only saves steps. The weight of `left_out` is held at zero.
    pub fn solve(&self, start: Signals, left_out: Option<Signal>) -> Signals {
        let mut weights = start;
        left_out.inspect(|signal| weights[*signal] = 0.0);
        let mut loss = self.loss(&weights);
        for _ in 0..MAX_STEPS {
            let (mut slope, mut curvature) = self.derivatives(&weights);
            if let Some(held) = left_out.map(|signal| signal as usize) {
                slope[held] = 0.0;
                curvature[held] = std::array::from_fn(|other| f32::from(other == held));
            }
            let step = solved(curvature, slope);
            let mut tries = (0..MAX_HALVINGS).map(|halvings| {
                let mut moved = weights;
                add(&mut moved.0, &step, -0.5_f32.powi(halvings));
                (moved, self.loss(&moved))
            });
            let Some((moved, lower)) = tries.find(|(_, other)| *other < loss) else { break };
            let gain = loss - lower;
            (weights, loss) = (moved, lower);
            if gain < LEAST_GAIN {
                break;
            }
        }
        weights
    }

    fn loss(&self, weights: &Signals) -> f32 {
        let surprise: f32 = self.examples.iter().map(|it| -it.likelihoods(weights).1.ln()).sum();
        let penalties = izip!(self.penalties, weights.0).map(|(it, weight)| it * weight * weight);
        surprise + penalties.sum::<f32>() / 2.0
    }

    /// The curvature is that of a single relevant file, which is never negative.
    fn derivatives(&self, weights: &Signals) -> (Vector, [Vector; SIGNALS]) {
        let mut slope: Vector = std::array::from_fn(|at| self.penalties[at] * weights.0[at]);
        let mut curvature = [[0.0; SIGNALS]; SIGNALS];
        (0..SIGNALS).for_each(|at| curvature[at][at] = self.penalties[at]);
        for example in &self.examples {
            let (likelihoods, of_relevant) = example.likelihoods(weights);
            let mut expected = [0.0; SIGNALS];
            izip!(&example.files, &likelihoods)
                .for_each(|(file, it)| add(&mut expected, &file.0, *it));
            for (file, likelihood, is_relevant) in
                izip!(&example.files, likelihoods, &example.is_relevant)
            {
                let mut deviation = file.0;
                add(&mut deviation, &expected, -1.0);
                if *is_relevant {
                    add(&mut slope, &deviation, -likelihood / of_relevant);
                }
                if likelihood >= LEAST_LIKELIHOOD {
                    for (row, own) in curvature.iter_mut().zip(deviation) {
                        add(row, &deviation, likelihood * own);
                    }
                }
            }
        }
        (slope, curvature)
    }
}

fn variance(files: &[Signals], signal: usize) -> f32 {
    let (values, count) = (files.iter().map(|file| file.0[signal]), files.len() as f32);
    let mean = values.clone().sum::<f32>() / count;
    values.map(|value| (value - mean).powi(2)).sum::<f32>() / count
}

fn add(sum: &mut Vector, vector: &Vector, factor: f32) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += factor * value);
}

/// The vector that `matrix` turns into `result`. The penalties keep every pivot above zero.
fn solved(mut matrix: [Vector; SIGNALS], mut result: Vector) -> Vector {
    for pivot in 0..SIGNALS {
        let pivot_row = matrix[pivot];
        for row in (0..SIGNALS).filter(|row| *row != pivot) {
            let factor = -matrix[row][pivot] / pivot_row[pivot];
            add(&mut matrix[row], &pivot_row, factor);
            result[row] += factor * result[pivot];
        }
    }
    std::array::from_fn(|at| result[at] / matrix[at][at])
}
