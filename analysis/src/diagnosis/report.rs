//! Reads an error as people paste it: from PHP, a log, a JSON response, the console or memory.
//!
//! It is a pure function of the text, and knows no shop.

use std::sync::LazyLock;

use regex::Regex;

/// The rest of a longer text is a dump.
const LONGEST_TEXT: usize = 200_000;
const LONGEST_MESSAGE: usize = 6000;
const MAX_FRAMES: usize = 500;

/// `#3 ` as PHP and Magento number frames, or `PHP 3. ` as Xdebug does.
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|[ \t\x22>])#[0-9]+ |PHP +[0-9]+\. "));
/// Magento's own traces may put the declaring class and an object's hash after the class.
static CALL: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"[A-Za-z_][A-Za-z0-9_\\]*";
    pattern(&format!(
        r"({name})(?:\[{name}\])?(?:#[0-9a-f]+#)?(?:->|::)([{{A-Za-z_][A-Za-z0-9_\\{{}}]*)"
    ))
});
static LOCATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"([^ \t'\x22`(\[]+\.(?:php|phtml))(?:\(|:| on line | line )([0-9]{1,7})")
});

/// `setup:upgrade` gives no trace, but names the patch.
static PATCH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"Unable to apply (?:data )?patch ([A-Za-z0-9_\\]+)"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant")
}

#[derive(Debug, Default, PartialEq)]
pub struct Report {
    /// All that is no frame, on one line.
    pub message: String,
    /// The places that the message names. PHP puts the one that failed last.
    pub locations: Vec<Location>,
    /// The innermost first.
    pub frames: Vec<Frame>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Location {
    /// As written, with whatever prefix the server has.
    pub path: String,
    pub line: u32,
}

/// A method that was running.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Frame {
    /// The class and the method. A plain function or a script has none.
    pub call: Option<(String, String)>,
    /// How far it had got. A trace gives this on the line before.
    pub location: Option<Location>,
}

pub fn read(text: &str) -> Report {
    let text = unescaped(&text[..text.floor_char_boundary(LONGEST_TEXT)]);
    let (mut message, mut entries) = (Vec::new(), Vec::new());
    for line in text.lines() {
        let mut pieces = NUMBER.split(line);
        message.extend(pieces.next());
        for piece in pieces {
            match (calls(piece).next(), locations(piece).next()) {
                // `Argument #1 ($id)` is numbered too, but starts with no call and no place.
                _ if piece.starts_with(['(', '$']) && entries.is_empty() => message.push(piece),
                (None, None) if entries.is_empty() && !piece.starts_with(['{', '[']) => {
                    message.push(piece);
                }
                entry => entries.push(entry),
            }
        }
    }
    if text.contains("PHP   1. ") {
        entries.reverse();
    }
    let mut message = Vec::from_iter(message.iter().flat_map(|it| it.split_whitespace())).join(" ");
    message.truncate(message.floor_char_boundary(LONGEST_MESSAGE));
    let locations: Vec<_> = locations(&message).collect();
    let mut frames = Vec::new();
    if entries.is_empty() {
        let named = calls(&message).filter(|(class, _)| class.contains('\\'));
        let patch = PATCH.captures(&message).map(|it| (it[1].to_owned(), "apply".to_owned()));
        frames.extend(named.chain(patch).map(|call| Frame { call: Some(call), location: None }));
    } else {
        let mut location = locations.last().cloned();
        for (call, called_at) in entries {
            frames.push(Frame { call, location: std::mem::replace(&mut location, called_at) });
        }
        frames.push(Frame { call: None, location });
    }
    frames.retain(|frame| *frame != Frame::default());
    frames.truncate(MAX_FRAMES);
    Report { message, locations, frames }
}

/// Undoes the escapes of JSON and HTML. `\n` counts only where no class or folder can start so.
fn unescaped(text: &str) -> String {
    let mut text = text.replace(r"\\", r"\").replace(r"\/", "/").replace("\\\"", "\"");
    let escapes = [
        (r"\n#", "\n#"),
        (r"\nStack trace", "\nStack trace"),
        (r"\nLine", "\nLine"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#039;", "'"),
    ];
    for (escaped, plain) in escapes {
        text = text.replace(escaped, plain);
    }
    text
}

fn calls(text: &str) -> impl Iterator<Item = (String, String)> {
    CALL.captures_iter(text).map(|found| (found[1].to_owned(), found[2].to_owned()))
}

fn locations(text: &str) -> impl Iterator<Item = Location> {
    LOCATION.captures_iter(text).filter_map(|found| {
        Some(Location { path: found[1].to_owned(), line: found[2].parse().ok()? })
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// A class, its method, and the file and line of the call.
    fn entries() -> impl Strategy<Value = Vec<(String, String, String, u32)>> {
        let class = r"[A-Z][a-z]{1,6}(\\[A-Z][a-z]{1,6}){1,3}";
        prop::collection::vec((class, "[a-z]{1,8}", r"(/[a-z]{1,5}){1,4}\.php", 1..9999u32), 1..8)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn every_style_of_trace_gives_the_same_frames(entries in entries(), style in 0..4) {
            let mut text = "It failed in /app/Top.php:7".to_owned();
            for (n, (class, method, path, line)) in entries.iter().enumerate() {
                text += &match style {
                    0 => format!("\n#{n} {class}#00ff#->{method}('a') called at [{path}:{line}]"),
                    1 => format!(" #{n} {path}({line}): {class}::{method}()"),
                    _ => format!("\n#{n} {path}({line}): {class}->{method}(Object(Acme\\Cart), 1)"),
                };
            }
            if style == 3 {
                text = serde_json::to_string(&text).unwrap().replace('/', r"\/");
            }
            let frames = read(&text).frames;
            prop_assert_eq!(frames.len(), entries.len() + 1);
            prop_assert_eq!(&frames[0].location, &Some(Location { path: "/app/Top.php".into(), line: 7 }));
            for (pair, (class, method, path, line)) in frames.windows(2).zip(entries) {
                prop_assert_eq!(&pair[0].call, &Some((class, method)));
                prop_assert_eq!(&pair[1].location, &Some(Location { path, line }));
            }
        }

        #[test]
        fn any_text_is_read(text in r"(#[0-9] |PHP   1\. |\\n|\\|->|::|\.php|[(:][0-9]{1,12}|[A-Zé\n]|\PC){0,40}") {
            let report = read(&text);
            prop_assert!(!report.message.contains('\n') && report.message.len() <= text.len());
        }
    }

    #[test]
    fn a_numbered_argument_is_no_frame() {
        let report = read(
            r"Acme\Cart::add(): Argument #1 ($sku) must be of type string, called in /a/B.php on line 4",
        );
        assert!(report.message.contains("Argument ($sku) must be of type string"));
        assert_eq!(report.locations, [Location { path: "/a/B.php".into(), line: 4 }]);
        assert_eq!(report.frames[0].call, Some((r"Acme\Cart".into(), "add".into())));
    }
}
