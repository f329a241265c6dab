//! From a name or words to the components that they mean.

use itertools::Itertools;
use magesnap_format::records::layout::{Instruction, Tag};
use magesnap_format::records::ui_component::{JS_LAYOUT, JS_LAYOUT_PARTS, UI_COMPONENTS, UI_PARTS};
use magesnap_lookup::design::Design;

use super::owner::{Owner, OwnerKind};
use crate::Result;
use crate::layout::{PageFiles, Statements};
use crate::query::{Fit, Query};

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
struct Candidate {
    fit: Fit,
    source: OwnerKind,
    owner: String,
    part: Option<String>,
    /// Names that must lie above the part, in this order.
    above: Vec<String>,
}

pub fn by_name(design: &Design<'_>, query: &Query) -> Result<Vec<Located>> {
    follow(design, exact_candidates(design, query)?)
}

pub fn by_words(design: &Design<'_>, query: &Query) -> Result<Vec<Located>> {
    follow(design, candidates_by_words(design, query)?)
}

impl Candidate {
    fn whole(fit: Fit, source: OwnerKind, owner: &str) -> Self {
        Self { fit, source, owner: owner.to_owned(), part: None, above: Vec::new() }
    }

    fn of_part(design: &Design<'_>, fit: Fit, part: &str, above: &[&str]) -> Result<Vec<Self>> {
        let mut candidates = Vec::new();
        for (source, table) in
            [(OwnerKind::JsLayout, &JS_LAYOUT_PARTS), (OwnerKind::UiComponent, &UI_PARTS)]
        {
            for owner in design.snapshot.get(table, part)?.unwrap_or_default() {
                let above = above.iter().map(|name| (*name).to_owned()).collect();
                candidates.push(Self { fit, source, owner, part: Some(part.to_owned()), above });
            }
        }
        Ok(candidates)
    }
}

/// An owner of that name; else the parts of that name or path; else the owners on a handle's page.
fn exact_candidates(design: &Design<'_>, query: &Query) -> Result<Vec<Candidate>> {
    let name = query.text.as_str();
    if design.ui_component(name)?.is_some() {
        return Ok(vec![Candidate::whole(Fit::Exact, OwnerKind::UiComponent, name)]);
    }
    let has_js_layout =
        |it: &Instruction| it.arguments.iter().any(|argument| argument.name == JS_LAYOUT);
    if Statements::new(design).naming(name)?.iter().any(|it| has_js_layout(it.instruction())) {
        return Ok(vec![Candidate::whole(Fit::Exact, OwnerKind::JsLayout, name)]);
    }
    let mut candidates = Candidate::of_part(design, Fit::Exact, name, &[])?;
    if let [above @ .., part] = &name.split(['.', '/', '>']).map(str::trim).collect_vec()[..]
        && candidates.is_empty()
    {
        candidates = Candidate::of_part(design, Fit::Exact, part, above)?;
    }
    if candidates.is_empty() && design.handle(name)?.is_some() {
        let page = PageFiles::load(design, &[name.to_owned()])?;
        let own = page.files.iter().filter(|file| page.is_own(file));
        for instruction in own.flat_map(|file| &file.instructions).unique_by(|it| &it.name) {
            if instruction.tag == Tag::UiComponent {
                candidates.push(Candidate::whole(
                    Fit::Name,
                    OwnerKind::UiComponent,
                    &instruction.name,
                ));
            } else if has_js_layout(instruction) {
                candidates.push(Candidate::whole(
                    Fit::Name,
                    OwnerKind::JsLayout,
                    &instruction.name,
                ));
            }
        }
    }
    Ok(candidates)
}

fn candidates_by_words(design: &Design<'_>, query: &Query) -> Result<Vec<Candidate>> {
    let fits = |name: &&str| query.fit(name).is_some();
    let components = design.names_in(&UI_COMPONENTS)?.into_iter().filter(fits);
    let mut candidates =
        components.map(|it| Candidate::whole(Fit::Name, OwnerKind::UiComponent, it)).collect_vec();
    let parts =
        [design.snapshot.keys(&JS_LAYOUT_PARTS)?, design.snapshot.keys(&UI_PARTS)?].concat();
    for part in parts.into_iter().filter(fits).unique().take(SEARCHED_PARTS) {
        candidates.extend(Candidate::of_part(design, Fit::Text, part, &[])?);
    }
    Ok(candidates)
}

fn follow(design: &Design<'_>, candidates: Vec<Candidate>) -> Result<Vec<Located>> {
    let mut statements = Statements::new(design);
    let mut loaded = foldhash::HashMap::<(OwnerKind, String), Vec<Owner>>::default();
    let mut hits = Vec::new();
    for Candidate { fit, source, owner, part, above } in candidates {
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

/// The UI components of the design, and the parts of any `jsLayout`.
pub fn known_names<'a>(design: &Design<'a>) -> Result<Vec<&'a str>> {
    Ok([design.names_in(&UI_COMPONENTS)?, design.snapshot.keys(&JS_LAYOUT_PARTS)?].concat())
}

/// Files in `view/base` give the storefront a piece of what is really the admin's component, so
/// the design with more files is the one that is meant.
pub fn merit(hits: &[Located], query: &Query) -> (bool, bool, usize) {
    let owners = || hits.iter().map(|hit| &hit.owner);
    let is_whole = owners().any(|owner| owner.name == query.text);
    let is_js_layout = owners().any(|owner| owner.source == OwnerKind::JsLayout);
    (is_whole, is_js_layout, owners().map(|owner| owner.files.len()).sum())
}
