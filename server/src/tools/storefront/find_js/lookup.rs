//! From a query to the scripts that it may mean.

use itertools::Itertools;
use magesnap_format::records::facts::{Index, WORDS};
use magesnap_format::records::requirejs::{EVERY_MODULE, SCRIPT_IDS};
use magesnap_format::records::script::{CONFIG_FILE, UseKind};
use magesnap_format::{FileRef, Scope};
use magesnap_lookup::design::Design;
use magesnap_lookup::requirejs;
use magesnap_lookup::requirejs::{TEXT_PLUGIN, template_id};

use super::Browser;
use super::configuration::Configuration;
use super::script::Script;
use crate::listing::{Fit, Found, Query};
use crate::tools::storefront::fallback;
use magesnap_analysis::{Result, Shop, paths, routing};

/// These say what is wanted, as in "minicart mixins", and are no part of an id.
const KIND_WORDS: [&str; 4] = ["mixins", "script", "javascript", "knockout"];

struct Ids(Vec<String>);

/// The file that the query names by its path, or by the end of that.
pub fn named_file<'a>(shop: &Shop<'a>, name: &str) -> Option<FileRef<'a>> {
    let is_path = name.contains('/') && (name.ends_with(".js") || name.ends_with(".html"));
    is_path.then(|| paths::find_file(shop, name).ok()).flatten()
}

/// What fits, and the position of the browser that has it. An exact name in any design
/// comes before words in the first.
pub(super) fn look_up(browsers: &[Browser<'_>], query: &Query) -> Result<(usize, Found)> {
    let mut found = Found::default();
    for (position, browser) in browsers.iter().enumerate() {
        if query.text == CONFIG_FILE || query.text == "requirejs-config" {
            found.add(Fit::Exact, Configuration::new(&browser.config));
            return Ok((position, found));
        }
        if let Some(script) = browser.exact(&query.text)? {
            found.add(Fit::Exact, script.in_detail(browser)?);
            return Ok((position, found));
        }
    }
    for search in [Browser::search_routes, Browser::search_ids, Browser::search_code] {
        for (position, browser) in browsers.iter().enumerate() {
            search(browser, query, &mut found)?;
            if !found.is_empty() {
                return Ok((position, found));
            }
        }
    }
    Ok((0, found))
}

impl Browser<'_> {
    fn exact(&self, name: &str) -> Result<Option<Script>> {
        let spelled = name.replace("::", "/");
        let mut ids = vec![spelled.clone(), spelled.trim_end_matches(".js").to_owned()];
        if spelled.contains('/') {
            ids.extend([template_id(&spelled), format!("{TEXT_PLUGIN}{spelled}")]);
        }
        if let Some(file) = named_file(self.shop, name) {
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

    fn search_routes(&self, query: &Query, found: &mut Found) -> Result<()> {
        let routes = routes_at(self.shop, &query.text)?;
        if !routes.is_empty() {
            self.senders_to(&routes)?.into_iter().for_each(|it| found.add(Fit::Exact, it));
        }
        Ok(())
    }

    /// Ids that end with the query come first, and of those the ones that have mixins.
    fn search_ids(&self, query: &Query, found: &mut Found) -> Result<()> {
        let ids = self.shop.cached(|| Ok(Ids(self.shop.snapshot.only(&SCRIPT_IDS)?)))?;
        let aliases = self.config.map.get(EVERY_MODULE).into_iter().flat_map(|map| map.keys());
        let mut words = Vec::from_iter(query.text.trim_end_matches(".js").split_whitespace());
        if words.len() > 1 {
            words.retain(|word| !KIND_WORDS.contains(&word.to_lowercase().as_str()));
        }
        let words = Query::new(&words.join(" "), None);
        let mut scripts = Vec::new();
        for id in ids.0.iter().chain(aliases).chain(self.config.paths.keys()) {
            match words.fit(id) {
                Some(_) => scripts.extend(Script::of(self, id)?),
                None => found.miss(id),
            }
        }
        let ending = format!("/{}", words.text);
        scripts.sort_by_key(|script| (!script.id.ends_with(&ending), script.mixin_count == 0));
        let fitting = scripts.into_iter().unique_by(|script| script.id.clone());
        found.add_all(fitting.map(|script| (Fit::Name, script)).collect(), |script, in_detail| {
            if in_detail { script.in_detail(self) } else { Ok(script) }
        })
    }

    /// The scripts that hold a name such as that of an event. A missing id is explained instead.
    fn search_code(&self, Query { text, .. }: &Query, found: &mut Found) -> Result<()> {
        if text.contains('/') || !self.namings(text)?.is_empty() {
            return Ok(());
        }
        for file in self.design.snapshot.files_with(Index::Text, text, Scope::Production)? {
            let mut words = file.facts(&WORDS)?.into_iter();
            if let Some(word) = words.find(|word| word.text.eq_ignore_ascii_case(text))
                && let Some(id) = self.id_of(file)?
                && self.design.draws_on(file)?
            {
                found.add(Fit::Text, Script::at(self, &id, file.place(word.line)));
            }
        }
        Ok(())
    }

    pub(super) fn explain_absence(&self, name: &str, found: &mut Found) -> Result<()> {
        found.losers.extend(self.config.idle.get(name).into_iter().flatten().cloned());
        for route in routes_at(self.shop, name)? {
            found.notes.push(format!("No script spells the URL of {route}; one may compute it."));
        }
        let has_file =
            |design: &Design<'_>| match requirejs::resolve(&requirejs::config(design)?, name, None)
                .view_id()
            {
                Some(id) => Ok(design.winner(&id)?.is_some()),
                None => Ok(false),
            };
        for design in fallback::designs_with(self.shop.snapshot, has_file)? {
            let remedy = match design.theme() {
                Some(theme) => format!("theme={}", theme.name),
                None => format!("area={}", design.area),
            };
            found.notes.push(format!("It exists with {remedy}."));
        }
        let resolution = requirejs::resolve(&self.config, name, None);
        let is_named = !resolution.steps.is_empty() || !self.namings(name)?.is_empty();
        if let Some(id) = resolution.view_id().filter(|_| is_named && found.notes.is_empty()) {
            let tried = self.design.candidates(&id, None)?.join(", ");
            found.notes.push(format!("It is asked for, but {id} is missing. Tried: {tried}"));
        }
        Ok(())
    }
}

/// The REST routes of a URL, which scripts mostly spell without its version.
fn routes_at(shop: &Shop<'_>, request: &str) -> Result<Vec<String>> {
    let (verb, url) = routing::split_verb(request);
    if !url.contains('/') {
        return Ok(Vec::new());
    }
    let mut routes = routing::api_routes(shop, url, verb)?;
    if routes.is_empty() && url.starts_with('/') {
        routes = routing::api_routes(shop, &format!("/V1{url}"), verb)?;
    }
    Ok(routes.iter().map(|route| route.name()).collect())
}
