//! Totals collectors, in the order in which they run.

use magesnap_analysis::config::Implementation;
use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::{Result, Shop, config};
use magesnap_format::records::declaration::Total;
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;

use crate::answer::{Render, Text, json, labelled};
use crate::listing::{Entry, Found};

struct Collector {
    total: Total,
    /// The collectors directly before and after it.
    after: Option<String>,
    before: Option<String>,
    implementation: Option<Implementation>,
}

json::objects! { Collector { ..total, after, before, implementation } }

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::about(shop, Subject::Total, &query.text)?;
    let mut sections = config::totals(shop)?;
    let is_asked = |totals: &Vec<Total>| totals.iter().any(|it| it.section == query.text);
    if sections.iter().any(is_asked) {
        sections.retain(is_asked);
    }
    let mut fitting = Vec::new();
    for totals in &sections {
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
            collector.implementation = Implementation::find(shop, class, "collect", Area::Global)?;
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
        out.ineffective(&self.total.ineffective);
    }
}
