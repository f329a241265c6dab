//! Whether PHP finds a class when code names it.

use std::sync::Arc;

use magesnap_format::records::component::Component;
use magesnap_format::records::hierarchy::{DEVELOPMENT, type_key};
use magesnap_lookup::autoload::Autoloader;
use magesnap_lookup::builtin::Builtin;
use magesnap_lookup::generated::Generated;
use magesnap_lookup::types::Memo;

use crate::{Result, Shop};

const FRAMEWORK: &str = "magento/framework";
/// It makes each `Zend\` class an alias of its `Laminas\` heir.
const ZEND_BRIDGE: &str = r"Laminas\ZendFrameworkBridge\Autoloader";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Presence {
    /// It exists, or the snapshot cannot rule that out.
    Likely,
    /// It is declared as this, which differs in letter case.
    Miscased(String),
    Missing,
}

/// Answers for many names, each once.
#[derive(Default)]
pub struct Presences(Memo<Presence>);

impl Presences {
    pub fn shared(shop: &Shop<'_>) -> Result<Arc<Self>> {
        shop.cached(|| Ok(Self::default()))
    }

    pub fn find(&self, shop: &Shop<'_>, class: &str) -> Result<Presence> {
        self.0.get_or_make(class, || presence(shop, class))
    }
}

/// Whether neither a file, nor PHP, nor one of Magento's generators can give `class`.
pub fn is_missing(shop: &Shop<'_>, class: &str) -> Result<bool> {
    Ok(Presences::shared(shop)?.find(shop, class.trim_start_matches('\\'))? == Presence::Missing)
}

/// The installed module whose namespace holds `class`.
pub fn module_of<'a>(shop: &Shop<'a>, class: &str) -> Result<Option<&'a Component>> {
    let components = shop.snapshot.components()?;
    Ok(module_name(class).and_then(|name| components.named(&name)))
}

/// `Acme_Blog` for `Acme\Blog\Model\Post`.
pub fn module_name(class: &str) -> Option<String> {
    let (vendor, rest) = class.split_once('\\')?;
    Some(format!("{vendor}_{}", rest.split_once('\\')?.0))
}

fn presence(shop: &Shop<'_>, class: &str) -> Result<Presence> {
    if Builtin::named(class).is_some() {
        return Ok(Presence::Likely);
    }
    if let Some(entry) = shop.types.entry(class)? {
        let is_miscased = entry.name != class && entry.name.eq_ignore_ascii_case(class);
        return Ok(if is_miscased { Presence::Miscased(entry.name) } else { Presence::Likely });
    }
    let mut may_exist = Generated::find(&shop.types, class)?.is_some()
        || class.starts_with(r"Zend\") && shop.types.entry(ZEND_BRIDGE)?.is_some()
        || shop.snapshot.components()?.named(FRAMEWORK).is_none()
            && module_of(shop, class)?.is_none();
    for name in std::iter::once(class.to_owned()).chain(Generated::sources(class)) {
        may_exist = may_exist || may_be_declared(shop, &name)?;
    }
    Ok(if may_exist { Presence::Likely } else { Presence::Missing })
}

/// Whether a development package has it, or a file lies where it is looked for. Such a file is
/// encoded, broken, left out or declares another name, which is a fault of its own.
fn may_be_declared(shop: &Shop<'_>, class: &str) -> Result<bool> {
    let autoloader = Autoloader::new(shop.snapshot.components()?);
    let mut paths = autoloader.map(|it| it.candidates(class)).unwrap_or_default();
    if let Some((module, inner)) = module_of(shop, class)?.zip(class.splitn(3, '\\').nth(2)) {
        paths.push(module.join(&format!("{}.php", inner.replace('\\', "/"))));
    }
    for path in paths.iter().filter(|path| !path.starts_with("generated/")) {
        if shop.snapshot.file(path)?.is_some() || shop.snapshot.skipped_at(path)?.is_some() {
            return Ok(true);
        }
    }
    Ok(shop.snapshot.get(&DEVELOPMENT.types, type_key(class))?.is_some())
}
