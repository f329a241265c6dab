//! The findings that bear on an answer about `di.xml`.

use std::sync::Arc;

use itertools::Itertools;
use magesnap_format::records::di::DI;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::place::Place;
use magesnap_format::rules::INHERITANCE_TOO_DEEP;

use crate::{Result, Shop};

/// The rules by which a declaration that an answer shows may not do what it says.
pub const DOUBT_RULES: &[&str] =
    &["missing-class", "class-name-case", "unrelated-preference", "undecided-plugin"];

/// The `di.xml` files that Magento rejects, and then the findings of `rules` at `places`.
pub fn warnings(
    shop: &Shop<'_>,
    area: Option<Area>,
    rules: &[&str],
    places: &[&Place],
) -> Result<Vec<Finding>> {
    let found = link_findings(shop)?;
    let rejected = area.map_or(&found.rejected, |area| &found.rejected_in[area as usize]);
    let cited = found.all.iter().filter(|finding| rules.contains(&finding.rule.as_str()));
    let cited = cited.filter(|finding| places.contains(&&finding.place));
    Ok(rejected.iter().chain(cited).cloned().collect())
}

pub fn rejected_files(shop: &Shop<'_>, area: Option<Area>) -> Result<Vec<Finding>> {
    Ok(shop.snapshot.rejected_files(DI, &["di.xml"], area)?)
}

/// What linking `di.xml` found wrong, decoded once.
struct LinkFindings {
    all: Vec<Finding>,
    /// In the order of [`Area::ALL`].
    rejected_in: Vec<Vec<Finding>>,
    rejected: Vec<Finding>,
}

fn link_findings(shop: &Shop<'_>) -> Result<Arc<LinkFindings>> {
    shop.cached(|| {
        let all = shop.snapshot.findings_of(DI)?;
        let too_deep =
            all.iter().filter(|it| it.rule == INHERITANCE_TOO_DEEP).cloned().collect_vec();
        let rejected =
            |area| -> Result<_> { Ok([rejected_files(shop, area)?, too_deep.clone()].concat()) };
        Ok(LinkFindings {
            rejected_in: Area::ALL.iter().map(|&area| rejected(Some(area))).try_collect()?,
            rejected: rejected(None)?,
            all,
        })
    })
}
