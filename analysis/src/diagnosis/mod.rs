//! The cause and the place of an error message or a stack trace.

mod case;
mod causes;
mod frames;
pub mod report;

use itertools::Itertools;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use serde::Serialize;

use self::case::Case;
pub use self::case::{Diagnosis, Fact, LISTED_FACTS, Question};
pub use self::frames::Located;
use crate::{Result, Shop, clip, phrases};

const FRAMEWORK: &str = "magento/framework";
/// The condition that leads to a message stands before it.
const LINES_BEFORE: u32 = 6;

pub struct Explained {
    /// The kind of error, if it is a known one.
    pub diagnosis: Option<Diagnosis>,
    /// The lines that emit the message, the likeliest first.
    pub sources: Vec<Emitter>,
    pub excerpt: Option<Excerpt>,
    pub area: Area,
    pub frames: Vec<Located>,
}

#[derive(Serialize)]
pub struct Emitter {
    pub phrase: String,
    pub thrown: bool,
    /// Whether its class is in the trace.
    pub on_trace: bool,
    /// How the configuration uses its class, in the words of whoever shows it.
    pub wiring: Vec<String>,
    #[serde(flatten)]
    pub at: Located,
}

#[derive(Serialize)]
pub struct Excerpt {
    #[serde(flatten)]
    pub place: Place,
    /// They end with the place's own.
    pub lines: Vec<String>,
}

/// Whether `text` is an error of a known kind or has frames.
pub fn recognises(text: &str) -> bool {
    let report = report::read(text);
    causes::is_known(&report.message) || report.frames.len() > 1
}

pub fn explain(shop: &Shop<'_>, error: &str, area: Option<Area>) -> Result<Explained> {
    let report = report::read(error);
    let area = area.or_else(|| frames::area_of(&report)).unwrap_or(Area::Global);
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
    let excerpt = shown.map(|place| excerpt(shop, place)).transpose()?;
    Ok(Explained { diagnosis, sources, excerpt, area, frames })
}

fn sources(case: &Case<'_>) -> Result<Vec<Emitter>> {
    const MAX_WEIGHED: usize = 100;
    let mut sources = Vec::new();
    let emitters = phrases::emitters(case.shop, &case.report.message)?;
    for (phrase, site) in emitters.into_iter().take(MAX_WEIGHED) {
        let mut places = case.frames.iter().filter_map(|it| it.place.as_ref()).chain(case.origin);
        let is_in_file = places.any(|place| place.file == site.place.file);
        let at = frames::at(case.shop, site.place)?;
        let has_class = |frame: &Located| at.class.is_some() && frame.class == at.class;
        let on_trace = is_in_file || case.frames.iter().any(has_class);
        sources.push(Emitter { phrase, thrown: site.is_thrown, on_trace, wiring: Vec::new(), at });
    }
    sources.sort_by_key(|source| !source.on_trace);
    Ok(sources)
}

fn excerpt(shop: &Shop<'_>, place: Place) -> Result<Excerpt> {
    let text =
        shop.snapshot.file(&place.file)?.map(|it| it.text()).transpose()?.unwrap_or_default();
    let lines = text.lines().take(place.line as usize);
    let lines = lines.skip(place.line.saturating_sub(LINES_BEFORE + 1) as usize);
    Ok(Excerpt { lines: lines.map(|line| clip(line, 160).into_owned()).collect(), place })
}
