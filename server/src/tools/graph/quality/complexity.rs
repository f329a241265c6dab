//! `complexity`: files by their cyclomatic complexity, each with its worst functions.

use itertools::Itertools;
use magesnap_analysis::quality::complexity::{self, Function, Ranked};
use magesnap_analysis::{Result, Shop};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Page, Paging, Text, counted};
use crate::tool::Tool;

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

fn run(shop: &Shop<'_>, args: Args) -> Result<Ranking> {
    let threshold = args.threshold.unwrap_or(0).max(1);
    let files =
        complexity::worst_first(shop, args.path.as_deref(), args.module.as_deref(), threshold)?;
    let page = args
        .paging
        .page(files, 20)
        .try_map(|(file, measure)| complexity::rank(file, measure.complexity))?;
    Ok(Ranking { page, threshold })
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
