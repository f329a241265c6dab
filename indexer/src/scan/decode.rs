//! Bytes to text, in whichever encoding a file was saved.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The file is not text.
#[derive(Debug, thiserror::Error)]
#[error("it is binary, not text")]
pub struct Binary;

/// Honours a byte order mark and an XML declaration. Other files are UTF-8, in which a stray byte
/// is read as Windows-1252, since that is what old editors wrote.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Binary> {
    let (encoding, body) = encoding_of(bytes);
    let text = match str::from_utf8(body) {
        _ if encoding != UTF_8 => encoding.decode_without_bom_handling(body).0,
        Ok(text) => Cow::Borrowed(text),
        Err(_) => Cow::Owned(body.utf8_chunks().fold(String::new(), |text, chunk| {
            text + chunk.valid() + &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0
        })),
    };
    if text.contains('\0') { Err(Binary) } else { Ok(text) }
}

/// The line at which [`decode`] first has to guess.
pub fn first_undecodable_line(bytes: &[u8]) -> Option<u32> {
    let (encoding, body) = encoding_of(bytes);
    let fault = str::from_utf8(body).err().filter(|_| encoding == UTF_8)?;
    Some(memchr::memchr_iter(b'\n', &body[..fault.valid_up_to()]).count() as u32 + 1)
}

/// The encoding, and the bytes after its mark.
fn encoding_of(bytes: &[u8]) -> (&'static Encoding, &[u8]) {
    match Encoding::for_bom(bytes) {
        Some((encoding, length)) => (encoding, &bytes[length..]),
        None if bytes.starts_with(b"<\0?\0") => (UTF_16LE, bytes),
        None if bytes.starts_with(b"\0<\0?") => (UTF_16BE, bytes),
        None => (declared_encoding(bytes).unwrap_or(UTF_8), bytes),
    }
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let rest = &declaration[memchr::memmem::find(declaration, b"encoding")?..];
    let label = rest.split(|byte| b"\"'".contains(byte)).nth(1)?;
    // A declaration that could be read byte by byte is not in UTF-16, whatever it claims.
    Encoding::for_label(label).filter(|encoding| encoding.is_ascii_compatible())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_editors_write() {
        let utf16: Vec<u8> = "\u{feff}<a>é</a>".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let cases: [(&[u8], &str, Option<u32>); 4] = [
            (b"\xef\xbb\xbf<?php", "<?php", None),
            (&utf16, "<a>é</a>", None),
            (b"<?xml encoding='ISO-8859-2'?>\xb3", "<?xml encoding='ISO-8859-2'?>ł", None),
            (b"\xc3\xa9\nM\xfcller", "é\nMüller", Some(2)),
        ];
        for (bytes, text, guessed_at) in cases {
            assert_eq!(decode(bytes).unwrap(), text);
            assert_eq!(first_undecodable_line(bytes), guessed_at);
        }
        assert!(decode(b"<?php\0\0\x01").is_err());
    }
}
