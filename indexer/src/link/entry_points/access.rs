//! Who may open an admin action, as its `_isAllowed` decides.

use std::collections::BTreeSet;

use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::code::GAP;
use magesnap_format::records::place::Place;
use magesnap_lookup::context::Context;
use magesnap_lookup::strings::Strings;

use crate::link::Sources;

const METHOD: &str = "_isAllowed";
/// The class whose method asks for `ADMIN_RESOURCE` and nothing else.
const BASE_CLASS: &str = r"Magento\Backend\App\AbstractAction";

#[derive(Default)]
pub struct Access {
    /// The ACL resource that is asked for, if there is exactly one.
    pub resource: Option<String>,
    /// The method that overrides Magento's.
    pub decided_at: Option<Place>,
}

impl Access {
    pub fn new(shop: &Sources<'_>, class: &str) -> Result<Self> {
        let types = shop.types();
        let mut overrides = types.declarations_of(class, METHOD)?;
        overrides.retain(|method| method.owner.name != BASE_CLASS);
        let (mut asked, mut reaches_base) = (BTreeSet::new(), true);
        for method in &overrides {
            let Some((code, body)) = types.body(method)? else { continue };
            for call in body.calls.iter().filter(|call| call.name == "isAllowed") {
                let context = Context::new(code, body).on(class);
                asked.extend(Strings::new(types).resolve(context, call.argument(0))?);
            }
            reaches_base = body.calls_parent();
            if !reaches_base {
                break;
            }
        }
        if reaches_base {
            asked.extend(types.constant(class, "ADMIN_RESOURCE")?.and_then(|it| it.to_text()));
        }
        Ok(Self {
            resource: asked.into_iter().exactly_one().ok().filter(|id| !id.contains(GAP)),
            decided_at: overrides.first().map(|method| shop.place_of_method(method)),
        })
    }
}
