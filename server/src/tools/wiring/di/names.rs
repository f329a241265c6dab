//! Names as people type them, to the names that the object manager knows.

use magesnap_format::records::di::{ALIASES, DECLARATIONS};
use magesnap_format::records::hierarchy::type_key;
use magesnap_lookup::builtin::Builtin;
use magesnap_lookup::generated::Generated;

use magesnap_analysis::{Error, Result, Shop, classes, near};

/// The one class, virtual type or configured name that `given` means.
pub fn resolve(shop: &Shop<'_>, given: &str) -> Result<String> {
    let name = classes::normalized(given);
    for spelling in [given.trim().trim_start_matches('\\'), &name] {
        if is_configured_without_class(shop, spelling)? {
            return Ok(spelling.to_owned());
        }
    }
    let declared = shop.types.entry(&name)?.map(|entry| entry.name);
    if let Some(full) = declared.or(shop.snapshot.get(&ALIASES, type_key(&name))?) {
        return Ok(full);
    }
    // `Exception` is PHP's own, however many classes have that short name.
    if let Some(builtin) = Builtin::named(&name).filter(|it| it.name == name) {
        return Ok(builtin.name.to_owned());
    }
    let mut candidates = classes::candidates(&shop.types, &name)?;
    candidates.extend(classless(shop, &name)?);
    match candidates.len() {
        0 => Err(unknown(shop, &name)),
        1 => Ok(candidates.remove(0)),
        _ => Err(Error::Ambiguous { name, candidates }),
    }
}

/// Whether `di.xml` configures just this name although no class has it.
fn is_configured_without_class(shop: &Shop<'_>, name: &str) -> Result<bool> {
    Ok(shop.snapshot.get(&ALIASES, type_key(name))?.is_some()
        && shop.snapshot.get(&DECLARATIONS, name)?.is_some())
}

/// The names without a class that are `name` or end in it, but for those that Magento generates.
pub fn classless(shop: &Shop<'_>, name: &str) -> Result<Vec<String>> {
    let key = type_key(name);
    let ending = format!("\\{key}");
    let mut found = Vec::new();
    for other in shop.snapshot.keys(&ALIASES)? {
        if (other == key || other.ends_with(&ending))
            && let Some(alias) = shop.snapshot.get(&ALIASES, other)?
            && shop.types.entry(&alias)?.is_none()
            && Generated::find(&shop.types, &alias)?.is_none()
        {
            found.push(alias);
        }
    }
    Ok(found)
}

fn unknown(shop: &Shop<'_>, name: &str) -> Error {
    let mut error = classes::unknown(shop, name);
    if let Error::Unknown { near, .. } = &mut error {
        let keys = near::matches(name, shop.snapshot.keys(&ALIASES).unwrap_or_default());
        near.extend(keys.iter().take(2).filter_map(|key| shop.snapshot.get(&ALIASES, key).ok()?));
    }
    error
}

/// A sentence, if `given` is a class that Magento generates and `name` is its source.
pub fn generated_note(given: &str, name: &str) -> Option<String> {
    let given = classes::normalized(given);
    let is_source = |source: &String| type_key(name).ends_with(&type_key(source));
    let is_generated = classes::sources_of_generated(&given).iter().any(is_source)
        && !type_key(name).ends_with(&type_key(&given));
    is_generated.then(|| format!("Magento generates {given} from {name}."))
}
