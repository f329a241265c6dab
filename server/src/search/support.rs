//! How much the other candidates speak for a file.

use foldhash::HashMap;
use magesnap_format::Scope;

use super::candidates::Candidate;
use magesnap_analysis::{Result, Shop};

/// How many files use each name.
struct Users(HashMap<u32, u32>);

/// For each candidate, up to one: how much likelihood reaches it from the files that use it. That
/// leads from `di.xml` to a class, on to its collaborators, and from a layout to its templates.
///
/// A link counts for less the more links its two ends have, or every search would end at the
/// logger.
pub fn of(shop: &Shop<'_>, candidates: &[Candidate<'_>], likelihoods: &[f32]) -> Result<Vec<f32>> {
    let users = shop.cached(|| Users::count(shop))?;
    let name_of = |it: &Candidate<'_>| it.links.name_of(it.file.number as usize);
    let mut received =
        HashMap::from_iter(candidates.iter().filter_map(name_of).map(|it| (it, 0.0)));
    for (Candidate { file, links, .. }, likelihood) in candidates.iter().zip(likelihoods) {
        let uses = links.uses_of(file.number as usize);
        let share = likelihood / (1.0 + uses.len() as f32).sqrt();
        for name in uses {
            received.entry(name).and_modify(|sum| *sum += share);
        }
    }
    let support = |candidate: &Candidate<'_>| {
        let name = name_of(candidate)?;
        Some((received.get(&name)? / (1.0 + *users.0.get(&name)? as f32).sqrt()).sqrt())
    };
    Ok(candidates.iter().map(|candidate| support(candidate).unwrap_or_default()).collect())
}

impl Users {
    fn count(shop: &Shop<'_>) -> Result<Self> {
        let mut users = HashMap::default();
        for segment in shop.snapshot.segments(Scope::Production) {
            segment.links()?.uses().for_each(|name| *users.entry(name).or_default() += 1);
        }
        Ok(Self(users))
    }
}
