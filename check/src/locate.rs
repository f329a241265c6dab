//! Gives each finding its span and the names that stand there, and a misspelt name its fix.

use magesnap_analysis::edit::Edit;
use magesnap_analysis::{Result, Shop, near};
use magesnap_format::records::facts::SPELLINGS;
use magesnap_format::records::place::Span;
use magesnap_format::records::spelling::{NameKind, NameRole, Spelling};

use crate::finding::{Finding, ReportedEdit};
use crate::region::Lines;
use crate::rules;

/// An attribute may stand this many lines below the start of its tag.
const TAG_LINES: usize = 8;

/// `found` are of one file.
pub(crate) fn in_file(shop: &Shop<'_>, found: &mut [Finding]) -> Result<()> {
    let Some(file) = shop.snapshot.file(&found[0].place.file)? else { return Ok(()) };
    let text = file.text()?;
    let lines = Lines::new(&text);
    let spellings = shop.snapshot.has_spans().then(|| file.facts(&SPELLINGS)).transpose()?;
    let names = spellings.iter().flat_map(|all| all.iter());
    let names =
        Vec::from_iter(names.filter(|it| matches!(it.kind, NameKind::Class | NameKind::Word)));
    // The columns of such a text are not those of the file on disk.
    let is_rewritten = file.masked && file.masks.is_none();
    for finding in found {
        correct(shop, finding, &lines)?;
        let line = || lines.trimmed(finding.place.line as usize).filter(|_| !is_rewritten);
        finding.place.span = finding.place.span.or_else(line);
        finding.region = finding.place.span.and_then(|span| lines.region(span));
        finding.names = names_of(finding, &names);
        if let Some(fix) = &mut finding.fix {
            let edits = fix.edits.iter().map(|edit| reported(shop, edit, (&file.path, &lines)));
            fix.reported = edits.collect::<Result<_>>()?;
        }
    }
    Ok(())
}

fn correct(shop: &Shop<'_>, finding: &mut Finding, lines: &Lines<'_>) -> Result<()> {
    let class = finding.missing_class.clone();
    if let Some(class) = class.as_ref().filter(|_| finding.correction.is_none()) {
        finding.with_correction(class, near::class(shop.snapshot, class)?);
    }
    let correction = finding.correction.take();
    let Some(name) = correction.as_ref().map(|it| it.written.as_str()).or(class.as_deref()) else {
        return Ok(());
    };
    let given = finding.place.span.map(Span::range);
    let mut nearby = given.into_iter().chain([lines.range(finding.place.line as usize, TAG_LINES)]);
    let written = nearby.find_map(|within| lines.find(name, within));
    finding.place.span = written.or(finding.place.span);
    if let Some(correction) = correction.filter(|_| finding.fix.is_none()) {
        // PHP may spell a class by its short name, and mending that takes more than one edit.
        match written {
            Some(_) => finding.with_replacement(&correction.meant),
            None => finding.with_fix(format!("write `{}`", correction.meant), Vec::new()),
        };
    }
    Ok(())
}

/// `spelled` is in the order of the file.
fn names_of(finding: &Finding, spelled: &[Spelling<'_>]) -> Vec<String> {
    /// A minified file is one line.
    const MAX_NAMES: usize = 20;
    if let Some(class) = &finding.missing_class {
        return vec![class.to_string()];
    }
    let last = finding.region.map_or(0, |it| it.end.line as u32).max(finding.place.line);
    let from_line = &spelled[spelled.partition_point(|it| it.line < finding.place.line)..];
    let on_lines = from_line.iter().take_while(|it| it.line <= last).take(MAX_NAMES);
    // How a class is built is decided wherever `di.xml` names it.
    let declared = rules::is_about_di(&finding.rule).then(|| {
        spelled.iter().find(|it| it.kind == NameKind::Class && it.role == NameRole::Declaration)
    });
    on_lines.chain(declared.flatten()).map(|it| it.name.to_owned()).collect()
}

fn reported(
    shop: &Shop<'_>,
    edit: &Edit,
    (path, lines): (&str, &Lines<'_>),
) -> Result<ReportedEdit> {
    Ok(match edit.clone() {
        Edit::Replace { file, span, text } if file == path => {
            ReportedEdit::Replace { span: lines.region(span), file, text }
        }
        Edit::Replace { file, span, text } => {
            let other = shop.snapshot.file(&file)?.map(|it| it.text()).transpose()?;
            ReportedEdit::Replace {
                span: other.and_then(|it| Lines::new(&it).region(span)),
                file,
                text,
            }
        }
        Edit::Create { file, text } => ReportedEdit::Create { file, text },
        Edit::Move { file, to } => ReportedEdit::Move { file, to },
    })
}
