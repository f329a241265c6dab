//! The phrases that a file shows or translates. Their facts have lines, and the text gives the bytes.

use magesnap_format::records::dictionary::DICTIONARIES;
use magesnap_format::records::facts::PHRASES;
use magesnap_format::records::file::FileKind;
use magesnap_format::records::phrase::PhraseKind;
use magesnap_format::records::place::Span;
use magesnap_format::records::spelling::NameRole;

use super::occurrence::{Form, Occurrence};
use super::open_file::OpenFile;
use crate::{IdKind, Result, Symbol};

/// How far below the line of its call a phrase may start.
const MAX_LINES: usize = 3;
/// The ways in which PHP, JavaScript, CSV and XML escape a phrase.
const ESCAPES: [(&str, &str); 4] = [("'", r"\'"), ("\"", "\\\""), ("\"", "\"\""), ("&", "&amp;")];

/// A phrase that code joins from parts, or takes from a constant, is not written at its call.
pub fn read<'a>(open: &OpenFile<'a, '_>) -> Result<Vec<Occurrence<'a>>> {
    let shown =
        open.file.facts(&PHRASES)?.into_iter().filter(|it| it.kind != PhraseKind::Untranslated);
    let mut phrases = Vec::from_iter(shown.map(|it| (it.text, it.line, NameRole::String)));
    if open.file.class.kind == FileKind::Translation {
        let locale = open.file.name().trim_end_matches(".csv");
        let dictionaries = open.shop.snapshot.get(&DICTIONARIES, locale)?.into_iter().flatten();
        let rows = dictionaries.filter(|it| it.file == open.file.path).flat_map(|it| it.rows);
        phrases.extend(rows.map(|row| (row.phrase, row.line, NameRole::Declaration)));
    }
    let (mut found, mut last_end) = (Vec::new(), (0, 0));
    for (phrase, line, role) in
        phrases.into_iter().filter(|it| !it.0.is_empty() && open.wants(&it.0))
    {
        let after = if last_end.0 == line { last_end.1 } else { 0 };
        let located = match locate(open, &phrase, line, after)? {
            None => locate(open, &phrase, line, 0)?,
            located => located,
        };
        let Some((span, form)) = located else { continue };
        last_end = (line, span.end as usize);
        let symbol = Symbol::Id(IdKind::Phrase, phrase);
        found.push(open.occurrence(symbol, span, open.line_at(span)?, role).written(form));
    }
    Ok(found)
}

/// Where `phrase` stands between quotes, tags or commas, from a line on and not before `after`.
fn locate(
    open: &OpenFile<'_, '_>,
    phrase: &str,
    line: u32,
    after: usize,
) -> Result<Option<(Span, Form)>> {
    let (text, starts) = (open.text()?, open.line_starts()?);
    let line_start =
        |line: usize| starts.get(line.saturating_sub(1)).copied().unwrap_or(text.len());
    let start = line_start(line as usize).max(after);
    let end = line_start(line as usize + MAX_LINES + phrase.lines().count());
    let escaped =
        ESCAPES.iter().map(|(plain, escaped)| (phrase.replace(plain, escaped), Form::Other));
    Ok([(phrase.to_owned(), Form::Whole)].into_iter().chain(escaped).find_map(|(written, form)| {
        let mut places = text.get(start..end)?.match_indices(&written).map(|(at, _)| start + at);
        let at = places.find(|&at| {
            let before = text[..at].trim_end_matches([' ', '\t']);
            before.is_empty() || before.ends_with(['\'', '"', '>', '[', '\n'])
        })?;
        Some((Span::from(at..at + written.len()), form))
    }))
}
