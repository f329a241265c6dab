//! `find_template`: the file that wins a template's fallback, and who draws with it.

use magesnap_lookup::{layouts, requirejs};
use std::sync::Arc;

use itertools::Itertools;
use magesnap_format::records::file::FileKind;
use magesnap_format::records::layout::TemplateUse;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::place::Place;
use magesnap_format::{FileRef, Scope};
use magesnap_lookup::design::{Design, ViewId, ViewKind, is_module_name};
use magesnap_lookup::layouts::TemplateMention;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fallback;
use super::theme::{InTheme, Themed};
use crate::answer::{Paging, Text, bracketed, labelled};
use crate::listing::{Entry, Fit, Found, Listing, Query};
use crate::search;
use crate::tool::{Call, Tool};
use magesnap_analysis::{Result, Shop, emails};

const KINDS: [FileKind; 2] = [FileKind::Template, FileKind::Email];
const LISTED_USES: usize = 20;
/// How many templates are taken by their content, where none fits by its name.
const RANKED: usize = 15;

pub fn tool() -> Tool {
    let description = "The file that wins for Module::path in a theme, what it shadows, the blocks that use it and where to override it; or templates by words. See find_block.";
    Tool::serving("find_template", description, run).core()
}

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// `Vendor_Module::path` of a template, email or static file, a Knockout template's name, an
    /// email's id, label or setting, a file's path, or words.
    query: String,
    #[serde(flatten)]
    theme: InTheme,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct Template {
    id: String,
    kind: ViewKind,
    #[serde(flatten)]
    place: Place,
    shadows: Vec<Place>,
    #[serde(flatten)]
    detail: Option<Detail>,
}

#[derive(Serialize)]
struct Detail {
    is_in_theme: bool,
    override_at: String,
    blocks: Vec<TemplateUse>,
    mentions: Vec<TemplateMention>,
    module_enabled: bool,
}

fn run(shop: &Call<'_>, args: Args) -> Result<Themed<Listing>> {
    let query = Query::new(&args.query, None);
    let named = ids_named(shop, &query.text)?;
    let has = |design: &Design<'_>| Ok(first_present(design, &named)?.is_some());
    let mut theme = args.theme;
    if theme.theme.is_none() {
        theme.area = theme.area.or(shop.snapshot.file(&query.text)?.and_then(|it| it.class.area));
    }
    let chosen = theme.choose(shop, has)?;
    let design = &chosen.design;

    let mut found = Found::default();
    if let Some(id) = first_present(design, &named)? {
        match requirejs::swapped_template(&requirejs::config(design)?, id) {
            Some((other, rule)) => {
                let reason = format!("RequireJS loads {other} in its place");
                found.losers.push(Loser::new(id.to_string(), reason, rule.place.clone()));
                add(&mut found, design, &other, Fit::Exact)?;
            }
            None => add(&mut found, design, id, Fit::Exact)?,
        }
    } else if let Some(id) = named
        .first()
        .filter(|it| it.module.is_some() && it.kind == ViewKind::Email || query.text.contains("::"))
    {
        explain_absence(&mut found, design, id)?;
        found.miss_all(&all_ids(shop)?.0);
    } else {
        search(&mut found, shop, design, &query)?;
    }
    Ok(Themed { answer: found.into_listing("template", &query, args.paging)?, note: chosen.note })
}

/// What `given` may stand for if it is a name, the likeliest first.
fn ids_named(shop: &Shop<'_>, given: &str) -> Result<Vec<ViewId>> {
    if let Some(file) = shop.snapshot.file(given)? {
        return Ok(Vec::from_iter(ViewId::of_file(shop.snapshot.components()?, &file)));
    }
    if let Some(email) = emails::named(shop, given)? {
        return Ok(vec![ViewId::of_email(&email)]);
    }
    let kinds: &[ViewKind] = match given.rsplit_once('.') {
        Some((_, "phtml")) => &[ViewKind::Template],
        _ => &[ViewKind::Static, ViewKind::Email, ViewKind::Template],
    };
    let mut ids = kinds.iter().map(|kind| ViewId::parse(*kind, given)).collect_vec();
    match given.split_once('/').filter(|_| !given.contains("::")) {
        Some((first, _)) if first == "ui" || is_module_name(first) => {
            ids.extend([ViewId::of_url(given), ViewId::of_knockout(given)]);
        }
        _ => {}
    }
    Ok(ids)
}

fn first_present<'i>(design: &Design<'_>, ids: &'i [ViewId]) -> Result<Option<&'i ViewId>> {
    for id in ids {
        if design.winner(id)?.is_some() {
            return Ok(Some(id));
        }
    }
    Ok(None)
}

fn add(found: &mut Found, design: &Design<'_>, id: &ViewId, fit: Fit) -> Result<()> {
    let mut places = design.resolve(id, None)?.into_iter().map(|file| file.place(1));
    let Some(place) = places.next() else { return Ok(()) };
    let detail = (fit == Fit::Exact).then(|| detail(design, id)).transpose()?;
    let shadows = places.collect();
    found.add(fit, Template { id: id.to_string(), kind: id.kind, place, shadows, detail });
    Ok(())
}

