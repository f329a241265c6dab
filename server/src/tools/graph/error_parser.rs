//! `error_parser`: the cause, the place and the fix of an error message or a stack trace.

use itertools::Itertools;
use magesnap_format::records::file::Area;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::data::{find_table_usage, trace_data_flow};
use super::tool_call::{Part, ToolCall, call};
use crate::answer::{Answer, Page, Render, Text, clip, counted};
use crate::tool::{Call, InArea, Tool};
use crate::tools::storefront::{find_block, find_template};
use crate::tools::text::excerpt;
use crate::tools::wiring::di::trace_dependency::{self, Direction};
use crate::tools::wiring::di::{find_di_wiring, find_implementors, find_plugin, summary};
use crate::tools::wiring::validate_config;
use magesnap_analysis::Result;
use magesnap_analysis::diagnosis::{
    self, Diagnosis, Emitter, Excerpt, Explained, Fact, LISTED_FACTS, Located, Question,
};
use magesnap_analysis::settings::{self, Read};

const LISTED_SOURCES: usize = 8;
const FEW_SOURCES: usize = 3;

pub fn tool() -> Tool {
    let description =
        "Cause, place and fix for an error message or stack trace, and the line that raises it.";
    Tool::serving("error_parser", description, run).core()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// A message, a line of a log, or a whole stack trace, as it was shown.
    #[schemars(length(max = 200_000))]
    pub error: String,
    #[serde(flatten)]
    pub area: InArea,
}

#[derive(Serialize)]
pub struct Parsed {
    /// The kind of error, if it is a known one.
    #[serde(flatten)]
    page: Page<Diagnosis>,
    /// The lines that emit the message, the likeliest first.
    sources: Vec<Emitter>,
    excerpt: Option<Excerpt>,
    area: Area,
    frames: Vec<Located>,
    related: Vec<Part>,
    /// Those that the methods of a few sources read.
    #[serde(skip)]
    settings: Vec<Vec<Read>>,
}

pub fn run(shop: &Call<'_>, args: Args) -> Result<Parsed> {
    let Explained { diagnosis, mut sources, excerpt, area, frames } =
        diagnosis::explain(shop, &args.error, args.area.area)?;
    for source in sources.iter_mut().take(LISTED_SOURCES).unique_by(|it| it.at.class.clone()) {
        let wiring = source.at.class.as_ref().map(|class| summary::phrases(shop, class));
        source.wiring = wiring.transpose()?.unwrap_or_default();
    }
    let questions = diagnosis.iter().flat_map(|diagnosis| &diagnosis.questions);
    let related = questions.map(|it| call_for(it).ask(shop)).flatten_ok().try_collect()?;
    let few = sources.iter().filter(|_| sources.len() <= FEW_SOURCES && frames.is_empty());
    let read = |it: &Emitter| {
        it.at.place.as_ref().map_or(Ok(Vec::new()), |at| settings::read_around(shop, at))
    };
    Ok(Parsed {
        settings: few.map(read).try_collect()?,
        page: Page::whole(Vec::from_iter(diagnosis)),
        sources,
        excerpt,
        area,
        frames,
        related,
    })
}

#[rustfmt::skip]
fn call_for(question: &Question) -> ToolCall {
    match question {
        Question::Dependencies(class) => call!(trace_dependency { class_name: class }),
        Question::Dependents(class) => call!(trace_dependency { class_name: class, direction: Direction::Dependents }),
        Question::Implementors(name) => call!(find_implementors { interface_name: name }),
        Question::Wiring(class, area) => call!(find_di_wiring { class_name: class, area: InArea { area: Some(*area) } }),
        Question::Plugins(class, method) => call!(find_plugin { target_class: class, target_method: method }),
        Question::Table(name) => call!(find_table_usage { table_name: name }),
        Question::Column(name) => call!(trace_data_flow { attribute_key: name }),
        Question::Template(id) => call!(find_template { query: id }),
        Question::Block(name) => call!(find_block { query: name }),
        Question::Findings(path) => call!(validate_config { path: path }),
    }
}

impl Answer for Parsed {
    fn render(&self, out: &mut Text) {
        self.page.results.iter().for_each(|diagnosis| write_diagnosis(diagnosis, out));
        if self.page.total == 0 && self.sources.is_empty() {
            out.line(
                "It is no known kind of error, and no code here has that text. It may come from PHP, \
                 a service or the database; find_translation and grep look for parts of it.",
            );
        }
        out.within(out.room() * 2 / 3, |out| self.write_sources(out));
        if let Some(Excerpt { place, lines }) = &self.excerpt {
            out.headline("The code", place);
            let end_line = place.line as usize;
            let (start_line, text) = (end_line + 1 - lines.len(), lines.join("\n"));
            excerpt::Excerpt { start_line, end_line, text, file: place.file.clone() }
                .render_compact(out);
        }
        let share = if self.related.is_empty() { out.room() } else { out.room() / 2 };
        out.within(share, |out| {
            let heading = "Frames (* is not Magento's own code):";
            out.section(heading, &self.frames, |out, frame| write_frame(frame, out));
        });
        out.shared(&self.related, |out, part| part.write(&[], out));
    }
}

impl Parsed {
    fn write_sources(&self, out: &mut Text) {
        if self.sources.is_empty() {
            return;
        }
        out.line(format_args!("The text comes from {}:", counted(self.sources.len(), "line")));
        let (mut previous, mut settings) = (String::new(), self.settings.iter());
        out.some(&self.sources, LISTED_SOURCES, |out, source| {
            let Emitter { phrase, thrown, on_trace, wiring, at } = source;
            if previous != *phrase {
                out.line(format_args!("\"{}\"", clip(phrase, 200)));
                previous.clone_from(phrase);
            }
            let verb = if *thrown { "thrown by" } else { "in" };
            let mark = if *on_trace { ", whose class is on the trace" } else { "" };
            out.nested(|out| {
                out.fact_or_line(format_args!("{verb} {}{mark}", at.name()), at.place.as_ref());
                if !wiring.is_empty() && !on_trace {
                    out.nested(|out| out.line(wiring.join("; ")));
                }
                out.nested(|out| settings.next().into_iter().for_each(|it| it.write(out)));
            });
        });
        if self.sources.len() > 1 && self.frames.is_empty() && !out.is_terse() {
            out.line(
                "explain Class::method shows how each is reached, and if a plugin cuts it off.",
            );
        }
    }
}

fn write_diagnosis(diagnosis: &Diagnosis, out: &mut Text) {
    out.line(format_args!("Cause ({}): {}", diagnosis.kind, diagnosis.cause));
    out.nested(|out| {
        out.some(&diagnosis.facts, LISTED_FACTS, |out, Fact { text, place }| {
            out.fact_or_line(text, place.as_ref());
        });
    });
    out.line(format_args!("Fix: {}", diagnosis.fix));
}

fn write_frame(frame: &Located, out: &mut Text) {
    let mark = if frame.core { "" } else { "* " };
    match &frame.place {
        Some(place) => out.fact(format_args!("{mark}{}", frame.name()), place),
        None => out.line(format_args!("{mark}{} (not in the snapshot)", frame.name())),
    }
    out.nested(|out| frame.notes.iter().for_each(|note| out.line(note)));
}
