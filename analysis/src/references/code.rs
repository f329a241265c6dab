//! Which kind of symbol a string is, by the PHP or JavaScript before it.

use std::sync::LazyLock;

use magesnap_format::records::file::Language;
use magesnap_format::records::script::{UseKind, holds_template};
use magesnap_format::records::spelling::{NameRole, Spelling};
use magesnap_lookup::design::ViewId;
use magesnap_lookup::requirejs::asked_id;
use regex::Regex;

use super::occurrence::{Form, Occurrence};
use super::open_file::OpenFile;
use super::words;
use crate::SymbolKind::{self, Class, Id, Module};
use crate::{IdKind, Result};

/// How far before a string its call or its list may start.
const MAX_LOOKBACK: usize = 2000;

/// Methods by their names, with the position of the argument.
const ARGUMENTS: &[(&[&str], usize, SymbolKind)] = &[
    (&["dispatch"], 0, Id(IdKind::Event)),
    (
        &["getValue", "isSetFlag", "getConfig", "saveConfig", "deleteConfig"],
        0,
        Id(IdKind::ConfigPath),
    ),
    (&["isAllowed", "_isAllowedAction"], 0, Id(IdKind::AclResource)),
    (&["setActiveMenu", "_setActiveMenu"], 0, Id(IdKind::MenuItem)),
    (&["getTable", "getTableName", "isTableExists", "_init"], 0, Id(IdKind::Table)),
    (&["getUrl", "_getUrl", "setPath", "_redirect"], 0, Id(IdKind::Route)),
    (&["setTemplate", "getTemplateFile", "getViewFileUrl"], 0, Id(IdKind::Template)),
    (&["setTemplateIdentifier"], 0, Id(IdKind::EmailTemplate)),
    (&["getBlock", "getBlockHtml", "renderElement", "unsetElement"], 0, Id(IdKind::Block)),
    (&["addHandle"], 0, Id(IdKind::LayoutHandle)),
    (&["publish"], 0, Id(IdKind::Topic)),
    (&["addAttribute", "updateAttribute", "removeAttribute"], 1, Id(IdKind::Attribute)),
    (&["copyFieldsetToTarget", "getDataFromFieldset"], 0, Id(IdKind::Fieldset)),
    (&["cleanType"], 0, Id(IdKind::CacheType)),
    (&["isOutputEnabled", "getModuleDir"], 0, Module),
    (&["createBlock", "getBlockSingleton"], 0, Class),
];
/// Constants and properties by their names.
const ASSIGNED: [(&str, SymbolKind); 2] =
    [("ADMIN_RESOURCE", Id(IdKind::AclResource)), ("_template", Id(IdKind::Template))];

/// The symbol of a string whose place tells its kind.
pub fn read<'a>(open: &OpenFile<'a, '_>, word: Spelling<'_>) -> Result<Option<Occurrence<'a>>> {
    if word.role != NameRole::String {
        return Ok(None);
    }
    let is_it = |name: &str| name.rsplit('!').next() == Some(word.name);
    if let Some(used) = open.uses()?.iter().find(|it| it.line == word.line && is_it(&it.name)) {
        if used.kind == UseKind::Template {
            return words::named(open, Id(IdKind::Template), word);
        }
        if used.kind.loads_module() {
            let own = ViewId::of_file(open.shop.snapshot.components()?, &open.file);
            let name = &asked_id(used, own.and_then(|it| it.requirejs_id()).as_deref());
            let found = words::named(open, Id(IdKind::Script), Spelling { name, ..word })?;
            let is_relative = word.name.starts_with('.');
            return Ok(found.map(|it| if is_relative { it.written(Form::Ending) } else { it }));
        }
    }
    if !matches!(open.file.class.language, Language::Php | Language::Template) {
        return Ok(None);
    }
    let text = open.text()?;
    let (Some(before), Some(after)) =
        (text.get(..word.span.start as usize), text.get(word.span.end as usize..))
    else {
        return Ok(None);
    };
    // A string that is joined to more is no whole name.
    let is_whole = after.get(1..).is_some_and(|it| it.trim_start().starts_with([',', ')', ';']));
    let Some((kind, declares)) = in_php(before).filter(|_| is_whole) else { return Ok(None) };
    let role = if declares { NameRole::Declaration } else { word.role };
    let fits = kind != Id(IdKind::AclResource) || word.name.contains("::");
    Ok(words::named(open, kind, Spelling { role, ..word })?.filter(|_| fits))
}

/// The kind of the string that opens at the end of `before`, and whether it is declared there.
pub fn in_php(before: &str) -> Option<(SymbolKind, bool)> {
    let before = before.strip_suffix(['\'', '"'])?.trim_end();
    if let Some(target) = before.strip_suffix('=') {
        let target = last_name(target);
        return ASSIGNED.iter().find(|(name, _)| *name == target).map(|(_, kind)| (*kind, false));
    }
    let (callee, position) = enclosing(before, b'(')?;
    let callee = last_name(callee);
    let is_it = |(names, at, _): &&(&[&str], usize, _)| *at == position && names.contains(&callee);
    ARGUMENTS.iter().find(is_it).map(|(.., kind)| (*kind, callee == "addAttribute"))
}

/// The same in a script, where the scanner's facts lack what is half typed.
pub fn in_script(before: &str) -> Option<SymbolKind> {
    static LOADER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b(define|require)\s*\(\s*$|\bdeps\s*:\s*$").expect("the pattern is valid")
    });
    let before = before.strip_suffix(['\'', '"'])?.trim_end();
    match before.strip_suffix(':').map(|key| last_name(key.trim_end_matches(['\'', '"']))) {
        Some("component") => Some(Id(IdKind::Script)),
        Some(key) => holds_template(key).then_some(Id(IdKind::Template)),
        None => LOADER.is_match(enclosing(before, b'[')?.0).then_some(Id(IdKind::Script)),
    }
}

/// If an item starts after `before` in a list that `bracket` opens: the text before that bracket,
/// and the item's position.
fn enclosing(before: &str, bracket: u8) -> Option<(&str, usize)> {
    before.bytes().next_back().filter(|last| [bracket, b','].contains(last))?;
    let (mut depth, mut position, mut quote) = (0, 0, None);
    for (at, byte) in before.bytes().enumerate().rev().take(MAX_LOOKBACK) {
        match byte {
            _ if quote.is_some() => quote = quote.filter(|it| *it != byte),
            b'\'' | b'"' => quote = Some(byte),
            b')' | b']' | b'}' => depth += 1,
            b'(' | b'[' | b'{' if depth > 0 => depth -= 1,
            b'(' | b'[' | b'{' => return (byte == bracket).then(|| (&before[..at], position)),
            b',' if depth == 0 => position += 1,
            _ => {}
        }
    }
    None
}

pub fn last_name(text: &str) -> &str {
    let text = text.trim_end();
    &text[text.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len()..]
}
