//! The name and the area that a question is about, and the other areas that answer otherwise.

use magesnap_format::records::di::Id;
use magesnap_format::records::file::Area;
use magesnap_lookup::di::Built;

use super::outcome::{AreaOutcome, Outcome};
use crate::{Error, Result, Shop, classes};

pub struct AskedType {
    pub name: String,
    /// The global scope, unless an area was given.
    pub area: Area,
    pub built: Outcome,
    pub given_area: Option<Area>,
}

/// Areas that agree, and what they agree on.
type AreaGroup<T> = (Vec<Area>, T);

impl AskedType {
    pub fn resolve(shop: &Shop<'_>, given: &str, given_area: Option<Area>) -> Result<Self> {
        let name = String::from(classes::resolve(shop, given)?);
        let area = given_area.unwrap_or(Area::Global);
        Ok(Self { built: Outcome::new(shop, &name, area)?, name, area, given_area })
    }

    /// Fails if the plugins and arguments are unknown, lest an answer say that there are none.
    pub fn require_inheritance(&self, shop: &Shop<'_>) -> Result<()> {
        for name in [&self.built.type_name, &self.built.class] {
            if shop.di().setup(name, self.area)?.is_too_deep {
                return Err(Error::invalid(format!(
                    "The plugins and arguments of {name} are unknown: it inherits through more \
                     levels than magesnap follows. validate_config tells where the limit is passed."
                )));
            }
        }
        Ok(())
    }

    /// The areas in which the name leads to something else.
    pub fn built_elsewhere(&self, shop: &Shop<'_>) -> Result<Vec<AreaOutcome>> {
        let built = |area| -> Result<_> {
            let Built { type_name, class, .. } = shop.di().built(&self.name, area)?;
            Ok((type_name, class))
        };
        let mut all = Vec::new();
        for (areas, _) in self.elsewhere(shop, &built(self.area)?, built)? {
            all.push(AreaOutcome { outcome: Outcome::new(shop, &self.name, areas[0])?, areas });
        }
        Ok(all)
    }

    /// What `answer` gives in the other areas, where that is not `here`. It may be costly, so it is
    /// asked once for all the areas in which the name is set up alike.
    pub fn elsewhere<T: PartialEq>(
        &self,
        shop: &Shop<'_>,
        here: &T,
        answer: impl Fn(Area) -> Result<T>,
    ) -> Result<Vec<AreaGroup<T>>> {
        let own = SetupKey::new(shop, &self.name, self.area)?;
        let mut alike = Vec::new();
        for &area in Area::ALL {
            let makeup = SetupKey::new(shop, &self.name, area)?;
            if makeup != own {
                join(&mut alike, vec![area], makeup);
            }
        }
        let mut groups = Vec::new();
        for (areas, _) in alike {
            let there = answer(areas[0])?;
            if there != *here {
                join(&mut groups, areas, there);
            }
        }
        Ok(groups)
    }
}

fn join<T: PartialEq>(groups: &mut Vec<AreaGroup<T>>, areas: Vec<Area>, value: T) {
    match groups.iter_mut().find(|(_, known)| *known == value) {
        Some((known, _)) => {
            known.extend(areas);
            known.sort();
        }
        None => groups.push((areas, value)),
    }
}

/// What `di.xml` makes of a name in one area.
#[derive(PartialEq)]
struct SetupKey {
    type_name: String,
    class: String,
    arguments: Vec<Id>,
    interception: Option<Id>,
}

impl SetupKey {
    fn new(shop: &Shop<'_>, name: &str, area: Area) -> Result<Self> {
        let Built { type_name, class, .. } = shop.di().built(name, area)?;
        let arguments = shop.di().setup(&type_name, area)?.arguments;
        let interception = shop.di().setup(&class, area)?.interception;
        Ok(Self { type_name, class, arguments, interception })
    }
}
