//! Gathers what one vendor changes in the code of another, and ranks it.

use std::cmp::Reverse;

use itertools::Itertools;
use magesnap_format::records::component::ByFolder;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;

use crate::owners::{Makers, Owner, maker_at, vendor_of};
use crate::patch::Risk;
use crate::{Result, Shop};

/// A fault in these costs orders, so among equal risks a change to them comes first.
const SELLING: [&str; 6] = [
    "Magento_Checkout",
    "Magento_Payment",
    "Magento_Quote",
    "Magento_Sales",
    "Magento_SalesRule",
    "Magento_Tax",
];

pub struct Customisation {
    pub kind: Kind,
    pub risk: Risk,
    /// What it does to its target.
    pub reason: String,
    /// A class, `Class::method`, event, script, `table.column` or file.
    pub target: String,
    /// The class, script or file that does it. It is empty for what is only declared.
    pub by: String,
    /// The module or theme that declares it, if any does.
    pub module: String,
    pub owner: Owner,
    pub area: Area,
    pub place: Place,
}

/// The deepest kind of change first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Patch,
    Preference,
    Plugin,
    Observer,
    Argument,
    Alias,
    Mixin,
    Column,
}

impl Kind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Patch => "patch",
            Self::Preference => "preference",
            Self::Plugin => "plugin",
            Self::Observer => "observer",
            Self::Argument => "argument",
            Self::Alias => "alias",
            Self::Mixin => "mixin",
            Self::Column => "column",
        }
    }
}

/// A declaration of one of the makers that the survey is about.
pub struct Declared<'a> {
    kind: Kind,
    module: &'a str,
    owner: Owner,
    area: Area,
    place: Place,
}

pub struct Target<'a> {
    pub name: &'a str,
    /// The file that tells whose it is, or nothing for Magento's.
    pub file: Option<&'a str>,
}

pub struct Survey<'a> {
    pub shop: &'a Shop<'a>,
    makers: &'a Makers,
    folders: ByFolder<'a>,
    /// Each with whether its target is one of [`SELLING`].
    found: Vec<(Customisation, bool)>,
}

impl<'a> Survey<'a> {
    pub fn new(shop: &'a Shop<'a>, makers: &'a Makers) -> Result<Self> {
        let folders = shop.snapshot.components()?.by_folder();
        Ok(Self { shop, makers, folders, found: Vec::new() })
    }

    /// Nothing for a declaration that is stock, or of a maker that was not asked about.
    pub fn declared(&self, kind: Kind, area: Area, place: &Place) -> Result<Option<Declared<'a>>> {
        let (module, owner) = maker_at(self.shop, &self.folders, &place.file)?;
        let counts = owner != Owner::Stock && self.makers.has_named(module, owner);
        Ok(counts.then(|| Declared { kind, module, owner, area, place: place.clone() }))
    }

    pub fn is_stock(&self, place: &Place) -> Result<bool> {
        Ok(maker_at(self.shop, &self.folders, &place.file)?.1 == Owner::Stock)
    }

    /// Whether `file` is of another vendor than the declaration.
    pub fn is_foreign(&self, declared: &Declared<'_>, file: &str) -> bool {
        let vendor = |file| self.folders.holding(file).map(vendor_of);
        vendor(file).is_none() || vendor(file) != vendor(&declared.place.file)
    }

    /// Passes over what a vendor does to its own code.
    pub fn add(
        &mut self,
        declared: &Declared<'_>,
        target: Target<'_>,
        by: &str,
        (risk, reason): (Risk, impl Into<String>),
    ) {
        if target.file.is_some_and(|file| !self.is_foreign(declared, file)) {
            return;
        }
        let holder = target.file.and_then(|file| self.folders.holding(file));
        let change = Customisation {
            kind: declared.kind,
            risk,
            reason: reason.into(),
            target: target.name.to_owned(),
            by: by.to_owned(),
            module: declared.module.to_owned(),
            owner: declared.owner,
            area: declared.area,
            place: declared.place.clone(),
        };
        self.found.push((change, holder.is_some_and(|it| SELLING.contains(&it.name.as_str()))));
    }

    /// A declaration counts once for each target, with its gravest risk.
    pub fn ranked(self) -> Vec<Customisation> {
        let ranked = self.found.into_iter().sorted_by_cached_key(|(it, is_selling)| {
            (Reverse((it.risk, *is_selling)), it.kind, it.owner, it.place.clone(), it.area)
        });
        ranked
            .map(|(it, _)| it)
            .unique_by(|it| (it.place.clone(), it.target.clone(), it.by.clone()))
            .collect()
    }
}
