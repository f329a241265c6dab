//! `complexity`: files by their cyclomatic complexity, each with its worst functions.

use std::cmp::Reverse;

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::facts::CODE;
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Page, Paging, Text, counted};
use crate::tool::Tool;
use magesnap_analysis::paths::Patterns;
use magesnap_analysis::{Error, Result, Shop};

const WORST_FUNCTIONS: usize = 3;

pub fn tool() -> Tool {
    let description =
        "PHP files by cyclomatic complexity, worst first, with their worst functions.";
    Tool::new("complexity", description, run)
}

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// Modules, with commas between them: `Acme_*,Magento_Tax`.
    module: Option<String>,
    /// A folder or a file.
    path: Option<String>,
    /// The least complexity of a file that is listed.
    threshold: Option<u32>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct Ranking {
    #[serde(flatten)]
    page: Page<Ranked>,
    threshold: u32,
}

#[derive(Serialize)]
struct Ranked {
    #[serde(flatten)]
    place: Place,
    /// The sum over its functions.
    complexity: u32,
    functions: usize,
    /// Those of its functions.
    lines: u32,
    worst: Vec<Function>,
}

#[derive(Serialize)]
struct Function {
    name: String,
    complexity: u32,
    line: u32,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<Ranking> {
    let mut files = super::measured(shop, args.path.as_deref())?;
    if let Some(given) = &args.module {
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
    let threshold = args.threshold.unwrap_or(0).max(1);
    files.retain(|(_, measure)| measure.complexity >= threshold);
    files.sort_by_key(|(_, measure)| Reverse(measure.complexity));
    let page =
        args.paging.page(files, 20).try_map(|(file, measure)| rank(file, measure.complexity))?;
    Ok(Ranking { page, threshold })
}

fn rank(file: FileRef<'_>, complexity: u32) -> Result<Ranked> {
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

impl Answer for Ranking {
    fn render(&self, out: &mut Text) {
        if self.page.total == 0 {
            return out
                .line(format_args!("No file has a complexity of {} or more.", self.threshold));
        }
        out.line(format_args!(
            "{} by the sum of their functions' complexity. A function above 10 is hard to test.",
            counted(self.page.total, "file")
        ));
        out.page(&self.page, |out, file| {
            let Ranked { complexity, lines, .. } = file;
            let functions = counted(file.functions, "function");
            out.fact(format_args!("{complexity} in {functions}, {lines} lines"), &file.place);
            if !file.worst.is_empty() {
                let show =
                    |it: &Function| format!("{} {} (line {})", it.name, it.complexity, it.line);
                out.nested(|out| out.line(file.worst.iter().map(show).join(", ")));
            }
        });
    }
}
