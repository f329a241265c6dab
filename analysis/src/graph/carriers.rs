//! The shipping carriers that the configuration names.

use magesnap_format::records::place::Place;
use magesnap_format::records::setting::SETTINGS;

use crate::{ClassName, Result, Shop};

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
