//! `explain`: works out what a name is, and gives what the other tools know of it.

mod guess;
mod kinds;
mod recognise;
mod spellings;
mod ways_in;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::kinds::{GUESSES, KINDS, Kind, REFERENCES, WAYS_IN, WORDS};
use super::questions::{Part, Question};
use crate::answer::{Answer, AnyAnswer, Page, Paging, Text, clip};
use crate::references;
use crate::service::Call;
use crate::tool::Tool;
use magesnap_analysis::{Error, Result, near, routing};

/// A word may be a table, an indexer and an event at once. Later kinds are only named.
const MOST_PARTS: usize = 5;

pub fn tool() -> Tool {
    let description = "Start here. Any name (class, method, file, event, URL, table, column, attribute, setting or its label, ACL id, topic, template, block, script, module) or message: what it is and all that touches it.";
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
    deeper: Vec<String>,
}

#[derive(Serialize)]
struct Meaning {
    #[serde(rename = "kind")]
    noun: &'static str,
    /// As the tools take it.
    name: String,
    #[serde(skip)]
    row: &'static Kind,
}

fn run(shop: &Call<'_>, args: Args) -> Result<Explanation> {
    let meanings = meanings_of(shop, &args.name)?;
    let (mut parts, mut deeper) = (Vec::new(), Vec::new());
    // Each kind's first call comes before any kind's second.
    let rows = |list: fn(&Kind) -> &'static [&'static str]| {
        let rows = meanings
            .iter()
            .flat_map(|it| list(it.row).iter().map(|row| (*row, &*it.name)).enumerate());
        rows.sorted_by_key(|(rank, _)| *rank).map(|(_, row)| row).unique()
    };
    let is_paging = args.paging.offset.is_some_and(|offset| offset > 0);
    for (row, name) in rows(|kind| kind.parts).filter(|(row, _)| !is_paging || *row == REFERENCES) {
        let own = |answer: Box<dyn AnyAnswer>| Part { question: row.to_owned(), answer };
        if row == REFERENCES {
            let answer = references::to(shop, name, args.paging)?;
            parts.extend((!answer.is_empty()).then(|| own(Box::new(answer))));
        } else if let (WAYS_IN, Some((class, method))) = (row, name.split_once("::")) {
            parts.extend(ways_in::of(shop, class, method)?.map(|answer| own(Box::new(answer))));
        } else if parts.len() < MOST_PARTS {
            parts.extend(question(row, name).ask(shop)?);
        } else {
            deeper.push(question(row, name).to_string());
        }
    }
    if parts.is_empty() && is_paging && !meanings.is_empty() {
        return Err(Error::invalid(
            "This answer has no list of its own to page. Pass `offset` to the call in the heading \
             of the part that was cut.",
        ));
    }
    if parts.is_empty() {
        return Err(unknown(shop, &args.name)?);
    }
    deeper.extend(rows(|kind| kind.deeper).map(|(row, name)| question(row, name).to_string()));
    deeper.retain(|call| parts.iter().all(|part| part.question != *call));
    Ok(Explanation {
        page: Page::whole(parts),
        deeper: deeper.into_iter().unique().collect(),
        meanings,
    })
}

/// All that the text is the exact name of, else the first guess, else the same for a name in it.
fn meanings_of(shop: &Call<'_>, given: &str) -> Result<Vec<Meaning>> {
    let text = spellings::plain(given);
    if text.is_empty() {
        return Err(Error::invalid(
            "`name` is empty. Give a class, a path, a table or any other name.",
        ));
    }
    for name in [text].into_iter().chain(spellings::names_in(text)) {
        let found = meanings_of_name(shop, &spellings::meant_by(shop, name)?)?;
        if !found.is_empty() {
            return Ok(found);
        }
    }
    recognised(shop, text, &[WORDS]).collect()
}

/// A constant stands for its value. A plain word such as `new` may be a name by mere chance, so then
/// the constant itself comes first, and nothing is guessed.
fn meanings_of_name(shop: &Call<'_>, name: &str) -> Result<Vec<Meaning>> {
    let value = spellings::constant(shop, name)?.and_then(|constant| constant.value);
    if let Some(word) = value.as_ref().filter(|it| it.chars().all(char::is_alphanumeric)) {
        return recognised(shop, name, KINDS).chain(recognised(shop, word, KINDS)).collect();
    }
    let name = value.as_deref().unwrap_or(name);
    let found = recognised(shop, name, KINDS).collect::<Result<Vec<_>>>()?;
    if found.is_empty() { recognised(shop, name, GUESSES).take(1).collect() } else { Ok(found) }
}

fn recognised(
    shop: &Call<'_>,
    name: &str,
    kinds: &'static [Kind],
) -> impl Iterator<Item = Result<Meaning>> {
    kinds.iter().filter_map(move |row| {
        let name = (row.recognise)(shop, name).transpose()?;
        Some(name.map(|name| Meaning { noun: row.noun, name, row }))
    })
}

/// The row is split before the name goes in, so whatever the name holds stays one value.
fn question(row: &'static str, name: &str) -> Question {
    let (class, method) = name.rsplit_once("::").unwrap_or((name, ""));
    let mut words = row.split(' ');
    let tool = words.next().unwrap_or_default();
    let args = words.filter_map(|word| word.split_once('=')).map(|(key, value)| match value {
        "{class}" => (key, class.to_owned()),
        other if other.contains("{method}") => (key, other.replace("{method}", method)),
        other => (key, other.replace("{}", name)),
    });
    let args = args.collect_vec();
    Question::new(tool, &args.iter().map(|(key, value)| (*key, value.as_str())).collect_vec())
}

/// The error for a name that is nothing, with the classes and the other names that are closest.
fn unknown(shop: &Call<'_>, given: &str) -> Result<Error> {
    let name = spellings::plain(given);
    let mut near = near::matches(name, guess::known_names(shop)?);
    if routing::is_api_url(name) {
        near.extend(routing::near_api_urls(shop, name)?);
    }
    if recognise::may_be_class(name)
        && let Error::Unknown { near: classes, .. } =
            magesnap_analysis::classes::unknown(shop, name)
    {
        near.extend(classes.into_iter().take(3));
    }
    Ok(Error::Unknown { kind: "name", name: name.to_owned(), near })
}

impl Answer for Explanation {
    fn render(&self, out: &mut Text) {
        for (name, meanings) in &self.meanings.iter().chunk_by(|meaning| &meaning.name) {
            let nouns = meanings.map(|meaning| meaning.noun).join(", ");
            out.line(format_args!("{}: {nouns}.", clip(name, 150)));
        }
        if !self.deeper.is_empty() {
            out.line(format_args!("Deeper: {}", self.deeper.join("; ")));
        }
        out.shared(&self.page.results, |out, part| part.write(out));
    }
}
