//! `enrich`: reports the facts about method chains, for prompts that first ask to build them.

use serde::Serialize;

use crate::answer::{Answer, Page, Text, counted};
use crate::tool::{NoArguments, Tool};
use magesnap_analysis::quality::measures;
use magesnap_analysis::{Result, Shop};

pub fn tool() -> Tool {
    let description = "Counts the method chains. Never needed before find_null_risks.";
    Tool::new("enrich", description, run)
}

#[derive(Serialize)]
struct Report(Page<Counts>);

#[derive(Serialize)]
struct Counts {
    files: usize,
    unguarded_chains: usize,
}

fn run(shop: &Shop<'_>, _: NoArguments) -> Result<Report> {
    let (files, unguarded_chains) = measures::having(shop, None, |measure| measure.chains)?;
    Ok(Report(Page::whole(vec![Counts { files: files.len(), unguarded_chains }])))
}

impl Answer for Report {
    fn render(&self, out: &mut Text) {
        for Counts { files, unguarded_chains } in &self.0.results {
            out.line(format_args!(
                "Nothing to build: the snapshot holds {} in {}. find_null_risks lists them.",
                counted(*unguarded_chains, "unguarded chain"),
                counted(*files, "file")
            ));
        }
    }
}
