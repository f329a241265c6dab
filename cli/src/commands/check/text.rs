//! Findings for people: a line each, or with their source as rustc shows it.

use std::io;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};
use anyhow::Result;
use itertools::Itertools;
use magesnap_check::{Baseline, Finding, Severity};
use magesnap_server::answer::{abridged, counted};
use magesnap_server::tools::wiring::validate_config::{advice, summary};

use super::judged::Judged;

const NAMED_CONSEQUENCES: usize = 3;

/// The form that compilers use, which editors and terminals make a link of.
pub fn lines(judged: &Judged) -> String {
    let lines = judged.shown.iter().map(|finding @ Finding { severity, place, rule, .. }| {
        one_line(&format!("{place}: {severity}[{rule}]: {}", advice(finding)))
    });
    lines.chain([closing(judged)]).join("\n")
}

pub fn with_source(judged: &Judged) -> Result<String> {
    let renderer = match AutoStream::choice(&io::stdout()) {
        ColorChoice::Never => Renderer::plain(),
        _ => Renderer::styled(),
    };
    let mut parts = Vec::new();
    for in_file in judged.shown.chunk_by(|a, b| a.place.file == b.place.file) {
        let text = harmless(&judged.text(&in_file[0].place.file)?);
        parts.extend(in_file.iter().map(|finding| renderer.render(&[group(finding, &text)])));
    }
    parts.push(closing(judged));
    Ok(parts.join("\n\n"))
}

fn group<'a>(finding: &'a Finding, text: &'a str) -> Group<'a> {
    let Finding { severity, place, region, rule, message, fix, consequences, .. } = finding;
    let level = match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let (title, path) = (level.primary_title(one_line(message)).id(rule), one_line(&place.file));
    let excerpt = place.span.and_then(|span| lines_around(text, span.range()));
    let group = match excerpt.zip(*region) {
        Some(((lines, span), region)) => title.element(
            Snippet::source(lines)
                .line_start(region.start.line)
                .path(path)
                .annotation(AnnotationKind::Primary.span(span)),
        ),
        None => title.element(Origin::path(path).line(place.line as usize)),
    };
    let places = abridged(consequences, NAMED_CONSEQUENCES);
    let note = (!places.is_empty()).then(|| Level::NOTE.message(one_line(&format!("at {places}"))));
    group.elements(note).elements(fix.iter().map(|fix| Level::HELP.message(one_line(&fix.title))))
}

/// The whole lines that hold `span`, and its place in them.
fn lines_around(text: &str, span: Range<usize>) -> Option<(&str, Range<usize>)> {
    text.get(span.clone())?;
    let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    let end = text[span.end..].find('\n').map_or(text.len(), |at| span.end + at);
    Some((&text[start..end], span.start - start..span.end - start))
}

/// Without what could drive a terminal, and with every other byte in its place.
fn harmless(text: &str) -> String {
    let is_harmful = |c: &char| c.is_control() && !['\n', '\t'].contains(c);
    let shown = |c: char| {
        if is_harmful(&c) {
            std::iter::repeat_n(' ', c.len_utf8())
        } else {
            std::iter::repeat_n(c, 1)
        }
    };
    text.chars().flat_map(shown).collect()
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn closing(judged @ Judged { shown, hidden, accepted, since, .. }: &Judged) -> String {
    let mut closing = summary(shown);
    closing += &match (since, hidden.len()) {
        (Some(revision), _) => format!(" since {revision}."),
        (None, 0) => ".".to_owned(),
        (None, hidden) => format!(
            " in the shop's own code. Its dependencies have {}; --all lists them.",
            counted(hidden, "finding")
        ),
    };
    if *accepted > 0 {
        closing += &format!(" {} accepts {}.", Baseline::FILE, counted(*accepted, "finding"));
    }
    if !judged.has_run_rules() {
        closing += " The snapshot is too old for most rules; index the shop again.";
    }
    closing
}
