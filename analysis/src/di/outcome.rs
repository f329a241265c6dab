//! What the object manager builds for a name, and the declarations that lead there.

use magesnap_format::records::di::{MentionKind, UNLOADABLE};
use magesnap_format::records::file::Area;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_format::records::place::Place;

use super::applies;
use crate::{Result, Shop};

#[derive(Clone, PartialEq)]
pub struct Outcome {
    /// Where the preferences end, which may be a virtual type.
    pub type_name: String,
    pub class: String,
    pub class_at: Option<Place>,
    pub steps: Vec<Redirection>,
    /// Why Magento cannot build it.
    pub failure: Option<String>,
    pub is_cyclic: bool,
    /// PHP refuses the interceptor of a final class.
    pub is_final: bool,
    /// Overridden declarations, and those of modules that are off.
    pub ineffective: Vec<Ineffective>,
}

#[derive(Clone, PartialEq)]
pub struct Redirection {
    pub kind: MentionKind,
    pub from: String,
    pub to: String,
    pub place: Place,
}

impl Outcome {
    pub fn new(shop: &Shop<'_>, name: &str, area: Area) -> Result<Self> {
        let built = shop.di().built(name, area)?;
        let (mut steps, mut ineffective) = (Vec::new(), switched_off(shop, name, area)?);
        let mut from = name.to_owned();
        for (kind, redirect) in built.steps {
            ineffective.extend(redirect.overridden);
            if redirect.to != name {
                ineffective.extend(switched_off(shop, &redirect.to, area)?);
            }
            let from = std::mem::replace(&mut from, redirect.to.clone());
            steps.push(Redirection { kind, from, to: redirect.to, place: redirect.place });
        }
        let entry = shop.types.entry(&built.class)?;
        let failure = match &entry {
            _ if built.is_cyclic => Some("the declarations lead in a circle".to_owned()),
            Some(entry) if entry.kind != TypeKind::Class => {
                Some(format!("the {} has no preference", entry.kind))
            }
            Some(entry) if entry.modifiers.has(Modifiers::ABSTRACT) => {
                Some("the class is abstract and has no preference".to_owned())
            }
            _ => shop
                .snapshot
                .get(&UNLOADABLE, &built.class)?
                .map(|missing| format!("the class inherits from {missing}, which does not exist")),
        };
        Ok(Self {
            type_name: built.type_name,
            class: built.class,
            is_final: entry.as_ref().is_some_and(|it| it.modifiers.has(Modifiers::FINAL)),
            class_at: entry.map(|entry| Place::new(entry.file, entry.line)),
            is_cyclic: built.is_cyclic,
            steps,
            failure,
            ineffective,
        })
    }

    pub fn places(&self) -> Vec<&Place> {
        self.steps.iter().map(|step| &step.place).collect()
    }
}

fn switched_off(shop: &Shop<'_>, name: &str, area: Area) -> Result<Vec<Ineffective>> {
    Ok(applying(shop.di().declarations(name)?.idle_redirects, area))
}

/// Those of `ineffective` that `area` would read.
pub fn applying(ineffective: Vec<(Area, Ineffective)>, area: Area) -> Vec<Ineffective> {
    ineffective
        .into_iter()
        .filter(|(own, _)| applies(*own, area))
        .map(|(_, ignored)| ignored)
        .collect()
}

/// The outcome in some other areas.
pub struct AreaOutcome {
    pub areas: Vec<Area>,
    pub outcome: Outcome,
}
