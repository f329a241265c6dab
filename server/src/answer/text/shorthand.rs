//! The short form of an answer's lines, which says no path or namespace twice. It loses nothing:
//! the full names follow from it, and the tools take either.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;
use itertools::Itertools;
use magesnap_format::records::component::Components;
use magesnap_format::records::place::Place;
use regex::Regex;

use crate::answer::line::{Line, Link, Style};

/// Closes an answer that has [`Form::Keyed`] lines.
pub const KEY: &str = r"Key: ~A is Magento\A, ~a/ vendor/magento/module-a/, Class:9 its line 9";

const NAMESPACE: &str = r"Magento\";
const PACKAGES: &str = "vendor/magento/";
const MODULES: &str = "vendor/magento/module-";

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Full,
    /// A method's class is short where the path beside it tells the namespace.
    Short,
    /// Magento's own prefixes are `~` too, and its classes stand for their files.
    Keyed,
}

impl Form {
    pub fn render(self, line: &Line, stock: &StockModules) -> String {
        if self == Self::Full || line.style == Style::Code {
            return line.to_string();
        }
        let text = line.with_text(&self.without_repeats(line, stock));
        if self == Self::Short {
            return text;
        }
        static PREFIXES: LazyLock<Regex> = LazyLock::new(|| {
            let (namespace, modules) = (regex::escape(NAMESPACE), regex::escape(MODULES));
            let pattern = format!(r#"(^|[ (\["'`=])(?:{namespace}([A-Z])|{modules}([a-z]))"#);
            Regex::new(&pattern).expect("the pattern is valid")
        });
        PREFIXES.replace_all(&text, "$1~$2$3").into_owned()
    }

    /// The words of a fact and its place, where both name the same class.
    fn without_repeats(self, line: &Line, stock: &StockModules) -> String {
        let runs = line.runs();
        let joined = |runs: &[(&str, _)]| runs.iter().map(|(words, _)| words).join("");
        let [(words, None), (label, Some(Link::Place(place))), rest @ ..] = &runs[..] else {
            return joined(&runs);
        };
        let (Some(named), rest) = (Named::find(words, place), joined(rest)) else {
            return joined(&runs);
        };
        let Named { before, class, member, after } = named;
        let stands_for_file = self == Self::Keyed
            && line.style == Style::Plain
            && label.ends_with(&place.to_string())
            && rest.chars().all(|c| c == ',' || c.is_ascii_digit())
            && !after.starts_with('(');
        let is_named = |full: &String| full.ends_with(class.trim_start_matches('\\'));
        match stock.class_in(&place.file).filter(|full| stands_for_file && is_named(full)) {
            Some(full) => {
                format!("{before}{full}{member}:{}{rest}{}", place.line, after.trim_end())
            }
            None if member.is_empty() => joined(&runs),
            None => format!("{before}{}{member}{after}{label}{rest}", last_part(class)),
        }
    }
}

/// What `~` stands for at the start of an argument. A class loses the line that follows it.
pub fn spelled_out(given: &str) -> Cow<'_, str> {
    let Some(short) = given.trim().strip_prefix('~') else { return given.into() };
    if short.starts_with(|c: char| c.is_ascii_uppercase()) && short.contains('\\') {
        let is_line = |c: char| c.is_ascii_digit() || c == ',';
        let name = short.trim_end_matches(is_line).strip_suffix(':').unwrap_or(short);
        format!("{NAMESPACE}{name}").into()
    } else if short.starts_with(|c: char| c.is_ascii_lowercase()) && short.contains('/') {
        format!("{MODULES}{short}").into()
    } else {
        given.into()
    }
}

/// A fact's words, cut around the class that its place is the file of.
struct Named<'a> {
    before: &'a str,
    class: &'a str,
    /// With its `::`, or empty.
    member: &'a str,
    after: &'a str,
}

impl<'a> Named<'a> {
    fn find(words: &'a str, place: &Place) -> Option<Self> {
        static NAME: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?-u)([\w\\/.$-]+)(::\w+)?").expect("the pattern is valid")
        });
        let path = place.file.strip_suffix(".php")?;
        let stem = path.rsplit('/').next()?;
        NAME.captures_iter(words).find_map(|found| {
            let (class, member) = (found.get(1)?, found.get(2).map_or("", |it| it.as_str()));
            let is_meant = match class.as_str() {
                class if last_part(class) != stem => false,
                class if class.contains('\\') => tells_namespace(path, class),
                // Many classes have a name of one word, such as `Collection`.
                _ => !member.is_empty() || stem.matches(char::is_uppercase).count() > 1,
            };
            is_meant.then(|| Self {
                before: &words[..class.start()],
                class: class.as_str(),
                member,
                after: &words[class.end() + member.len()..],
            })
        })
    }
}

fn last_part(class: &str) -> &str {
    class.rsplit('\\').next().unwrap_or(class)
}

/// Whether the path ends in the class's name, but for case, hyphens and the habits of packages.
/// `Acme/Tea/Plugin/Magento/Quote/Model/Quote` has more of a namespace before it, and so does not.
fn tells_namespace(path: &str, class: &str) -> bool {
    let letters = |text: &str| text.replace(['/', '\\', '-'], "");
    let path = letters(&path.replacen("/module-", "/", 1).replacen("/src/", "/", 1));
    let class = letters(class);
    path.split_at_checked(path.len().saturating_sub(class.len())).is_some_and(|(before, end)| {
        end.eq_ignore_ascii_case(&class) && !before.contains(char::is_uppercase)
    })
}

/// The namespaces of Magento's modules, by package. A package's name does not tell their capitals:
/// `module-saas-common` holds `Magento\SaaSCommon`.
#[derive(Default)]
pub struct StockModules(HashMap<String, String>);

impl StockModules {
    pub fn new(components: &Components) -> Self {
        let namespaces = components.modules().filter_map(|module| {
            let package = module.path.strip_prefix(PACKAGES)?;
            let name = module.name.strip_prefix("Magento_")?;
            Some((package.to_owned(), name.to_owned()))
        });
        Self(namespaces.collect())
    }

    /// The class in a file of Magento's modules or framework.
    fn class_in(&self, file: &str) -> Option<String> {
        let (package, inner) =
            file.strip_prefix(PACKAGES)?.strip_suffix(".php")?.split_once('/')?;
        let name = match package {
            "framework" => "Framework",
            "framework-amqp" => r"Framework\Amqp",
            "framework-bulk" => r"Framework\Bulk",
            "framework-message-queue" => r"Framework\MessageQueue",
            _ if package.starts_with("module-") => self.0.get(package)?.as_str(),
            _ => return None,
        };
        let is_class =
            inner.split('/').all(|part| part.starts_with(|c: char| c.is_ascii_uppercase()));
        is_class.then(|| format!(r"{NAMESPACE}{name}\{}", inner.replace('/', r"\")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_keeps_its_namespace_beside_a_path_that_only_ends_like_it() {
        let place = Place::new("app/code/Acme/Tea/Plugin/Magento/Quote/Model/Quote.php", 9);
        let short =
            |fact: &str| Form::Short.render(&Line::new(fact).at(&place), &StockModules::default());
        let other = r"Magento\Quote\Model\Quote::save";
        assert_eq!(short(other), format!("{other} @ {place}"));
        let own = r"Acme\Tea\Plugin\Magento\Quote\Model\Quote::afterSave";
        assert_eq!(short(own), format!("Quote::afterSave @ {place}"));
    }
}
