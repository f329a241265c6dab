//! Whose code a component is, and lists that keep to some owners or modules.

use magesnap_format::records::component::{ByFolder, Component, ComponentKind};
use magesnap_format::records::place::Place;

use crate::contents::known_modules;
use crate::paths::Patterns;
use crate::{Result, Shop};

/// How the names of the packages that come with a release begin.
const STOCK_PACKAGES: [&str; 4] =
    ["magento/", "mage-os/", "adobe-commerce/", "paypal/module-braintree"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Own,
    ThirdParty,
    /// It comes with Magento.
    Stock,
}

impl Owner {
    pub fn of(component: &Component) -> Self {
        let package = component.package.as_deref().unwrap_or_default();
        if component.own {
            Self::Own
        } else if vendor_of(component).eq_ignore_ascii_case("Magento") || is_stock_package(package)
        {
            Self::Stock
        } else {
            Self::ThirdParty
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Own => "own",
            Self::ThirdParty => "third_party",
            Self::Stock => "stock",
        }
    }
}

pub fn is_stock_package(name: &str) -> bool {
    STOCK_PACKAGES.iter().any(|start| name.starts_with(start))
}

/// `Acme` of `Acme_Blog`, `frontend/Acme/shop` or `acme/library`.
pub fn vendor_of(component: &Component) -> &str {
    let mut parts = component.name.split(['_', '/']);
    parts.nth(usize::from(component.kind == ComponentKind::Theme)).unwrap_or_default()
}

/// The modules and owners that a list keeps to. By default it keeps to none in particular.
#[derive(Default)]
pub struct Makers {
    modules: Option<Patterns>,
    owners: Option<&'static [Owner]>,
}

impl Makers {
    pub fn new(
        shop: &Shop<'_>,
        modules: Option<&str>,
        owners: Option<&'static [Owner]>,
    ) -> Result<Self> {
        Ok(Self { modules: modules.map(|given| known_modules(shop, given)).transpose()?, owners })
    }

    pub fn has(&self, component: &Component) -> bool {
        self.has_named(&component.name, Owner::of(component))
    }

    pub fn has_named(&self, name: &str, owner: Owner) -> bool {
        self.modules.as_ref().is_none_or(|modules| modules.matches(name))
            && self.owners.is_none_or(|owners| owners.contains(&owner))
    }

    /// Keeps those of `items` whose places are of these makers.
    pub fn retain<T>(
        &self,
        shop: &Shop<'_>,
        items: &mut Vec<T>,
        place: impl Fn(&T) -> &Place,
    ) -> Result<()> {
        let folders = shop.snapshot.components()?.by_folder();
        for item in std::mem::take(items) {
            let (name, owner) = maker_at(shop, &folders, &place(&item).file)?;
            items.extend(self.has_named(name, owner).then_some(item));
        }
        Ok(())
    }
}

/// The component that holds a file, and its owner. A file such as `app/etc/di.xml` has no component.
pub fn maker_at<'a>(
    shop: &Shop<'_>,
    folders: &ByFolder<'a>,
    path: &str,
) -> Result<(&'a str, Owner)> {
    if let Some(component) = folders.holding(path) {
        return Ok((&component.name, Owner::of(component)));
    }
    let is_own = shop.snapshot.file(path)?.is_some_and(|file| file.class.own);
    let owner = match path.strip_prefix("vendor/") {
        _ if is_own => Owner::Own,
        Some(package) if !is_stock_package(package) => Owner::ThirdParty,
        _ => Owner::Stock,
    };
    Ok(("", owner))
}
