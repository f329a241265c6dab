//! What the readers of this stage share: their checks, and the tables that they fill together.

use std::collections::BTreeMap;

use magesnap_format::Result;
use magesnap_format::records::admin::{GUARDED, Guarded};
use magesnap_format::records::entry_point::{ENTRY_POINTS, EntryPoint, SWITCHED_OFF, Subject};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::hierarchy::type_key;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::place::Place;

use crate::link::dom::{ConfigType, Merged, Node, References, Value};
use crate::link::{Linked, Shop};

pub struct Linker<'a> {
    pub shop: &'a Shop<'a>,
    pub references: References<'a>,
    pub out: &'a mut Linked,
    /// By the id of the ACL resource.
    pub guarded: BTreeMap<String, Vec<Guarded>>,
    by_class: BTreeMap<String, Vec<EntryPoint>>,
    switched_off: BTreeMap<String, Vec<Loser>>,
}

impl<'a> Linker<'a> {
    pub fn new(shop: &'a Shop<'a>, out: &'a mut Linked) -> Self {
        Self {
            shop,
            references: References::new(shop),
            out,
            guarded: BTreeMap::new(),
            by_class: BTreeMap::new(),
            switched_off: BTreeMap::new(),
        }
    }

    pub fn finish(self) {
        self.out.put_all(&GUARDED, &self.guarded);
        self.out.put_all(&ENTRY_POINTS, &self.by_class);
        self.out.put_all(&SWITCHED_OFF, &self.switched_off);
    }

    pub fn merge(&mut self, config: &ConfigType, area: Area) -> Result<Merged> {
        config.merge(self.shop, area, self.out)
    }

    pub fn report(&mut self, finding: Finding) {
        self.out.findings.push(finding);
    }

    /// Records an entry point, and checks that its method exists.
    pub fn enter(&mut self, entry: EntryPoint) -> Result<()> {
        let EntryPoint { kind, name, class, method, place, .. } = &entry;
        let subject = format!("the {kind} `{name}`");
        let missing = self.references.missing_method(class, method, place.clone(), &subject)?;
        self.out.findings.extend(missing);
        self.enter_unchecked(entry);
        Ok(())
    }

    pub fn enter_unchecked(&mut self, entry: EntryPoint) {
        self.by_class.entry(type_key(&entry.class)).or_default().push(entry);
    }

    pub fn check_class(&mut self, class: &str, place: &Place, subject: &str) -> Result<()> {
        let missing = self.references.missing_class(class, place.clone(), subject)?;
        self.out.findings.extend(missing);
        Ok(())
    }

    pub fn guard(&mut self, resource: &str, kind: Subject, name: &str, place: Place) {
        let guarded = Guarded { kind, name: name.to_owned(), place };
        self.guarded.entry(resource.to_owned()).or_default().push(guarded);
    }

    pub fn switch_off(&mut self, subject: Subject, name: &str, loser: Loser) {
        self.switched_off.entry(subject.key(name)).or_default().push(loser);
    }

    pub fn is_switched_off(&self, subject: Subject, name: &str) -> bool {
        self.switched_off.contains_key(&subject.key(name))
    }

    /// Notes the elements at `path` in disabled modules, each under its attribute `id`.
    pub fn switch_off_modules(&mut self, subject: Subject, merged: &Merged, path: &str, id: &str) {
        for node in merged.switched_off(path) {
            if let Some(name) = node.attribute(id) {
                self.switch_off(subject, name, node.module_off(name));
            }
        }
    }

    /// What an attribute of `node` overrode. See [`Self::overridden_by`].
    pub fn overridden(&mut self, node: &Node, attribute: &str, subject: &str) -> Vec<Loser> {
        node.value(attribute).map_or_else(Vec::new, |value| self.overridden_by(value, subject))
    }

    /// What `value` overrode, with a finding if only the accident of module order lets it win.
    pub fn overridden_by(&mut self, value: &Value, subject: &str) -> Vec<Loser> {
        if let Some((_, loser)) = value.replaced.last() {
            self.check_order(value.origin.module(), loser.module(), value.place(), subject);
        }
        value.losers().collect()
    }

    pub fn check_order(
        &mut self,
        winner: Option<&str>,
        loser: Option<&str>,
        at: Place,
        subject: &str,
    ) {
        let Some((winner, loser)) = winner.zip(loser) else { return };
        if winner != loser && !self.shop.components.is_sequenced_after(winner, loser) {
            let message = format!(
                "{winner} overrides {subject} only because it happens to load after {loser}; \
                 add that module to its <sequence>"
            );
            self.report(Finding::warning("accidental-order", at, message));
        }
    }
}

/// PHP's `(int)` of an attribute such as `sortOrder`, which is 0 if it is missing.
pub fn sort_order(text: Option<&str>) -> i64 {
    let text = text.unwrap_or_default().trim_start();
    let is_part = |&(at, c): &(usize, char)| c.is_ascii_digit() || at == 0 && "+-".contains(c);
    text[..text.char_indices().take_while(is_part).count()].parse().unwrap_or(0)
}
