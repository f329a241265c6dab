//! Translation dictionaries, in the order of `Framework\Translate::loadData`.

mod packs;
mod rows;

use std::collections::BTreeMap;

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::records::component::{Component, ComponentKind};
use magesnap_format::records::dictionary::{DICTIONARIES, Dictionary, Layer, ROLE, Row, RowFault};
use magesnap_format::records::file::{File, FileKind};
use magesnap_format::records::finding::Finding;
use magesnap_format::records::place::Place;
use magesnap_format::rules::MISREAD_VALUE;
use magesnap_format::{FileRef, Result};
use rayon::prelude::*;

use self::rows::CsvRow;
use super::{Linked, Sources, Stage};

pub const STAGE: Stage = Stage { role: ROLE, reads, takes: Stage::ALL, after: &[], link };

fn reads(file: &File) -> bool {
    file.class.kind == FileKind::Translation || file.name() == packs::DECLARATION
}

/// A file that counts for a locale.
struct LocaleFile<'a> {
    locale: String,
    layer: Layer,
    component: &'a Component,
    file: FileRef<'a>,
}

fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let mut sources = packs::sources(shop, &mut out.findings)?;
    for component in &shop.components.all {
        let layer = match component.kind {
            ComponentKind::Module if component.enabled => Layer::Module,
            ComponentKind::Module => Layer::Unused,
            ComponentKind::Theme => Layer::Theme,
            _ => continue,
        };
        for (locale, file) in csv_files(shop, &component.join("i18n/")) {
            sources.push(LocaleFile { locale: locale.to_owned(), layer, component, file });
        }
    }
    sources.sort_by_key(|source| source.layer);

    let mut by_locale: BTreeMap<String, Vec<Dictionary>> = BTreeMap::new();
    for dictionary in sources.into_par_iter().map(read).collect::<Result<Vec<_>>>()? {
        out.findings.extend(misread_rows(&dictionary));
        by_locale.entry(dictionary.locale.clone()).or_default().push(dictionary);
    }
    for dictionaries in by_locale.values_mut() {
        drop_idle_rows(dictionaries);
        out.count("translations", dictionaries.iter().map(|it| it.rows.len()).sum());
    }
    out.put_all(&DICTIONARIES, &by_locale);
    Ok(())
}

/// The CSV files right in `folder`, by their names without the extension.
fn csv_files<'a>(shop: &Sources<'a>, folder: &str) -> Vec<(&'a str, FileRef<'a>)> {
    let named = shop.files_under(folder).iter().filter_map(|file| {
        let name = file.file.path[folder.len()..].strip_suffix(".csv")?;
        (!name.contains('/')).then_some((name, *file))
    });
    named.collect()
}

fn read(LocaleFile { locale, layer, component, file }: LocaleFile<'_>) -> Result<Dictionary> {
    let text = file.text()?;
    let encoding = encoding_fault(file, &text);
    let rows = rows::parse(&text).into_iter().filter_map(|CsvRow { line, fields, fault }| {
        let mut fields = fields.into_iter().map(|field| field.replace("\"\"", "\""));
        let phrase = fields.next().filter(|phrase| !phrase.trim().is_empty())?;
        // `File\Csv::getDataPairs` translates a lone phrase to nothing; a pack passes over it.
        let text = fields.next().or_else(|| (layer != Layer::Pack).then(String::new))?;
        let encoding = encoding.filter(|it| *it != RowFault::ByteOrderMark || line == 1);
        Some(Row { phrase, text, line, fault: fault.or(encoding) })
    });
    let (file, component) = (file.path.clone(), component.name.clone());
    Ok(Dictionary { locale, file, layer, component, rows: rows.collect() })
}

/// The stored text is decoded, but the file's hash tells in which form it was saved.
fn encoding_fault(file: FileRef<'_>, text: &str) -> Option<RowFault> {
    if file.was(text.as_bytes()) {
        return None;
    }
    let marked = format!("\u{feff}{text}");
    let is_utf16 = |bytes: fn(u16) -> [u8; 2]| {
        file.was(&Vec::from_iter(marked.encode_utf16().flat_map(bytes)))
    };
    let is_utf16 = is_utf16(u16::to_le_bytes) || is_utf16(u16::to_be_bytes);
    file.was(marked.as_bytes())
        .then_some(RowFault::ByteOrderMark)
        .or(is_utf16.then_some(RowFault::Utf16))
}

/// One finding for each cause, at the first translation that it loses.
fn misread_rows(dictionary: &Dictionary) -> impl Iterator<Item = Finding> {
    let rows = dictionary.rows.iter().filter(|_| dictionary.layer != Layer::Unused);
    let lost =
        rows.filter(|row| row.text != row.phrase).filter_map(|row| Some((row.fault?, row.line)));
    lost.unique_by(|(fault, _)| *fault).map(|(fault, line)| {
        let message = format!("this translation is never applied: {fault}");
        Finding::warning(MISREAD_VALUE, Place::new(&dictionary.file, line), message)
    })
}

/// Nearly every row of an `en_US.csv` repeats its phrase, which matters only beside another row.
fn drop_idle_rows(dictionaries: &mut Vec<Dictionary>) {
    let rows = dictionaries.iter().flat_map(|dictionary| &dictionary.rows);
    let translated: HashSet<String> =
        rows.filter(|row| row.phrase != row.text).map(|row| row.phrase.clone()).collect();
    dictionaries.retain_mut(|dictionary| {
        dictionary.rows.retain(|row| translated.contains(&row.phrase));
        !dictionary.rows.is_empty()
    });
}
