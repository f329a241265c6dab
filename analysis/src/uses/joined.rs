//! Paths that code joins from parts: `self::SECTION . '/title'`, `sprintf('%s/title', $section)`,
//! or `getConfigData('title')` on a class that knows the rest.

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::records::code::{CallKind, GAP, Usage, Value};
use magesnap_format::records::dispatch;
use magesnap_format::records::facts::Index;
use magesnap_format::records::file::Language;
use magesnap_format::{FileRef, Scope};
use magesnap_lookup::context::Context;
use magesnap_lookup::strings::{Strings, format_pattern};

use super::php::{Hit, PhpFile, Site, Spelling};
use crate::{Result, Shop, files};

const MAX_SEGMENTS: usize = 6;

/// Each format and each ending of `path` that some PHP has as a string, with its files. Words such
/// as `title` are everywhere, so only the components that also spell an earlier piece count.
pub(super) fn tails<'a>(shop: &Shop<'a>, path: &str) -> Result<Vec<(String, Vec<FileRef<'a>>)>> {
    let slashes = path.match_indices('/').map(|(slash, _)| slash).collect_vec();
    if !(1..MAX_SEGMENTS).contains(&slashes.len()) || path.contains(['.', ':']) {
        return Ok(Vec::new());
    }
    let files_with = |piece: &str| files::holding(shop, Index::Text, piece);
    let cuts = slashes.iter().flat_map(|&slash| [slash, slash + 1]).collect_vec();
    let mut components = HashSet::default();
    for (&start, &end) in [0].iter().chain(&cuts).tuple_combinations() {
        let files = files_with(&path[start..end])?;
        components.extend(files.into_iter().map(|file| &file.file.class.component));
    }
    let mut tails = Vec::new();
    for start in ["%", &path[..=slashes[0]]] {
        let names = shop.snapshot.names(Index::Text, start, Scope::Production)?;
        for format in names.into_iter().filter(|name| is_format_of(name, path)) {
            let files = files_with(&format)?;
            components.extend(files.iter().map(|file| &file.file.class.component));
            tails.push((format, files));
        }
    }
    for tail in cuts.into_iter().map(|cut| &path[cut..]) {
        let mut files = files_with(tail)?;
        files.retain(|file| {
            file.class.language != Language::Xml && components.contains(&file.class.component)
        });
        tails.extend((!files.is_empty()).then(|| (tail.to_owned(), files)));
    }
    Ok(tails)
}

/// One such as `%s/%s/%s` fits any path, so its uses are found by what it is given.
fn is_format_of(name: &str, path: &str) -> bool {
    name.contains('%') && {
        let pattern = format_pattern(name);
        dispatch::is_pattern(&pattern) && dispatch::fits(&pattern, path)
    }
}

/// Of the uses of a tail, those that make `path` of it.
pub(super) fn completing<'a>(
    shop: &Shop<'_>,
    path: &str,
    mut file: PhpFile<'a>,
) -> Result<PhpFile<'a>> {
    shop.check_time()?;
    let joined: Vec<_> = file.sites().map(|site| joined_at(shop, site, path)).try_collect()?;
    let hits = file.hits.into_iter().zip(joined);
    file.hits =
        hits.filter_map(|(hit, spelling)| Some(Hit { spelling: spelling?, ..hit })).collect();
    Ok(file)
}

fn joined_at(shop: &Shop<'_>, site: Site<'_>, path: &str) -> Result<Option<Spelling>> {
    let (strings, context) = (Strings::new(&shop.types), Context::new(site.code, site.body));
    let mut made = Vec::new();
    if site.usage == Usage::Part {
        let mentions = site.body.mentions.iter().map(|mention| mention.value);
        let is_whole =
            |id: &_| matches!(&site.code[*id], Value::Concat(it) if it.contains(&site.value));
        for whole in mentions.filter(is_whole).unique() {
            made.extend(strings.resolve(context, whole)?);
        }
    }
    if let Some(call) = site.call().filter(|_| matches!(site.usage, Usage::Part | Usage::Argument))
        && let Some(class) = context.class(call.receiver)
    {
        made.extend(strings.joined_by(context, call, class)?);
    }
    if let Some(call) = site.call().filter(|call| call.kind == CallKind::Function) {
        made.extend(strings.given_by(context, call)?);
    }
    if made.iter().any(|text| text == path) {
        return Ok(Some(Spelling::Joined(None)));
    }
    Ok(made.into_iter().find(|text| fits(text, path)).map(|text| Spelling::Joined(Some(text))))
}

/// An unknown part within one segment still tells which settings are meant, if two segments are
/// known: `carriers/*/title`, or `catalog/frontend/*_per_page`.
fn fits(pattern: &str, path: &str) -> bool {
    let Some((head, tail)) = pattern.split_once(GAP) else { return false };
    let middle = path.strip_prefix(head).and_then(|rest| rest.strip_suffix(tail));
    let is_specific = head.contains('/') && pattern.matches('/').count() >= 2;
    is_specific && middle.is_some_and(|middle| !middle.contains('/'))
}
