//! Every type that is an `instanceof` another.

use foldhash::HashSet;
use magesnap_format::records::component::Component;
use magesnap_format::records::di::UNLOADABLE;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_format::records::place::Place;
use magesnap_lookup::builtin::Builtin;
use magesnap_lookup::types::MAX_LINEAGE;

use crate::{Error, Result, Shop};

/// Those that PHP can load, the shop's own first, and then the others.
pub fn implementors(shop: &Shop<'_>, name: &str) -> Result<(Vec<Implementor>, Vec<Ineffective>)> {
    let by_folder = shop.snapshot.components()?.by_folder();
    let (mut found, mut ineffective) = (Vec::new(), Vec::new());
    for (class, through) in subtypes(shop, name)? {
        let Some(entry) = shop.types.entry(&class)? else { continue };
        let component = by_folder.holding(&entry.file);
        let place = Place::new(entry.file, entry.line);
        if let Some(reason) = why_absent(shop, &class, component)? {
            ineffective.push(Ineffective::new(class, reason, place));
            continue;
        }
        let is_abstract = entry.kind == TypeKind::Class && entry.modifiers.has(Modifiers::ABSTRACT);
        let kind = if is_abstract { "abstract class" } else { entry.kind.as_str() };
        let is_own = component.is_some_and(|component| component.own);
        found.push(Implementor { class, kind, through, place, is_own });
    }
    found.sort_by_key(|implementor| !implementor.is_own);
    Ok((found, ineffective))
}

pub struct Implementor {
    pub class: String,
    pub kind: &'static str,
    /// The types between it and the one that was asked for, the nearest to it first.
    pub through: Vec<String>,
    pub place: Place,
    pub is_own: bool,
}

/// Each subtype with the types between, which may be PHP's own.
fn subtypes(shop: &Shop<'_>, name: &str) -> Result<Vec<(String, Vec<String>)>> {
    let builtins = Builtin::named(name).map(Builtin::subtypes).unwrap_or_default();
    let (mut all, mut seen) = (Vec::new(), HashSet::default());
    for top in [name].into_iter().chain(builtins.iter().map(|builtin| builtin.name)) {
        let below = shop.types.subtypes(top)?;
        for subtype in below.iter().filter(|subtype| seen.insert(subtype.name.clone())) {
            let between = std::iter::successors(subtype.through, |&at| below[at].through);
            if between.clone().nth(MAX_LINEAGE).is_some() {
                return Err(Error::invalid(format!(
                    "{} lies more than {MAX_LINEAGE} types below {name}, which is further than \
                     inheritance is followed. Ask for a type further down.",
                    subtype.name
                )));
            }
            let between = between.map(|at| below[at].name.clone());
            let builtin = (top != name).then(|| top.to_owned());
            all.push((subtype.name.clone(), between.chain(builtin).collect()));
        }
    }
    Ok(all)
}

fn why_absent(shop: &Shop<'_>, class: &str, owner: Option<&Component>) -> Result<Option<String>> {
    Ok(match owner {
        None => Some("in no module or registered library".to_owned()),
        Some(module) if !module.enabled => Some(Ineffective::MODULE_OFF.to_owned()),
        Some(_) => {
            shop.snapshot.get(&UNLOADABLE, class)?.map(|it| format!("its ancestor {it} is missing"))
        }
    })
}
