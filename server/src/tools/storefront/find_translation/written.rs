//! Text that a template, a script or an XML file spells out without making a phrase of it.

use magesnap_format::records::file::Language;
use magesnap_format::records::place::Place;
use magesnap_format::text::{Block, Needle};
use magesnap_format::{FileRef, Scope};
use rayon::prelude::*;

use magesnap_analysis::{Result, Shop};

/// A shorter text is in most blocks, and in many words.
const SHORTEST: usize = 8;

/// The lines that hold `text` as it is, outside comments, the shop's own first.
pub fn places(shop: &Shop<'_>, text: &str) -> Result<Vec<Place>> {
    let Some(needle) = Needle::new(text.as_bytes()).filter(|_| text.len() >= SHORTEST) else {
        return Ok(Vec::new());
    };
    let blocks = shop.snapshot.gather(Scope::Production, |segment| {
        let has_views = |block: &Block<'_>| block.files().any(|(file, _)| is_view(file));
        Ok(segment.blocks()?.filter(|block| block.may_hold(&needle)).filter(has_views))
    })?;
    let found = blocks.par_iter().map(|block| in_block(block, text));
    Ok(found.collect::<Result<Vec<_>>>()?.concat())
}

fn is_view(file: FileRef<'_>) -> bool {
    use Language::{Html, JavaScript, Template, Xml};
    matches!(file.class.language, Template | Html | JavaScript | Xml)
}

fn in_block(block: &Block<'_>, text: &str) -> Result<Vec<Place>> {
    let (content, mut places) = (block.text()?, Vec::new());
    let is_comment = |line: &str| ["//", "/*", "*", "<!--"].iter().any(|it| line.starts_with(it));
    for (file, range) in block.files().filter(|(file, _)| is_view(*file)) {
        if content[range.clone()].contains(text) {
            let lines = (1..).zip(content[range].lines().map(str::trim));
            let holding = lines.filter(|(_, line)| line.contains(text) && !is_comment(line));
            places.extend(holding.map(|(number, _)| file.place(number)));
        }
    }
    Ok(places)
}
