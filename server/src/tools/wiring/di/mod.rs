//! Tools over `di.xml`. Only `trace_dependency` and the reasons for an empty answer read PHP facts.

pub mod arguments;
pub mod catalog;
mod chains;
pub mod dependents;
pub mod find_di_wiring;
pub mod find_implementors;
pub mod find_plugin;
pub mod find_preference;
pub mod footprint;
pub mod names;
pub mod outcome;
mod plugin_list;
pub mod summary;
pub mod trace_dependency;

use std::sync::Arc;

use itertools::Itertools;
use magesnap_format::di::{Built, Di};
use magesnap_format::records::di::DI;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::place::Place;

use crate::{Result, Shop};

pub fn di<'a>(shop: &'a Shop<'_>) -> Di<'a> {
    Di::new(shop.snapshot, &shop.types)
}

/// What linking `di.xml` found wrong, decoded once.
struct Faults {
    all: Vec<Finding>,
    /// In the order of [`Area::ALL`].
    rejected_in: Vec<Vec<Finding>>,
    rejected: Vec<Finding>,
}

fn faults(shop: &Shop<'_>) -> Result<Arc<Faults>> {
    shop.cached(|| {
        let rejected = |area| shop.snapshot.rejected_files(DI, &["di.xml"], area);
        Ok(Faults {
            all: shop.snapshot.findings_of(DI)?,
            rejected_in: Area::ALL.iter().map(|&area| rejected(Some(area))).try_collect()?,
            rejected: rejected(None)?,
        })
    })
}

/// The `di.xml` files that Magento rejects, and then the findings of `rules` at `places`.
fn warnings(
    shop: &Shop<'_>,
    area: Option<Area>,
    rules: &[&str],
    places: &[&Place],
) -> Result<Vec<Finding>> {
    let faults = faults(shop)?;
    let rejected = area.map_or(&faults.rejected, |area| &faults.rejected_in[area as usize]);
    let cited = faults.all.iter().filter(|finding| rules.contains(&finding.rule.as_str()));
    let cited = cited.filter(|finding| places.contains(&&finding.place));
    Ok(rejected.iter().chain(cited).cloned().collect())
}

/// The rules by which a declaration that an answer shows may not do what it says.
const DOUBTS: &[&str] =
    &["missing-class", "class-name-case", "unrelated-preference", "undecided-plugin"];

/// What `answer` gives in the other areas, where that is not `here`. Areas that agree are joined.
/// It is asked only about areas in which `name` is set up otherwise.
fn elsewhere<T: PartialEq>(
    shop: &Shop<'_>,
    name: &str,
    (asked, here): (Area, &T),
    answer: impl Fn(Area) -> Result<T>,
) -> Result<Vec<(Vec<Area>, T)>> {
    let setup = |area| -> Result<_> {
        let Built { type_name, class, .. } = di(shop).built(name, area)?;
        let arguments = di(shop).setup(&type_name, area)?.arguments;
        Ok((di(shop).setup(&class, area)?.interception, arguments, type_name, class))
    };
    // Each distinct setup, with the position of its group unless its answer is `here`.
    let mut seen = vec![(setup(asked)?, None)];
    let mut groups: Vec<(Vec<Area>, T)> = Vec::new();
    for &area in Area::ALL.iter().filter(|&&area| area != asked) {
        let own = setup(area)?;
        let known = seen.iter().find(|(known, _)| *known == own).map(|(_, group)| *group);
        let group = match known {
            Some(group) => group,
            None => Some(answer(area)?).filter(|there| there != here).map(|there| {
                groups.iter().position(|(_, known)| *known == there).unwrap_or_else(|| {
                    groups.push((Vec::new(), there));
                    groups.len() - 1
                })
            }),
        };
        group.into_iter().for_each(|group: usize| groups[group].0.push(area));
        seen.push((own, group));
    }
    Ok(groups)
}

/// `in frontend`, `in the global scope`.
fn in_area(area: Area) -> String {
    if area == Area::Global { "in the global scope".to_owned() } else { format!("in {area}") }
}

/// ` (frontend)`, or nothing for the global scope.
fn area_tag(area: Area) -> String {
    if area == Area::Global { String::new() } else { format!(" ({area})") }
}
