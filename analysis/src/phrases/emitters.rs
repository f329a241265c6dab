//! The lines that emit a phrase, and whether they take effect in a theme.

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::facts::OUTLINE;
use magesnap_format::records::file::Language;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::phrase::PhraseKind;
use magesnap_format::records::place::Place;
use magesnap_lookup::design::{Design, ViewId};

use super::browser::reaches_browser;
use super::catalog::{Catalog, Site};
use super::translations::place_of;
use crate::{Error, Result, Shop};

pub struct Emitter {
    pub phrase: String,
    /// Nothing for a phrase that only dictionaries have, whose place is that of a row.
    pub kind: Option<PhraseKind>,
    pub is_thrown: bool,
    /// The method, function or XML element around it.
    pub symbol: Option<String>,
    /// Why the line takes no effect.
    pub idle: Option<String>,
    pub place: Place,
}

/// `de-de` as Magento spells it.
pub fn spelled_locale(locale: &str) -> Result<String> {
    match locale.trim().split(['_', '-']).collect_vec()[..] {
        [language, country] => {
            Ok(format!("{}_{}", language.to_lowercase(), country.to_uppercase()))
        }
        [_, _, _] => Ok(locale.trim().replace('-', "_")),
        _ => Err(Error::invalid("`locale` needs a language and a country, as in de_DE.")),
    }
}

pub fn emitters_of(catalog: &Catalog, phrase: &str) -> Vec<Emitter> {
    let at = |kind, is_thrown, place| Emitter {
        phrase: phrase.to_owned(),
        kind,
        is_thrown,
        symbol: None,
        idle: None,
        place,
    };
    let of_site = |site: &Site| at(Some(site.kind), site.is_thrown, site.place.clone());
    match catalog.sites(phrase) {
        [] => catalog.rows(phrase).take(1).map(|row| at(None, false, place_of(row))).collect(),
        sites => sites.iter().map(of_site).collect(),
    }
}

pub fn idle_last(emitters: Vec<Emitter>, design: &Design<'_>) -> Result<Vec<Emitter>> {
    let (mut live, mut idle) = (Vec::new(), Vec::new());
    for emitter in emitters {
        match design.snapshot.file(&emitter.place.file)? {
            Some(file) if why_idle(file, design)?.is_some() => idle.push(emitter),
            _ => live.push(emitter),
        }
    }
    live.append(&mut idle);
    Ok(live)
}

fn why_idle(file: FileRef<'_>, design: &Design<'_>) -> Result<Option<String>> {
    let components = design.snapshot.components()?;
    if components.of_file(&file).is_some_and(|component| !component.enabled) {
        return Ok(Some(Ineffective::MODULE_OFF.to_owned()));
    }
    let Some(id) = ViewId::of_file(components, &file) else { return Ok(None) };
    let files = design.resolve(&id, None)?;
    let is_shadowed = files.iter().skip(1).any(|other| other.path == file.path);
    Ok(is_shadowed.then(|| format!("{} by the theme", Ineffective::OVERRIDDEN)))
}

impl Emitter {
    /// With the code around it, and why it takes no effect.
    pub fn described(mut self, shop: &Shop<'_>, design: &Design<'_>) -> Result<Self> {
        let Some(file) = design.snapshot.file(&self.place.file)? else { return Ok(self) };
        if matches!(file.class.language, Language::Php | Language::JavaScript | Language::Xml) {
            let mut around = file.facts(&OUTLINE)?.into_iter();
            self.symbol = around.rfind(|it| it.lines.contains(self.place.line)).map(|it| it.name);
        }
        self.idle = why_idle(file, design)?;
        let area = file.class.area.unwrap_or(design.area);
        if self.idle.is_none()
            && matches!(self.kind, Some(PhraseKind::Script | PhraseKind::Binding))
            && !reaches_browser(shop, &self.phrase, area, &file.path)?
        {
            let reason = "never translated: Magento does not collect it for js-translation.json; \
                          write it as $t('…') in a script";
            self.idle = Some(reason.to_owned());
        }
        Ok(self)
    }
}
