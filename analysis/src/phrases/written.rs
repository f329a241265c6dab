//! Text that a template, a script or an XML file spells out, whether or not it makes a phrase of it.

use magesnap_format::records::file::Language;
use magesnap_format::records::place::Place;
use magesnap_format::text::{Block, Needle};
use magesnap_format::{FileRef, Scope};
use rayon::prelude::*;

use crate::{Result, Shop};

/// A shorter text is in most blocks, and in many words.
const MIN_LENGTH: usize = 8;

/// The lines that hold `text` as it is, outside comments, the shop's own first.
pub fn written_out(shop: &Shop<'_>, text: &str) -> Result<Vec<Place>> {
    if text.len() < MIN_LENGTH {
        return Ok(Vec::new());
    }
    let is_comment = |line: &str| ["//", "/*", "*", "<!--"].iter().any(|it| line.starts_with(it));
    in_views_holding(shop, text, |file, content| {
        let lines = (1..).zip(content.lines().map(str::trim));
        let holding = lines.filter(|(_, line)| line.contains(text) && !is_comment(line));
        holding.map(|(number, _)| file.place(number)).collect()
    })
}

/// Joins what `read` makes of each such file that holds `text`, and of its content.
pub(super) fn in_views_holding<T: Send>(
    shop: &Shop<'_>,
    text: &str,
    read: impl Fn(FileRef<'_>, &str) -> Vec<T> + Sync,
) -> Result<Vec<T>> {
    let needle = Needle::new(text.as_bytes());
    let blocks = shop.snapshot.gather(Scope::Production, |segment| {
        let may_hold = |block: &Block<'_>| needle.as_ref().is_none_or(|it| block.may_hold(it));
        let has_views = |block: &Block<'_>| block.files().any(|(file, _)| is_view(file));
        Ok(segment.blocks()?.filter(may_hold).filter(has_views))
    })?;
    let found = blocks.par_iter().map(|block| {
        let content = block.text()?;
        let files = block.files().map(|(file, range)| (file, &content[range]));
        let holding = files.filter(|(file, content)| is_view(*file) && content.contains(text));
        Ok(Vec::from_iter(holding.flat_map(|(file, content)| read(file, content))))
    });
    Ok(found.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn is_view(file: FileRef<'_>) -> bool {
    use Language::{Html, JavaScript, Template, Xml};
    matches!(file.class.language, Template | Html | JavaScript | Xml)
}
