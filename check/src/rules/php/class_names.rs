//! The classes that PHP and templates name.

use itertools::Itertools;
use magesnap_analysis::classes::{Presence, Presences, module_name, module_of};
use magesnap_analysis::{Result, Shop, near};
use magesnap_format::records::code::{Code, Value};
use magesnap_format::records::di::ALIASES;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::hierarchy::type_key;
use magesnap_format::records::php::Symbols;
use magesnap_format::records::spelling::{NameKind, NameRole, Spelling};
use magesnap_lookup::autoload::Autoloader;

use super::mending::mend_class;
use super::source::{is_ancestor, is_parsed, place_of};
use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const UNDEFINED_CLASS: Rule = Rule {
    id: "undefined-class",
    severity: Severity::Error,
    meaning: "PHP or a template names a class that does not exist",
    explanation: "`new`, a static call and a constant throw \"Class not found\" when they run, and \
        no value fits a type that does not exist. A `catch` or an `instanceof` silently never \
        matches, and `::class` gives a name that fails later: these are warnings. So is a class of \
        a module or package that is not installed. Code that first asks `class_exists`, or names \
        that module, is left alone.",
    examples: &[
        r"
--- Lab_One/Pot.php
class Pot
{
    public function fill()
    {
        throw new «¦\»RuntimeException('Full');
    }
}
",
        r"
--- Lab_One/Pot.php
class Pot
{
    public function fill()
    {
        if («true¦class_exists(\Lab\One\Lid::class)») { return new Lid(); }
    }
}
",
        r"
--- Lab_One/view/frontend/templates/pot.phtml
<?php try { echo 1; } catch (\Lab\One\«Spil¦Spill» $spill) {} ?>
--- Lab_One/Spill.php
class Spill extends \Exception {}
",
    ],
    judge: Judge::File(undefined),
};

/// The calls that load the class whose name they are given.
const LOADERS: [&str; 5] = ["create", "createBlock", "_init", "helper", "require"];
const TESTS: [&str; 6] = [
    "extension_loaded",
    "class_exists",
    "interface_exists",
    "trait_exists",
    "enum_exists",
    "defined",
];

/// The classes that the file's code names and that are not simply there, each with its uses.
pub fn doubtful<'f>(
    shop: &Shop<'_>,
    file: &'f JudgedFile<'_>,
) -> Result<Vec<(Presence, Vec<Spelling<'f>>)>> {
    use NameRole::*;
    if !is_parsed(file) {
        return Ok(Vec::new());
    }
    let (presences, mut found) = (Presences::shared(shop)?, Vec::new());
    for it in file.spellings()?.iter().filter(|it| it.kind == NameKind::Class) {
        let is_code = is_ancestor(it.role)
            || matches!(it.role, Hint | New | Scope | ClassName | Instanceof | Catch);
        if is_code && presences.find(shop, it.name)? != Presence::Likely {
            found.push(it);
        }
    }
    let groups = found.into_iter().into_group_map_by(|it| it.name).into_iter();
    groups.map(|(name, uses)| Ok((presences.find(shop, name)?, uses))).collect()
}

fn undefined(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    for (_, uses) in doubtful(shop, file)?.iter().filter(|(it, _)| *it == Presence::Missing) {
        let (class, symbols, code) = (uses[0].name, file.symbols()?, file.code()?);
        if uses.iter().any(|it| is_judged_elsewhere(symbols, it)) || is_guarded(shop, code, class)?
        {
            continue;
        }
        let is_installed = is_installed(shop, class)?;
        // Magento's other editions have more modules, and a theme has folders for any module.
        let module = module_name(class).unwrap_or_default();
        if !is_installed
            && (module.starts_with("Magento_") || file.path.split('/').any(|it| it == module))
        {
            continue;
        }
        let is_virtual = shop.snapshot.get(&ALIASES, type_key(class))?.is_some();
        let outcomes = uses.iter().filter(|it| !is_in_testing_method(code, it)).filter_map(|it| {
            let (severity, outcome) = match it.role {
                NameRole::ClassName if is_virtual => return None,
                NameRole::ClassName if is_loaded(code, it) => {
                    (Severity::Error, "Magento throws when this runs")
                }
                // This is how code provides for a module that may be installed.
                NameRole::ClassName | NameRole::Instanceof | NameRole::Catch | NameRole::Hint
                    if !is_installed =>
                {
                    return None;
                }
                NameRole::ClassName => (Severity::Warning, "whatever loads it by this name fails"),
                NameRole::Instanceof | NameRole::Catch => (Severity::Warning, "this never matches"),
                NameRole::Hint if is_whole_hint(symbols, class) => {
                    (Severity::Error, "no value fits this type")
                }
                NameRole::Hint => (Severity::Warning, "no object fits this type"),
                _ => (Severity::Error, "PHP throws when this runs"),
            };
            Some((severity, it, outcome))
        });
        let Some((severity, first, outcome)) = outcomes.min_by_key(|(severity, ..)| *severity)
        else {
            continue;
        };
        // A script may have an autoloader of its own, and a comparison of versions may be a guard.
        let is_sure = is_installed
            && file.class.component.is_some()
            && code.calls_of("version_compare").next().is_none();
        let severity = if is_sure { severity } else { Severity::Warning };
        let finding = report.add(
            severity,
            place_of(file, first),
            format!("{class} does not exist, so {outcome}"),
        );
        mend_class(shop, file, class, finding.for_missing_class(class))?;
    }
    Ok(())
}

