//! `explain`: works out what a name is, and gives what the other tools know of it.

mod kinds;
mod meanings;
mod references;
mod sections;
mod spellings;
mod ways_in;

use std::mem::discriminant;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::kinds::{Kind, Section};
use self::sections::Asker;
use super::tool_call::{Part, Question};
use crate::answer::{Answer, Page, Paging, Text, clip, spelled_out};
use crate::tool::{Call, Tool};
use magesnap_analysis::resolve::{self, guess};
use magesnap_analysis::{Error, Result, diagnosis};

/// A word may be a table, an indexer and an event at once. Later kinds are only named.
const MAX_PARTS: usize = 5;
const MAX_NAMES: usize = 8;
/// In words. What is longer and has a colon is a line of a log.
const LONGEST_LABEL: usize = 6;
/// An answer of more parts is a first look at each, unless a method's body would be cut for it.
const MAX_WHOLE_PARTS: usize = 2;

pub fn tool() -> Tool {
    let description = "Start here, with all that you want to know in one call: `name` takes up to 8 items with `;` between them, and each gets a short answer. An item is any name (Class::method, class, cron job, event, URL, GraphQL field, table.column, setting, admin label, ACL id, block, template, browser event), a message, file:10-30, or 3 to 6 words to search for. A method comes with its code, the settings and constants it reads, its plugins and what starts it. An item alone gets a longer answer, with all that touches it.";
    Tool::serving("explain", description, run).core()
}

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// A name as code, a URL, the admin or an error spells it, or several with `;` between them.
    /// With `offset` the answer is the rest of the places that name it.
    name: String,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Explanations {
    One(Explanation),
    /// Each name with its explanation, or with the reason why it has none.
    Several(Page<Part>),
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
    #[serde(skip)]
    is_brief: bool,
}

#[derive(Serialize)]
struct Meaning {
    #[serde(rename = "kind")]
    noun: &'static str,
    /// As the tools take it.
    name: String,
}

fn run(shop: &Call<'_>, args: Args) -> Result<Explanations> {
    let names = spellings::listed(&args.name);
    // A line of a log or a message may have a semicolon of its own.
    let is_one = names.len() < 2
        || names[0].contains(": ") && names[0].split(' ').count() > LONGEST_LABEL
        || names.iter().all(|it| it.contains(' '))
            && (args.name.contains(": ") && diagnosis::recognises(&args.name)
                || guess::is_phrase(shop, &args.name)?);
    if is_one {
        return Ok(Explanations::One(explain(shop, &args, false)?));
    }
    if names.len() > MAX_NAMES {
        return Err(Error::invalid(format!("`name` takes at most {MAX_NAMES} names.")));
    }
    let mut parts = Vec::new();
    for name in names {
        shop.check_time()?;
        let args = Args { name: spelled_out(name).into_owned(), paging: Paging::default() };
        parts.push(Part::new(Question::titled(clip(name, 150)), explain(shop, &args, true))?);
    }
    Ok(Explanations::Several(Page::whole(parts)))
}

fn explain(shop: &Call<'_>, args: &Args, is_brief: bool) -> Result<Explanation> {
    let (mut meanings, mut sections, mut suggested) = (Vec::new(), Vec::new(), Vec::new());
    let meant = meanings::find(shop, &args.name, is_brief)?;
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
        Section::Tool(call) | Section::More(call) => {
            (discriminant(section), call.question.to_string())
        }
        _ => (discriminant(section), name.clone()),
    });
    let (mut parts, mut deeper) = (Vec::new(), Vec::new());
    let asker = Asker { shop, paging: args.paging, is_brief };
    for (section, name) in sections {
        match section {
            _ if is_paging && !matches!(section, Section::References) => {}
            Section::Tool(call) | Section::More(call) if parts.len() >= MAX_PARTS => {
                deeper.push(call.question)
            }
            section => parts.extend(asker.parts(section, &name)?),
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
        is_brief,
    })
}

/// Each kind's first call comes before any kind's second.
fn by_rank<T>(ranked: Vec<(usize, T)>) -> impl Iterator<Item = T> {
    ranked.into_iter().sorted_by_key(|(rank, _)| *rank).map(|(_, item)| item)
}

impl Answer for Explanations {
    fn render(&self, out: &mut Text) {
        out.tersely(|out| match self {
            Self::One(explanation) => explanation.render(out),
            Self::Several(page) => out.shared(&page.results, |out, part| part.write(&[], out)),
        });
    }
}

impl Answer for Explanation {
    fn render(&self, out: &mut Text) {
        if self.is_brief {
            return out.shared(&self.page.results, |out, part| part.write_untitled(out));
        }
        let known = self.meanings.iter().map(|it| &*it.name).all_equal_value().ok();
        let (known, parts) = (known.as_slice(), &self.page.results);
        let names = Vec::from_iter(self.meanings.iter().map(|it| &*it.name));
        let is_told =
            self.is_evident && parts.first().is_some_and(|it| it.question.is_about(known));
        let meanings = self.meanings.iter().filter(|_| !is_told);
        for (name, meanings) in &meanings.chunk_by(|meaning| &meaning.name) {
            let nouns = meanings.map(|meaning| meaning.noun).join(", ");
            out.line(format_args!("{}: {nouns}.", clip(name, 150)));
        }
        let deeper = self
            .deeper
            .iter()
            .filter(|_| !known.is_empty())
            .map(|call| call.beyond(known))
            .join("; ");
        out.within(out.room().saturating_sub(deeper.len()), |out| {
            let write = |out: &mut Text| out.shared(parts, |out, part| part.write(&names, out));
            if self.is_first_look { out.briefly(write) } else { write(out) }
        });
        out.list("Deeper:", Some(deeper).filter(|it| !it.is_empty()));
    }
}
