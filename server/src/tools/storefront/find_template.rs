//! `find_template`: the file that wins a template's fallback, and who draws with it.

use itertools::Itertools;
use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::templates::{
    FILE_KINDS, Template, TemplateDetail, all_template_ids, first_present, ids_of, template_ids,
};
use magesnap_analysis::{Result, Shop, files, templates, themes};
use magesnap_format::records::layout::TemplateUse;
use magesnap_lookup::design::{Design, ViewId, ViewKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::find_js::write_behaviour;
use super::theme::{InTheme, Themed};
use crate::answer::{Paging, Render, Text, bracketed, json, labelled};
use crate::listing::{Entry, Found, Listing};
use crate::search;
use crate::tool::{Call, Tool};

const LISTED_USES: usize = 20;
/// How many templates are taken by their content, where none fits by its name.
const RANKED: usize = 15;

pub fn tool() -> Tool {
    let description = "The file that wins for Module::path in a theme, what it shadows, the blocks that use it and where to override it; or templates by words. See find_block.";
    Tool::serving("find_template", description, run).core()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// `Vendor_Module::path` of a template, email or static file, a Knockout template's name, an
    /// email's id, label or setting, a file's path, or words.
    pub query: String,
    #[serde(flatten)]
    pub theme: InTheme,
    #[serde(flatten)]
    pub paging: Paging,
}

json::objects! {
    Template { id, kind, ..place, shadows, ..detail }
    TemplateDetail { is_in_theme, override_at, blocks, mentions, module_enabled, ..behaviour }
}

pub fn run(shop: &Call<'_>, args: Args) -> Result<Themed<Listing>> {
    let query = Query::new(&args.query, None);
    let named = template_ids(shop, &query.text)?;
    let has = |design: &Design<'_>| Ok(first_present(design, &named)?.is_some());
    let mut theme = args.theme;
    if theme.theme.is_none() {
        theme.area = theme.area.or(files::area_of(shop, &query.text)?);
    }
    let chosen = theme.choose(shop, has)?;
    let design = &chosen.design;

    let mut found = Found::default();
    if let Some(id) = first_present(design, &named)? {
        let swap = templates::swap(design, id)?;
        add(&mut found, shop, design, swap.as_ref().map_or(id, |(other, _)| other), Fit::Exact)?;
        found.ineffective.extend(swap.map(|(_, ignored)| ignored));
    } else if let Some(id) = named
        .first()
        .filter(|it| it.module.is_some() && it.kind == ViewKind::Email || query.text.contains("::"))
    {
        explain_absence(shop, &mut found, design, id)?;
        found.miss_all(&all_template_ids(shop)?.0);
    } else {
        search(&mut found, shop, design, &query)?;
    }
    Ok(Themed { answer: found.into_listing("template", &query, args.paging)?, note: chosen.note })
}

fn add(
    found: &mut Found,
    shop: &Shop<'_>,
    design: &Design<'_>,
    id: &ViewId,
    fit: Fit,
) -> Result<()> {
    Template::find(shop, design, id, fit == Fit::Exact)?
        .into_iter()
        .for_each(|it| found.add(fit, it));
    Ok(())
}

fn explain_absence(
    shop: &Shop<'_>,
    found: &mut Found,
    design: &Design<'_>,
    id: &ViewId,
) -> Result<()> {
    let others = themes::designs_with(shop, |other| Ok(other.winner(id)?.is_some()))?;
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
    let uses = templates::uses(shop, id)?;
    found.notes.extend(uses.iter().take(3).map(|used| format!("It is named at {}.", used.place)));
    Ok(())
}

/// By the words of the id, a whole file name and short paths first, and otherwise by content.
fn search(found: &mut Found, shop: &Call<'_>, design: &Design<'_>, query: &Query) -> Result<()> {
    let present = |ids: Vec<ViewId>| -> Result<Vec<ViewId>> {
        let ids = ids.into_iter().map(|id| Ok(design.winner(&id)?.map(|_| id)));
        ids.filter_map(Result::transpose).collect()
    };
    let ending = format!("/{}", query.text);
    let rank = |id: &&ViewId| (!format!("/{}", id.path).ends_with(&ending), id.kind, id.path.len());
    let all = all_template_ids(shop)?;
    let fitting = all.0.iter().filter(|id| query.fit(&id.to_string()).is_some());
    let mut ids = present(fitting.sorted_by_cached_key(rank).cloned().collect())?;
    if ids.is_empty() {
        let ranked = search::files_like(shop, &query.text, &FILE_KINDS, Some(design.area))?;
        ids = present(ids_of(shop, ranked.into_iter().take(RANKED))?)?;
        if !ids.is_empty() {
            found.notes.push("No name holds all these words; these fit best by content.".into());
        }
    }
    let fit = if ids.len() == 1 { Fit::Exact } else { Fit::Name };
    ids.iter().try_for_each(|id| add(found, shop, design, id, fit))
}

impl Entry for Template {
    fn summary(&self, out: &mut Text) {
        let kind = labelled(", ", (self.kind != ViewKind::Template).then(|| self.kind.as_str()));
        out.fact(format_args!("{}{kind}", self.id), &self.place);
    }

    fn detail(&self, out: &mut Text) {
        let Some(TemplateDetail {
            is_in_theme,
            override_at,
            blocks,
            mentions,
            module_enabled,
            behaviour,
            workings,
            conditions,
        }) = &self.detail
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
        out.lines(conditions.iter().map(|it| &it.what).unique());
        workings.write(out);
        write_behaviour(behaviour, out);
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
