//! `diff`: what changes in effect between two of the served snapshots.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::answer::Paging;
use crate::diff::{Filter, Report};
use crate::tool::{Call, Tool};
use magesnap_analysis::Result;

/// Only a server with several snapshots offers it.
pub fn tool() -> Tool {
    let description = "What changes in the running shop between two snapshots, and which customisations an upgrade puts at risk.";
    Tool::serving("diff", description, run)
}

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// A snapshot's name. The default is the first.
    old: Option<String>,
    /// The default is the last.
    new: Option<String>,
    #[serde(flatten)]
    filter: Filter,
    #[serde(flatten)]
    paging: Paging,
}

fn run(shop: &Call<'_>, args: Args) -> Result<Report> {
    let last = shop.mounts.last().map(|mount| mount.name.as_str());
    let (old, new) =
        (shop.served_as(args.old.as_deref())?, shop.served_as(args.new.as_deref().or(last))?);
    let changes =
        args.filter.changes(&old.shop(shop.deadline.clone()), &new.shop(shop.deadline.clone()))?;
    Ok(Report { page: args.paging.page(changes, 500) })
}
