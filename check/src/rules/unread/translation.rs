//! Dictionaries that no locale loads.

use std::collections::BTreeMap;

use magesnap_analysis::{Result, Shop, paths};
use magesnap_format::FileRef;
use magesnap_format::records::component::ComponentKind;
use magesnap_format::records::file::{FileKind, SKIPPED};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::Expression;
use magesnap_format::records::place::Place;

use crate::rule::{Judge, Report, Rule};
use crate::{places, slip};

pub const RULE: Rule = Rule {
    id: "unread-translation",
    severity: Severity::Warning,
    meaning: "A dictionary is not `i18n/LOCALE.csv` of its module or theme",
    explanation: "`Translate` opens one file in each module and theme, which is named exactly like \
        the store's locale, such as `i18n/de_DE.csv` or `i18n/zh_Hans_CN.csv`. The phrases of any \
        other file stay untranslated.",
    examples: &[
        "--- Lab_One/i18n/«de-de¦de_DE».csv\nTea,Tee",
        "--- Lab_One/«view/frontend/¦»i18n/de_DE.csv\nTea,Tee",
        "--- Lab_One/«il8n¦i18n»/de_DE.csv\nTea,Tee",
        r"
--- Lab_One/i18n/«zh_CN¦zh_Hans_CN».csv
Tea,茶
--- vendor/magento/framework/Locale/Config.php
<?php namespace Magento\Framework\Locale;
class Config { protected $_allowedLocales = ['de_DE', 'zh_Hans_CN', 'zh_Hant_TW']; }
",
    ],
    judge: Judge::Shop(judge),
};

const LOCALES: &str = r"Magento\Framework\Locale\Config";

fn judge(shop: &Shop<'_>, files: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let mut by_component: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for file in files {
        let Some(component) = &file.file.class.component else { continue };
        let dictionaries = by_component.entry(component).or_default();
        dictionaries.extend((file.class.kind == FileKind::Translation).then(|| file.path.clone()));
    }
    let allowed = allowed_locales(shop)?;
    for (name, mut dictionaries) in by_component {
        let Some(component) = shop.snapshot.components()?.named(name) else { continue };
        if !matches!(component.kind, ComponentKind::Module | ComponentKind::Theme) {
            continue;
        }
        // The walk takes a CSV file outside `i18n/` for data, and only lists it.
        let folder = component.join("");
        let is_meant = |path: &String| {
            let parts = path[folder.len()..].split_once('/');
            path.ends_with(".csv") && parts.is_some_and(|(it, _)| slip::is_slip(it, "i18n"))
        };
        let skipped = shop.snapshot.scan(&SKIPPED, &folder)?;
        dictionaries.extend(skipped.into_iter().map(|it| it.path).filter(is_meant));
        for path in dictionaries {
            let (inner, stem) =
                (&path[folder.len()..], paths::file_name(&path).trim_end_matches(".csv"));
            let Some(locale) = locale_meant(stem, &allowed) else { continue };
            let target = format!("i18n/{locale}.csv");
            // Beside the proper file, another is a leftover or is for a locale that a module adds.
            let is_twin = locale != stem && shop.snapshot.file(&component.join(&target))?.is_some();
            if target != inner && !is_twin {
                let message =
                    format!("Magento never reads {inner}; for {locale} it looks for {target}");
                let finding = report.warning(Place::new(&path, 1), message);
                places::offer_move(shop, finding, component, &target)?;
            }
        }
    }
    Ok(())
}

fn allowed_locales(shop: &Shop<'_>) -> Result<Vec<String>> {
    let class = shop.types.class(LOCALES)?;
    let list = class.as_ref().and_then(|it| it.property("_allowedLocales")?.default.as_ref());
    Ok(list.into_iter().flat_map(Expression::parts).filter_map(Expression::to_text).collect())
}

/// The locale that a file's name is, or stands for.
fn locale_meant(stem: &str, allowed: &[String]) -> Option<String> {
    let parts = Vec::from_iter(stem.split(['_', '-']));
    let (language, country) = match parts[..] {
        _ if allowed.iter().any(|it| it == stem) => return Some(stem.to_owned()),
        [language] if language.len() == 2 => (language, language),
        [language, country] | [language, _, country]
            if language.len() <= 3 && country.len() == 2 =>
        {
            (language, country)
        }
        _ => return None,
    };
    let (start, end) = (format!("{}_", language.to_lowercase()), country.to_uppercase());
    let spoken = Vec::from_iter(allowed.iter().filter(|it| it.starts_with(&start)));
    let exact = spoken.iter().find(|it| it.ends_with(&end));
    let only = spoken.first().filter(|_| spoken.len() == 1);
    exact.or(only).map(|it| (*it).clone()).or_else(|| (parts.len() == 2).then(|| start + &end))
}
