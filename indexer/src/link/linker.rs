//! What the readers of a stage share: their checks, and the tables that they fill together.

use std::collections::BTreeMap;

use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::admin::{GUARDED, Guarded};
use magesnap_format::records::entry_point::{ENTRY_POINTS, EntryPoint, SWITCHED_OFF, Subject};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::hierarchy::type_key;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use magesnap_format::records::schema::{ABSENT_TABLES, DB_TABLES};
use magesnap_format::records::webapi::{ANONYMOUS, CUSTOMER};
use magesnap_lookup::etc::ConfigType;

use crate::link::dom::{self, LoadOrder, Merged, Node, Origin, References, Value};
use crate::link::{Linked, Sources};

pub struct Linker<'a> {
    pub shop: &'a Sources<'a>,
    pub references: References<'a>,
    pub out: &'a mut Linked,
    load_order: LoadOrder<'a>,
    /// By the id of the ACL resource.
    guarded: BTreeMap<String, Vec<Guarded>>,
    by_class: BTreeMap<String, Vec<EntryPoint>>,
    switched_off: BTreeMap<String, Vec<Ineffective>>,
}

impl<'a> Linker<'a> {
    pub fn new(shop: &'a Sources<'a>, out: &'a mut Linked) -> Self {
        Self {
            shop,
            references: References::new(shop),
            out,
            load_order: LoadOrder::new(shop.components),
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
        dom::merge(config, self.shop, area, self.out)
    }

    pub fn report(&mut self, finding: Finding) {
        self.out.findings.push(finding);
    }

    /// Records an entry point, and checks that Magento can call it.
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

    /// The `<resources>` of a web API route or an extension attribute, each noted as its guard.
    pub fn resources_of(&mut self, node: &Node, kind: Subject, name: &str) -> Vec<String> {
        let mut ids = Vec::new();
        for resource in node.select("resources/resource").filter_map(|it| it.value("ref")) {
            if ![ANONYMOUS, CUSTOMER].contains(&resource.text.as_str()) {
                self.guard(&resource.text, kind, name, resource.place());
            }
            ids.push(resource.text.clone());
        }
        ids
    }

    /// Notes that the ACL resource decides who may use the thing called `name`.
    pub fn guard(&mut self, resource: &str, kind: Subject, name: &str, place: Place) {
        let guarded = Guarded { kind, name: name.to_owned(), place };
        self.guarded.entry(resource.to_owned()).or_default().push(guarded);
    }

    /// Notes why the thing called `name` takes no effect at all.
    pub fn note_off(&mut self, subject: Subject, name: &str, ignored: Ineffective) {
        self.switched_off.entry(subject.key(name)).or_default().push(ignored);
    }

    /// Notes the elements at `path` in disabled modules, each under its attribute `id`.
    pub fn note_modules_off(&mut self, subject: Subject, merged: &Merged, path: &str, id: &str) {
        for node in merged.switched_off(path) {
            if let Some(name) = node.attribute(id) {
                self.note_off(subject, name, node.module_off(name));
            }
        }
    }

    /// What an attribute of `node` overrode. See [`Self::overridden_by`].
    pub fn overridden(&mut self, node: &Node, attribute: &str, subject: &str) -> Vec<Ineffective> {
        node.value(attribute).map_or_else(Vec::new, |value| self.overridden_by(value, subject))
    }

    /// What `value` overrode, with a finding if only the accident of module order lets it win.
    pub fn overridden_by(&mut self, value: &Value, subject: &str) -> Vec<Ineffective> {
        if let Some((_, ignored)) = value.replaced.last() {
            self.check_order(subject, ignored, &value.origin);
        }
        value.ineffective().collect()
    }

    pub fn check_order(&mut self, subject: &str, ignored: &Origin, winner: &Origin) {
        self.out.findings.extend(self.load_order.accidental_override(subject, ignored, winner));
    }

    /// `Authorization\Policy\Acl` grants an unknown resource only to roles that have everything.
    pub fn check_guarded(&mut self, is_declared: impl Fn(&str) -> Result<bool>) -> Result<()> {
        for (id, guarded) in &self.guarded {
            let module = id.split("::").next().and_then(|name| self.shop.components.named(name));
            let is_provable = self.references.is_whole_shop() || module.is_some();
            let is_off = self.switched_off.contains_key(&Subject::Acl.key(id));
            if is_provable && !is_off && !is_declared(id)? {
                self.out.findings.extend(guarded.iter().unique_by(|it| &it.place).map(|guarded| {
                    let message = format!(
                        "the {} `{}` asks for the ACL resource {id}, which no acl.xml declares, \
                         so only a role with full access passes",
                        guarded.kind, guarded.name
                    );
                    Finding::warning("undeclared-acl", guarded.place.clone(), message)
                }));
            }
        }
        Ok(())
    }

    /// Setup code can add tables and columns too, so what the schema lacks is only a warning. The
    /// stage must come after the schema.
    pub fn check_columns<'c>(
        &mut self,
        table: &str,
        columns: impl IntoIterator<Item = &'c str>,
        place: &Place,
        subject: &str,
    ) -> Result<()> {
        let (rule, missing) = match self.shop.snapshot.get(&DB_TABLES, table)? {
            _ if !self.references.is_whole_shop() => return Ok(()),
            Some(found) => {
                let mut columns = columns.into_iter();
                let Some(name) = columns.find(|it| found.column(it).is_none()) else {
                    return Ok(());
                };
                ("undeclared-column", format!("column {table}.{name}"))
            }
            // The table of a module that is off usually stays in the database.
            None if self.shop.snapshot.get(&ABSENT_TABLES, table)?.is_some() => return Ok(()),
            None => ("undeclared-table", format!("table {table}")),
        };
        let message = format!("{subject} uses the {missing}, which no db_schema.xml declares");
        self.report(Finding::warning(rule, place.clone(), message));
        Ok(())
    }
}
