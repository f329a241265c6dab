//! The shipping carriers that the configuration names.

use magesnap_format::records::place::Place;
use magesnap_format::records::setting::SETTINGS;

use crate::{Result, Shop};

/// A shipping carrier, as `carriers/<code>/model` names it.
pub struct Carrier {
    pub code: String,
    pub class: String,
    pub place: Place,
}

pub fn carriers(shop: &Shop<'_>) -> Result<Vec<Carrier>> {
    let mut found = Vec::new();
    for path in shop.snapshot.keys(&SETTINGS)? {
        let code = path.strip_prefix("carriers/").and_then(|rest| rest.strip_suffix("/model"));
        let Some(code) = code.filter(|code| !code.contains('/')) else { continue };
        let default =
            shop.snapshot.get(&SETTINGS, path)?.and_then(|it| it.defaults.into_iter().next());
        found.extend(default.and_then(|it| {
            let class = it.value?.trim().trim_start_matches('\\').to_owned();
            Some(Carrier { code: code.to_owned(), class, place: it.place })
        }));
    }
    Ok(found)
}
