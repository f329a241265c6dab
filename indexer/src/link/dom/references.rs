//! Checks that the classes and methods which XML names exist.

use std::collections::BTreeSet;

use magesnap_format::Result;
use magesnap_format::records::facts::SYMBOLS;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;
use magesnap_lookup::autoload::Autoloader;
use magesnap_lookup::builtin::Builtin;
use magesnap_lookup::generated::{Generated, Generator};
use magesnap_lookup::near;

use super::aliases::STANDS_FOR;
use crate::link::Sources;

/// Each check gives a finding only where the shop proves the fault:
/// `out.findings.extend(references.missing_class(class, place, "the observer")?)`.
pub struct References<'a> {
    shop: &'a Sources<'a>,
    has_framework: bool,
}

impl<'a> References<'a> {
    /// The stage must come after `TYPES` and `ALIASES`.
    pub fn new(shop: &'a Sources<'a>) -> Self {
        Self { shop, has_framework: shop.components.is_whole_shop() }
    }

    /// Whether Magento's own code is there. A lone extension proves nothing about what it lacks.
    pub fn is_whole_shop(&self) -> bool {
        self.has_framework
    }

    /// A finding unless the object manager knows `name`. `subject` opens the message, as in
    /// "the observer `audit`".
    pub fn missing_class(
        &self,
        name: &str,
        place: Place,
        subject: &str,
    ) -> Result<Option<Finding>> {
        let name = name.trim_start_matches('\\');
        if self.shop.snapshot.get(&STANDS_FOR, name)?.is_some() {
            return Ok(None);
        }
        if let Some(entry) = self.shop.types().entry(name)? {
            if let Some(autoloader) = Autoloader::new(self.shop.components)
                && entry.file.ends_with(&format!("/{}.php", short_name(name)))
                && autoloader.misses(&entry.name, &entry.file)
            {
                let (file, why) = (&entry.file, autoloader.explain_miss(&entry.name));
                let message = format!("{subject} names {name}, which lies in {file}, but {why}");
                return Ok(Some(Finding::error("missing-class", place, message)));
            }
            let is_misspelled = entry.name != name && entry.name.eq_ignore_ascii_case(name);
            return Ok(is_misspelled.then(|| {
                let message = format!(
                    "{subject} names {name}, but the class is spelled {}, and both the autoloader \
                     and di.xml heed the case",
                    entry.name
                );
                Finding::warning("class-name-case", place, message)
                    .with_correction(name, Some(entry.name.clone()))
            }));
        }
        Ok(self.is_missing(name)?.then(|| {
            let message = format!("{subject} names {name}, which does not exist");
            Finding::error("missing-class", place, message).for_missing_class(name)
        }))
    }

    /// The same for `class`, or else a finding unless what is built for it has the public `method`.
    pub fn missing_method(
        &self,
        class: &str,
        method: &str,
        place: Place,
        subject: &str,
    ) -> Result<Option<Finding>> {
        if let Some(finding) = self.missing_class(class, place.clone(), subject)? {
            return Ok(Some(finding));
        }
        let class = class.trim_start_matches('\\');
        let (mut pending, mut seen) = (vec![class.to_owned()], BTreeSet::new());
        while let Some(name) = pending.pop() {
            let targets = self.shop.snapshot.get(&STANDS_FOR, &name)?;
            let is_virtual = targets.is_some() && self.shop.types().entry(&name)?.is_none();
            if !is_virtual && self.may_have_method(&name, method)? {
                return Ok(None);
            }
            pending.extend(targets.into_iter().flatten().filter(|next| seen.insert(next.clone())));
        }
        let message =
            format!("{subject} names {class}::{method}, but no such public method exists");
        let methods = self.shop.types().methods(class)?;
        let public = methods.iter().filter(|it| it.modifiers.is_public()).map(|it| &it.name);
        let meant = near::closest(method, public);
        Ok(Some(Finding::error("missing-method", place, message).with_correction(method, meant)))
    }

    /// Whether PHP surely cannot load `name`, even with Magento's generators.
    pub fn is_missing(&self, name: &str) -> Result<bool> {
        let types = self.shop.types();
        let real = types.aliased(name)?;
        let name = real.as_deref().unwrap_or(name);
        if types.entry(name)?.is_some()
            || Builtin::named(name).is_some()
            || Generated::find(types, name)?.is_some()
        {
            return Ok(false);
        }
        let mut words = name.trim_start_matches('\\').splitn(3, '\\');
        let module =
            words.next().zip(words.next()).map(|(vendor, name)| format!("{vendor}_{name}"));
        let Some(module) = module.and_then(|name| self.shop.components.named(&name)) else {
            return Ok(self.has_framework);
        };
        // A file that is encoded or broken, or computes a `class_alias`, may well declare it.
        let path = module.join(&format!("{}.php", words.collect::<String>().replace('\\', "/")));
        let Some(file) = self.shop.snapshot.file(&path)? else { return Ok(true) };
        // One that does declare it lies among the tests, where the autoloader finds it all the same.
        let declared = file.facts(&SYMBOLS)?.types;
        let is_there = declared.iter().any(|it| it.name == name.trim_start_matches('\\'));
        Ok(file.diagnostics.is_empty() && !declared.is_empty() && !is_there)
    }

    /// Whether the shop declares `class` and all above it, so that all its members are known.
    pub fn knows_lineage(&self, class: &str) -> Result<bool> {
        let lineage = self.shop.types().lineage(class)?;
        let is_known =
            |name: &String| lineage.iter().any(|above| above.name.eq_ignore_ascii_case(name));
        let mut above = lineage.iter().flat_map(|class| class.parent.iter().chain(&class.traits));
        let mut interfaces = lineage.iter().flat_map(|class| &class.interfaces);
        Ok(!lineage.is_empty()
            && above.all(is_known)
            && interfaces.all(|name| is_known(name) || Builtin::named(name).is_some()))
    }

    fn may_have_method(&self, class: &str, method: &str) -> Result<bool> {
        let types = self.shop.types();
        let class = match Generated::find(types, class)? {
            Some(Generated { generator: Generator::Proxy | Generator::Interceptor, source }) => {
                source
            }
            _ => class.to_owned(),
        };
        Ok(!self.knows_lineage(&class)?
            || types.method(&class, method)?.is_some_and(|found| found.modifiers.is_public())
            || types.method(&class, "__call")?.is_some())
    }
}
