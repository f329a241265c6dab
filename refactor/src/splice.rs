//! From edits of a snapshot's text, which is decoded and masked, to the bytes of its file.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use magesnap_format::FileRef;
use magesnap_format::records::place::Span;
use magesnap_indexer::scan::{decode, encoding_of};

use crate::plan::Rewrite;
use crate::{Cause, Result};

/// `edits` are in order. No byte outside them changes.
pub fn rewrite(file: FileRef<'_>, before: Vec<u8>, edits: &[(Span, &str)]) -> Result<Rewrite> {
    let (path, stored) = (&file.path, file.text()?);
    if let Some(pair) = edits.windows(2).find(|it| it[0].0.end > it[1].0.start) {
        let text = pair[0].0.text(&stored);
        return Cause::Entangled.refuse(format!("two edits of `{text}` overlap in {path}"));
    }
    let text = decode(&before).ok().filter(|_| !file.is_comparable() || file.was(&before));
    let ranges = text.and_then(|text| unmasked(&stored, &text, edits));
    let Some(ranges) = ranges else {
        return Cause::Files.refuse(format!("{path} has changed since it was read; try again"));
    };
    let encoding = encoding_of(&before);
    let mut offsets =
        byte_offsets(&before, encoding, ranges.iter().flat_map(|it| [it.start, it.end]));
    let mut parts = Vec::new();
    for (_, text) in edits {
        let (Some(start), Some(end), Some(bytes)) =
            (offsets.next(), offsets.next(), encoded(text, encoding))
        else {
            return Cause::Files.refuse(format!("`{text}` cannot be written in {path}'s encoding"));
        };
        parts.push((start..end, bytes));
    }
    drop(offsets);
    let after = spliced(&before, parts);
    let masked = file.masked.then(|| {
        let edits = edits.iter().map(|(span, text)| (span.range(), text));
        let edited = String::from_utf8_lossy(&spliced(stored.as_bytes(), edits)).into_owned();
        [stored, edited]
    });
    Ok(Rewrite { before, after, masked })
}

fn spliced(
    bytes: &[u8],
    parts: impl IntoIterator<Item = (Range<usize>, impl AsRef<[u8]>)>,
) -> Vec<u8> {
    let (mut result, mut done) = (Vec::with_capacity(bytes.len()), 0);
    for (range, part) in parts {
        result.extend(&bytes[done..range.start]);
        result.extend(part.as_ref());
        done = range.end;
    }
    result.extend(&bytes[done..]);
    result
}

/// The same places in the real text, if it has the same there. A mask may change a line's length,
/// but never its number.
fn unmasked(stored: &str, real: &str, edits: &[(Span, &str)]) -> Option<Vec<Range<usize>>> {
    let starts = |text: &str| {
        Vec::from_iter([0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end + 1)))
    };
    let (stored_starts, real_starts) = (starts(stored), starts(real));
    let range = |(span, _): &(Span, &str)| {
        let line = stored_starts.partition_point(|start| *start <= span.start as usize) - 1;
        let start = real_starts.get(line)? + span.start as usize - stored_starts[line];
        let range = start..start + span.range().len();
        (real.get(range.clone())? == stored.get(span.range())?).then_some(range)
    };
    edits.iter().map(range).collect()
}

/// For rising offsets of the decoded text, those of `bytes`.
fn byte_offsets(
    bytes: &[u8],
    encoding: &'static Encoding,
    offsets: impl Iterator<Item = usize>,
) -> impl Iterator<Item = usize> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (mut read, mut decoded) = (Encoding::for_bom(bytes).map_or(0, |(_, length)| length), 0);
    offsets.map(move |offset| {
        while decoded < offset && read < bytes.len() {
            decoded += decoder.decode_to_utf8(&bytes[read..=read], &mut [0; 16], false).2;
            read += 1;
        }
        // A broken character shows only with the plain one after it.
        read - decoded.saturating_sub(offset)
    })
}

fn encoded(text: &str, encoding: &'static Encoding) -> Option<Vec<u8>> {
    if encoding == UTF_16LE || encoding == UTF_16BE {
        let bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return Some(text.encode_utf16().flat_map(bytes).collect());
    }
    let (bytes, _, is_lossy) = encoding.encode(text);
    (!is_lossy).then(|| bytes.into_owned())
}
