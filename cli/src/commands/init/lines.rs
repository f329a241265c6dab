//! The lines of a file in any encoding that extends ASCII, with whatever line ends it has.

use std::ops::Range;

/// `text`, and then `lines` on lines of their own.
pub fn with_lines(text: &[u8], lines: &str) -> Vec<u8> {
    let separator = if text.is_empty() || text.ends_with(b"\n") { "" } else { "\n" };
    [text, ended_like(text, &format!("{separator}{lines}")).as_bytes()].concat()
}

/// As [`with_lines`], with a blank line between the two.
pub fn with_paragraph(text: &[u8], lines: &str) -> Vec<u8> {
    if text.is_empty() { lines.into() } else { with_lines(text, &format!("\n{lines}")) }
}

/// `lines` with the line end that most lines of `text` have.
pub fn ended_like(text: &[u8], lines: &str) -> String {
    let count = |end: &[u8]| text.windows(end.len()).filter(|bytes| *bytes == end).count();
    if 2 * count(b"\r\n") > count(b"\n") { lines.replace('\n', "\r\n") } else { lines.to_owned() }
}

/// The lines of Markdown, each with its end, but for fenced code. A fence that is never closed
/// hides nothing, or what is appended to the file could not be found again.
pub fn outside_code_fences(text: &[u8]) -> Vec<Range<usize>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    let mut open: Option<(&[u8], usize)> = None;
    for line in text.split_inclusive(|byte| *byte == b'\n') {
        lines.push(start..start + line.len());
        start += line.len();
        match (open, fence(line)) {
            (None, Some((marks, info))) if !info.contains(&b'`') => {
                open = Some((marks, lines.len()))
            }
            (Some((opening, kept)), Some((marks, []))) if marks.starts_with(opening) => {
                lines.truncate(kept);
                open = None;
            }
            _ => {}
        }
    }
    lines
}

/// The run of marks that makes `line` a fence, and what follows it.
fn fence(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let line = line.trim_ascii();
    let mark = line.first().filter(|mark| b"`~".contains(mark))?;
    let length = line.iter().take_while(|byte| *byte == mark).count();
    (length >= 3).then(|| line.split_at(length))
}
