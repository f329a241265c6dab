//! Which kind of symbol belongs at a place, whose text may be half typed.

use magesnap_format::FileRef;
use magesnap_format::records::facts::SYMBOLS;
use magesnap_format::records::file::{Area, Language};
use magesnap_format::records::place::Span;

use super::open_file::OpenFile;
use super::tags::{self, Part};
use super::{code, members, xml};
use crate::{Result, Shop, SymbolKind};

#[derive(Debug, Clone, PartialEq)]
pub struct Expected {
    pub kind: SymbolKind,
    /// The classes whose member is expected, or the table of a column.
    pub owners: Vec<String>,
    /// What is typed of the name, which may be nothing.
    pub span: Span,
}

/// Nothing where no symbol belongs, or where one is being given its name. `text` is the file as it
/// is now, which may be later than the snapshot has it.
pub fn expected_at(
    shop: &Shop<'_>,
    file: FileRef<'_>,
    text: &str,
    offset: u32,
) -> Result<Option<Expected>> {
    let open = OpenFile::new(shop, file);
    let Some((before, after)) = text.split_at_checked(offset as usize) else { return Ok(None) };
    let is_name = |c: char| c.is_alphanumeric() || "_-./:\\".contains(c);
    let before = before.trim_end_matches(is_name);
    let span = Span::from(before.len()..text.len() - after.trim_start_matches(is_name).len());
    let kind = match file.class.language {
        Language::Xml => return in_xml(&open, text, span),
        Language::Php if code::last_name(before) == "function" => {
            let class = file.facts(&SYMBOLS)?.types.into_iter().next();
            let targets = class.map(|it| members::plugin_targets(shop, &it.name)).transpose()?;
            let owners = targets.filter(|targets| !targets.is_empty());
            return Ok(owners.map(|owners| Expected {
                kind: SymbolKind::PluginMethod,
                owners,
                span,
            }));
        }
        Language::Php => code::in_php(before).filter(|(_, declares)| !declares).map(|it| it.0),
        Language::Template => code::in_php(before).map(|it| it.0).or(code::in_script(before)),
        Language::JavaScript | Language::Html => code::in_script(before),
        Language::GraphQl => {
            let key = before.strip_suffix('"').and_then(|it| it.trim_end().strip_suffix(':'));
            let is_class = matches!(key.map(code::last_name), Some("class" | "cacheIdentity"));
            is_class.then_some(SymbolKind::Class)
        }
        _ => None,
    };
    Ok(kind.map(|kind| Expected { kind, owners: Vec::new(), span }))
}

fn in_xml(open: &OpenFile<'_, '_>, text: &str, typed: Span) -> Result<Option<Expected>> {
    let mut expected = None;
    tags::each_part(text, |tags, part, span| {
        if part != Part::Name
            && span.touches(typed.start)
            && let Some(xml::Slot { kind, declares: false }) = xml::slot(open, tags, part)
        {
            let mut owner = xml::owner(open, tags, part, kind)?;
            if let (SymbolKind::Method | SymbolKind::Parameter, Some(name)) = (kind, &mut owner) {
                let area = open.file.class.area.unwrap_or(Area::Global);
                *name = members::class_behind(open.shop, name, area)?;
            }
            let span = Span { end: typed.end.min(span.end), ..typed };
            expected = Some(Expected { kind, owners: Vec::from_iter(owner), span });
        }
        Ok(())
    })?;
    Ok(expected)
}
