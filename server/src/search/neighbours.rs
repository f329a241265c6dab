//! What the other candidates say about a file.

use foldhash::HashMap;
use magesnap_format::Scope;

use super::matches::Candidate;
use magesnap_analysis::{Result, Shop};

/// How many files use each name.
struct Users(HashMap<u32, u32>);

/// For each candidate, up to one: how much likelihood reaches it from the files that use it. That
/// leads from `di.xml` to a class, on to its collaborators, and from a layout to its templates.
///
/// A link counts for less the more links its two ends have, or every search would end at the
/// logger.
pub fn support(
    shop: &Shop<'_>,
    candidates: &[Candidate<'_>],
    likelihoods: &[f32],
) -> Result<Vec<f32>> {
    let users = shop.cached(|| Users::count(shop))?;
    let mut received = HashMap::<u32, f32>::default();
    for (Candidate { file, links, .. }, likelihood) in candidates.iter().zip(likelihoods) {
        let uses = links.uses_of(file.number as usize);
        let share = likelihood / (1.0 + uses.len() as f32).sqrt();
        uses.for_each(|name| *received.entry(name).or_default() += share);
    }
    let support = |Candidate { file, links, .. }: &Candidate<'_>| {
        let name = links.name_of(file.number as usize)?;
        Some((received.get(&name)? / (1.0 + *users.0.get(&name)? as f32).sqrt()).sqrt())
    };
    Ok(candidates.iter().map(|candidate| support(candidate).unwrap_or_default()).collect())
}

/// For each candidate, up to one: the likelihood of the others in its folder.
///
/// Files of one folder share most of their words, so they all rise with the one that is meant, and
/// would fill the page.
pub fn same_folder(candidates: &[Candidate<'_>], likelihoods: &[f32]) -> Vec<f32> {
    let folders = candidates.iter().map(|it| it.file.path.trim_end_matches(|letter| letter != '/'));
    let mut sums = HashMap::<&str, f32>::default();
    for (folder, likelihood) in folders.clone().zip(likelihoods) {
        *sums.entry(folder).or_default() += likelihood;
    }
    folders.zip(likelihoods).map(|(folder, own)| (sums[folder] - own).max(0.0).sqrt()).collect()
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
