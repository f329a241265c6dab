//! Names that a mistyped name may have meant.

pub(crate) const SUGGESTIONS: usize = 5;
/// No real name is longer, and comparing takes time with the square of the length.
pub(crate) const LONGEST: usize = 300;

/// The few of `known` that are closest to `name`: first by spelling, then those that contain it.
pub fn matches<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Vec<String> {
    if name.is_empty() || name.len() > LONGEST {
        return Vec::new();
    }
    let name = name.to_lowercase();
    let tolerance = (name.len() / 4).clamp(1, 4);
    let distance = |other: &str| {
        let other = other.to_lowercase();
        let gap = other.len().abs_diff(name.len());
        let edits = (gap <= tolerance).then(|| strsim::osa_distance(&name, &other));
        let contained = || (name.len() >= 3 && other.contains(&name)).then_some(tolerance + gap);
        edits.filter(|edits| *edits <= tolerance).or_else(contained)
    };
    let scored = known
        .into_iter()
        .filter_map(|other| Some((distance(other.as_ref())?, other.as_ref().to_owned())));
    let mut scored: Vec<_> = scored.collect();
    scored.sort();
    scored.dedup();
    scored.into_iter().take(SUGGESTIONS).map(|(_, other)| other).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_slip_comes_before_a_longer_name() {
        let known = ["order_placed_after", "order_placed", "cart_saved"];
        assert_eq!(super::matches("Order_palced", known), ["order_placed"]);
        assert_eq!(super::matches("order_place", known), ["order_placed", "order_placed_after"]);
    }
}
