//! `find_ui_component`: a grid, a form or a block's `jsLayout`, or one part of them.

mod component;
mod data_source;
mod owner;
mod text;

use itertools::Itertools;
use magesnap_format::design::Design;
use magesnap_format::records::layout::{Instruction, Tag};
use magesnap_format::records::ui_component::{JS_LAYOUT, JS_LAYOUT_PARTS, UI_COMPONENTS, UI_PARTS};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::component::Component;
use self::owner::{Owner, Source};
use super::theme::{InTheme, Themed};
use crate::answer::{Paging, counted};
use crate::layout::{PageFiles, Remark, Statements};
use crate::tool::Tool;
use crate::tools::wiring::listing::{Fit, Found, Listing, Query};
use crate::{Result, Shop};

/// With more exact hits than this, each gets one line.
const DETAILED: usize = 3;
/// How many names of parts a search by words follows up.
const SEARCHED_PARTS: usize = 15;

pub fn tool() -> Tool {
    let description = "A merged UI component (grid, form) with its data source, collection and table, or a checkout jsLayout tree, with origins. For a script: find_js.";
    Tool::new("find_ui_component", description, run)
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Args {
    /// A UI component, a block that has a `jsLayout`, a handle, a part such as a field (alone or
    /// as `owner.part`), or words of those.
    pub name: String,
    #[serde(flatten)]
    pub theme: InTheme,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
struct Hit {
    /// The UI component or block that it is, or lies in.
    owner: String,
    source: Source,
    /// The components between the two.
    path: Vec<String>,
    #[serde(flatten)]
    component: Component,
    /// Where its data comes from, what PHP changes it, and the pages that have it.
    context: Vec<Remark>,
    /// The files of a whole UI component, in the order of the merge.
    files: Vec<String>,
    /// Among how many hits the room is shared. It is 0 for one without detail.
    #[serde(skip)]
    share: usize,
}

/// Something to look for: an owner, or its parts of one name.
struct Lead {
    fit: Fit,
    source: Source,
    owner: String,
    part: Option<String>,
    /// Names that must lie above the part, in this order.
    above: Vec<String>,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Themed<Listing>> {
    let query = Query::new(args.name.trim().trim_end_matches(".xml"), None);
    let choices = args.theme.choices(shop)?;
    let mut all = Vec::new();
    for find in [exact_leads, leads_by_words] {
        let hits = choices.iter().map(|it| follow(&it.design, find(&it.design, &query)?));
        all = hits.try_collect()?;
        if all.iter().any(|hits: &Vec<_>| !hits.is_empty()) {
            break;
        }
    }
    // Files in `view/base` give the storefront a piece of what is really the admin's component.
    let merit = |hits: &&Vec<(Fit, Owner, _)>| {
        let owners = || hits.iter().map(|(_, owner, _)| owner);
        let is_whole = owners().any(|owner| owner.name == query.text);
        let is_js_layout = owners().any(|owner| owner.source == Source::JsLayout);
        (is_whole, is_js_layout, owners().map(|owner| owner.files.len()).sum::<usize>())
    };
    let best = all.iter().position_max_by_key(merit).unwrap_or(0);
    let (chosen, hits) = (&choices[best], std::mem::take(&mut all[best]));

    let mut found = Found::default();
    for (other, hits) in choices.iter().zip(&all).filter(|(_, hits)| !hits.is_empty()) {
        found.notes.push(format!(
            "With area={}: {}.",
            other.design.area,
            counted(hits.len(), "match")
        ));
    }
    if let Some(component) = chosen.design.ui_component(&query.text)? {
        (found.losers, found.warnings) = (component.losers, component.faults);
    }
    let exact = hits.iter().filter(|(fit, ..)| *fit == Fit::Exact || hits.len() == 1).count();
    if exact > DETAILED {
        found.notes.push("For detail, ask for one as `owner.part`.".to_owned());
    }
    for (position, (fit, owner, path)) in hits.into_iter().enumerate() {
        let share = if exact <= DETAILED { exact.saturating_sub(position) } else { 0 };
        found.add(fit, Hit::new(shop, &chosen.design, &owner, &path, share)?);
    }
    if found.is_empty() {
        for chosen in &choices {
            chosen.design.names_in(&UI_COMPONENTS)?.into_iter().for_each(|name| found.miss(name));
        }
        shop.snapshot.keys(&JS_LAYOUT_PARTS)?.into_iter().for_each(|name| found.miss(name));
    }
    let answer = found.into_listing("UI component", &query, args.paging)?;
    Ok(Themed { answer, note: chosen.note.clone() })
}

impl Lead {
    fn whole(fit: Fit, source: Source, owner: &str) -> Self {
        Self { fit, source, owner: owner.to_owned(), part: None, above: Vec::new() }
    }

    fn of_part(design: &Design<'_>, fit: Fit, part: &str, above: &[&str]) -> Result<Vec<Self>> {
        let mut leads = Vec::new();
        for (source, table) in
            [(Source::JsLayout, &JS_LAYOUT_PARTS), (Source::UiComponent, &UI_PARTS)]
        {
            for owner in design.snapshot.get(table, part)?.unwrap_or_default() {
                let above = above.iter().map(|name| (*name).to_owned()).collect();
                leads.push(Self { fit, source, owner, part: Some(part.to_owned()), above });
            }
        }
        Ok(leads)
    }
}

/// An owner of that name; else the parts of that name or path; else the owners on a handle's page.
fn exact_leads(design: &Design<'_>, query: &Query) -> Result<Vec<Lead>> {
    let name = query.text.as_str();
    if design.ui_component(name)?.is_some() {
        return Ok(vec![Lead::whole(Fit::Exact, Source::UiComponent, name)]);
    }
    let has_js_layout =
        |it: &Instruction| it.arguments.iter().any(|argument| argument.name == JS_LAYOUT);
    if Statements::new(design).of(name)?.iter().any(|it| has_js_layout(it.instruction())) {
        return Ok(vec![Lead::whole(Fit::Exact, Source::JsLayout, name)]);
    }
    let mut leads = Lead::of_part(design, Fit::Exact, name, &[])?;
    if let [above @ .., part] = &name.split(['.', '/', '>']).map(str::trim).collect_vec()[..]
        && leads.is_empty()
    {
        leads = Lead::of_part(design, Fit::Exact, part, above)?;
    }
    if leads.is_empty() && design.handle(name)?.is_some() {
        let page = PageFiles::load(design, &[name.to_owned()])?;
        let own = page.files.iter().filter(|file| page.is_own(file));
        for instruction in own.flat_map(|file| &file.instructions).unique_by(|it| &it.name) {
            if instruction.tag == Tag::UiComponent {
                leads.push(Lead::whole(Fit::Name, Source::UiComponent, &instruction.name));
            } else if has_js_layout(instruction) {
                leads.push(Lead::whole(Fit::Name, Source::JsLayout, &instruction.name));
            }
        }
    }
    Ok(leads)
}

fn leads_by_words(design: &Design<'_>, query: &Query) -> Result<Vec<Lead>> {
    let fits = |name: &&str| query.fit(name).is_some();
    let components = design.names_in(&UI_COMPONENTS)?.into_iter().filter(fits);
    let mut leads =
        components.map(|it| Lead::whole(Fit::Name, Source::UiComponent, it)).collect_vec();
    let parts =
        [design.snapshot.keys(&JS_LAYOUT_PARTS)?, design.snapshot.keys(&UI_PARTS)?].concat();
    for part in parts.into_iter().filter(fits).unique().take(SEARCHED_PARTS) {
        leads.extend(Lead::of_part(design, Fit::Text, part, &[])?);
    }
    Ok(leads)
}

/// Each hit is an owner, and the positions of the children that lead from its root to the part.
fn follow(design: &Design<'_>, leads: Vec<Lead>) -> Result<Vec<(Fit, Owner, Vec<usize>)>> {
    let mut statements = Statements::new(design);
    let mut loaded = foldhash::HashMap::<(Source, String), Vec<Owner>>::default();
    let mut hits = Vec::new();
    for Lead { fit, source, owner, part, above } in leads {
        let key = (source, owner);
        if !loaded.contains_key(&key) {
            loaded.insert(key.clone(), Owner::load(design, &mut statements, source, &key.1)?);
        }
        for owner in &loaded[&key] {
            let paths =
                part.as_ref().map_or_else(|| vec![Vec::new()], |it| owner.paths_to(it, &above));
            hits.extend(paths.into_iter().map(|path| (fit, owner.clone(), path)));
        }
    }
    Ok(hits)
}

impl Hit {
    fn new(
        shop: &Shop<'_>,
        design: &Design<'_>,
        owner: &Owner,
        path: &[usize],
        share: usize,
    ) -> Result<Self> {
        let mut lineage = owner.lineage(path);
        let component = lineage.pop().unwrap_or(&owner.root);
        let is_whole = path.is_empty() && owner.source == Source::UiComponent;
        Ok(Self {
            owner: owner.name.clone(),
            source: owner.source,
            path: lineage.iter().map(|above| above.name.clone()).collect(),
            component: if share > 0 { component.clone() } else { component.without_children() },
            context: if share > 0 { owner.context(shop, design, component)? } else { Vec::new() },
            files: if is_whole { owner.files.to_vec() } else { Vec::new() },
            share,
        })
    }
}
