//! `error_parser`: the cause, the place and the fix of an error message or a stack trace.

mod causes;
mod frames;
pub mod report;

use itertools::Itertools;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::causes::{Case, Diagnosis};
use self::frames::Located;
use super::questions::Part;
use crate::answer::{Answer, Page, Text, clip, counted};
use crate::tool::{Call, InArea, Tool};
use crate::tools::wiring::di::summary;
use magesnap_analysis::{Result, phrases};

const FRAMEWORK: &str = "magento/framework";
const LISTED_SOURCES: usize = 8;
/// The condition that leads to a message stands before it.
const LINES_BEFORE: u32 = 6;

pub fn tool() -> Tool {
    let description =
        "Cause, place and fix for an error message or stack trace, and the line that raises it.";
    Tool::serving("error_parser", description, run).core()
}

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// A message, a line of a log, or a whole stack trace, as it was shown.
    #[schemars(length(max = 200_000))]
    error: String,
    #[serde(flatten)]
    area: InArea,
}

#[derive(Serialize)]
struct Parsed {
    /// The kind of error, if it is a known one.
    #[serde(flatten)]
    page: Page<Diagnosis>,
    /// The lines that emit the message, the likeliest first.
    sources: Vec<Source>,
    excerpt: Option<Excerpt>,
    area: Area,
    frames: Vec<Located>,
    related: Vec<Part>,
}

#[derive(Serialize)]
struct Source {
    phrase: String,
    thrown: bool,
    /// Whether its class is in the trace.
    on_trace: bool,
    /// How the configuration uses its class.
    wiring: Vec<String>,
    #[serde(flatten)]
    at: Located,
}

#[derive(Serialize)]
struct Excerpt {
    #[serde(flatten)]
    place: Place,
    /// They end with the place's own.
    lines: Vec<String>,
}

/// Whether `text` is an error of a known kind or has frames, so that this tool has most to say.
pub fn recognises(text: &str) -> bool {
    let report = report::read(text);
    causes::is_known(&report.message) || report.frames.len() > 1
}

fn run(shop: &Call<'_>, args: Args) -> Result<Parsed> {
    let report = report::read(&args.error);
    let area = args.area.area.or_else(|| frames::area_of(&report)).unwrap_or(Area::Global);
    let frames = frames::locate_all(shop, &report, area)?;
    let places: Vec<_> =
        report.locations.iter().map(|it| frames::place_of(shop, it)).try_collect()?;
    let origin = places.into_iter().flatten().next_back();
    let case = Case { shop, report: &report, frames: &frames, origin: origin.as_ref(), area };
    let diagnosis = causes::diagnose(&case)?;
    let mut sources = sources(&case)?;
    let shown = match &diagnosis {
        // A known error is raised by the framework, whose line tells nothing new.
        Some(diagnosis) if !diagnosis.is_vague => {
            sources.retain(|source| source.on_trace);
            let file =
                origin.as_ref().map(|it| shop.snapshot.file(&it.file)).transpose()?.flatten();
            origin
                .filter(|_| file.is_some_and(|it| it.class.component.as_deref() != Some(FRAMEWORK)))
        }
        _ => origin.or_else(|| sources.first()?.at.place.clone()),
    };
    let questions = diagnosis.iter().flat_map(|diagnosis| &diagnosis.questions);
    Ok(Parsed {
        related: questions.map(|question| question.ask(shop)).flatten_ok().try_collect()?,
        excerpt: shown.map(|place| excerpt(shop, place)).transpose()?,
        page: Page::whole(Vec::from_iter(diagnosis)),
        sources,
        area,
        frames,
    })
}

fn sources(case: &Case<'_>) -> Result<Vec<Source>> {
    const MOST_WEIGHED: usize = 100;
    let mut sources = Vec::new();
    let emitters = phrases::emitters(case.shop, &case.report.message)?;
    for (phrase, site) in emitters.into_iter().take(MOST_WEIGHED) {
        let mut places = case.frames.iter().filter_map(|it| it.place.as_ref()).chain(case.origin);
        let is_in_file = places.any(|place| place.file == site.place.file);
        let at = frames::at(case.shop, site.place)?;
        let has_class = |frame: &Located| at.class.is_some() && frame.class == at.class;
        let on_trace = is_in_file || case.frames.iter().any(has_class);
        sources.push(Source { phrase, thrown: site.is_thrown, on_trace, wiring: Vec::new(), at });
    }
    sources.sort_by_key(|source| !source.on_trace);
    for source in sources.iter_mut().take(LISTED_SOURCES).unique_by(|it| it.at.class.clone()) {
        let wiring = source.at.class.as_ref().map(|class| summary::phrases(case.shop, class));
        source.wiring = wiring.transpose()?.unwrap_or_default();
    }
    Ok(sources)
}

fn excerpt(shop: &Call<'_>, place: Place) -> Result<Excerpt> {
    let text =
        shop.snapshot.file(&place.file)?.map(|it| it.text()).transpose()?.unwrap_or_default();
    let lines = text.lines().take(place.line as usize);
    let lines = lines.skip(place.line.saturating_sub(LINES_BEFORE + 1) as usize);
    Ok(Excerpt { lines: lines.map(|line| clip(line, 160).into_owned()).collect(), place })
}

impl Answer for Parsed {
    fn render(&self, out: &mut Text) {
        self.page.results.iter().for_each(|diagnosis| diagnosis.write(out));
        if self.page.total == 0 && self.sources.is_empty() {
            out.line(
                "It is no known kind of error, and no code here has that text. It may come from PHP, \
                 a service or the database; find_translation and grep look for parts of it.",
            );
        }
        out.within(out.room() * 2 / 3, |out| self.write_sources(out));
        if let Some(Excerpt { place, lines }) = &self.excerpt {
            out.heading(format_args!("The code @ {place}"));
            out.cite(&place.file);
            let numbers = place.line + 1 - lines.len() as u32..;
            numbers.zip(lines).for_each(|(number, line)| out.line(format_args!("{number} {line}")));
        }
        let share = if self.related.is_empty() { out.room() } else { out.room() / 2 };
        out.within(share, |out| {
            let heading = "Frames, in the order given (* is not Magento's own code):";
            out.section(heading, &self.frames, |out, frame| frame.write(out));
        });
        out.shared(&self.related, |out, part| part.write(out));
    }
}

impl Parsed {
    fn write_sources(&self, out: &mut Text) {
        if self.sources.is_empty() {
            return;
        }
        out.line(format_args!("The text comes from {}:", counted(self.sources.len(), "line")));
        let mut previous = String::new();
        out.some(&self.sources, LISTED_SOURCES, |out, source| {
            let Source { phrase, thrown, on_trace, wiring, at } = source;
            if previous != *phrase {
                out.line(format_args!("\"{}\"", clip(phrase, 200)));
                previous.clone_from(phrase);
            }
            let verb = if *thrown { "thrown by" } else { "in" };
            let mark = if *on_trace { ", whose class is on the trace" } else { "" };
            out.nested(|out| {
                at.place
                    .iter()
                    .for_each(|it| out.fact(format_args!("{verb} {}{mark}", at.name()), it));
                if !wiring.is_empty() {
                    out.nested(|out| out.line(wiring.join("; ")));
                }
            });
        });
        if self.sources.len() > 1 && self.frames.is_empty() {
            out.line(
                "explain Class::method shows how each is reached, and if a plugin cuts it off.",
            );
        }
    }
}
