//! Bounds a text that a shop or a caller supplies.

use std::borrow::Cow;

/// `text`, cut to at most `chars` characters with an ellipsis.
pub fn clip(text: &str, chars: usize) -> Cow<'_, str> {
    let mut starts = text.char_indices().map(|(start, _)| start).skip(chars.saturating_sub(1));
    match (starts.next(), starts.next()) {
        (Some(cut), Some(_)) => format!("{}…", &text[..cut]).into(),
        _ => text.into(),
    }
}
