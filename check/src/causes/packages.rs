//! Findings that come from a Composer package which is not installed.
//!
//! Only the package could say which namespace it has, so its name must tell.

use std::collections::BTreeMap;

use magesnap_analysis::{Result, Shop};
use magesnap_format::records::composer::Requirement;
use magesnap_format::records::finding::{self as linked, Severity};
use magesnap_format::records::hierarchy::{PRODUCTION, type_key};
use magesnap_lookup::design::is_module_name;

use crate::finding::{Finding, MISSING_PACKAGE};
use crate::locate;
use crate::selection::Selection;

/// The words of a package's name that say that it is a module, and are not in its namespace.
const MODULE_WORDS: [&str; 5] = ["module", "magento", "magento2", "m2", "extension"];
/// The same for a library.
const LIBRARY_WORDS: [&str; 7] = ["for", "php", "lib", "library", "api", "sdk", "client"];

pub(super) fn fold(shop: &Shop<'_>, found: &mut Vec<Finding>, selection: &Selection) -> Result<()> {
    let packages = &shop.snapshot.components()?.packages;
    let missing = packages.as_ref().map_or(&[][..], |it| &it.missing);
    let by_package = missing.chunk_by(|a, b| a.package == b.package);
    let packages = Vec::from_iter(by_package.filter_map(Package::new));
    let mut consequences: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for finding in std::mem::take(found) {
        match cause(shop, &packages, &finding)? {
            // What is not asked about must not decide how serious the rest is.
            Some(number) => {
                let key = (number, selection.holds_finding(&finding));
                consequences.entry(key).or_default().push(finding);
            }
            None => found.push(finding),
        }
    }
    for ((number, is_selected), mut consequences) in consequences {
        // A maker's base module brings the tab of settings that is named after the maker.
        let package = &packages[number];
        consequences.extend(found.extract_if(.., |it| {
            it.rule == "broken-section"
                && package.is_module()
                && it.names.contains(&package.maker)
                && selection.holds_finding(it) == is_selected
        }));
        let mut folded = [package.finding(shop, &consequences, selection)?];
        locate::in_file(shop, &mut folded)?;
        found.extend(folded);
    }
    Ok(())
}

/// The position of the package that most likely has what the finding misses.
fn cause(shop: &Shop<'_>, packages: &[Package<'_>], finding: &Finding) -> Result<Option<usize>> {
    // A slip of the pen has a fix.
    for name in finding.names.iter().filter(|_| finding.fix.is_none()) {
        // An older library has one class outside any namespace, as `TCPDF` is.
        let global = finding.missing_class.as_ref().map(|_| (name.as_str(), name.as_str()));
        let Some((maker, title)) = namespace(name).or(global) else { continue };
        let (first, second) = (squashed(maker), squashed(title));
        let of_maker = || packages.iter().enumerate().filter(|(_, it)| it.may_be_by(&first));
        if of_maker().next().is_none() || shop.types.entry(name)?.is_some() {
            continue;
        }
        let is_installed = has_types(shop, &format!("{maker}\\{title}"))?
            || shop.snapshot.components()?.named(&format!("{maker}_{title}")).is_some();
        let found = match (is_installed, name.rsplit_once('\\')) {
            (false, _) => of_maker()
                .find(|(_, it)| it.is_called(&second))
                .or_else(|| of_maker().find(|(_, it)| !it.is_module())),
            // A library may share its namespace with the module that wraps it.
            (true, Some((folder, short))) if finding.missing_class.is_some() => {
                let is_new_folder = !has_types(shop, folder)?;
                of_maker().find(|(_, it)| {
                    let is_telling = it
                        .words
                        .iter()
                        .any(|word| *word != second && squashed(short).ends_with(word));
                    !it.is_module() && it.is_called(&second) && (is_new_folder || is_telling)
                })
            }
            (true, _) => None,
        };
        if let Some((number, _)) = found {
            return Ok(Some(number));
        }
    }
    Ok(None)
}

/// The first two words of a class's name, or of an id that starts with a module.
fn namespace(name: &str) -> Option<(&str, &str)> {
    match name.split_once('\\') {
        Some((maker, rest)) => Some((maker, rest.split('\\').next()?)),
        None => name.split([':', '/']).next().filter(|it| is_module_name(it))?.split_once('_'),
    }
}

fn has_types(shop: &Shop<'_>, namespace: &str) -> Result<bool> {
    let blob = shop.snapshot.linked(PRODUCTION.role)?;
    Ok(!blob.rows(&PRODUCTION.types, type_key(namespace) + "\\")?.is_empty())
}

fn squashed(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

struct Package<'a> {
    /// There is at least one.
    requirements: &'a [Requirement],
    maker: String,
    words: Vec<&'a str>,
}

impl<'a> Package<'a> {
    fn new(requirements: &'a [Requirement]) -> Option<Self> {
        let (maker, title) = requirements.first()?.package.split_once('/')?;
        let words = title.split(['-', '_', '.']).filter(|word| !word.is_empty()).collect();
        Some(Self { requirements, maker: squashed(maker), words })
    }

    /// As `GuzzleHttp` is of `guzzlehttp/guzzle`, and `Carbon` of `nesbot/carbon`.
    fn may_be_by(&self, maker: &str) -> bool {
        !maker.is_empty() && self.maker.starts_with(maker)
            || !self.is_module() && self.is_called(maker)
    }

    fn is_module(&self) -> bool {
        self.words.iter().chain([&&*self.maker]).any(|word| MODULE_WORDS.contains(word))
    }

    fn is_called(&self, title: &str) -> bool {
        let words = self.words.iter().copied().filter(|word| !MODULE_WORDS.contains(word));
        String::from_iter(words.clone()) == title
            || String::from_iter(words.filter(|word| !LIBRARY_WORDS.contains(word))) == title
    }

    /// It stands where the package is required, if that file is asked about.
    fn finding(
        &self,
        shop: &Shop<'_>,
        consequences: &[Finding],
        selection: &Selection,
    ) -> Result<Finding> {
        let (first, package) = (&consequences[0], &self.requirements[0].package);
        let by_folder = shop.snapshot.components()?.by_folder();
        let folder = |path: &str| by_folder.holding(path).map(|component| &component.path);
        let is_in_root = |it: &Requirement| !it.place.file.contains('/');
        let requirements = self.requirements.iter();
        let beside =
            requirements.clone().find(|it| folder(&it.place.file) == folder(&first.place.file));
        let in_root = requirements.clone().find(|it| is_in_root(it));
        let required = beside.or(in_root).filter(|it| selection.holds(&it.place.file, first.own));
        let place = required.map_or(&first.place, |it| &it.place).clone();
        let message = format!(
            "the Composer package {package} is not installed, so what needs it cannot run \
             (places: {})",
            consequences.len()
        );
        let mut finding = Finding {
            severity: consequences.iter().map(|it| it.severity).min().unwrap_or(Severity::Error),
            own: first.own,
            consequences: consequences.iter().map(|it| it.place.clone()).collect(),
            ..linked::Finding::error(MISSING_PACKAGE, place, message).into()
        };
        // Composer does not read the `composer.json` of a module in `app/code`.
        let command = in_root.map_or(format!("require {package}"), |_| "install".to_owned());
        finding.with_fix(format!("run `composer {command}`"), Vec::new());
        Ok(finding)
    }
}
