//! An answer in the format that the caller asked for.

use itertools::Itertools;
use serde_json::{Value, json};

use super::gaps::Gaps;
use super::{patches, staleness};
use crate::answer::{AnyAnswer, StockModules, Text, clip};
use crate::tool::{Call, Format};
use magesnap_analysis::{Error, Result};

#[derive(Debug, Clone)]
pub struct Reply {
    pub text: String,
    pub is_error: bool,
}

impl Reply {
    pub fn error(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_error: true }
    }
}

/// For the answer of a tool that writes, which cites no file.
pub(super) fn render_plain(answer: &dyn AnyAnswer, format: Format, budget: usize) -> String {
    if format == Format::Json {
        return answer.to_json().to_string();
    }
    let mut out = Text::new(budget);
    answer.write_text(&mut out);
    out.finish().0
}

pub(super) fn render(
    shop: &Call<'_>,
    answer: Result<Box<dyn AnyAnswer>>,
    format: Format,
) -> Result<String> {
    let budget = shop.options.max_chars;
    let gaps = Gaps::read(shop)?;
    match (format, answer) {
        (Format::Json, Err(Error::Unknown { kind, name, near })) => {
            let unknown = json!({ "kind": kind, "name": clip(&name, 200), "near": near });
            let mut value = json!({ "total": 0, "results": [], "unknown": unknown });
            gaps.mark_json(&mut value);
            Ok(value.to_string())
        }
        (_, Err(error @ Error::Unknown { .. })) => match gaps.warnings().join("\n") {
            warnings if warnings.is_empty() => Err(error),
            warnings => Err(Error::invalid(format!("{warnings}\n{error}"))),
        },
        (_, Err(error)) => Err(error),
        (Format::Json, Ok(answer)) => {
            let mut value: Value = answer.to_json();
            patches::mark_json(shop, &mut value)?;
            staleness::mark_json(shop, &mut value);
            gaps.mark_json(&mut value);
            Ok(value.to_string())
        }
        (Format::Mermaid, Ok(answer)) => {
            let none = || Error::invalid("This answer has no diagram; ask without `format`.");
            let comments = gaps.warnings().map(|warning| format!("%% {warning}\n")).join("");
            let diagram = answer
                .to_diagram()
                .ok_or_else(none)?
                .to_mermaid(budget.saturating_sub(comments.len()));
            Ok(comments + &diagram)
        }
        (Format::Text, Ok(answer)) => {
            let stock = shop.cached(|| Ok(StockModules::new(shop.snapshot.components()?)))?;
            let write = |warning: Option<String>, note: Option<String>| {
                let mut out = Text::short(budget, stock.clone());
                gaps.warnings().for_each(|warning| out.line(warning));
                warning.into_iter().for_each(|warning| out.line(warning));
                match note {
                    Some(note) => {
                        let room = out.room().saturating_sub(note.len() + 1);
                        out.within(room, |out| answer.write_text(out));
                        out.line(note);
                    }
                    None => answer.write_text(&mut out),
                }
                out.finish()
            };
            let (text, cited) = write(None, None);
            Ok(match (staleness::warning(shop, &cited), patches::note(shop, &cited)?) {
                (None, None) => text,
                (warning, note) => write(warning, note).0,
            })
        }
    }
}
