//! Totals collectors, in the order in which they run.

use magesnap_format::records::declaration::{DECLARED, TOTALS, Total};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use serde::Serialize;

use crate::answer::Text;
use crate::tools::wiring::handlers::Implementation;
use crate::tools::wiring::listing::{Entry, Fit, Found, Query, labelled, write_losers};
use crate::{Result, Shop};

#[derive(Serialize)]
struct Collector {
    #[serde(flatten)]
    total: Total,
    /// The collectors directly before and after it.
    after: Option<String>,
    before: Option<String>,
    implementation: Option<Implementation>,
}

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::resting_on(shop, DECLARED, &["/sales.xml"])?;
    found.add_switched_off(shop, Subject::Total, &query.text)?;
    let section = shop.snapshot.get(&TOTALS, &query.text)?;
    let sections = section.map_or_else(|| shop.snapshot.scan(&TOTALS, ""), |it| Ok(vec![it]))?;
    // The quote's totals come before those of the documents that are made from it.
    for totals in sections.iter().rev() {
        for (at, total) in totals.iter().enumerate() {
            let kind = if total.section == "quote" { "cart totals" } else { "totals" };
            let texts = [total.class.as_deref().unwrap_or_default(), &total.section, kind];
            let by_class = || query.fit_with(&total.name, texts);
            let is_listed = total.section == query.text;
            let Some(fit) = is_listed.then_some(Fit::Name).or_else(by_class) else {
                found.miss(&total.name);
                continue;
            };
            let name = |at: Option<usize>| Some(totals.get(at?)?.name.clone());
            let implementation = match (&total.class, fit) {
                (Some(class), Fit::Exact) => {
                    Implementation::of(shop, class, "collect", Area::Global)?
                }
                _ => None,
            };
            let (after, before) = (name(at.checked_sub(1)), name(Some(at + 1)));
            found.add(fit, Collector { total: total.clone(), after, before, implementation });
        }
    }
    Ok(found)
}

impl Entry for Collector {
    fn summary(&self, out: &mut Text) {
        let Total { name, section, position, sort_order, class, place, .. } = &self.total;
        let (order, class) =
            (labelled(", sort_order ", sort_order.as_deref()), labelled(": ", class.as_deref()));
        out.fact(format_args!("{section} total {position}, {name}{order}{class}"), place);
    }

    fn detail(&self, out: &mut Text) {
        let [after, before] = [&self.after, &self.before].map(Option::as_deref);
        out.line(format_args!(
            "collects{}{}",
            labelled(" after ", after),
            labelled(" before ", before)
        ));
        self.implementation.iter().for_each(|implementation| implementation.write(out));
        write_losers(&self.total.losers, out);
    }
}
