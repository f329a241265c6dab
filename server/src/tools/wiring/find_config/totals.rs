//! Totals collectors, in the order in which they run.

use magesnap_format::records::declaration::{DECLARED, TOTALS, Total};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use serde::Serialize;

use crate::answer::{Text, labelled};
use crate::listing::{Entry, Fit, Found, Query};
use crate::tools::wiring::handlers::Implementation;
use magesnap_analysis::{Result, Shop};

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
    let mut fitting = Vec::new();
    // The quote's totals come before those of the documents that are made from it.
    for totals in sections.iter().rev() {
        for (at, total) in totals.iter().enumerate() {
            let kind = if total.section == "quote" { "cart totals" } else { "totals" };
            let texts = [total.class.as_deref().unwrap_or_default(), &total.section, kind];
            let is_listed = total.section == query.text;
            let fit =
                if is_listed { Some(Fit::Name) } else { found.weigh(query, &total.name, texts) };
            fitting.extend(fit.map(|fit| (fit, Collector::at(totals, at))));
        }
    }
    found.add_all(fitting, |mut collector, in_detail| {
        if let Some(class) = collector.total.class.as_ref().filter(|_| in_detail) {
            collector.implementation = Implementation::of(shop, class, "collect", Area::Global)?;
        }
        Ok(collector)
    })?;
    Ok(found)
}

impl Collector {
    fn at(totals: &[Total], at: usize) -> Self {
        let name = |total: &Total| total.name.clone();
        Self {
            total: totals[at].clone(),
            after: totals[..at].last().map(name),
            before: totals.get(at + 1).map(name),
            implementation: None,
        }
    }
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
        out.losers(&self.total.losers);
    }
}
