//! `find_js`: a RequireJS id to its file, its mixins and all that loads it.

mod configuration;
mod detail;
mod loaders;
mod lookup;
mod requests;
mod script;
pub mod senders;

use magesnap_format::FileRef;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::requirejs::RequireConfig;
use magesnap_lookup::design::{Design, ViewId};
use magesnap_lookup::requirejs;
use schemars::JsonSchema;
use serde::Deserialize;

use self::lookup::{look_up, named_file};
use super::theme::{Chosen, InTheme, ThemeNote, Themed};
use crate::answer::Paging;
use crate::listing::{Listing, Query};
use crate::tool::Tool;
use magesnap_analysis::{Result, Shop};

pub fn tool() -> Tool {
    let description = "A RequireJS id, alias or Knockout template to its file in a theme, with its mixins in order, its REST calls and what loads it.";
    Tool::new("find_js", description, run)
}

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// An id, an alias, a Knockout template, a jQuery widget, a file, words of an id, a REST URL, or a string in a script.
    /// `requirejs-config.js` gives the merged configuration.
    query: String,
    #[serde(flatten)]
    theme: InTheme,
    #[serde(flatten)]
    paging: Paging,
}

/// RequireJS as the pages of one design have it.
struct Browser<'a> {
    shop: &'a Shop<'a>,
    design: Design<'a>,
    config: RequireConfig,
    note: ThemeNote,
}

fn run<'a>(shop: &'a Shop<'a>, args: Args) -> Result<Themed<Listing>> {
    let query = Query::new(&args.query, None);
    let mut asked = args.theme;
    if asked.theme.is_none() && asked.area.is_none() {
        asked.area = named_file(shop, &query.text).and_then(|file| file.class.area);
    }
    let mut browsers = Browser::all(shop, &asked)?;
    let (position, mut found) = look_up(&browsers, &query)?;
    let browser = browsers.swap_remove(position);
    if found.is_empty() {
        browser.explain_absence(&query.text, &mut found)?;
    }
    if !found.is_empty() && browser.design.is_hyva()? {
        found
            .notes
            .push("A Hyvä theme loads no RequireJS, but for pages that fall back to Luma.".into());
    }
    let warnings = browser.config.warnings.into_iter();
    found.warnings.extend(warnings.filter(|warning| warning.severity < Severity::Note));
    Ok(Themed { answer: found.into_listing("script", &query, args.paging)?, note: browser.note })
}

/// Follows a rule that an `if` or a `try` sets.
fn condition(is_conditional: bool) -> &'static str {
    if is_conditional { " (only if a condition holds in the browser)" } else { "" }
}

impl<'a> Browser<'a> {
    /// One for each of the theme's choices.
    fn all(shop: &'a Shop<'a>, theme: &InTheme) -> Result<Vec<Self>> {
        let open = |Chosen { design, note }| {
            Ok(Self { shop, config: requirejs::config(&design)?, design, note })
        };
        theme.choices(shop)?.into_iter().map(open).collect()
    }

    fn id_of(&self, file: FileRef<'_>) -> Result<Option<String>> {
        let id = ViewId::of_file(self.shop.snapshot.components()?, &file);
        Ok(id.and_then(|id| id.requirejs_id()))
    }

    /// The file that `id` leads to when the module `asker` asks for it.
    fn file(&self, id: &str, asker: Option<&str>) -> Result<Option<FileRef<'a>>> {
        let id = requirejs::resolve(&self.config, id, asker).view_id();
        Ok(id.map(|id| self.design.winner(&id)).transpose()?.flatten())
    }
}
