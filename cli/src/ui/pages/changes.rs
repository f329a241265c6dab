//! All that the shop's own and its third-party code change in the code of others.

use magesnap_analysis::Result;
use magesnap_analysis::overview::Customisation;
use magesnap_analysis::words::counted;
use maud::html;

use crate::ui::page::Page;
use crate::ui::parts::changes;
use crate::ui::parts::choices::{Filter, beside, filtered};
use crate::ui::parts::names::owner_word;
use crate::ui::visit::Visit;

const FILTERS: [Filter<Customisation>; 4] = [
    ("risk", |it| it.risk.as_str().to_owned()),
    ("owner", |it| owner_word(it.owner)),
    ("kind", |it| it.kind.as_str().to_owned()),
    ("module", |it| if it.module.is_empty() { "none".to_owned() } else { it.module.clone() }),
];

pub fn view(visit: Visit<'_>) -> Result<Page> {
    let overview = changes::overview(visit)?;
    let (passing, controls) = filtered(visit, &overview.changes, &FILTERS);
    let lead = html! {
        p.summary { (counted(passing.len(), "change")) " to the code of others, the riskiest first." }
        (beside(visit, &controls, &passing, |it| Ok(changes::one(visit, it)))?)
    };
    Ok(Page::new("What is not stock", lead))
}
