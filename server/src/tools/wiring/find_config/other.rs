//! Elements of the XML files under `etc/` that have no type of their own here, as written.

use magesnap_analysis::config::{WrittenElement, written_elements};
use magesnap_analysis::query::Query;
use magesnap_analysis::{Result, Shop};

use crate::answer::{Text, json, off_tag};
use crate::listing::{Entry, Found};

json::objects! { WrittenElement { element, module_enabled, ..place } }

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::default();
    written_elements(shop, query)?.into_iter().for_each(|(fit, element)| found.add(fit, element));
    Ok(found)
}

impl Entry for WrittenElement {
    fn summary(&self, out: &mut Text) {
        out.fact(format_args!("{}{}", self.element, off_tag(!self.module_enabled)), &self.place);
    }
}
