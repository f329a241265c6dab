//! The walk that all tree-shaped records share.

/// `root` and all below it, each before its children. It does not recurse, so any depth is safe.
pub fn descendants<T>(root: &T, children: fn(&T) -> &[T]) -> impl Iterator<Item = &T> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(children(node).iter().rev());
        Some(node)
    })
}
