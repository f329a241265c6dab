//! The last look for the old name, as plain text, in all that is the shop's own.

use std::fs;

use itertools::Itertools;
use magesnap_analysis::edit::Edit;
use magesnap_analysis::paths::file_name;
use magesnap_analysis::references::{Form, symbol_at};
use magesnap_analysis::{clip, files};
use magesnap_format::records::place::{Place, Span};
use magesnap_format::{FileRef, Scope};
use magesnap_indexer::scan::decode;
use rayon::prelude::*;

use super::draft::{Doubt, Draft, line_at, matches};
use crate::checkout::Contents;
use crate::{Checkout, Result};

/// What Magento and Composer fill, or bring.
const FOREIGN: [&str; 7] = ["dev/tests", "generated", "lib", "pub", "setup", "var", "vendor"];
/// A larger file that is not indexed is a dump or a picture.
const MAX_BYTES: u64 = 1 << 20;
const MAX_CODE_CHARS: usize = 160;

/// With the files that no snapshot holds, such as `app/etc/env.php`.
pub fn own_contents(checkout: Checkout<'_>) -> Result<Contents> {
    let components = &checkout.shop.snapshot.components()?.all;
    let enters = |folder: &str| {
        !FOREIGN.contains(&folder)
            && !["node_modules", ".magesnap"].contains(&file_name(folder))
            && components.iter().all(|it| it.path != folder)
    };
    let own = components.iter().filter(|it| it.own).map(|it| it.path.as_str());
    let mut all = Contents::default();
    for folder in own.chain([""]).unique() {
        let Contents { files, links } = checkout.contents(folder, enters)?;
        all.files.extend(files);
        all.links.extend(links);
    }
    Ok(all)
}

/// Those of the draft, and each trace that no edit covers and nothing else explains.
pub fn doubts(draft: &Draft<'_>, on_disk: &[String]) -> Result<Vec<Doubt>> {
    let snapshot = draft.shop.snapshot;
    let edited = draft.edits.iter().filter_map(|edit| match edit {
        Edit::Replace { file, span, .. } => Some((file.as_str(), *span)),
        _ => None,
    });
    let edited = edited.into_group_map();
    let is_edited = |file: FileRef<'_>, span: Span| {
        let spans = edited.get(file.path.as_str());
        spans.is_some_and(|all| all.iter().any(|it| it.start < span.end && span.start < it.end))
    };
    let traces = |text: &str| draft.traces.iter().flat_map(|it| matches(it, text)).collect_vec();

    let known =
        draft.doubts.iter().map(|(file, span)| (file.path.as_str(), *span)).into_group_map();
    let mut read = snapshot.files(Scope::All)?;
    read.retain(|file| file.class.own && !draft.traces.is_empty());
    read.extend(draft.doubts.iter().map(|(file, _)| *file));
    let mut doubts = files::each(&files::own_first(read), |file| {
        let text = file.text()?;
        let mut spans = known.get(file.path.as_str()).cloned().unwrap_or_default();
        for span in traces(&text).into_iter().filter(|it| file.class.own && !is_edited(file, *it)) {
            let meant = symbol_at(draft.shop, file, span.end - 1)?;
            if !meant.is_some_and(|it| it.is_certain() && it.form != Form::Prefix) {
                spans.push(span);
            }
        }
        spans.retain(|span| !is_edited(file, *span));
        let doubt = |line: u32| {
            let code = text.lines().nth(line as usize - 1).unwrap_or_default();
            Doubt { place: file.place(line), code: Some(clip(code.trim(), MAX_CODE_CHARS).into()) }
        };
        Ok(spans.iter().map(|span| line_at(&text, *span)).unique().map(doubt).collect_vec())
    })?;

    let unseen = |path: &String| {
        let file = draft.checkout.options.root.join(path);
        let stored = snapshot.file(path).ok()?;
        let has_stars = |file: FileRef<'_>| file.class.own && file.masked && file.masks.is_some();
        let is_read = !draft.traces.is_empty() && stored.is_none_or(has_stars);
        let is_small =
            is_read && file.metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_BYTES);
        let bytes = is_small.then(|| fs::read(&file))?.ok()?;
        let text = decode(&bytes).ok()?;
        let doubt = |span| Doubt { place: Place::new(path, line_at(&text, span)), code: None };
        let stored = stored.map(FileRef::text).transpose().ok()?.unwrap_or_default();
        let is_hidden = |span: &Span| stored.get(span.range()) != text.get(span.range());
        Some(traces(&text).into_iter().filter(is_hidden).map(doubt).collect_vec())
    };
    doubts.par_extend(on_disk.par_iter().filter_map(unseen).flatten());
    Ok(doubts.into_iter().sorted().dedup().collect())
}
