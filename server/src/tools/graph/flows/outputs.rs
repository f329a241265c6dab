//! The emails and templates that a flow's methods name, and the scripts that start it.

use itertools::Itertools;
use magesnap_analysis::graph::entries::Entry;
use magesnap_analysis::graph::named::{Named, Names};
use magesnap_analysis::graph::tree::Tree;
use magesnap_analysis::scripts::{self, Sender};
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::entry_point::Subject;
use serde::Serialize;

use crate::answer::{Render, Text, json};

const LISTED: usize = 4;

#[derive(Default, Serialize)]
pub struct Outputs {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    emails: Vec<Named>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    templates: Vec<Named>,
    #[serde(skip_serializing_if = "Vec::is_empty", with = "json")]
    scripts: Vec<Sender>,
}

impl Outputs {
    pub fn new(shop: &Shop<'_>, entries: &[Entry], tree: &Tree) -> Result<Self> {
        let Names { emails, templates, .. } = Names::of(shop, tree.area, tree.entered.clone())?;
        let routes = entries.iter().filter(|entry| entry.kind == Subject::Api.as_str());
        let scripts = routes.map(|route| scripts::senders_of(shop, &route.name));
        Ok(Self { emails, templates, scripts: scripts.flatten_ok().try_collect()? })
    }

    pub fn write(&self, out: &mut Text) {
        out.short_section("Called by the scripts:", &self.scripts, LISTED, |out, it| {
            out.fact(&it.id, &it.place)
        });
        out.short_section("May send the emails:", &self.emails, LISTED, |out, it| it.write(out));
        out.short_section("May draw:", &self.templates, LISTED, |out, it| it.write(out));
    }
}
