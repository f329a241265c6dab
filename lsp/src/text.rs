//! A file's text, and the editor's positions in it.

use line_index::{LineCol, LineIndex, WideEncoding, WideLineCol};
use lsp_types::{Position, Range};
use magesnap_format::records::place::{Lines, Place, Span};

pub const BOM: &str = "\u{feff}";

/// A place or a position that lies outside it becomes the nearest one inside.
pub struct Text {
    /// As the editor has it, which may be with a byte order mark. A shop's offsets count without.
    whole: String,
    index: LineIndex,
    encoding: Option<WideEncoding>,
}

impl Text {
    pub fn new(whole: String, encoding: Option<WideEncoding>) -> Self {
        // For the protocol a carriage return alone ends a line too.
        let mut lines = String::with_capacity(whole.len());
        for (number, piece) in whole.split('\r').enumerate() {
            lines.extend((number > 0).then_some(if piece.starts_with('\n') { '\r' } else { '\n' }));
            lines.push_str(piece);
        }
        Self { index: LineIndex::new(&lines), whole, encoding }
    }

    pub fn whole(&self) -> &str {
        &self.whole
    }

    pub fn body(&self) -> &str {
        self.whole.strip_prefix(BOM).unwrap_or(&self.whole)
    }

    pub fn edited(&self, range: Range, new: &str) -> Self {
        let (start, end) = (self.byte_at(range.start), self.byte_at(range.end));
        Self::new(
            [&self.whole[..start], new, &self.whole[end.max(start)..]].concat(),
            self.encoding,
        )
    }

    pub fn offset(&self, position: Position) -> u32 {
        self.byte_at(position).saturating_sub(self.mark_length()) as u32
    }

    pub fn position(&self, offset: u32) -> Position {
        let byte = self.whole.floor_char_boundary(offset as usize + self.mark_length());
        let (before, after) = self.whole.split_at(byte);
        let byte = byte - usize::from(before.ends_with('\r') && after.starts_with('\n'));
        let at = self.index.line_col((byte as u32).into());
        let wide = self.encoding.and_then(|encoding| self.index.to_wide(encoding, at));
        Position { line: at.line, character: wide.map_or(at.col, |wide| wide.col) }
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    /// Without a span it is the start of the line.
    pub fn range_of(&self, place: &Place) -> Range {
        let start = || self.range_of_lines(Lines { start: place.line, end: place.line }).start;
        place.span.map_or_else(|| Range { start: start(), end: start() }, |span| self.range(span))
    }

    pub fn range_of_lines(&self, lines: Lines) -> Range {
        let at = |line: u32, character| {
            self.position(self.offset(Position { line: line.saturating_sub(1), character }))
        };
        Range { start: at(lines.start, 0), end: at(lines.end, u32::MAX) }
    }

    /// `text` with the line ends that this one has.
    pub fn with_own_line_ends(&self, text: &str) -> String {
        let ending = if self.whole.contains("\r\n") { "\r\n" } else { "\n" };
        text.replace("\r\n", "\n").replace('\n', ending)
    }

    fn mark_length(&self) -> usize {
        self.whole.len() - self.body().len()
    }

    fn byte_at(&self, Position { line, character: col }: Position) -> usize {
        let Some(bytes) = self.index.line(line) else { return self.whole.len() };
        let at = match self.encoding {
            Some(encoding) => self.index.to_utf8(encoding, WideLineCol { line, col }),
            None => Some(LineCol { line, col }),
        };
        let content = self.whole[bytes].trim_end_matches(['\r', '\n']);
        let column = at.map_or(usize::MAX, |at| at.col as usize);
        usize::from(bytes.start()) + content.floor_char_boundary(column)
    }
}
