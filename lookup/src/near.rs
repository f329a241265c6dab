//! Names that a mistyped name may have meant.

use magesnap_format::records::hierarchy::{PRODUCTION, type_key};
use magesnap_format::records::php::short_name;
use magesnap_format::{Result, Snapshot};

use crate::generated::Generated;

pub const SUGGESTIONS: usize = 5;
/// No real name is longer, and comparing takes time with the square of the length.
pub const LONGEST: usize = 300;

/// The few of `known` that are closest to `name`: first by spelling, then those that contain it.
pub fn matches<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Vec<String> {
    if name.is_empty() || name.len() > LONGEST {
        return Vec::new();
    }
    let name = name.to_lowercase();
    let tolerance = (name.len() / 4).clamp(1, 4);
    let distance = |other: &str| {
        let gap = other.len().abs_diff(name.len());
        let is_contained = || name.len() >= 3 && other.to_lowercase().contains(&name);
        edits(&name, other, tolerance).or_else(|| is_contained().then_some(tolerance + gap))
    };
    let scored = known
        .into_iter()
        .filter_map(|other| Some((distance(other.as_ref())?, other.as_ref().to_owned())));
    let mut scored: Vec<_> = scored.collect();
    scored.sort();
    scored.dedup();
    scored.into_iter().take(SUGGESTIONS).map(|(_, other)| other).collect()
}

/// The one of `known` that `name` is plainly a slip for. Of two that are as close, neither is.
pub fn closest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let lower = (name.len() <= LONGEST).then(|| name.to_lowercase())?;
    let tolerance = (name.len() / 4).min(2);
    let score = |other: S| {
        let other = Some(other.as_ref()).filter(|other| *other != name)?;
        Some((edits(&lower, other, tolerance)?, other.to_owned()))
    };
    let mut scored = Vec::from_iter(known.into_iter().filter_map(score));
    scored.sort();
    scored.dedup();
    let is_tied = matches!(&scored[..], [first, second, ..] if first.0 == second.0);
    scored.into_iter().next().filter(|_| !is_tied).map(|(_, other)| other)
}

/// How many edits lie between a name in lower case and another, if they are `tolerance` at most.
fn edits(name: &str, other: &str, tolerance: usize) -> Option<usize> {
    if other.len().abs_diff(name.len()) > tolerance {
        return None;
    }
    // An edit changes the counts of two letters at most, which rules out most names in linear time.
    let mut counts = [0_isize; 32];
    for (text, step) in [(name, 1), (other, -1)] {
        text.bytes().filter(u8::is_ascii).for_each(|byte| counts[usize::from(byte & 31)] += step);
    }
    let is_alike = counts.iter().map(|count| count.unsigned_abs()).sum::<usize>() <= 2 * tolerance;
    is_alike
        .then(|| strsim::osa_distance(name, &other.to_lowercase()))
        .filter(|it| *it <= tolerance)
}

/// The class that the missing `name` is plainly a slip for. A slip leaves either the namespace or
/// the short name whole, so only a few classes are compared.
pub fn class(snapshot: &Snapshot, name: &str) -> Result<Option<String>> {
    let name = name.trim_start_matches('\\');
    if let Some(found) = declared_class(snapshot, name)? {
        return Ok(Some(found));
    }
    let Some(Generated { source, .. }) = Generated::parse(name) else { return Ok(None) };
    let Some(suffix) = name.strip_prefix(&source) else { return Ok(None) };
    Ok(declared_class(snapshot, &source)?.map(|source| source + suffix))
}

fn declared_class(snapshot: &Snapshot, name: &str) -> Result<Option<String>> {
    let key = type_key(name);
    let short = short_name(&key);
    let namespace = &key[..key.len() - short.len()];
    let rows = snapshot.linked(PRODUCTION.role)?.rows(&PRODUCTION.types, namespace)?;
    let below = rows.iter().filter_map(|(key, _)| str::from_utf8(key.get(namespace.len()..)?).ok());
    if let Some(sibling) = closest(short, below.filter(|rest| !rest.contains('\\'))) {
        let entry = snapshot.get(&PRODUCTION.types, format!("{namespace}{sibling}"))?;
        return Ok(entry.map(|entry| entry.name));
    }
    Ok(closest(name, snapshot.get(&PRODUCTION.short_names, short)?.unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_slip_comes_before_a_longer_name() {
        let known = ["order_placed_after", "order_placed", "cart_saved"];
        assert_eq!(super::matches("Order_palced", known), ["order_placed"]);
        assert_eq!(super::matches("order_place", known), ["order_placed", "order_placed_after"]);
    }

    #[test]
    fn only_a_plain_slip_has_a_closest_name() {
        assert_eq!(super::closest("exeucte", ["execute", "executes"]).as_deref(), Some("execute"));
        assert_eq!(super::closest("getNane", ["getName", "getLane"]), None);
        assert_eq!(super::closest("add", ["and"]), None);
    }
}
