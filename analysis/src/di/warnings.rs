//! The findings that bear on an answer about `di.xml`.

use itertools::Itertools;
use magesnap_format::records::di::DI;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::place::Place;
use magesnap_format::rules::{INHERITANCE_TOO_DEEP, INVALID_VALUE};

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
    let files = places.iter().map(|place| place.file.as_str()).unique();
    let wanted = rules.iter().copied().cartesian_product(Vec::from_iter(files));
    let mut cited = shop.snapshot.findings_under(DI, wanted)?;
    cited.retain(|finding| places.contains(&&finding.place));
    let too_deep = shop.snapshot.findings_by(DI, &[INHERITANCE_TOO_DEEP])?;
    let mut rejected = rejected_files(shop, area)?;
    // The rest of a file with a wrong value is merged, so it bears only on answers that cite it.
    rejected
        .retain(|it| it.rule != INVALID_VALUE || places.iter().any(|at| at.file == it.place.file));
    Ok([rejected, too_deep, cited].concat())
}

pub fn rejected_files(shop: &Shop<'_>, area: Option<Area>) -> Result<Vec<Finding>> {
    Ok(shop.snapshot.rejected_files(DI, &["di.xml"], area)?)
}
