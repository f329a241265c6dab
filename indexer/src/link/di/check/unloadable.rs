//! Types that PHP cannot load, because something that they extend, implement or use is missing.

use magesnap_format::Result;
use magesnap_format::records::di::UNLOADABLE;
use magesnap_format::records::hierarchy::{DEVELOPMENT, PRODUCTION, type_key};

use super::Checks;
use crate::link::Linked;

impl Checks<'_> {
    pub(super) fn unloadable_types(&self, out: &mut Linked) -> Result<()> {
        let (snapshot, types) = (self.context.shop.snapshot, self.context.shop.types());
        for key in snapshot.keys(&PRODUCTION.subtypes)? {
            if types.entry(key)?.is_some() || snapshot.get(&DEVELOPMENT.types, key)?.is_some() {
                continue;
            }
            let below = snapshot.get(&PRODUCTION.subtypes, key)?.unwrap_or_default();
            for name in below {
                let Some(class) = types.class(&name)? else { continue };
                let mut above = class.parent.iter().chain(&class.interfaces).chain(&class.traits);
                let Some(missing) = above.find(|name| type_key(name) == key) else { continue };
                if !self.context.references.is_missing(missing)? {
                    break;
                }
                let heirs = types.subtypes(&name)?.into_iter().map(|subtype| subtype.name);
                heirs.chain([name.clone()]).for_each(|name| out.put(&UNLOADABLE, name, missing));
            }
        }
        Ok(())
    }
}
