//! Flows that people ask for by name, such as placing an order.

use itertools::Itertools;
use magesnap_format::records::file::Area;
use magesnap_format::records::indexer::INDEXERS;

use super::entries::{self, Entry};
use crate::{Error, Result, Shop};

const REINDEX: &str = "catalog_reindex";

/// Each with the area that it usually runs in, and the class and method that start it.
#[rustfmt::skip]
const SUBSYSTEMS: [(&str, Area, &str, &str); 7] = [
    ("checkout_totals", Area::Frontend, r"Magento\Quote\Model\Quote", "collectTotals"),
    ("order_place", Area::WebapiRest, r"Magento\Quote\Api\CartManagementInterface", "placeOrder"),
    ("product_save", Area::Adminhtml, r"Magento\Catalog\Api\ProductRepositoryInterface", "save"),
    ("cart_add", Area::Frontend, r"Magento\Checkout\Model\Cart", "addProduct"),
    ("cart_add", Area::Frontend, r"Magento\Checkout\Model\Cart", "save"),
    ("customer_login", Area::Frontend, r"Magento\Customer\Api\AccountManagementInterface", "authenticate"),
    ("customer_login", Area::Frontend, r"Magento\Customer\Model\Session", "setCustomerDataAsLoggedIn"),
];

/// Where a subsystem starts, or else the entry point of that name. There is at least one.
pub fn entries(shop: &Shop<'_>, name: &str, area: Option<Area>) -> Result<Vec<Entry>> {
    match of_subsystem(shop, name)? {
        found if !found.is_empty() => Ok(found),
        _ => entries::find(shop, name, area).map_err(|error| with_subsystems(error, name)),
    }
}

/// The methods that start a subsystem, as far as the shop has their classes.
fn of_subsystem(shop: &Shop<'_>, subsystem: &str) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for (_, area, class, method) in SUBSYSTEMS.into_iter().filter(|(name, ..)| *name == subsystem) {
        let class = shop.types.class(class)?;
        entries.extend(class.map(|it| Entry::calling(&it.name, method, area, it.place())));
    }
    if subsystem == REINDEX {
        let indexers = shop.snapshot.scan(&INDEXERS, "catalog")?;
        for it in indexers.into_iter().sorted_by_key(|it| it.position) {
            let entry =
                |class: String| Entry::calling(&class, "executeFull", Area::Global, it.place);
            entries.extend(it.class.map(entry));
        }
    }
    Ok(entries)
}

/// Adds the names of the subsystems to the error for an unknown entry point.
fn with_subsystems(error: Error, given: &str) -> Error {
    let names = SUBSYSTEMS.iter().map(|(name, ..)| *name).chain([REINDEX]).dedup().collect_vec();
    match error {
        Error::Unknown { .. } if names.contains(&given) => Error::invalid(format!(
            "The shop lacks the classes that {given} starts from. Pass an entry point."
        )),
        Error::Unknown { name, near, .. } => {
            let near = names.into_iter().map(str::to_owned).chain(near).collect();
            Error::Unknown { kind: "subsystem or entry point", name, near }
        }
        other => other,
    }
}
