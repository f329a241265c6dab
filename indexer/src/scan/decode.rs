//! Bytes to text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// The file is not text.
#[derive(Debug, thiserror::Error)]
#[error("it is binary, or UTF-16 without a byte order mark")]
pub struct Binary;

/// A file is UTF-8 unless its byte order mark or its XML declaration says otherwise. A byte that
/// does not fit becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Binary> {
    let (text, ..) = encoding_of(bytes).decode(bytes);
    if text.contains('\0') { Err(Binary) } else { Ok(text) }
}

pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    marked.or_else(|| declared_encoding(bytes)).unwrap_or(UTF_8)
}

/// Magento's XML reader obeys the declaration, so the values that it reads depend on it.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let rest = &declaration[memchr::memmem::find(declaration, b"encoding")?..];
    let label = rest.split(|byte| b"\"'".contains(byte)).nth(1)?;
    // A declaration that could be read byte by byte is not in UTF-16, whatever it claims.
    Encoding::for_label(label).filter(|encoding| encoding.is_ascii_compatible())
}
