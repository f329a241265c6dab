//! Tells of the Composer patches to the files that an answer cites.

use indexmap::IndexSet;
use itertools::Itertools;
use magesnap_analysis::composer_patches::{self, ComposerPatch, Patched, State};
use magesnap_analysis::paths::file_name;
use magesnap_analysis::{Result, Shop};
use serde_json::{Value, json};

use crate::answer::{abridged, clip};

const NAMED_PATCHES: usize = 3;
const NAMED_METHODS: usize = 4;

/// One line, if any of the files is patched or is to be.
pub(super) fn note(shop: &Shop<'_>, cited: &IndexSet<String>) -> Result<Option<String>> {
    if !composer_patches::has_files(shop) {
        return Ok(None);
    }
    let patches = composer_patches::all(shop)?;
    let notes = touching(&patches, cited).map(|(patch, changes)| {
        let names =
            changes.iter().map(|it| it.method.as_deref().unwrap_or(file_name(&it.place.file)));
        let pending = if patch.state == State::Applied { "" } else { " (not applied here)" };
        format!("{} by {}{pending}", abridged(names, NAMED_METHODS), clip(&patch.source, 200))
    });
    let notes = notes.collect_vec();
    let more = if notes.len() > NAMED_PATCHES { "; and more" } else { "" };
    let named = notes.iter().take(NAMED_PATCHES).join("; ");
    Ok((!notes.is_empty()).then(|| format!("Patched: {named}{more}")))
}

/// Adds `patches`, if any `file` in the answer is patched or is to be.
pub(super) fn mark_json(shop: &Shop<'_>, answer: &mut Value) -> Result<()> {
    if !composer_patches::has_files(shop) {
        return Ok(());
    }
    let patches = composer_patches::all(shop)?;
    if patches.is_empty() {
        return Ok(());
    }
    let (mut cited, mut pending) = (IndexSet::new(), vec![&*answer]);
    while let Some(value) = pending.pop() {
        cited.extend(value["file"].as_str().map(str::to_owned));
        pending.extend(value.as_array().into_iter().flatten());
        pending.extend(value.as_object().into_iter().flat_map(|fields| fields.values()));
    }
    let marks = touching(&patches, &cited).flat_map(|(patch, changes)| {
        changes.into_iter().map(|Patched { method, place }| {
            let (source, state) = (&patch.source, patch.state.as_str());
            json!({ "source": source, "state": state, "method": method, "file": place.file, "line": place.line })
        })
    });
    let marks = marks.collect_vec();
    if let Some(fields) = answer.as_object_mut().filter(|_| !marks.is_empty()) {
        fields.insert("patches".to_owned(), marks.into());
    }
    Ok(())
}

fn touching<'p>(
    patches: &'p [ComposerPatch],
    cited: &IndexSet<String>,
) -> impl Iterator<Item = (&'p ComposerPatch, Vec<&'p Patched>)> {
    patches.iter().filter_map(|patch| {
        let changes =
            patch.changes.iter().filter(|it| cited.contains(&it.place.file)).collect_vec();
        (!changes.is_empty()).then_some((patch, changes))
    })
}
