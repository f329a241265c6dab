//! What a text is the name of.

use itertools::Itertools;
use magesnap_analysis::classes::methods;
use magesnap_analysis::resolve::{self, guess};
use magesnap_analysis::{Error, MemberName, Result, Shop, Symbol, diagnosis};

use super::kinds::{self, Kind};
use super::spellings;

/// A name, with what to ask about it.
type Meant = (Kind, String);

/// All that the text is the exact name of, else the first guess, else the same for a name in it.
pub fn find(shop: &Shop<'_>, given: &str, is_brief: bool) -> Result<Vec<Meant>> {
    let text = spellings::plain(given);
    if text.is_empty() {
        return Err(Error::invalid(
            "`name` is empty. Give a class, a path, a table or any other name.",
        ));
    }
    if let Some((path, start, end)) = spellings::lines(text) {
        return Ok(vec![(kinds::lines(path, start, end), path.to_owned())]);
    }
    if is_brief && let Some(method) = only_job(shop, text)? {
        return exact(shop, &method.to_string(), &[method]);
    }
    for name in [text].into_iter().chain(spellings::names_in(text)) {
        let found = meanings_of_name(shop, name)?;
        if !found.is_empty() {
            return Ok(found);
        }
    }
    // One word that is nothing is more likely a slip, for which near names help most.
    let is_prose = text.contains(char::is_whitespace) || text.chars().all(char::is_lowercase);
    Ok(Vec::from_iter(is_prose.then(|| (kinds::words(text), text.to_owned()))))
}

/// The one public method that calls anything, of a class such as an observer, a job or a plugin.
fn only_job(shop: &Shop<'_>, name: &str) -> Result<Option<Symbol>> {
    let [Symbol::Class(class)] = &resolve::symbols(shop, name)?[..] else { return Ok(None) };
    let mut jobs = Vec::new();
    for method in shop.types.methods(class)? {
        let is_offered = method.owner.name == **class
            && method.modifiers.is_public()
            && !method.name.starts_with("__");
        if is_offered && shop.types.body(&method)?.is_some_and(|(_, it)| !it.calls.is_empty()) {
            jobs.push(Symbol::Method(MemberName::new(class, &method.name)));
        }
    }
    Ok(jobs.into_iter().exactly_one().ok())
}

/// The one method of that name that is not abstract.
fn only_body(shop: &Shop<'_>, name: &str) -> Result<Option<Symbol>> {
    let mut bodies = Vec::new();
    for class in methods::anywhere(shop, name)?.into_iter().filter_map(|it| it.class) {
        let method = shop.types.method(&class, name)?.filter(|it| !it.is_abstract());
        bodies.extend(method.map(|it| Symbol::Method(MemberName::new(&class, &it.name))));
        if bodies.len() > 1 {
            return Ok(None);
        }
    }
    Ok(bodies.pop())
}

/// A constant stands for its value. A plain word such as `new` may be a name by mere chance, so then
/// the constant itself comes first, and nothing is guessed.
fn meanings_of_name(shop: &Shop<'_>, name: &str) -> Result<Vec<Meant>> {
    let symbols = resolve::symbols(shop, name)?;
    let constant = symbols.iter().find_map(|symbol| match symbol {
        Symbol::Constant(constant) => Some(constant),
        _ => None,
    });
    match constant.map(|it| resolve::name_in(shop, it)).transpose()?.flatten() {
        Some(word) if word.chars().all(char::is_alphanumeric) => {
            let mut found = exact(shop, name, &symbols)?;
            found.extend(exact(shop, &word, &resolve::symbols(shop, &word)?)?);
            Ok(found)
        }
        Some(value) => exact_or_guessed(shop, &value, &resolve::symbols(shop, &value)?),
        None => exact_or_guessed(shop, name, &symbols),
    }
}

fn exact_or_guessed(shop: &Shop<'_>, name: &str, symbols: &[Symbol]) -> Result<Vec<Meant>> {
    Ok(match exact(shop, name, symbols)? {
        found if !found.is_empty() => found,
        _ if symbols.iter().any(is_class) => vec![(kinds::several_classes(name), name.to_owned())],
        _ => Vec::from_iter(
            guess::guess(shop, name)?.map(|(guess, name)| (kinds::for_guess(guess, &name), name)),
        ),
    })
}

/// A name that several classes have stands for none of them.
fn exact(shop: &Shop<'_>, name: &str, symbols: &[Symbol]) -> Result<Vec<Meant>> {
    let is_shared = symbols.iter().filter(|it| is_class(it)).count() > 1;
    let meant = symbols.iter().filter(|it| !(is_shared && is_class(it)));
    let mut found = meant.map(|it| (kinds::for_symbol(it), it.to_string())).collect_vec();
    if let Some(name) = guess::shared_method(shop, name)? {
        found.push(match only_body(shop, &name)? {
            Some(method) => (kinds::for_symbol(&method), method.to_string()),
            None => (kinds::shared_method(&name), name),
        });
    }
    if name.contains(char::is_whitespace) && diagnosis::recognises(name) {
        found.push((kinds::error(name), name.to_owned()));
    }
    Ok(found)
}

fn is_class(symbol: &Symbol) -> bool {
    matches!(symbol, Symbol::Class(_) | Symbol::VirtualType(_))
}
