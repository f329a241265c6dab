//! Translation dictionaries, in the order of `Framework\Translate::loadData`.

mod packs;
mod rows;

use std::collections::BTreeMap;

use foldhash::HashSet;
use magesnap_format::records::component::{Component, ComponentKind};
use magesnap_format::records::dictionary::{DICTIONARIES, Dictionary, Layer, ROLE, Row};
use magesnap_format::records::file::{File, FileKind};
use magesnap_format::{FileRef, Result};
use rayon::prelude::*;

use super::{Linked, Shop, Stage};

pub const STAGE: Stage = Stage { role: ROLE, reads, after: &[], link };

fn reads(file: &File) -> bool {
    file.class.kind == FileKind::Translation || file.name() == packs::DECLARATION
}

/// A file that counts for a locale.
struct Source<'a> {
    locale: String,
    layer: Layer,
    component: &'a Component,
    file: FileRef<'a>,
}

fn link(shop: &Shop<'_>, out: &mut Linked) -> Result<()> {
    let mut sources = packs::sources(shop, &mut out.findings)?;
    for component in &shop.components.all {
        let layer = match component.kind {
            ComponentKind::Module if component.enabled => Layer::Module,
            ComponentKind::Module => Layer::Unused,
            ComponentKind::Theme => Layer::Theme,
            _ => continue,
        };
        for (locale, file) in csv_files(shop, &component.join("i18n/")) {
            sources.push(Source { locale: locale.to_owned(), layer, component, file });
        }
    }
    sources.sort_by_key(|source| source.layer);

    let mut by_locale: BTreeMap<String, Vec<Dictionary>> = BTreeMap::new();
    for dictionary in sources.into_par_iter().map(read).collect::<Result<Vec<_>>>()? {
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
fn csv_files<'a>(shop: &Shop<'a>, folder: &str) -> Vec<(&'a str, FileRef<'a>)> {
    let named = shop.files_under(folder).iter().filter_map(|file| {
        let name = file.file.path[folder.len()..].strip_suffix(".csv")?;
        (!name.contains('/')).then_some((name, *file))
    });
    named.collect()
}

fn read(Source { locale, layer, component, file }: Source<'_>) -> Result<Dictionary> {
    let rows = rows::parse(&file.text()?).into_iter().filter_map(|(line, fields)| {
        let mut fields = fields.into_iter().map(|field| field.replace("\"\"", "\""));
        let phrase = fields.next().filter(|phrase| !phrase.trim().is_empty())?;
        // `File\Csv::getDataPairs` translates a lone phrase to nothing; a pack passes over it.
        let text = fields.next().or_else(|| (layer != Layer::Pack).then(String::new))?;
        Some(Row { phrase, text, line })
    });
    let (file, component) = (file.path.clone(), component.name.clone());
    Ok(Dictionary { locale, file, layer, component, rows: rows.collect() })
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
