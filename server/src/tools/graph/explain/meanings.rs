//! What a text is the name of.

use itertools::Itertools;
use magesnap_analysis::resolve::{self, guess};
use magesnap_analysis::{Error, Result, Shop, Symbol, diagnosis};

use super::kinds::{self, Kind};
use super::spellings;

/// A name, with what to ask about it.
type Meant = (Kind, String);

/// All that the text is the exact name of, else the first guess, else the same for a name in it.
pub fn find(shop: &Shop<'_>, given: &str) -> Result<Vec<Meant>> {
    let text = spellings::plain(given);
    if text.is_empty() {
        return Err(Error::invalid(
            "`name` is empty. Give a class, a path, a table or any other name.",
        ));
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
    found.extend(guess::shared_method(shop, name)?.map(|it| (kinds::shared_method(&it), it)));
    if name.contains(char::is_whitespace) && diagnosis::recognises(name) {
        found.push((kinds::error(name), name.to_owned()));
    }
    Ok(found)
}

fn is_class(symbol: &Symbol) -> bool {
    matches!(symbol, Symbol::Class(_) | Symbol::VirtualType(_))
}
