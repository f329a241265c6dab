//! Tells a project that has no Magento in it from a wrong root.

use std::path::Path;

use magesnap_format::records::composer::Packages;
use magesnap_format::records::file::Language;

use super::listing::Listing;
use super::registration::REGISTRATION;
use super::split;

/// Whether a folder without components is a headless storefront, a middleware or the like, and not
/// a shop that is not installed, a folder above a shop, or a whole home.
pub fn is_without_magento(root: &Path, listing: &Listing, packages: &Packages) -> bool {
    let has_code = listing.has("composer.json")
        || listing
            .files
            .iter()
            .any(|it| matches!(it.language, Language::Source | Language::JavaScript));
    has_code
        && !listing.files.iter().any(|file| split(&file.path).1 == REGISTRATION)
        && !packages.missing.iter().any(|package| package.is_edition())
        && !std::env::home_dir().is_some_and(|home| home.starts_with(root))
}