/// Ancestors and the parameters of constructors have rules of their own.
pub fn is_judged_elsewhere(symbols: &Symbols, named: &Spelling<'_>) -> bool {
    symbols.types.iter().any(|class| {
        let mut ancestors = class.parent.iter().chain(&class.interfaces).chain(&class.traits);
        let mut parameters = class.method("__construct").into_iter().flat_map(|it| &it.parameters);
        ancestors.any(|it| it == named.name) || parameters.any(|it| it.class() == Some(named.name))
    })
}

/// Whether the file tests for the class, or for the module that would bring it.
fn is_guarded(shop: &Shop<'_>, code: &Code, class: &str) -> Result<bool> {
    let module = module_name(class).filter(|_| matches!(module_of(shop, class), Ok(None)));
    let mut tested = TESTS.iter().flat_map(|test| code.calls_of(test));
    let is_about_it = |name: &str| {
        let name = name.trim_start_matches('\\').split("::").next().unwrap_or_default();
        name.eq_ignore_ascii_case(class) || module.is_some() && module_name(name) == module
    };
    Ok(tested.any(|(_, call)| code.text(call.argument(0)).is_some_and(is_about_it))
        || code
            .values
            .iter()
            .any(|it| matches!(it, Value::Text(text) if Some(text) == module.as_ref())))
}

/// Whether a method asks for some class before it names this one, which may be the alternative.
fn is_in_testing_method(code: &Code, named: &Spelling<'_>) -> bool {
    let mut tests = TESTS.iter().flat_map(|test| code.calls_of(test));
    tests.any(|(body, call)| {
        call.line <= named.line && body.lines.contains(named.line) && call.name != "defined"
    })
}

/// Whether the shop has the module or package that `class` would belong to, or it is a plain slip.
fn is_installed(shop: &Shop<'_>, class: &str) -> Result<bool> {
    let autoloader = Autoloader::new(shop.snapshot.components()?);
    Ok(module_of(shop, class)?.is_some()
        || class.starts_with(r"Magento\Framework\")
        || class.starts_with("Zend_")
        || autoloader.is_some_and(|it| it.has_prefix_of(class))
        || near::class(shop.snapshot, class)?.is_some())
}

fn is_loaded(code: &Code, named: &Spelling<'_>) -> bool {
    let mut calls = LOADERS.iter().chain(&["get"]).flat_map(|loader| code.calls_of(loader));
    calls.any(|(_, call)| {
        let arguments = call.arguments.iter().take(if call.name == "_init" { 2 } else { 1 });
        (call.line..=call.line + 2).contains(&named.line)
            && arguments.into_iter().any(|it| code.text(*it) == Some(named.name))
    })
}

/// Whether a parameter or a result can be nothing but an object of `class`.
fn is_whole_hint(symbols: &Symbols, class: &str) -> bool {
    symbols.types.iter().flat_map(|it| &it.methods).any(|method| {
        let required = method.parameters.iter().filter(|it| it.default.is_none() && !it.variadic);
        required.map(|it| &it.hint).chain([&method.returns]).any(|it| it.as_deref() == Some(class))
    })
}
