//! Where a file lies in its module or theme, who names it, and how to put it elsewhere.

use magesnap_analysis::edit::Edit;
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::component::Component;
use magesnap_format::records::place::Place;
use magesnap_format::records::spelling::NameKind;
use magesnap_format::records::xml::Element;
use magesnap_format::{FileRef, Scope};

use crate::finding::Finding;

/// The component of a file, and the file's path in it.
pub(crate) fn inside<'a>(
    shop: &Shop<'a>,
    file: FileRef<'a>,
) -> Result<Option<(&'a Component, &'a str)>> {
    let component = shop.snapshot.components()?.of_file(&file);
    Ok(component.and_then(|it| Some((it, file.file.path.get(it.join("").len()..)?))))
}

/// Whether Magento's own code is there. A lone extension proves nothing about what it lacks.
pub(crate) fn is_whole_shop(shop: &Shop<'_>) -> Result<bool> {
    Ok(shop.snapshot.components()?.is_whole_shop())
}

/// The files that have `word` as a string or a value, in any case.
pub(crate) fn spelling<'a>(shop: &Shop<'a>, word: &str) -> Result<Vec<FileRef<'a>>> {
    Ok(shop.snapshot.files_spelling(NameKind::Word, word, Scope::Production)?)
}

/// Whether a file other than those called like `file` has one of `words`.
pub(crate) fn is_named_elsewhere(
    shop: &Shop<'_>,
    file: FileRef<'_>,
    words: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<bool> {
    for word in words {
        if spelling(shop, word.as_ref())?.iter().any(|other| other.name() != file.name()) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(crate) fn of_value(file: FileRef<'_>, element: &Element, attribute: &str) -> Place {
    file.place(element.lines.start).with_span(element.value_span(attribute))
}

pub(crate) fn of_text(file: FileRef<'_>, element: &Element) -> Place {
    file.place(element.lines.start).with_span(element.text_span())
}

/// Offers to move each file to its new path, unless a file is there, which takes a merge by hand.
pub(crate) fn offer_moves(
    shop: &Shop<'_>,
    finding: &mut Finding,
    target: &str,
    moves: impl IntoIterator<Item = (String, String)>,
) -> Result<()> {
    let mut edits = Vec::new();
    for (file, to) in moves {
        if shop.snapshot.file(&to)?.is_some() {
            return Ok(());
        }
        edits.push(Edit::Move { file, to });
    }
    finding.with_fix(format!("move it to {target}"), edits);
    Ok(())
}

/// The same for the finding's own file, and a path in its component.
pub(crate) fn offer_move(
    shop: &Shop<'_>,
    finding: &mut Finding,
    component: &Component,
    target: &str,
) -> Result<()> {
    let moved = (finding.place.file.clone(), component.join(target));
    offer_moves(shop, finding, target, [moved])
}
