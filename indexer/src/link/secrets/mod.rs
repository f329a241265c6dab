//! Masks the secret values in `config.php` and in configuration exports.
//!
//! Text that cannot be read might hold any secret, so it is not stored either.

mod judge;
mod sensitive;

use std::ops::Range;
use std::sync::LazyLock;

use magesnap_format::records::setting::MASK;
use magesnap_format::{Result, Snapshot};
use regex::{Captures, Regex};

use self::judge::Judge;
pub use self::sensitive::STAGE;
use super::saved::export::{self, Export, Unreadable};
use crate::scan::php::{Leaf, returned_leaves};
use crate::scan::text::{LineIndex, regex};

/// Opens a line that stands for text which was left out, and that says why.
pub const WITHHELD: &str = "// magesnap withholds this text: ";

/// The sections of `config.php` whose keys are names, which may sound like anything.
const NAME_SECTIONS: [&str; 4] = ["modules", "scopes", "themes", "i18n"];

static MODULE_LINE: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"^\s*['"][A-Z]\w*_\w+['"]\s*=>\s*(?:[01]|true|false),?\s*$"#));
/// An array item that has been commented out.
static COMMENTED_ITEM: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?m)((?:^|\s)(?://|#|/?\*)[^\n]*?=>[ \t]*)(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")"#,
    )
});

/// Bytes of the text, and what replaces them.
type Edit = (Range<usize>, String);

pub struct Masker<'a> {
    judge: Judge<'a>,
}

impl<'a> Masker<'a> {
    /// `draft` has every file but the settings, and the blobs of the early stages.
    pub fn new(draft: &'a Snapshot) -> Self {
        Self { judge: Judge::new(draft) }
    }

    /// The text without its secrets and with every line in its place, or `None` if it has none.
    pub fn mask(&self, path: &str, text: &str) -> Result<Option<String>> {
        let masked = if path.ends_with(".php") {
            self.mask_config_php(text)?
        } else {
            match export::read(text) {
                Ok(export) => edited(text, self.export_edits(text, &export)?),
                Err(unreadable) => withheld(text, &unreadable),
            }
        };
        let masked = judge::CIPHERTEXT.replace_all(&masked, MASK);
        Ok((masked != text).then(|| masked.into_owned()))
    }

    fn mask_config_php(&self, text: &str) -> Result<String> {
        let not_plain = |line| {
            let cause = "the file does not return a plain array".to_owned();
            Ok(withheld(text, &Unreadable { line, cause }))
        };
        let Some(leaves) = returned_leaves(text) else { return not_plain(1) };
        let mut edits = Vec::new();
        for leaf in leaves {
            let source = &text[leaf.bytes.clone()];
            let is_secret = self.is_secret(&leaf, source)?;
            if leaf.path.is_empty() || builds_array(source) || is_secret && is_variable(source) {
                return not_plain(LineIndex::of(text).line(leaf.bytes.start));
            }
            if is_secret {
                edits.push((leaf.bytes, format!("'{MASK}'{}", line_breaks(source))));
            }
        }
        let hide = |item: &Captures<'_>| format!("{}'{MASK}'", &item[1]);
        Ok(COMMENTED_ITEM.replace_all(&edited(text, edits), hide).into_owned())
    }

    fn is_secret(&self, leaf: &Leaf, source: &str) -> Result<bool> {
        let keys: Vec<&str> = leaf.path.iter().map(String::as_str).collect();
        let value = source.trim_matches(['\'', '"']);
        match keys[..] {
            [section, ..] if NAME_SECTIONS.contains(&section) => Ok(false),
            ["system", "default", ref path @ ..] | ["system", _, _, ref path @ ..] => {
                self.judge.is_secret(&path.join("/"), value)
            }
            _ => self.judge.is_secret(&keys.join("/"), value),
        }
    }

    fn export_edits(&self, text: &str, export: &Export) -> Result<Vec<Edit>> {
        let mask = |bytes: Range<usize>| {
            let breaks = line_breaks(&text[bytes.clone()]);
            let mask = match (export.is_json, breaks.is_empty()) {
                (true, _) => format!("\"{MASK}\"{breaks}"),
                (false, true) => MASK.to_owned(),
                (false, false) => format!("\"{MASK}{breaks}\""),
            };
            (bytes, mask)
        };
        let mut edits = Vec::new();
        for row in &export.rows {
            if self.judge.is_secret(&row.path, row.value.as_deref().unwrap_or_default())? {
                let cells = row.private.iter().filter(|bytes| !bytes.is_empty());
                edits.extend(cells.cloned().map(mask));
            }
        }
        for stray in &export.strays {
            let breaks = line_breaks(&text[stray.bytes.clone()]);
            let stand_in = match (&stray.fault, export.is_json) {
                (Some(fault), false) => format!("{WITHHELD}the row {fault}{breaks}"),
                (Some(fault), true) => format!("null /* {WITHHELD}the row {fault} */{breaks}"),
                (None, false) => breaks,
                (None, true) => format!("null{breaks}"),
            };
            edits.push((stray.bytes.clone(), stand_in));
        }
        Ok(edits)
    }
}

/// Code that gives a whole branch, whose keys are then not known.
fn builds_array(source: &str) -> bool {
    !source.starts_with(['\'', '"', '<']) && source.contains("=>")
}

/// A variable whose value is written elsewhere in the file, as opposed to `$_ENV` and its like.
fn is_variable(source: &str) -> bool {
    source.starts_with('$') && !source.starts_with("$_")
}

/// The edits must not overlap.
fn edited(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(bytes, _)| bytes.start);
    let (mut result, mut done) = (String::new(), 0);
    for (bytes, replacement) in edits {
        result.push_str(&text[done..bytes.start]);
        result.push_str(&replacement);
        done = bytes.end;
    }
    result + &text[done..]
}

/// Empty lines and the cause, with only the switches of modules left, since answers cite those.
fn withheld(text: &str, fault: &Unreadable) -> String {
    let at = (fault.line as usize).min(text.lines().count());
    let line = |(line, number): (&str, usize)| match line {
        _ if number == at => format!("{WITHHELD}{}\n", fault.cause),
        _ if MODULE_LINE.is_match(line) => format!("{line}\n"),
        _ => "\n".to_owned(),
    };
    text.lines().zip(1..).map(line).collect()
}

fn line_breaks(text: &str) -> String {
    text.matches('\n').collect()
}
