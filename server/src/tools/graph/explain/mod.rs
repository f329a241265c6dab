//! `explain`: works out what a name is, and gives what the other tools know of it.

mod kinds;
mod spellings;
mod ways_in;

use std::mem::discriminant;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::kinds::{Kind, Section};
use super::tool_call::{Part, Question};
use crate::answer::{Answer, AnyAnswer, Group, Groups, Page, Paging, Reference, Text, clip};
use crate::tool::{Call, Tool};
use magesnap_analysis::resolve::{self, guess};
use magesnap_analysis::uses::{self, Uses, scripts};
use magesnap_analysis::{Error, Result, Shop, Symbol, diagnosis};

/// A word may be a table, an indexer and an event at once. Later kinds are only named.
const MAX_PARTS: usize = 5;
/// An answer of more parts is a first look at each.
const MAX_WHOLE_PARTS: usize = 2;

pub fn tool() -> Tool {
    let description = "Start here. Any name (class, method, file, event, URL, table, column, attribute, setting or its label, ACL id, topic, template, block, script, module) or message: what it is and all that touches it. A method comes with its body, plugins and callers up to the routes.";
    Tool::serving("explain", description, run).core()
}

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// A name as code, a URL, the admin or an error spells it. With `offset` the answer is the rest
    /// of the places that name it.
    name: String,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct Explanation {
    /// The answers of other tools.
    #[serde(flatten)]
    page: Page<Part>,
    meanings: Vec<Meaning>,
    /// The calls that go deeper.
    deeper: Vec<Question>,
    /// Whether the parts leave no doubt of what the name was taken for.
    #[serde(skip)]
    is_evident: bool,
}

#[derive(Serialize)]
struct Meaning {
    #[serde(rename = "kind")]
    noun: &'static str,
    /// As the tools take it.
    name: String,
}

/// A name, with what to ask about it.
type Meant = (Kind, String);

fn run(shop: &Call<'_>, args: Args) -> Result<Explanation> {
    let (mut meanings, mut sections, mut suggested) = (Vec::new(), Vec::new(), Vec::new());
    let meant = meanings_of(shop, &args.name)?;
    let is_evident = matches!(&meant[..], [(kind, name)]
        if kind.is_exact && name.ends_with(spellings::plain(&args.name)));
    for (Kind { noun, parts, deeper, .. }, name) in meant {
        sections.extend(parts.into_iter().map(|part| (part, name.clone())).enumerate());
        suggested.extend(deeper.into_iter().map(|call| call.question).enumerate());
        meanings.push(Meaning { noun, name });
    }
    let is_paging = args.paging.offset.is_some_and(|offset| offset > 0);
    let sections = by_rank(sections).unique_by(|(section, name)| match section {
        Section::Tool(call) => (discriminant(section), call.question.to_string()),
        _ => (discriminant(section), name.clone()),
    });
    let (mut parts, mut deeper) = (Vec::new(), Vec::new());
    for (section, name) in sections {
        let own =
            |title, answer: Box<dyn AnyAnswer>| Part { question: Question::titled(title), answer };
        match section {
            Section::References => {
                let answer = references(shop, &name, args.paging)?;
                parts.extend(
                    (!answer.is_empty()).then(|| own("Where it is named", Box::new(answer))),
                );
            }
            _ if is_paging => {}
            Section::WaysIn => {
                let (class, method) = name.split_once("::").unwrap_or_default();
                let answer = ways_in::find(shop, class, method)?;
                parts.extend(answer.map(|it| own("How it is reached", Box::new(it))));
            }
            Section::Tool(call) if parts.len() < MAX_PARTS => parts.extend(call.ask(shop)?),
            Section::Tool(call) => deeper.push(call.question),
        }
    }
    if parts.is_empty() && is_paging && !meanings.is_empty() {
        return Err(Error::invalid(
            "This answer has no list of its own to page. Pass `offset` to the call in the heading \
             of the part that was cut.",
        ));
    }
    if parts.is_empty() {
        return Err(resolve::unknown(shop, spellings::plain(&args.name))?);
    }
    deeper.extend(by_rank(suggested));
    deeper.retain(|call| parts.iter().all(|part| part.question != *call));
    Ok(Explanation {
        page: Page::whole(parts),
        deeper: deeper.into_iter().unique().collect(),
        meanings,
        is_evident,
    })
}

/// Each kind's first call comes before any kind's second.
fn by_rank<T>(ranked: Vec<(usize, T)>) -> impl Iterator<Item = T> {
    ranked.into_iter().sorted_by_key(|(rank, _)| *rank).map(|(_, item)| item)
}

/// All that the text is the exact name of, else the first guess, else the same for a name in it.
fn meanings_of(shop: &Call<'_>, given: &str) -> Result<Vec<Meant>> {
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

/// Every reference to `name`, whatever it stands for, by the kind of file that holds it. The start of
/// a path stands for the paths below it too.
fn references(shop: &Shop<'_>, name: &str, paging: Paging) -> Result<Groups> {
    const CODE: Group = Group::new(0, "code", "Named in PHP").listing(12);
    const XML: Group = Group::new(1, "xml", "Named in XML").listing(12);
    const SCRIPTS: Group = Group::new(2, "script", "Quoted in scripts and HTML");
    const HOLDERS: Group = Group::new(3, "declaration", "Held by");

    let mut all = Vec::new();
    for path in [name].into_iter().chain(uses::paths_below(shop, name)?.iter().map(String::as_str))
    {
        let uses = Uses::read(shop, path, |site| Ok(Reference::from(site)))?;
        let found = (uses.php.into_iter().map(|found| (CODE, found)))
            .chain(uses.xml.iter().map(|found| (XML, found.into())))
            .chain(scripts::quoting(shop, path)?.into_iter().map(|found| (SCRIPTS, found.into())))
            .chain(uses.declarations.iter().map(|found| (HOLDERS, found.into())));
        let mark = if path == name { String::new() } else { format!(" ({path})") };
        all.extend(found.map(|(group, it)| (group, Reference { usage: it.usage + &mark, ..it })));
    }
    let mut groups = Groups::new(shop, all, paging)?;
    groups.is_supplement = true;
    Ok(groups)
}

impl Answer for Explanation {
    fn render(&self, out: &mut Text) {
        let meanings = self.meanings.iter().filter(|_| !self.is_evident);
        for (name, meanings) in &meanings.chunk_by(|meaning| &meaning.name) {
            let nouns = meanings.map(|meaning| meaning.noun).join(", ");
            out.line(format_args!("{}: {nouns}.", clip(name, 150)));
        }
        let known = self.meanings.iter().map(|it| &*it.name).all_equal_value().ok();
        let (known, parts) = (known.as_slice(), &self.page.results);
        let deeper = self.deeper.iter().map(|call| call.beyond(known)).join("; ");
        out.within(out.room().saturating_sub(deeper.len()), |out| {
            let write = |out: &mut Text| out.shared(parts, |out, part| part.write(known, out));
            if parts.len() > MAX_WHOLE_PARTS { out.briefly(write) } else { write(out) }
        });
        out.list("Deeper:", Some(deeper).filter(|it| !it.is_empty()));
    }
}
