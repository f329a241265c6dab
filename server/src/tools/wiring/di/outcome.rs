//! What the object manager builds for a name, and the declarations that lead there.

use magesnap_format::records::di::{MentionKind, UNLOADABLE};
use magesnap_format::records::file::Area;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_format::records::place::Place;
use serde::Serialize;

use super::{applies, di};
use crate::answer::Text;
use magesnap_analysis::{Result, Shop};

#[derive(Clone, PartialEq, Serialize)]
pub struct Outcome {
    /// Where the preferences end, which may be a virtual type.
    #[serde(rename = "type")]
    pub type_name: String,
    pub class: String,
    pub class_at: Option<Place>,
    pub steps: Vec<Step>,
    /// Why Magento cannot build it.
    pub failure: Option<String>,
    #[serde(skip)]
    pub is_cyclic: bool,
    /// Overridden declarations, and those of modules that are off.
    #[serde(skip)]
    pub losers: Vec<Loser>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Step {
    pub kind: MentionKind,
    pub from: String,
    pub to: String,
    #[serde(flatten)]
    pub place: Place,
}

impl Outcome {
    pub fn of(shop: &Shop<'_>, name: &str, area: Area) -> Result<Self> {
        let built = di(shop).built(name, area)?;
        let (mut steps, mut losers) = (Vec::new(), switched_off(shop, name, area)?);
        let mut from = name.to_owned();
        for (kind, redirect) in built.steps {
            losers.extend(redirect.overridden);
            if redirect.to != name {
                losers.extend(switched_off(shop, &redirect.to, area)?);
            }
            let from = std::mem::replace(&mut from, redirect.to.clone());
            steps.push(Step { kind, from, to: redirect.to, place: redirect.place });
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
            class_at: entry.map(|entry| Place::new(entry.file, entry.line)),
            is_cyclic: built.is_cyclic,
            steps,
            failure,
            losers,
        })
    }

    pub fn places(&self) -> Vec<&Place> {
        self.steps.iter().map(|step| &step.place).collect()
    }

    /// A sentence about the class, with the steps to it.
    pub fn write(&self, sentence: &str, out: &mut Text) {
        out.fact_or_line(sentence, self.class_at.as_ref());
        out.nested(|out| self.steps.iter().for_each(|step| step.write(out)));
    }
}

impl Step {
    fn write(&self, out: &mut Text) {
        let how = match self.kind {
            MentionKind::Preference => "preference:",
            _ => "virtual type of",
        };
        out.fact(format_args!("{how} {}", self.to), &self.place);
    }
}

fn switched_off(shop: &Shop<'_>, name: &str, area: Area) -> Result<Vec<Loser>> {
    Ok(applying(di(shop).declarations(name)?.idle_redirects, area))
}

/// Those of `losers` that `area` would read.
pub fn applying(losers: Vec<(Area, Loser)>, area: Area) -> Vec<Loser> {
    losers.into_iter().filter(|(own, _)| applies(*own, area)).map(|(_, loser)| loser).collect()
}

/// The outcome in some other areas.
#[derive(Serialize)]
pub struct AreaOutcome {
    pub areas: Vec<Area>,
    #[serde(flatten)]
    pub outcome: Outcome,
}

impl AreaOutcome {
    pub fn write(&self, out: &mut Text) {
        let areas = itertools::join(&self.areas, ", ");
        let sentence = match &self.outcome.failure {
            Some(failure) => format!("In {areas} it cannot be built: {failure}"),
            None => format!("In {areas} it builds {}", self.outcome.class),
        };
        self.outcome.write(&sentence, out);
    }
}
