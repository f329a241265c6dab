//! The fix for a class whose import is missing or wrong.

use itertools::Itertools;
use magesnap_analysis::classes::module_name;
use magesnap_analysis::edit::Edit;
use magesnap_analysis::{Result, Shop, near};
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Span;
use magesnap_format::records::spelling::{NameKind, NameRole};
use magesnap_lookup::builtin::Builtin;
use magesnap_lookup::generated::FACTORY;

use crate::file::JudgedFile;
use crate::finding::Finding;

/// Offers the class that the missing `class` most likely means, wherever the file names it.
pub fn mend_class(
    shop: &Shop<'_>,
    file: &JudgedFile<'_>,
    class: &str,
    finding: &mut Finding,
) -> Result<()> {
    let (text, short) = (file.text()?, short_name(class));
    let all = file.spellings()?.iter().filter(|it| it.kind == NameKind::Class && it.name == class);
    let uses = all.filter(|it| !matches!(it.role, NameRole::String | NameRole::Text)).collect_vec();
    let import = uses.iter().find(|it| it.role == NameRole::Import);
    let is_bare = import.is_none() && uses.iter().all(|it| it.span.text(text) == short);
    let builtin = Builtin::named(short).filter(|_| is_bare).map(|it| it.name.to_owned());
    let (slip, only) = (
        near::class(shop.snapshot, class)?,
        namesakes(shop, class)?.into_iter().exactly_one().ok(),
    );
    let meant = if is_bare {
        builtin.or(only).or(slip)
    } else {
        slip.or(only.filter(|it| module_name(it).is_some_and(|it| Some(it) == module_name(class))))
    };
    let Some(meant) = meant else { return Ok(()) };

    let replace =
        |span, text: &str| Edit::Replace { file: file.path.clone(), span, text: text.to_owned() };
    let renamed = short_name(&meant);
    if class.strip_suffix(short) == meant.strip_suffix(renamed) {
        let spelled = uses.iter().map(|it| it.span).filter(|it| short_name(it.text(text)) == short);
        let endings =
            spelled.map(|it| replace(Span { start: it.end - short.len() as u32, ..it }, renamed));
        finding.with_fix(format!("write `{renamed}`"), endings.collect());
    } else if let Some(import) = import {
        // A part of a grouped import cannot leave its namespace.
        if import.span.text(text).trim_start_matches('\\') == class {
            finding.with_fix(format!("import `{meant}`"), vec![replace(import.span, &meant)]);
        }
    } else if let Some((end, line_end)) = end_of_imports(file, text)?.filter(|_| is_bare) {
        let added = replace(Span { start: end, end }, &format!("{line_end}use {meant};"));
        finding.with_fix(format!("import `{meant}`"), vec![added]);
    } else {
        let full = format!("\\{meant}");
        finding.with_fix(
            format!("write `{full}`"),
            uses.iter().map(|it| replace(it.span, &full)).collect(),
        );
    }
    Ok(())
}

/// The classes with the short name of `class`, generated factories too.
fn namesakes(shop: &Shop<'_>, class: &str) -> Result<Vec<String>> {
    let short = short_name(class);
    let mut found = shop.types.with_short_name(short)?;
    if let Some(source) = short.strip_suffix(FACTORY).filter(|_| found.is_empty()) {
        found.extend(shop.types.with_short_name(source)?.into_iter().map(|it| it + FACTORY));
    }
    Ok(found)
}

/// Where the last import or else the `namespace` statement ends, and what to put before a new import.
fn end_of_imports(file: &JudgedFile<'_>, text: &str) -> Result<Option<(u32, String)>> {
    let spellings = file.spellings()?.iter();
    let head = spellings
        .take_while(|it| it.role != NameRole::Declaration || it.kind == NameKind::Namespace);
    let last = head.filter(|it| matches!(it.role, NameRole::Import | NameRole::Declaration)).last();
    Ok(last.and_then(|last| {
        let end =
            last.span.end as usize + text.get(last.span.end as usize..)?.find([';', '{'])? + 1;
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Some((end as u32, line_end.repeat(if last.role == NameRole::Import { 1 } else { 2 })))
    }))
}
