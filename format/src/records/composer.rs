//! What Composer gives a shop, and what it owes it.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};

use super::place::Place;

#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Packages {
    #[n(0)]
    pub autoload: Autoload,
    /// What the shop's `composer.json`, its lock or a component requires, but is not installed.
    /// Sorted by package.
    #[n(1)]
    pub missing: Vec<Requirement>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct Requirement {
    /// In lower case.
    #[n(0)]
    pub package: String,
    #[n(1)]
    pub place: Place,
}

impl Requirement {
    /// Whether it is the package that brings in Magento itself.
    pub fn is_edition(&self) -> bool {
        ["magento/product-", "mage-os/product-", "magento/magento-cloud-metapackage"]
            .iter()
            .any(|prefix| self.package.starts_with(prefix))
    }
}

/// Every path is relative to the shop's root.
#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Autoload {
    /// The folders of each namespace prefix, in the order in which they are tried.
    #[n(0)]
    pub psr4: BTreeMap<String, Vec<String>>,
    #[n(1)]
    pub psr0: BTreeMap<String, Vec<String>>,
    /// The files and folders whose classes are found whatever their names.
    #[n(2)]
    pub classmap: Vec<String>,
    /// The scripts that every request includes.
    #[n(3)]
    pub files: Vec<String>,
    /// Whether the prefixes are those that Composer wrote, and so all that there are.
    #[n(4)]
    pub is_dumped: bool,
}
