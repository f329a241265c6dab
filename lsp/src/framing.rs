//! Cuts the input into messages. The reader of `lsp-server` gives up at the first bad one.

use std::io::{self, BufRead, Read};

const LENGTH: &str = "content-length:";

/// The body of the next message, or nothing at the end. What comes before its length is passed over.
pub fn next_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut line, mut length) = (Vec::new(), None);
    while input.read_until(b'\n', &mut line)? > 0 {
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match (header.rsplit_once(LENGTH), length) {
            (Some((_, value)), _) => length = value.trim().parse().ok(),
            (None, Some(length)) if header.trim().is_empty() => {
                let mut body = Vec::new();
                input.take(length).read_to_end(&mut body)?;
                return Ok(Some(body));
            }
            _ => {}
        }
        line.clear();
    }
    Ok(None)
}
