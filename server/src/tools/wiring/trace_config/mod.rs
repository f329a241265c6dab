//! `trace_config`: a setting's field in the admin, its default and its saved values.

mod readers;
mod trace;

use itertools::Itertools;
use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::settings::{plain_path, undeclared};
use magesnap_analysis::{Error, Result, Shop, files, settings};
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::setting::Setting;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::trace::Trace;
use crate::answer::Paging;
use crate::listing::{Found, Listing};
use crate::tool::Tool;

/// The way to the form, which people copy along with a click path.
const FORM: &str = "Stores > Configuration";

pub fn tool() -> Tool {
    let description = "A store setting by path or admin label: its field and click path, default, saved values and the code that reads it.";
    Tool::new("trace_config", description, run).core()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// Such as `web/secure/use_in_frontend`, or a part of a path.
    pub config_path: Option<String>,
    /// Words of a label, a click path or a path.
    pub keyword: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Listing> {
    let path = args.config_path.as_deref().map(plain_path).unwrap_or_default();
    let keyword = args.keyword.unwrap_or_default();
    let keyword = keyword.trim().trim_start_matches(FORM).trim_start_matches([' ', '>']);
    if path.is_empty() && keyword.is_empty() {
        return Err(Error::invalid(
            "Give configPath, such as web/secure/base_url, or a keyword from the setting's label.",
        ));
    }
    let is_path = !path.is_empty() && settings::named(shop, &path)?.is_some();
    let query = Query::new(&if is_path { path } else { format!("{path} {keyword}") }, None);
    let mut found = find(shop, &query)?;
    // Code may read and save a path that no file declares, as it does a cron job's schedule.
    if found.is_empty() && found.ineffective.is_empty() && query.text.matches('/').count() >= 2 {
        let trace = Trace::new(shop, undeclared(&query.text), true)?;
        if trace.is_named_in_code() {
            found.add(Fit::Exact, trace);
        }
    }
    found.into_listing("setting", &query, args.paging)
}

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut found = Found::with_warnings(settings::warnings(shop)?);
    let settings = if let Some(setting) = settings::named(shop, &query.text)? {
        vec![(Fit::Exact, setting)]
    } else {
        let settings = search(shop, query, &mut found)?;
        add_switched_off(shop, query, settings.is_empty(), &mut found)?;
        settings
    };
    found.add_all(settings, |setting, in_detail| Trace::new(shop, setting, in_detail))?;
    Ok(found)
}

/// The declarations of the path in modules that are off, or with `by_words` all that fit.
fn add_switched_off(
    shop: &Shop<'_>,
    query: &Query,
    by_words: bool,
    found: &mut Found,
) -> Result<()> {
    let declarations = settings::switched_off(shop, &query.text)?;
    if !declarations.is_empty() {
        let modules = declarations.iter().map(|it| files::component_of(shop, &it.place.file));
        let names = modules.flatten_ok().process_results(|names| names.unique().join(" and "))?;
        found.notes.push(format!("The setting belongs to {names}, which is switched off."));
        found.ineffective.extend(declarations);
    } else if by_words {
        for path in settings::switched_off_paths(shop)? {
            let declarations = settings::switched_off(shop, path)?;
            if found.weigh(query, path, declarations.iter().map(|it| &it.what)).is_some() {
                let named =
                    |it: Ineffective| Ineffective { what: format!("{path}: {}", it.what), ..it };
                found.ineffective.extend(declarations.into_iter().map(named));
            }
        }
    }
    Ok(())
}

fn search(shop: &Shop<'_>, query: &Query, found: &mut Found) -> Result<Vec<(Fit, Setting)>> {
    let all = settings::all(shop)?;
    let fitting = |fit: fn(&Query, &Setting) -> Option<Fit>| -> Vec<_> {
        all.iter().filter_map(|setting| Some((fit(query, setting)?, setting.clone()))).collect()
    };
    let mut settings = fitting(by_name);
    if settings.is_empty() {
        settings = fitting(by_comment);
    }
    if settings.is_empty() {
        found.miss_all(all.iter().map(|setting| &setting.path));
    }
    // Many fields share a label such as "Enabled", and then none of them is the one that is meant.
    if settings.iter().filter(|(fit, _)| *fit == Fit::Exact).count() > 2 {
        settings.sort_by_key(|(fit, _)| *fit);
        settings.iter_mut().for_each(|(fit, _)| *fit = Fit::Name.max(*fit));
    }
    Ok(settings)
}

fn by_name(query: &Query, setting: &Setting) -> Option<Fit> {
    let own = setting.fields.iter().flat_map(|field| field.label.iter().chain([&field.id]));
    let by_own = own.chain([&setting.path]).filter_map(|name| query.fit(name)).min();
    by_own.or_else(|| query.fit_with(&setting.path, setting.fields.iter().map(|it| &it.click_path)))
}

fn by_comment(query: &Query, setting: &Setting) -> Option<Fit> {
    let texts = setting.fields.iter().flat_map(|it| it.comment.iter().chain([&it.click_path]));
    query.fit_with(&setting.path, texts)
}
