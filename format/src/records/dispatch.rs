//! Where events are dispatched.

use minicbor::{Decode, Encode};

use super::code::GAP;
use super::place::Place;
use crate::{Role, Table};

pub const ROLE: Role = Role("dispatches");

/// By the event's name in lower case, in which [`GAP`] marks what only the running shop knows.
pub const DISPATCHES: Table<Vec<Dispatch>> = Table::new(ROLE, "dispatches");
/// The events of one call, by [`site_key`]. Each has its [`Dispatch::objects`].
pub const SITES: Table<Vec<(String, Vec<String>)>> = Table::new(ROLE, "sites");

/// A name with fewer known letters than this would fit any event.
const FEWEST_LETTERS: usize = 4;

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Dispatch {
    #[n(0)]
    pub event: String,
    /// The class that holds the call. A template or a script has none.
    #[n(1)]
    pub class: Option<String>,
    #[n(2)]
    pub method: String,
    #[n(3)]
    pub place: Place,
    /// Where the name depends on an object: the topmost classes and the virtual types that give it.
    #[n(4)]
    pub objects: Vec<String>,
    #[n(5)]
    pub payload: Vec<PayloadKey>,
    /// The `Class::method` that is called here and passes the event on.
    #[n(6)]
    pub through: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct PayloadKey {
    #[n(0)]
    pub key: String,
    #[n(1)]
    pub class: Option<String>,
}

pub fn site_key(file: &str, line: u32, called: &str) -> String {
    format!("{file}:{line} {called}")
}

/// Whether `name` is what `pattern` gives when each [`GAP`] is filled with something.
pub fn fits(pattern: &str, name: &str) -> bool {
    let Some((head, last)) = pattern.rsplit_once(GAP) else { return pattern == name };
    let mut parts = head.split(GAP);
    let Some(mut rest) = name.strip_prefix(parts.next().unwrap_or_default()) else { return false };
    for part in parts {
        let Some((_, after)) = rest.split_once(part) else { return false };
        rest = after;
    }
    rest.ends_with(last)
}

/// Whether a dispatched name has a run-time part, and enough beside it to tell events apart.
pub fn is_pattern(name: &str) -> bool {
    name.contains(GAP) && name.chars().filter(|c| c.is_alphabetic()).count() >= FEWEST_LETTERS
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::fits;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_pattern_fits_as_its_filled_parts_do(parts in prop::collection::vec("[ab_]{0,3}", 1..5), filling in "[ab_]{0,3}") {
            let (pattern, name) = (parts.join("*"), parts.join(&filling));
            prop_assert!(fits(&pattern, &name));
            let (longer, prefixed) = (format!("{pattern}x"), format!("x{pattern}"));
            prop_assert!(!fits(&longer, &name) && !fits(&prefixed, &name));
        }
    }
}
