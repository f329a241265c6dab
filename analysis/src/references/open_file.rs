//! A file whose occurrences are being read. Its parts are decoded when they are first needed.

use std::cell::OnceCell;

use magesnap_format::FileRef;
use magesnap_format::records::code::Code;
use magesnap_format::records::facts::{CODE, USES};
use magesnap_format::records::place::Span;
use magesnap_format::records::script::Use;
use magesnap_format::records::spelling::NameRole;

use super::occurrence::{Form, Occurrence};
use crate::graph::Certainty;
use crate::{Result, Shop, Symbol};

pub struct OpenFile<'a, 'q> {
    pub shop: &'q Shop<'q>,
    pub file: FileRef<'a>,
    /// The one symbol that is sought, with a piece that every way to write it has.
    pub sought: Option<(&'q Symbol, &'q str)>,
    /// The one place that is asked about.
    cursor: Option<u32>,
    text: OnceCell<String>,
    line_starts: OnceCell<Vec<usize>>,
    code: OnceCell<Code>,
    uses: OnceCell<Vec<Use>>,
}

impl<'a, 'q> OpenFile<'a, 'q> {
    pub fn new(shop: &'q Shop<'q>, file: FileRef<'a>) -> Self {
        let (sought, cursor, text, line_starts, code, uses) = Default::default();
        Self { shop, file, sought, cursor, text, line_starts, code, uses }
    }

    pub fn seeking(self, symbol: &'q Symbol, piece: &'q str) -> Self {
        Self { sought: Some((symbol, piece)), ..self }
    }

    pub fn around(self, cursor: u32) -> Self {
        Self { cursor: Some(cursor), ..self }
    }

    pub fn is_in_view(&self, span: Span) -> bool {
        self.cursor.is_none_or(|cursor| span.touches(cursor))
    }

    /// Whether a name is worth resolving.
    pub fn wants(&self, name: &str) -> bool {
        let piece = self.sought.map_or("", |(_, piece)| piece).as_bytes();
        piece.is_empty()
            || name.as_bytes().windows(piece.len()).any(|it| it.eq_ignore_ascii_case(piece))
    }

    pub fn text(&self) -> Result<&str> {
        Ok(once(&self.text, || Ok(self.file.text()?))?.as_str())
    }

    pub fn code(&self) -> Result<&Code> {
        once(&self.code, || Ok(self.file.facts(&CODE)?))
    }

    pub fn uses(&self) -> Result<&[Use]> {
        Ok(once(&self.uses, || Ok(self.file.facts(&USES)?))?)
    }

    pub fn line_starts(&self) -> Result<&[usize]> {
        Ok(once(&self.line_starts, || {
            let ends = memchr::memchr_iter(b'\n', self.text()?.as_bytes());
            Ok([0].into_iter().chain(ends.map(|end| end + 1)).collect())
        })?)
    }

    pub fn line_at(&self, span: Span) -> Result<u32> {
        Ok(self.line_starts()?.partition_point(|start| *start <= span.start as usize) as u32)
    }

    /// One that is certain and written whole.
    pub fn occurrence(
        &self,
        symbol: Symbol,
        span: Span,
        line: u32,
        role: NameRole,
    ) -> Occurrence<'a> {
        let (form, certainty) = (Form::Whole, Certainty::Resolved);
        Occurrence { symbol, file: self.file, span, line, role, form, certainty }
    }
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
