//! From a query to the scripts that it may mean.

use itertools::Itertools;
use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::scripts::{Browser, Script, routes_at};
use magesnap_analysis::{Result, browser, scripts, themes};
use magesnap_format::records::requirejs::EVERY_MODULE;
use magesnap_format::records::script::CONFIG_FILE;
use magesnap_lookup::design::Design;
use magesnap_lookup::requirejs;

use super::configuration::Configuration;
use super::detail::Detailed;
use crate::listing::Found;

/// These say what is wanted, as in "minicart mixins", and are no part of an id.
const KIND_WORDS: [&str; 4] = ["mixins", "script", "javascript", "knockout"];

pub(super) struct Outcome {
    /// That of the browser that has what was found.
    pub position: usize,
    pub found: Found,
    pub is_of_requirejs: bool,
}

/// An exact name in any design comes before words in the first.
pub(super) fn look_up(browsers: &[Browser<'_>], query: &Query) -> Result<Outcome> {
    let mut found = Found::default();
    for (position, browser) in browsers.iter().enumerate() {
        if query.text == CONFIG_FILE || query.text == "requirejs-config" {
            found.add(Fit::Exact, Configuration::new(&browser.config));
            return Ok(Outcome { position, found, is_of_requirejs: true });
        }
        if let Some(script) = browser.exact(&query.text)? {
            found.add(Fit::Exact, Detailed::new(browser, script, true)?);
            return Ok(Outcome { position, found, is_of_requirejs: true });
        }
    }
    for (position, browser) in browsers.iter().enumerate() {
        if let Some(named) = browser::named(browser.shop, &browser.design, &query.text)? {
            // A script of Luma's may reach the same event through jQuery.
            if !browser.design.is_hyva()? {
                let others = browser.holding(&query.text)?.into_iter();
                let others = others.filter(|it| !named.is_in(&it.place.file));
                others.for_each(|script| found.add(Fit::Text, script));
            }
            found.add(Fit::Exact, named);
            return Ok(Outcome { position, found, is_of_requirejs: false });
        }
    }
    for search in [search_routes, search_ids, search_code] {
        for (position, browser) in browsers.iter().enumerate() {
            search(browser, query, &mut found)?;
            if !found.is_empty() {
                return Ok(Outcome { position, found, is_of_requirejs: true });
            }
        }
    }
    Ok(Outcome { position: 0, found, is_of_requirejs: false })
}

fn search_routes(browser: &Browser<'_>, query: &Query, found: &mut Found) -> Result<()> {
    let routes = routes_at(browser.shop, &query.text)?;
    if !routes.is_empty() {
        browser.senders_to(&routes)?.into_iter().for_each(|it| found.add(Fit::Exact, it));
    }
    Ok(())
}

/// Ids that end with the query come first, and of those the ones that have mixins.
fn search_ids(browser: &Browser<'_>, query: &Query, found: &mut Found) -> Result<()> {
    let ids = scripts::all_ids(browser.shop)?;
    let aliases = browser.config.map.get(EVERY_MODULE).into_iter().flat_map(|map| map.keys());
    let mut words = Vec::from_iter(query.text.trim_end_matches(".js").split_whitespace());
    if words.len() > 1 {
        words.retain(|word| !KIND_WORDS.contains(&word.to_lowercase().as_str()));
    }
    let words = Query::new(&words.join(" "), None);
    let mut scripts = Vec::new();
    for id in ids.0.iter().chain(aliases).chain(browser.config.paths.keys()) {
        match words.fit(id) {
            Some(_) => scripts.extend(Script::find(browser, id)?),
            None => found.miss(id),
        }
    }
    let ending = format!("/{}", words.text);
    scripts.sort_by_key(|script| (!script.id.ends_with(&ending), script.mixin_count == 0));
    let fitting = scripts.into_iter().unique_by(|script| script.id.clone());
    found.add_all(fitting.map(|script| (Fit::Name, script)).collect(), |script, in_detail| {
        Detailed::new(browser, script, in_detail)
    })
}

/// The scripts that hold a name such as that of an event. A missing id is explained instead.
fn search_code(browser: &Browser<'_>, Query { text, .. }: &Query, found: &mut Found) -> Result<()> {
    if text.contains('/') || !browser.namings(text)?.is_empty() {
        return Ok(());
    }
    browser.holding(text)?.into_iter().for_each(|script| found.add(Fit::Text, script));
    Ok(())
}

pub(super) fn explain_absence(browser: &Browser<'_>, name: &str, found: &mut Found) -> Result<()> {
    found.ineffective.extend(browser.config.idle.get(name).into_iter().flatten().cloned());
    for route in routes_at(browser.shop, name)? {
        found.notes.push(format!("No script spells the URL of {route}; one may compute it."));
    }
    let has_it = |design: &Design<'_>| {
        let id = requirejs::resolve(&requirejs::config(design)?, name, None).view_id();
        let file = id.map(|id| design.winner(&id)).transpose()?.flatten();
        Ok(file.is_some() || browser::named(browser.shop, design, name)?.is_some())
    };
    for design in themes::designs_with(browser.shop, has_it)? {
        let remedy = match design.theme() {
            Some(theme) => format!("theme={}", theme.name),
            None => format!("area={}", design.area),
        };
        found.notes.push(format!("It exists with {remedy}."));
    }
    let resolution = requirejs::resolve(&browser.config, name, None);
    let is_named = !resolution.steps.is_empty() || !browser.namings(name)?.is_empty();
    if let Some(id) = resolution.view_id().filter(|_| is_named && found.notes.is_empty()) {
        let tried = browser.design.candidates(&id, None)?.join(", ");
        found.notes.push(format!("It is asked for, but {id} is missing. Tried: {tried}"));
    }
    Ok(())
}
