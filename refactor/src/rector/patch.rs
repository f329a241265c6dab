//! Applies a diff of Rector's to the bytes of its file.

use magesnap_analysis::patch::unified::{self, Sign};

/// Nothing if the diff does not fit. Rector ends its own lines with LF; here they end as the line
/// above them does, and the file ends as it did.
pub fn patched(before: &[u8], diff: &str) -> Option<Vec<u8>> {
    let mut old = before.split_inclusive(|it| *it == b'\n').map(split_end).peekable();
    let (mut lines, mut read) = (Vec::new(), 0);
    for hunk in unified::read(diff).iter().flat_map(|file| &file.hunks) {
        let skipped = (hunk.old_start as usize).saturating_sub(1).checked_sub(read)?;
        lines.extend(old.by_ref().take(skipped));
        read += skipped;
        for (sign, text) in &hunk.lines {
            if *sign == Sign::Added {
                lines.push((text.as_bytes(), &[][..]));
                continue;
            }
            let line = old.next_if(|(own, _)| *own == text.as_bytes())?;
            lines.extend((*sign == Sign::Kept).then_some(line));
            read += 1;
        }
    }
    lines.extend(old);
    let mut after = Vec::new();
    let first = before.split_inclusive(|it| *it == b'\n').map(split_end).next();
    let mut end = first.map(|(_, end)| end).filter(|end| !end.is_empty()).unwrap_or(b"\n");
    for (text, own) in lines {
        end = if own.is_empty() { end } else { own };
        after.extend([text, end].concat());
    }
    let excess = if before.ends_with(b"\n") { 0 } else { end.len() };
    after.truncate(after.len().saturating_sub(excess));
    Some(after)
}

fn split_end(line: &[u8]) -> (&[u8], &[u8]) {
    let text = line.strip_suffix(b"\r\n").or_else(|| line.strip_suffix(b"\n")).unwrap_or(line);
    line.split_at(text.len())
}
