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

use itertools::Itertools;
use magesnap_format::di::Di;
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

fn faults(shop: &Shop<'_>) -> Result<std::sync::Arc<Faults>> {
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

/// The rules by which a declaration makes building a class fail.
const FATAL: &[&str] = &["missing-class", "class-name-case", "unrelated-preference"];

/// What `answer` gives in the other areas, where that is not `here`. Areas that agree are joined.
fn elsewhere<T: PartialEq>(
    asked: Area,
    here: &T,
    answer: impl Fn(Area) -> Result<T>,
) -> Result<Vec<(Vec<Area>, T)>> {
    let mut groups: Vec<(Vec<Area>, T)> = Vec::new();
    for &area in Area::ALL.iter().filter(|&&area| area != asked) {
        let there = answer(area)?;
        match groups.iter_mut().find(|(_, known)| *known == there) {
            Some((areas, _)) => areas.push(area),
            None if there != *here => groups.push((vec![area], there)),
            None => {}
        }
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
