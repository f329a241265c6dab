//! Names in quotes in JavaScript, Knockout and email templates, which are found in their text.

use magesnap_format::records::file::Language;
use magesnap_format::text::{Block, Needle};
use magesnap_format::{FileRef, Scope};
use rayon::prelude::*;

use crate::{Result, Shop, clip};

const LONGEST_LINE: usize = 100;

#[derive(Clone)]
pub struct Quotation<'a> {
    pub file: FileRef<'a>,
    pub line: u32,
    /// The start of the line.
    pub text: String,
}

pub fn quoting<'a>(shop: &Shop<'a>, name: &str) -> Result<Vec<Quotation<'a>>> {
    // Scripts quote plain words for reasons of their own.
    if !name.contains(['_', '/', '.']) {
        return Ok(Vec::new());
    }
    let quoted = [format!("'{name}'"), format!("\"{name}\"")];
    let needles = Vec::from_iter(quoted.iter().filter_map(|text| Needle::new(text.as_bytes())));
    let blocks = shop.snapshot.gather(Scope::Production, |segment| {
        Ok(segment.blocks()?.filter(|block| {
            needles.iter().any(|needle| block.may_hold(needle))
                && block.files().any(|(file, _)| is_script(file))
        }))
    })?;
    let found: Vec<_> =
        blocks.par_iter().map(|block| in_block(block, &quoted)).collect::<Result<_>>()?;
    Ok(found.concat())
}

fn is_script(file: FileRef<'_>) -> bool {
    matches!(file.class.language, Language::JavaScript | Language::Html)
}

fn in_block<'a>(block: &Block<'a>, quoted: &[String]) -> Result<Vec<Quotation<'a>>> {
    let text = block.text()?;
    let has_name = |text: &str| quoted.iter().any(|name| text.contains(name.as_str()));
    let is_comment = |line: &str| ["//", "/*", "*", "<!--@"].iter().any(|it| line.starts_with(it));
    let mut found = Vec::new();
    for (file, range) in block.files().filter(|(f, r)| is_script(*f) && has_name(&text[r.clone()]))
    {
        let lines = (1..).zip(text[range].lines().map(str::trim));
        found.extend(
            lines.filter(|(_, line)| has_name(line) && !is_comment(line)).map(|(line, text)| {
                Quotation { file, line, text: clip(text, LONGEST_LINE).into() }
            }),
        );
    }
    Ok(found)
}
