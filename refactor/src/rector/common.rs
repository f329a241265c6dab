//! The classes that much of the shop's own code rests on, which the worker reads between calls.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;
use magesnap_format::Scope;
use magesnap_format::records::facts::SYMBOLS;
use magesnap_format::records::file::Language;
use magesnap_format::records::php::Parameter;

use super::installation::Installation;
use super::parameters::injected;
use super::worker::CommonClass;
use crate::{Checkout, Result};

/// PHPStan keeps 256 parsed files, and a call needs room for its own.
const MAX_CLASSES: usize = 160;

/// The ancestors of its classes and of what they inject, the most used first.
pub fn common_classes(
    Checkout { shop, options, .. }: Checkout<'_>,
    installation: &Installation,
) -> Result<Vec<CommonClass>> {
    let mut used = Vec::new();
    for file in shop.snapshot.files(Scope::Production)? {
        if !file.class.own || file.class.language != Language::Php {
            continue;
        }
        let mut names = BTreeSet::new();
        for class in file.facts(&SYMBOLS)?.types {
            for name in injected(&class).iter().filter_map(Parameter::class).chain([&*class.name]) {
                names.extend(shop.types.lineage(name)?.iter().map(|it| it.name.clone()));
            }
        }
        used.extend(names);
    }
    let counted = used.into_iter().counts().into_iter().map(|(name, uses)| (Reverse(uses), name));
    let mut common = Vec::new();
    for (_, class) in counted.k_smallest(MAX_CLASSES) {
        if let Some(found) = shop.types.class(&class)? {
            let path = installation.path_to(&options.root.join(&found.file));
            common.push(CommonClass { class, path, is_own: found.file_class.own });
        }
    }
    Ok(common)
}
