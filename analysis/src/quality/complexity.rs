//! Files by their cyclomatic complexity, each with its worst functions.

use std::cmp::Reverse;

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::facts::CODE;
use magesnap_format::records::measure::Measure;
use magesnap_format::records::place::Place;
use serde::Serialize;

use super::measures;
use crate::paths::Patterns;
use crate::{Error, Result, Shop};

const WORST_FUNCTIONS: usize = 3;

#[derive(Serialize)]
pub struct Ranked {
    #[serde(flatten)]
    pub place: Place,
    /// The sum over its functions.
    pub complexity: u32,
    pub functions: usize,
    /// Those of its functions.
    pub lines: u32,
    pub worst: Vec<Function>,
}

#[derive(Serialize)]
pub struct Function {
    pub name: String,
    pub complexity: u32,
    pub line: u32,
}

pub fn worst_first<'a>(
    shop: &Shop<'a>,
    path: Option<&str>,
    modules: Option<&str>,
    threshold: u32,
) -> Result<Vec<(FileRef<'a>, Measure)>> {
    let mut files = measures::measured(shop, path)?;
    if let Some(given) = modules {
        let patterns = Patterns::new(given)?;
        let names = shop.snapshot.components()?.all.iter().map(|it| it.name.as_str());
        let (chosen, others): (Vec<_>, Vec<_>) = names.partition(|name| patterns.matches(name));
        if chosen.is_empty() {
            return Err(Error::unknown("module", given, others));
        }
        files.retain(|(file, _)| {
            file.class.component.as_deref().is_some_and(|it| chosen.contains(&it))
        });
    }
    files.retain(|(_, measure)| measure.complexity >= threshold);
    files.sort_by_key(|(_, measure)| Reverse(measure.complexity));
    Ok(files)
}

pub fn rank(file: FileRef<'_>, complexity: u32) -> Result<Ranked> {
    let bodies = file.facts(&CODE)?.bodies;
    let named = || bodies.iter().filter(|body| !body.name.is_empty());
    // The body of a template or a script spans its file.
    let script = bodies.iter().find(|body| body.name.is_empty());
    let spans = script.map_or_else(|| named().collect(), |script| vec![script]);
    let worst = named().sorted_by_key(|body| Reverse(body.complexity)).take(WORST_FUNCTIONS);
    Ok(Ranked {
        place: file.place(1),
        complexity,
        functions: named().count(),
        lines: spans.iter().map(|body| body.lines.end + 1 - body.lines.start).sum(),
        worst: worst
            .map(|body| Function {
                name: body.name.clone(),
                complexity: body.complexity,
                line: body.lines.start,
            })
            .collect(),
    })
}
