//! From the names that a file spells to the symbols that they mean.

use magesnap_format::FileRef;
use magesnap_format::records::file::Language;
use magesnap_format::records::spelling::{NameKind, NameRole, Spelling};

use super::occurrence::{Form, Occurrence};
use super::open_file::OpenFile;
use super::{code, members, phrases, schema, words, xml};
use crate::{ClassName, IdKind, Result, Shop, Symbol, classes};

/// All symbols that a file writes, in its order. Where one place names several, such as a template
/// and its module, the one that is meant most comes first.
pub fn occurrences<'a>(shop: &Shop<'_>, file: FileRef<'a>) -> Result<Vec<Occurrence<'a>>> {
    read(&OpenFile::new(shop, file))
}

/// The symbol under a cursor, which may stand just after it.
pub fn symbol_at<'a>(
    shop: &Shop<'_>,
    file: FileRef<'a>,
    offset: u32,
) -> Result<Option<Occurrence<'a>>> {
    let found = read(&OpenFile::new(shop, file).around(offset))?;
    let touched = found.into_iter().filter(|it| it.span.touches(offset));
    Ok(touched.min_by_key(|it| (it.form == Form::Prefix, it.certainty)))
}

pub(super) fn read<'a>(open: &OpenFile<'a, '_>) -> Result<Vec<Occurrence<'a>>> {
    let (spellings, language) =
        (open.shop.snapshot.spellings(open.file)?, open.file.class.language);
    let sought = open.sought.map(|(symbol, _)| symbol);
    let mut found = match language {
        // The spellings have every class with a namespace, and spare reading the text.
        Language::Xml if matches!(sought, Some(Symbol::Class(it)) if it.contains('\\')) => {
            Vec::new()
        }
        Language::Xml => xml::read(open)?,
        Language::GraphQl => schema::read(open, &spellings)?,
        _ => Vec::new(),
    };
    let placed = foldhash::HashSet::from_iter(found.iter().map(|it| it.span.start));
    let aliases = Vec::from_iter(spellings.iter().filter(|it| it.role == NameRole::Alias));
    for spelling in spellings.iter().filter(|it| open.is_in_view(it.span) && open.wants(it.name)) {
        let Spelling { name, span, line, role, .. } = spelling;
        match spelling.kind {
            _ if placed.contains(&span.start) => {}
            NameKind::Class => {
                let class = open.occurrence(classes::symbol(open.shop, name)?, span, line, role);
                found.push(class.written(class_form(open, &aliases, spelling)?));
            }
            NameKind::Namespace => {
                let namespace = Symbol::Namespace(ClassName::new(name));
                found.push(open.occurrence(namespace, span, line, role));
            }
            NameKind::Method | NameKind::Constant => found.extend(members::read(open, spelling)?),
            NameKind::Word if language == Language::GraphQl => {}
            NameKind::Word => match code::read(open, spelling)? {
                Some(expected) => found.push(expected),
                None => found.extend(words::guess(open, spelling)?),
            },
        }
        found.extend(words::module_prefix(open, spelling)?);
    }
    if matches!(sought, None | Some(Symbol::Parameter(_))) {
        found.extend(members::constructor_parameters(open)?);
    }
    if matches!(sought, None | Some(Symbol::Id(IdKind::Phrase, _))) {
        found.extend(phrases::read(open)?);
    }
    found.sort_by_key(|it| it.span.start);
    Ok(found)
}

fn class_form(
    open: &OpenFile<'_, '_>,
    aliases: &[Spelling<'_>],
    class: Spelling<'_>,
) -> Result<Form> {
    if matches!(class.role, NameRole::String | NameRole::Value | NameRole::Text) {
        return Ok(Form::Whole);
    }
    let length = class.span.range().len();
    for alias in
        aliases.iter().filter(|it| it.name == class.name && it.span.range().len() == length)
    {
        let text = open.text()?;
        if alias.span.text(text).eq_ignore_ascii_case(class.span.text(text)) {
            return Ok(Form::Alias);
        }
    }
    Ok(if length < class.name.len() { Form::Ending } else { Form::Whole })
}
