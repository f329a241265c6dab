//! `find_null_risks`: chains of calls that fail when the first one gives no object.

use magesnap_format::Scope;
use magesnap_format::records::facts::{CODE, Index};
use schemars::JsonSchema;
use serde::Deserialize;

use super::chains::{self, Chains};
use crate::answer::Paging;
use crate::tool::Tool;
use magesnap_analysis::files::{self, each};
use magesnap_analysis::{Error, Result, Shop, classes, near};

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

fn run(shop: &Shop<'_>, args: Args) -> Result<Chains> {
    let Some(given) = &args.first_method else { return within(shop, None, args.paging) };
    let (_, name) = classes::split_method(given);
    let callers = files::holding(shop, Index::Call, name)?;
    if callers.is_empty() {
        return Err(never_called(shop, name)?);
    }
    let counted = each(&callers, |file| {
        let code = file.facts(&CODE)?;
        let chains = code.bodies.iter().flat_map(|body| code.unguarded_chains(body));
        let count = chains.filter(|[first, _]| first.name.eq_ignore_ascii_case(name)).count();
        Ok((count > 0).then_some((file, count)))
    })?;
    let (files, counts): (Vec<_>, Vec<usize>) = counted.into_iter().unzip();
    chains::list(shop, &files, Some(name), counts.iter().sum(), args.paging)
}

/// The index knows names only in lower case, so a call gives the spelling of each suggestion.
fn never_called(shop: &Shop<'_>, name: &str) -> Result<Error> {
    let start = name.get(..4).unwrap_or(name);
    let mut near = near::matches(name, shop.snapshot.names(Index::Call, start, Scope::Production)?);
    for suggestion in &mut near {
        let files = files::holding(shop, Index::Call, suggestion)?;
        let Some(file) = files.first() else { continue };
        let mut calls = file.facts(&CODE)?.bodies.into_iter().flat_map(|body| body.calls);
        if let Some(call) = calls.find(|it| it.name.eq_ignore_ascii_case(suggestion)) {
            *suggestion = call.name;
        }
    }
    Ok(Error::Unknown { kind: "called method", name: name.to_owned(), near })
}

pub(super) fn within(shop: &Shop<'_>, path: Option<&str>, paging: Paging) -> Result<Chains> {
    let (files, total) = super::having(shop, path, |measure| measure.chains)?;
    chains::list(shop, &files, None, total, paging)
}