fn detail(design: &Design<'_>, id: &ViewId) -> Result<Detail> {
    let snapshot = design.snapshot;
    let components = snapshot.components()?;
    let module = id.module.as_ref().and_then(|name| components.named(name));
    let component = design.winner(id)?.and_then(|file| file.file.class.component.as_ref());
    Ok(Detail {
        is_in_theme: design.themes.iter().any(|theme| Some(&theme.full_name()) == component),
        override_at: fallback::override_path(design, id),
        blocks: design.template_uses(id)?,
        mentions: layouts::template_mentions(snapshot, id)?,
        module_enabled: module.is_none_or(|module| module.enabled),
    })
}

fn explain_absence(found: &mut Found, design: &Design<'_>, id: &ViewId) -> Result<()> {
    let others = fallback::designs_with(design.snapshot, |other| Ok(other.winner(id)?.is_some()))?;
    let is_text = ["phtml", "html", "js", "css", "less"].iter().any(|it| id.path.ends_with(it));
    found.notes.push(if !others.is_empty() {
        format!(
            "It exists for {}; pass that as `theme` or `area`.",
            others.iter().map(Design::key).join(", ")
        )
    } else if !is_text || id.path.contains(".min.") {
        "A snapshot holds no images, fonts or minified files, so one may still exist.".to_owned()
    } else {
        format!("Magento looks at: {}", design.candidates(id, None)?.join(", "))
    });
    let uses = layouts::template_uses(design.snapshot, id)?;
    found.notes.extend(uses.iter().take(3).map(|used| format!("It is named at {}.", used.place)));
    Ok(())
}

/// The id of every template in any theme or area.
struct AllIds(Vec<ViewId>);

fn all_ids(shop: &Shop<'_>) -> Result<Arc<AllIds>> {
    shop.cached(|| {
        let files = shop.snapshot.files(Scope::Production)?.into_iter();
        let ids = ids_of(shop, files.filter(|file| KINDS.contains(&file.class.kind)))?;
        Ok(AllIds(ids.into_iter().sorted().collect()))
    })
}

fn ids_of<'a>(shop: &Shop<'a>, files: impl Iterator<Item = FileRef<'a>>) -> Result<Vec<ViewId>> {
    let components = shop.snapshot.components()?;
    Ok(files.filter_map(|file| ViewId::of_file(components, &file)).unique().collect())
}

/// By the words of the id, a whole file name and short paths first, and otherwise by content.
fn search(found: &mut Found, shop: &Call<'_>, design: &Design<'_>, query: &Query) -> Result<()> {
    let present = |ids: Vec<ViewId>| -> Result<Vec<ViewId>> {
        let ids = ids.into_iter().map(|id| Ok(design.winner(&id)?.map(|_| id)));
        ids.filter_map(Result::transpose).collect()
    };
    let ending = format!("/{}", query.text);
    let rank = |id: &&ViewId| (!format!("/{}", id.path).ends_with(&ending), id.kind, id.path.len());
    let all = all_ids(shop)?;
    let fitting = all.0.iter().filter(|id| query.fit(&id.to_string()).is_some());
    let mut ids = present(fitting.sorted_by_cached_key(rank).cloned().collect())?;
    if ids.is_empty() {
        let ranked = search::files_like(shop, &query.text, &KINDS, Some(design.area))?;
        ids = present(ids_of(shop, ranked.into_iter().take(RANKED))?)?;
        if !ids.is_empty() {
            found.notes.push("No name holds all these words; these fit best by content.".into());
        }
    }
    let fit = if ids.len() == 1 { Fit::Exact } else { Fit::Name };
    ids.iter().try_for_each(|id| add(found, design, id, fit))
}

impl Entry for Template {
    fn summary(&self, out: &mut Text) {
        let kind = labelled(", ", (self.kind != ViewKind::Template).then(|| self.kind.as_str()));
        out.fact(format_args!("{}{kind}", self.id), &self.place);
    }

    fn detail(&self, out: &mut Text) {
        let Some(Detail { is_in_theme, override_at, blocks, mentions, module_enabled }) =
            &self.detail
        else {
            return;
        };
        self.shadows.iter().for_each(|place| out.fact("shadows", place));
        if *override_at != self.place.file {
            let opening =
                if *is_in_theme { "To override it" } else { "No theme overrides it. To do so" };
            out.line(format_args!("{opening}, copy it to {override_at}"));
        }
        if !module_enabled {
            out.line("Its module is off, which does not matter to the fallback.");
        }
        out.some(blocks, LISTED_USES, |out, used| write_use(used, out));
        out.some(mentions, LISTED_USES, |out, mention| {
            let how = if mention.is_default { "the default template" } else { "named" };
            let class = labelled(" in ", mention.class.as_deref());
            out.fact(format_args!("{how}{class}"), &mention.place);
        });
        if self.kind == ViewKind::Email {
            out.line("For its subject, variables and senders: find_config configType=email.");
        } else if self.kind == ViewKind::Static {
            out.line("For the scripts that load it: find_js.");
        } else if blocks.is_empty() && mentions.is_empty() {
            out.line("No layout of this theme, PHP string or XML value names it; code may compose the name.");
        }
    }
}

fn write_use(used: &TemplateUse, out: &mut Text) {
    let TemplateUse { block, classes, view_models, argument, handle, place, .. } = used;
    let block = if block.is_empty() { "without a name" } else { block };
    let class = bracketed((!classes.is_empty()).then(|| classes.join(", ")));
    let how = argument.as_ref().map_or("drawn by".to_owned(), |path| format!("argument {path} of"));
    let view_models = view_models.iter().map(|(name, class)| format!("; {name}: {class}")).join("");
    out.fact(format_args!("{how} block {block}{class} on {handle}{view_models}"), place);
}
