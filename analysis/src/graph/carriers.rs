//! The shipping carriers that the configuration names.

use magesnap_format::records::declaration::{FIELDSETS, Fieldset, TOTALS, Total};
use magesnap_format::records::place::Place;
use magesnap_format::records::setting::SETTINGS;

use crate::{ClassName, Result, Shop};

/// The methods that ask the carriers and the totals collectors in turn.
pub const DRIVERS: [(&str, &str); 3] = [
    (r"Magento\Quote\Model\Quote\Address\RateCollectorInterface", "collectRates"),
    (r"Magento\Quote\Model\Quote\TotalsCollector", "collect"),
    (r"Magento\Quote\Model\Quote\TotalsCollector", "collectAddressTotals"),
];

/// A shipping carrier, as `carriers/<code>/model` names it.
pub struct Carrier {
    pub code: String,
    pub class: ClassName,
    pub place: Place,
}

pub fn carriers(shop: &Shop<'_>) -> Result<Vec<Carrier>> {
    let mut found = Vec::new();
    for path in shop.snapshot.keys(&SETTINGS)? {
        let code = path.strip_prefix("carriers/").and_then(|rest| rest.strip_suffix("/model"));
        let Some(code) = code.filter(|code| !code.contains('/')) else { continue };
        let Some((class, place)) = default_of(shop, path)? else { continue };
        let class = ClassName::new(class.trim());
        found.push(Carrier { code: code.to_owned(), class, place });
    }
    Ok(found)
}

/// The totals collectors of a cart, in their order.
pub fn totals(shop: &Shop<'_>) -> Result<Vec<Total>> {
    Ok(shop.snapshot.get(&TOTALS, "quote")?.unwrap_or_default())
}

/// Those that copy a shipping field.
pub fn fieldsets(shop: &Shop<'_>) -> Result<Vec<Fieldset>> {
    let all = shop.snapshot.scan(&FIELDSETS, "")?.into_iter().flatten();
    Ok(all.filter(|it| it.rules.iter().any(|rule| rule.field.contains("shipping"))).collect())
}

impl Carrier {
    /// By `config.xml`. A saved value comes first.
    pub fn is_active_by_default(&self, shop: &Shop<'_>) -> Result<bool> {
        let active = default_of(shop, &format!("carriers/{}/active", self.code))?;
        Ok(active.is_some_and(|(value, _)| value.trim() == "1"))
    }
}

fn default_of(shop: &Shop<'_>, path: &str) -> Result<Option<(String, Place)>> {
    let default = shop.snapshot.get(&SETTINGS, path)?.and_then(|it| it.defaults.into_iter().next());
    Ok(default.and_then(|it| Some((it.value?, it.place))))
}
