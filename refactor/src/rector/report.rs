//! What Rector prints with `--output-format=json`.

use magesnap_analysis::words::clip;
use serde::{Deserialize, Serialize};

use super::worker::{Answer, End};
use crate::{Error, Result};

const MAX_PRINTED: usize = 2000;
pub const NOT_UTF8: &str = "it is not UTF-8, so Rector cannot report a change in it";

#[derive(Deserialize)]
pub struct Report {
    #[serde(default, rename = "file_diffs")]
    pub diffs: Vec<FileDiff>,
    #[serde(default, rename = "errors")]
    pub faults: Vec<Fault>,
    #[serde(skip)]
    pub printed: String,
}

#[derive(Deserialize)]
pub struct FileDiff {
    pub file: String,
    pub diff: String,
    #[serde(default)]
    pub applied_rectors: Vec<String>,
}

/// Why Rector could not process a file.
#[derive(Deserialize, Serialize)]
pub struct Fault {
    pub message: String,
    #[serde(deserialize_with = "empty_for_null")]
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<i64>,
}

impl Fault {
    pub(super) fn not_utf8(file: String) -> Self {
        Self { message: NOT_UTF8.to_owned(), file, line: None }
    }
}

#[derive(Deserialize)]
struct FailedBoot {
    fatal_errors: Vec<String>,
}

impl Report {
    pub fn read(Answer { end, output, .. }: &Answer, seconds: u32) -> Result<Self> {
        let fault = match end {
            End::Exited(code) => {
                if let Some((report, printed)) = among::<Self>(output, "\"totals\"") {
                    return Ok(Self { printed: clip(&printed, MAX_PRINTED).to_string(), ..report });
                }
                match among(output, "\"fatal_errors\"") {
                    Some((FailedBoot { fatal_errors }, _)) => {
                        format!("cannot boot: {}", fatal_errors.join("; "))
                    }
                    None => {
                        let printed = clip(output.trim(), MAX_PRINTED);
                        format!("ended with exit code {code} and no report.\n{printed}")
                    }
                }
            }
            End::TimedOut => format!("was stopped after {seconds} s; --rector-timeout allows more"),
            End::Flooded => "was stopped, as it printed more than 64 MiB".to_owned(),
        };
        Err(Error::Rector(format!("Rector {}", fault.trim_end())))
    }
}

/// Whether Rector gave no report because JSON cannot hold the bytes of one diff.
pub fn met_bad_encoding(Answer { output, .. }: &Answer) -> bool {
    output.contains("Malformed UTF-8") && among::<Report>(output, "\"totals\"").is_none()
}

/// The last object in `output` whose first key is `key`, and the text around it. Inside a string of
/// JSON the key's quotes would be escaped.
fn among<T: for<'a> Deserialize<'a>>(output: &str, key: &str) -> Option<(T, String)> {
    output.rmatch_indices(key).find_map(|(at, _)| {
        let before = output[..at].trim_end().strip_suffix('{')?;
        let mut values = serde_json::Deserializer::from_str(&output[before.len()..]).into_iter();
        let value = values.next()?.ok()?;
        let after = &output[before.len() + values.byte_offset()..];
        Some((value, [before, after].concat().trim().to_owned()))
    })
}

fn empty_for_null<'a, D: serde::Deserializer<'a>>(value: D) -> Result<String, D::Error> {
    Option::deserialize(value).map(Option::unwrap_or_default)
}
