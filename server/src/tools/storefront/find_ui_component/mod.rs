//! `find_ui_component`: a grid, a form or a block's `jsLayout`, or one part of them.

mod hit;

use itertools::Itertools;
use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::ui_components::{Located, merit};
use magesnap_analysis::{Result, Shop, ui_components};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::hit::Hit;
use super::theme::{Hits, InTheme, Themed};
use crate::answer::Paging;
use crate::listing::{Found, Listing};
use crate::tool::Tool;

/// With more exact hits than this, each gets one line.
const DETAILED: usize = 3;

pub fn tool() -> Tool {
    let description = "A merged UI component (grid, form) with its data source, collection and table, or a checkout jsLayout tree, with origins. For a script: find_js.";
    Tool::new("find_ui_component", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// A UI component, a block that has a `jsLayout`, a handle, a part such as a field (alone or
    /// as `owner.part`), or words of those.
    pub name: String,
    #[serde(flatten)]
    pub theme: InTheme,
    #[serde(flatten)]
    pub paging: Paging,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Themed<Listing>> {
    let query = Query::new(args.name.trim().trim_end_matches(".xml"), None);
    let mut found = Found::default();
    let all = locate(shop, &args.theme, &query, &mut found)?;
    let best = all.iter().position_max_by_key(|it| merit(&it.hits, &query)).unwrap_or(0);
    let Hits { chosen, hits } = Hits::take(all, best, "match", &mut found);

    if let Some(component) = chosen.design.ui_component(&query.text)? {
        (found.ineffective, found.warnings) = (component.ineffective, component.faults);
    }
    let exact = hits.iter().filter(|hit| hit.fit == Fit::Exact || hits.len() == 1).count();
    if exact > DETAILED {
        found.notes.push("For detail, ask for one as `owner.part`.".to_owned());
    }
    for (position, hit) in hits.iter().enumerate() {
        let share = if exact <= DETAILED { exact.saturating_sub(position) } else { 0 };
        found.add(hit.fit, Hit::new(shop, &chosen.design, hit, share)?);
    }
    let answer = found.into_listing("UI component", &query, args.paging)?;
    Ok(Themed { answer, note: chosen.note })
}

/// An exact name in any design comes before words in the first.
fn locate<'a>(
    shop: &Shop<'a>,
    theme: &InTheme,
    query: &Query,
    found: &mut Found,
) -> Result<Vec<Hits<'a, Located>>> {
    let choices = theme.choices(shop)?.into_iter();
    let mut all = choices.map(|chosen| Hits { chosen, hits: Vec::new() }).collect_vec();
    for find in [ui_components::by_name, ui_components::by_words] {
        for Hits { chosen, hits } in &mut all {
            *hits = find(&chosen.design, query)?;
        }
        if all.iter().any(|it| !it.hits.is_empty()) {
            return Ok(all);
        }
    }
    for Hits { chosen, .. } in &all {
        found.miss_all(ui_components::known_names(&chosen.design)?);
    }

    Ok(all)
}
