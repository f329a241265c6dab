//! `find_null_risks`: chains of calls that fail when the first one gives no object.

use magesnap_analysis::quality::chains::{self, Chain, Selection};
use magesnap_analysis::{Result, Shop, classes};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Page, Paging, Reference, Render, Text, counted};
use crate::tool::Tool;

const DEFAULT_LIMIT: usize = 40;

pub fn tool() -> Tool {
    let description = "Unguarded ->a()->b() chains, first those where a may return null. For one folder: ast_search.";
    Tool::new("find_null_risks", description, run)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// The first method of the chain, such as `getPayment`.
    first_method: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
pub struct Chains {
    #[serde(flatten)]
    page: Page<Chain>,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<Chains> {
    let selection = match &args.first_method {
        Some(given) => chains::starting_with(shop, classes::split_method(given).1)?,
        None => chains::within(shop, None)?,
    };
    list(shop, &selection, args.paging)
}

pub fn list(shop: &Shop<'_>, selection: &Selection<'_>, paging: Paging) -> Result<Chains> {
    let wanted = paging.offset.unwrap_or(0).saturating_add(paging.limit.unwrap_or(DEFAULT_LIMIT));
    let page = paging.page(chains::list(shop, selection, wanted)?, DEFAULT_LIMIT);
    Ok(Chains { page: Page { total: selection.total, ..page } })
}

impl Answer for Chains {
    fn render(&self, out: &mut Text) {
        if self.page.total == 0 {
            return out.line("No unguarded chain was found outside tests.");
        }
        out.line(format_args!(
            "{}. Those whose first call may give no object come first, with the reason.",
            counted(self.page.total, "unguarded chain")
        ));
        out.page(&self.page, |out, Chain { risk, reference, .. }| {
            let risk = risk.as_deref().unwrap_or("nothing says that it may be null");
            Reference { usage: format!("{}; {risk}", reference.usage), ..reference.clone() }
                .write(out);
        });
    }
}
