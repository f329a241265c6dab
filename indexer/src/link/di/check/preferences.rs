//! Preferences whose class cannot stand in for the type.

use magesnap_format::records::facts::{Index, SYMBOLS};
use magesnap_format::records::finding::{Finding, Severity};
use magesnap_format::records::php::{Parameter, TypeKind, classes_in};
use magesnap_format::records::spelling::NameKind;
use magesnap_format::{Result, Scope as Files};

use super::Checks;
use crate::link::di::scope::Scope;

const RULE: &str = "unrelated-preference";
/// Magento's own modules prefer this one class for each of their `*SearchResultsInterface`s.
const SEARCH_RESULTS: &str = r"Magento\Framework\Api\SearchResultsInterface";

impl Checks<'_> {
    pub(super) fn unrelated_preferences(
        &self,
        scope: &Scope,
        findings: &mut Vec<Finding>,
    ) -> Result<()> {
        let types = self.context.shop.types();
        for (name, preference) in scope.preferences() {
            let Some(number) = self.relations.find(name) else { continue };
            let class = self.relations.name(self.config(scope.area).built_class(number));
            let Some(wanted) = types.entry(name)? else { continue };
            if self.inherits(class, name)
                || !self.context.references.knows_lineage(class)?
                || types.is_a(class, name)?
            {
                continue;
            }
            let verb = if wanted.kind == TypeKind::Interface { "implement" } else { "extend" };
            let (fault, place) = (format!("{class} does not {verb} {name}"), &preference.place);
            if let Some(user) = self.injector_of(name)? {
                let message = format!("{fault}, so the constructor of {user} throws a TypeError");
                findings.push(Finding::error(RULE, place.clone(), message));
            } else if let Some(method) = self.method_declaring(name)? {
                let message = format!("{fault}, so it is a TypeError in {method}");
                findings.push(Finding::warning(RULE, place.clone(), message));
            } else if !types.is_a(class, SEARCH_RESULTS)? {
                let message = format!("{fault}, so a constructor that asks for that type fails");
                let mut severity = Severity::Note;
                // A `DataObject` has every accessor, and `_resetState` and its like are Magento's hooks.
                let is_open = types.method(class, "__call")?.is_some();
                for method in types.methods(name)?.iter().filter(|it| it.modifiers.is_public()) {
                    let is_served = method.name.starts_with('_')
                        || is_open && ["get", "set"].iter().any(|it| method.name.starts_with(it));
                    if !is_served && types.method(class, &method.name)?.is_none() {
                        severity = Severity::Warning;
                    }
                }
                findings.push(Finding { severity, ..Finding::note(RULE, place.clone(), message) });
            }
        }
        Ok(())
    }

    /// A quick yes for the usual case, which spares decoding the classes.
    fn inherits(&self, class: &str, ancestor: &str) -> bool {
        let pair = self.relations.find(class).zip(self.relations.find(ancestor));
        pair.is_some_and(|(class, ancestor)| self.relations.parents(class).contains(&ancestor))
    }

    /// A class that is given the preferred object for `name`, since no argument replaces it.
    fn injector_of(&self, name: &str) -> Result<Option<String>> {
        let snapshot = self.context.shop.snapshot;
        for file in snapshot.files_with(Index::Injects, name, Files::Production)? {
            if self.context.shop.components.of_file(&file).is_none_or(|it| !it.enabled) {
                continue;
            }
            for declared in file.facts(&SYMBOLS)?.types {
                let is_injected = |it: &Parameter| {
                    it.class() == Some(name)
                        && it.default.is_none()
                        && !self.is_configured(&declared.name, &it.name)
                };
                if declared
                    .method("__construct")
                    .is_some_and(|it| it.parameters.iter().any(is_injected))
                {
                    return Ok(Some(declared.name));
                }
            }
        }
        Ok(None)
    }

    /// Whether the class, a type above or below it or a virtual type of it has such an argument.
    fn is_configured(&self, class: &str, parameter: &str) -> bool {
        self.scopes.iter().any(|scope| {
            let mut owners = scope.types().filter(|(_, it)| it.arguments.contains_key(parameter));
            owners.any(|(owner, _)| {
                let owner = self.real_class(owner, scope.area);
                owner == class || self.inherits(class, owner) || self.inherits(owner, class)
            })
        })
    }

    /// A method with `name` as the declared type of its result or of a parameter.
    fn method_declaring(&self, name: &str) -> Result<Option<String>> {
        let snapshot = self.context.shop.snapshot;
        for file in snapshot.files_spelling(NameKind::Class, name, Files::Production)? {
            // The type's own methods are not those of a class that does not inherit them.
            for declared in file.facts(&SYMBOLS)?.types.into_iter().filter(|it| it.name != name) {
                let found = declared.methods.iter().find(|method| {
                    let hints = method.parameters.iter().flat_map(|it| &it.hint);
                    hints.chain(&method.returns).flat_map(|it| classes_in(it)).any(|it| it == name)
                });
                if let Some(method) = found {
                    return Ok(Some(format!("{}::{}", declared.name, method.name)));
                }
            }
        }
        Ok(None)
    }
}
