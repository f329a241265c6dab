//! Items of the admin menu.

use magesnap_analysis::query::Query;
use magesnap_analysis::{Result, Shop, config};
use magesnap_format::records::admin::MenuItem;
use magesnap_format::records::entry_point::Subject;

use crate::answer::{Text, labelled};
use crate::listing::{Entry, Found};

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::about(shop, Subject::Menu, &query.text)?;
    for item in config::menu(shop)? {
        let texts = [&item.click_path, item.route.as_deref().unwrap_or_default()];
        found.offer(query, &item.id, &texts, || item.clone());
    }
    Ok(found)
}

impl Entry for MenuItem {
    fn summary(&self, out: &mut Text) {
        let opens = labelled(", opens ", self.route.as_deref());
        out.fact(format_args!("{}: {}{opens}", self.id, self.click_path), &self.place);
    }

    fn detail(&self, out: &mut Text) {
        self.updated_at.iter().for_each(|place| out.fact("updated", place));
        self.resource.iter().for_each(|resource| out.line(format_args!("needs {resource}")));
        self.depends_on_config
            .iter()
            .for_each(|path| out.line(format_args!("shown if {path} is on")));
        out.list("children:", &self.children);
    }
}
