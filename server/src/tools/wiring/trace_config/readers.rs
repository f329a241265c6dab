//! The code that reads a setting, and the code that runs when it is saved.

use std::cmp::Reverse;

use itertools::Itertools;
use magesnap_analysis::graph::callers::CallSite;
use magesnap_analysis::settings::{callers_of_getter, is_written_at, on_save, saved_with};
use magesnap_analysis::uses::{Site, Spelling, Uses};
use magesnap_analysis::{Result, Shop, files, uses};
use magesnap_format::records::setting::Field;

use crate::answer::{Reference, Render, Text, counted, is_stock, json, labels, off_tag};

const MAX_GETTERS: usize = 8;
const LISTED_READERS: usize = 25;
const LISTED_STOCK_CALLERS: usize = 6;
const LISTED_CONSTANTS: usize = 2;

pub struct Readers {
    /// The one with most callers first.
    getters: Vec<Getter>,
    writers: Vec<Reference>,
    /// All else that names the path.
    readers: Vec<Reference>,
    constants: Vec<Reference>,
    on_save: Vec<Reference>,
}

/// A method that only hands the value on.
struct Getter {
    reference: Reference,
    /// The first call in each file.
    callers: Vec<CallSite>,
}

json::objects! {
    Readers { getters, writers?, readers, constants, on_save }
    Getter { ..reference, callers }
}

impl Readers {
    pub fn new(shop: &Shop<'_>, path: &str, fields: &[Field]) -> Result<Self> {
        let uses = Uses::find(shop, path)?;
        let (mut getters, mut readers) = (Vec::<Getter>::new(), Vec::new());
        let is_pattern = |site: &Site<'_>| matches!(site.spelling, Spelling::Joined(Some(_)));
        let (writers, others): (Vec<_>, Vec<_>) = uses.sites().partition(|it| is_written_at(*it));
        for site in others.into_iter().sorted_by_key(is_pattern) {
            let reference = Reference::from(site);
            let is_new = getters.iter().all(|known| known.reference.symbol != reference.symbol);
            let may_be_getter = is_new && getters.len() < MAX_GETTERS && !is_pattern(&site);
            let callers = if may_be_getter { callers_of_getter(shop, site)? } else { Vec::new() };
            if callers.is_empty() {
                readers.push(reference);
            } else {
                getters.push(Getter { reference, callers });
            }
        }
        getters.sort_by_key(|getter| Reverse(getter.callers.len()));
        // The field that edits it is listed already.
        let in_xml = uses
            .xml
            .iter()
            .filter(|found| found.tag() != "config_path" || found.file.name() == "crontab.xml");
        readers.extend(in_xml.map(Reference::from));
        readers.extend(uses::scripts::quoting(shop, path)?.into_iter().map(Reference::from));
        let mut readers = readers.into_iter().unique().collect_vec();
        for reader in &mut readers {
            reader.module_off = files::is_off(shop, &reader.place.file)?;
        }
        readers.sort_by_key(|reader| reader.module_off);
        let with_fields =
            if writers.is_empty() { Vec::new() } else { saved_with(shop, path, &uses)? };
        let with_fields = with_fields.into_iter().map(|it| Reference::at(&it.place, it.what));
        let constants = uses.declarations.iter().map(Reference::from).collect();
        Ok(Self {
            getters,
            writers: writers.into_iter().map(Reference::from).unique().chain(with_fields).collect(),
            readers,
            constants,
            on_save: on_save(shop, fields)?
                .into_iter()
                .map(|it| Reference::at(&it.place, it.what))
                .collect(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.getters.is_empty()
            && [&self.writers, &self.readers, &self.constants].iter().all(|it| it.is_empty())
    }

    pub fn write(&self, out: &mut Text) {
        out.section("when the admin saves it:", &self.on_save, |out, it| it.write(out));
        out.short_section("written by:", &self.writers, LISTED_READERS, |out, it| it.write(out));
        if self.getters.is_empty() && self.readers.is_empty() {
            out.line("No code outside tests reads it by this path. It may be read as a part of its group, or by a computed path.");
        }
        out.within(out.room() * 2 / 3, |out| {
            out.shared(&self.getters, |out, getter| getter.write(out))
        });
        let heading = format!("named directly ({}):", self.readers.len());
        out.short_section(heading, &self.readers, LISTED_READERS, |out, reader| reader.write(out));
        out.aside(|out| out.some(&self.constants, LISTED_CONSTANTS, |out, it| it.write(out)));
    }
}

impl Getter {
    fn write(&self, out: &mut Text) {
        let name = self.reference.symbol.as_deref().unwrap_or_default();
        let files = counted(self.callers.len(), "file");
        out.fact(format_args!("read through {name}, called in {files}"), &self.reference.place);
        out.nested(|out| {
            let (stock, others): (Vec<_>, Vec<_>) =
                self.callers.iter().partition(|site| is_stock(&site.place));
            let listed = others.into_iter().chain(stock.into_iter().take(LISTED_STOCK_CALLERS));
            let shown = out.while_room(&listed.collect_vec(), |out, site| {
                let caller = labels::method(site.class.as_deref(), &site.method);
                out.fact(caller + off_tag(site.module_off), &site.place);
            });
            if let left @ 1.. = self.callers.len() - shown {
                out.close(format_args!("... {left} more; find_callers lists them"));
            }
        });
    }
}
