//! Respells the valid PHP that tree-sitter's grammar lacks as PHP that it has.
//!
//! Every byte keeps its place, and nodes take their text from the file, so only the parser sees
//! the change.

use std::ops::Range;

use crate::scan::php::tokens::{TokenKind, Tokens};

pub struct Respelled {
    pub text: String,
    /// The `readonly` and `final` of parameters, which are blank in `text`.
    pub modifiers: Vec<Range<usize>>,
}

pub fn respell(text: &str) -> Respelled {
    let tokens = Tokens::read(text);
    let mut bytes = text.as_bytes().to_vec();
    let mut fill = |range: Range<usize>, filler: u8| {
        let range = bytes.get_mut(range).unwrap_or_default();
        range.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = filler);
    };
    // With `short_open_tag` off, `<?xml` opens no code.
    for markup in tokens.aside.iter().filter(|token| token.kind == TokenKind::Markup) {
        for (at, _) in markup.text.match_indices("<?") {
            fill(markup.start + at..markup.start + at + 2, b'_');
        }
    }
    let mut modifiers = Vec::new();
    // Each open bracket or `<?=`, with the token before it.
    let mut open = Vec::new();
    let mut lists_traits = false;
    for (position, &token) in tokens.code.iter().enumerate() {
        let (before, next) = (tokens.before(position, 1), tokens.at(position + 1));
        let (bracket, head) = open.last().copied().unwrap_or_default();
        let is_member = matches!(before.text, "->" | "::");
        let is_called = next.text == "(" && next.start == token.bytes().end;
        match token.text {
            ";" | "?>" if lists_traits => lists_traits = false,
            // `insteadof A\B, C` takes one plain name.
            _ if lists_traits => {
                fill(token.bytes(), if before.is("insteadof") { b'_' } else { b' ' })
            }
            "(" | "[" | "#[" | "{" | "<?=" => open.push((token.text, before)),
            ")" | "]" | "}" => _ = open.pop(),
            ";" | "?>" if bracket == "<?=" => _ = open.pop(),
            ";" if before.text == "{" => fill(token.bytes(), b' '),
            "," if bracket == "<?=" => fill(token.bytes(), b';'),
            "," if next.text == "}" || before.is("default") && next.text == "=>" => {
                fill(token.bytes(), b' ')
            }
            // `declare` takes one directive.
            "," if head.is("declare") && tokens.at(position + 2).text == "=" => {
                fill(token.start..tokens.at(position + 3).bytes().end, b' ');
            }
            _ if !token.text.is_ascii()
                && matches!(token.kind, TokenKind::Name | TokenKind::Variable) =>
            {
                fill(token.start + usize::from(!token.is_name())..token.bytes().end, b'_');
            }
            _ if !token.is_name() || is_member => {}
            _ if token.is("insteadof") => lists_traits = true,
            _ if token.is("__halt_compiler") && is_called => {
                fill(token.start..text.len(), b' ');
                break;
            }
            _ if token.is("yield") && next.is("from") => fill(next.bytes(), b' '),
            _ if token.is("void") && before.text == "(" && next.text == ")" && !head.is_name() => {
                fill(before.start..next.bytes().end, b' ');
            }
            // Keywords that are names here.
            _ if bracket == "(" && matches!(before.text, "(" | ",") && next.text == ":"
                || token.is_any(&["readonly", "exit", "die"]) && is_called
                || token.is("enum")
                    && (!next.is_name() || next.is_any(&["extends", "implements"]))
                || token.text[1..].contains('\\') && !token.text.starts_with('\\') =>
            {
                fill(token.start..token.start + 1, b'_');
            }
            _ if bracket == "(" && token.is_any(&["readonly", "final"]) && !next.is("class") => {
                fill(token.bytes(), b' ');
                modifiers.push(token.bytes());
            }
            _ => {}
        }
    }
    Respelled { text: String::from_utf8(bytes).unwrap_or_else(|_| text.to_owned()), modifiers }
}
