//! `find_js`: a RequireJS id to its file, its mixins and all that loads it.

mod alpine;
mod configuration;
mod detail;
mod lookup;

use magesnap_analysis::query::Query;
use magesnap_analysis::scripts::{Browser, named_file};
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::finding::Severity;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) use self::alpine::write_behaviour;
use self::lookup::{Outcome, explain_absence, look_up};
use super::theme::{InTheme, Themed};
use crate::answer::Paging;
use crate::listing::Listing;
use crate::tool::Tool;

pub fn tool() -> Tool {
    let description = "A RequireJS id, alias or Knockout template to its file in a theme, with its mixins in order, its REST calls and what loads it. Also an Alpine component, or who dispatches and listens to a browser event.";
    Tool::new("find_js", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// An id, an alias, a Knockout template, a jQuery widget, a file, words of an id, a REST URL, an Alpine component, a browser event, or a string in a script.
    /// `requirejs-config.js` gives the merged configuration.
    pub query: String,
    #[serde(flatten)]
    pub theme: InTheme,
    #[serde(flatten)]
    pub paging: Paging,
}

pub fn run<'a>(shop: &'a Shop<'a>, args: Args) -> Result<Themed<Listing>> {
    let query = Query::new(&args.query, None);
    let mut asked = args.theme;
    if asked.theme.is_none() && asked.area.is_none() {
        asked.area = named_file(shop, &query.text).and_then(|file| file.class.area);
    }
    let mut browsers = Browser::all(shop, asked.theme.as_deref(), asked.area)?;
    let Outcome { position, mut found, is_of_requirejs } = look_up(&browsers, &query)?;
    let browser = browsers.swap_remove(position);
    if found.is_empty() {
        explain_absence(&browser, &query.text, &mut found)?;
    }
    if is_of_requirejs && browser.design.is_hyva()? {
        found
            .notes
            .push("A Hyvä theme loads no RequireJS, but for pages that fall back to Luma.".into());
    }
    let warnings = browser.config.warnings.into_iter();
    found.warnings.extend(warnings.filter(|warning| warning.severity < Severity::Note));
    Ok(Themed { answer: found.into_listing("script", &query, args.paging)?, note: browser.note })
}
