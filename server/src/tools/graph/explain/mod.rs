//! `explain`: works out what a name is, and gives what the other tools know of it.

mod kinds;
mod meanings;
mod references;
mod spellings;
mod ways_in;

use std::mem::discriminant;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::kinds::{Kind, Section};
use super::tool_call::{Part, Question};
use crate::answer::{Answer, AnyAnswer, Page, Paging, Text, clip};
use crate::tool::{Call, Tool};
use magesnap_analysis::{Error, Result, resolve};

/// A word may be a table, an indexer and an event at once. Later kinds are only named.
const MAX_PARTS: usize = 5;
/// An answer of more parts is a first look at each, unless a method's body would be cut for it.
const MAX_WHOLE_PARTS: usize = 2;

pub fn tool() -> Tool {
    let description = "Start here. Any name (class, method, file, event, URL, table, column, attribute, setting or its label, ACL id, topic, template, block, script, module) or message: what it is and all that touches it. A method comes with its code, plugins and callers up to the routes.";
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
    #[serde(skip)]
    is_first_look: bool,
}

#[derive(Serialize)]
struct Meaning {
    #[serde(rename = "kind")]
    noun: &'static str,
    /// As the tools take it.
    name: String,
}

fn run(shop: &Call<'_>, args: Args) -> Result<Explanation> {
    let (mut meanings, mut sections, mut suggested) = (Vec::new(), Vec::new(), Vec::new());
    let meant = meanings::find(shop, &args.name)?;
    let only = meant.iter().exactly_one().ok().filter(|(kind, _)| kind.is_exact);
    let is_evident = only.is_some_and(|(_, name)| name.ends_with(spellings::plain(&args.name)));
    let is_method =
        only.is_some_and(|(kind, _)| kind.parts.iter().any(|it| matches!(it, Section::WaysIn)));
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
                let answer = references::find(shop, &name, args.paging)?;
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
        is_first_look: parts.len() > MAX_WHOLE_PARTS && !is_method,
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

impl Answer for Explanation {
    fn render(&self, out: &mut Text) {
        let known = self.meanings.iter().map(|it| &*it.name).all_equal_value().ok();
        let (known, parts) = (known.as_slice(), &self.page.results);
        let is_told =
            self.is_evident && parts.first().is_some_and(|it| it.question.is_about(known));
        let meanings = self.meanings.iter().filter(|_| !is_told);
        for (name, meanings) in &meanings.chunk_by(|meaning| &meaning.name) {
            let nouns = meanings.map(|meaning| meaning.noun).join(", ");
            out.line(format_args!("{}: {nouns}.", clip(name, 150)));
        }
        let deeper = self.deeper.iter().map(|call| call.beyond(known)).join("; ");
        out.within(out.room().saturating_sub(deeper.len()), |out| {
            let write = |out: &mut Text| out.shared(parts, |out, part| part.write(known, out));
            if self.is_first_look { out.briefly(write) } else { write(out) }
        });
        out.list("Deeper:", Some(deeper).filter(|it| !it.is_empty()));
    }
}
