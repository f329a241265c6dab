//! `ast_search`: the structural patterns that the scan records, by name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::find_dataobject_issues::{self, NullSetters};
use super::find_null_risks::{self, Chains};
use crate::answer::{Answer, Text};
use crate::tool::Tool;
use magesnap_analysis::quality::chains;
use magesnap_analysis::{Result, Shop};

pub fn tool() -> Tool {
    Tool::new("ast_search", "Matches of a named PHP pattern. For text: grep.", run)
}

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// A null that is set on a `DataObject`, or an unguarded `->a()->b()`.
    pattern: Pattern,
    #[serde(flatten)]
    selection: find_dataobject_issues::Args,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Pattern {
    DataobjectSetNull,
    UncheckedMethodChain,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Matches {
    NullSetters(NullSetters),
    Chains(Chains),
}

fn run(shop: &Shop<'_>, Args { pattern, selection }: Args) -> Result<Matches> {
    Ok(match pattern {
        Pattern::DataobjectSetNull => {
            Matches::NullSetters(find_dataobject_issues::run(shop, selection)?)
        }
        Pattern::UncheckedMethodChain => {
            let found = chains::within(shop, selection.path.as_deref())?;
            Matches::Chains(find_null_risks::list(shop, &found, selection.paging())?)
        }
    })
}

impl Answer for Matches {
    fn render(&self, out: &mut Text) {
        match self {
            Self::NullSetters(setters) => setters.render(out),
            Self::Chains(chains) => chains.render(out),
        }
    }
}
