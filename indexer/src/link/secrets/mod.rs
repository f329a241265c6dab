//! Masks the secret values of settings: in `config.xml`, in `config.php` and in exports.
//!
//! Only the rest of the shop tells which settings are secret, so these files are stored last. A
//! mask is as long as its secret. Text that cannot be read might hold any, so it is not stored.

mod config_php;
mod config_xml;
mod declared;
mod exports;
mod judge;

use magesnap_format::{Result, Snapshot};
use rayon::prelude::*;

pub use self::declared::{HIDDEN_STAGE, SENSITIVE_STAGE};
use self::judge::Judge;
use super::saved::WITHHELD;
use super::saved::export::Unreadable;

/// For each path and text, the text without its secrets, or `None` if it has none. `draft` has all
/// other files, and the blobs of the early stages.
pub fn mask_all(draft: &Snapshot, files: &[(&str, &str)]) -> Result<Vec<Option<String>>> {
    let defaults: Vec<_> = (files.par_iter())
        .map(|(path, text)| path.ends_with(".xml").then(|| config_xml::Defaults::read(text)))
        .collect();
    let judge = Judge::new(draft, defaults.iter().flatten().flat_map(|it| it.backend_models()))?;
    let mask = |(&(path, text), defaults): (&(&str, &str), &Option<config_xml::Defaults>)| {
        let masked = match defaults {
            Some(defaults) => defaults.mask(text, &judge)?,
            None if path.ends_with(".php") => config_php::mask(text, &judge)?,
            None => exports::mask(path, text, &judge)?,
        };
        Ok(Some(masked).filter(|masked| masked != text))
    };
    files.par_iter().zip(&defaults).map(mask).collect()
}

/// Empty lines and the cause, with only the switches of modules left, since answers cite those.
fn withheld(text: &str, fault: &Unreadable) -> String {
    let at = (fault.line as usize).min(text.lines().count());
    let line = |(line, number): (&str, usize)| match line {
        _ if number == at => format!("{WITHHELD}{}\n", fault.cause),
        _ if config_php::is_module_switch(line) => format!("{line}\n"),
        _ => "\n".to_owned(),
    };
    text.lines().zip(1..).map(line).collect()
}

/// A string of stars that takes the place of any value in PHP or JSON. It fills the value's longest
/// line, and the others become blank. A value too short for that, such as `25`, stays.
fn quoted_stars(value: &str, quote: char) -> String {
    let width = |line: &str| line.trim_end_matches(['\r', '\n']).len();
    let mut longest = value.split_inclusive('\n').map(width).max().filter(|longest| *longest > 2);
    if longest.is_none() {
        return value.to_owned();
    }
    let line = |line: &str| match longest.take_if(|longest| *longest == width(line)) {
        Some(width) => format!("{quote}{}{quote}{}", "*".repeat(width - 2), &line[width..]),
        None => " ".repeat(width(line)) + &line[width(line)..],
    };
    value.split_inclusive('\n').map(line).collect()
}
