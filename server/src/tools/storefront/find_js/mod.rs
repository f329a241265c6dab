//! `find_js`: a RequireJS id to its file, its mixins and all that loads it.

mod configuration;
mod detail;
mod loaders;
mod requests;
mod script;

use magesnap_format::FileRef;
use magesnap_format::design::{Design, ViewId, ViewKind};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::requirejs::{EVERY_MODULE, RequireConfig, SCRIPT_IDS};
use magesnap_format::records::script::{CONFIG_FILE, UseKind};
use magesnap_format::requirejs::{TEXT_PLUGIN, template_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::configuration::Configuration;
use self::script::Script;
use super::theme::{Chosen, InTheme, ThemeNote};
use crate::answer::{Answer, Paging, Text};
use crate::tool::Tool;
use crate::tools::wiring::listing::{Fit, Found, Listing, Query};
use crate::{Result, Shop, paths};

pub fn tool() -> Tool {
    let description = "A RequireJS id, alias or Knockout template to its file in a theme, with its mixins in order, its REST calls and what loads it.";
    Tool::new("find_js", description, run)
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Args {
    /// An id, an alias, a Knockout template, a jQuery widget, a file, or words of an id.
    /// `requirejs-config.js` gives the merged configuration.
    pub query: String,
    #[serde(flatten)]
    pub theme: InTheme,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Scripts {
    #[serde(flatten)]
    listing: Listing,
    #[serde(flatten)]
    theme: ThemeNote,
}

/// RequireJS as the pages of one design have it.
struct Browser<'a> {
    shop: &'a Shop<'a>,
    design: Design<'a>,
    config: RequireConfig,
}

pub fn run<'a>(shop: &'a Shop<'a>, args: Args) -> Result<Scripts> {
    let query = Query::new(&args.query, None);
    let open = |Chosen { design, note }| -> Result<_> {
        Ok((Browser { shop, config: RequireConfig::of(&design)?, design }, note))
    };
    let mut browsers =
        args.theme.choices(shop)?.into_iter().map(open).collect::<Result<Vec<_>>>()?;
    let (position, mut found) = look_up(&browsers, &query)?;
    let (browser, theme) = browsers.swap_remove(position);
    if found.is_empty() {
        browser.explain_absence(&query.text, &mut found)?;
    }
    // A name that nothing explains stays an error, unless a computed configuration may hold it.
    let warnings = browser.config.warnings.into_iter();
    found.warnings.extend(warnings.filter(|warning| warning.severity < Severity::Note));
    Ok(Scripts { listing: found.into_listing("script", &query, args.paging)?, theme })
}

/// An exact name in any design comes before words in the first.
fn look_up(browsers: &[(Browser<'_>, ThemeNote)], query: &Query) -> Result<(usize, Found)> {
    let mut found = Found::default();
    for (position, (browser, _)) in browsers.iter().enumerate() {
        if query.text == CONFIG_FILE || query.text == "requirejs-config" {
            found.add(Fit::Exact, Configuration::new(&browser.config));
            return Ok((position, found));
        }
        if let Some(script) = browser.exact(&query.text)? {
            found.add(Fit::Exact, script.in_detail(browser)?);
            return Ok((position, found));
        }
    }
    for (position, (browser, _)) in browsers.iter().enumerate() {
        browser.search(query, &mut found)?;
        if !found.is_empty() {
            return Ok((position, found));
        }
    }
    Ok((0, found))
}

impl<'a> Browser<'a> {
    fn exact(&self, name: &str) -> Result<Option<Script>> {
        let spelled = name.replace("::", "/");
        let mut ids = vec![spelled.clone(), spelled.trim_end_matches(".js").to_owned()];
        if spelled.contains('/') {
            ids.extend([template_id(&spelled), format!("{TEXT_PLUGIN}{spelled}")]);
        }
        if name.contains('/')
            && (name.ends_with(".js") || name.ends_with(".html"))
            && let Ok(file) = paths::find_file(self.shop, name)
        {
            ids.splice(..0, self.id_of(file)?);
        }
        for id in &ids {
            if let Some(script) = Script::of(self, id)? {
                return Ok(Some(script));
            }
        }
        for (naming, file) in self.namings(name)? {
            if matches!(naming.kind, UseKind::Name | UseKind::Widget) {
                let id = self.id_of(file)?.unwrap_or_else(|| name.to_owned());
                return Ok(Some(Script::at(self, &id, file.place(naming.line))));
            }
        }
        Ok(None)
    }

    /// Ids that end with the query come first, and of those the ones that have mixins.
    fn search(&self, query: &Query, found: &mut Found) -> Result<()> {
        let ids = self.shop.cached(|| Ok(Ids(self.shop.snapshot.only(&SCRIPT_IDS)?)))?;
        let aliases = self.config.map.get(EVERY_MODULE).into_iter().flat_map(|map| map.keys());
        let words = Query::new(query.text.trim_end_matches(".js"), None);
        let mut scripts = Vec::new();
        for id in ids.0.iter().chain(aliases).chain(self.config.paths.keys()) {
            match words.fit(id) {
                Some(_) => scripts.extend(Script::of(self, id)?),
                None => found.miss(id),
            }
        }
        let ending = format!("/{}", words.text);
        scripts.sort_by_key(|script| (!script.id.ends_with(&ending), script.mixin_count == 0));
        let mut seen = foldhash::HashSet::default();
        scripts.retain(|script| seen.insert(script.id.clone()));
        let is_alone = scripts.len() == 1;
        for script in scripts {
            found.add(Fit::Name, if is_alone { script.in_detail(self)? } else { script });
        }
        Ok(())
    }

    fn explain_absence(&self, name: &str, found: &mut Found) -> Result<()> {
        found.losers.extend(self.config.idle.get(name).into_iter().flatten().cloned());
        for design in Design::all(self.shop.snapshot)? {
            if let Some(id) = RequireConfig::of(&design)?.resolve(name, None).view_id()
                && design.winner(&id)?.is_some()
            {
                let remedy = design.theme().map_or_else(
                    || format!("area={}", design.area),
                    |theme| format!("theme={}", theme.name),
                );
                found.notes.push(format!("It exists with {remedy}."));
            }
        }
        let resolution = self.config.resolve(name, None);
        let is_named = !resolution.steps.is_empty() || !self.namings(name)?.is_empty();
        if let Some(id) = resolution.view_id().filter(|_| is_named && found.notes.is_empty()) {
            let tried = self.design.candidates(&id, None)?.join(", ");
            found.notes.push(format!("It is asked for, but {id} is missing. Tried: {tried}"));
        }
        Ok(())
    }

    fn id_of(&self, file: FileRef<'_>) -> Result<Option<String>> {
        let id = ViewId::of_file(self.shop.snapshot.components()?, &file);
        Ok(id.filter(|id| id.kind == ViewKind::Static).and_then(|id| id.requirejs_id()))
    }

    /// The file that `id` leads to when the module `asker` asks for it.
    fn file(&self, id: &str, asker: Option<&str>) -> Result<Option<FileRef<'a>>> {
        let id = self.config.resolve(id, asker).view_id();
        Ok(id.map(|id| self.design.winner(&id)).transpose()?.flatten())
    }
}

struct Ids(Vec<String>);

impl Answer for Scripts {
    fn render(&self, out: &mut Text) {
        out.within(out.room().saturating_sub(200), |out| self.listing.render(out));
        self.theme.write(out);
    }
}
