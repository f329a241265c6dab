//! From a name or words to the components that they mean.

use itertools::Itertools;
use magesnap_format::records::layout::{Instruction, Tag};
use magesnap_format::records::ui_component::{JS_LAYOUT, JS_LAYOUT_PARTS, UI_COMPONENTS, UI_PARTS};
use magesnap_lookup::design::Design;

use super::owner::{Owner, Source};
use crate::listing::{Fit, Query};
use magesnap_analysis::Result;
use magesnap_analysis::layout::{PageFiles, Statements};

/// How many names of parts a search by words follows up.
const SEARCHED_PARTS: usize = 15;

/// An owner, or one of its parts.
pub struct Located {
    pub fit: Fit,
    pub owner: Owner,
    /// The positions of the children that lead from the owner's root to the part.
    pub path: Vec<usize>,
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

pub fn by_name(design: &Design<'_>, query: &Query) -> Result<Vec<Located>> {
    follow(design, exact_leads(design, query)?)
}

pub fn by_words(design: &Design<'_>, query: &Query) -> Result<Vec<Located>> {
    follow(design, leads_by_words(design, query)?)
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

fn follow(design: &Design<'_>, leads: Vec<Lead>) -> Result<Vec<Located>> {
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
            hits.extend(paths.into_iter().map(|path| Located { fit, owner: owner.clone(), path }));
        }
    }
    Ok(hits)
}
