//! The names of classes in strings, values and prose.

use magesnap_analysis::files;
use magesnap_format::records::names::Index;
use magesnap_format::records::place::Span;
use magesnap_format::records::spelling::{NameKind, NameRole, Spelling};
use magesnap_format::{FileRef, Scope};
use magesnap_indexer::scan::php::{TokenKind, Tokens};

use super::mapping::{namespace_of, written_like};
use super::php::Name;
use crate::rename::draft::{Draft, matches, pattern};
use crate::rename::source::{interpolates, is_php};
use crate::{Cause, Result};

pub fn respell<'a>(
    draft: &mut Draft<'a>,
    file: FileRef<'a>,
    text: &str,
    Spelling { span, line, .. }: Spelling<'_>,
    new: &str,
) -> Result<()> {
    let written = written_like(span.text(text), new);
    // What `serialize` gives has the length of the name before it.
    let length = text[..span.start as usize].trim_end_matches(['"', '\\']).strip_suffix(':');
    if length.is_some_and(|it| it.trim_end_matches(char::is_numeric).ends_with("O:")) {
        draft.doubt(file, span);
        return Ok(());
    }
    let is_escape = |it: &[u8]| it[0] != b'\\' && it[1] == b'\\' && b"efnrtuvx".contains(&it[2]);
    if is_php(&file) && written.as_bytes().windows(3).any(is_escape) {
        let tokens = Tokens::read(text).code;
        if tokens.iter().any(|it| it.bytes().contains(&(span.start as usize)) && interpolates(it)) {
            let place = file.place(line);
            return Cause::Entangled
                .refuse(format!("at {place}, \"{written}\" would hold an escape"));
        }
    }
    draft.replace(file, span, written)
}

/// Lists where PHP joins a name from a start of `old`, a class or a namespace, and more.
pub fn doubt_joined(draft: &mut Draft<'_>, old: &str) -> Result<()> {
    let (snapshot, lower) = (draft.shop.snapshot, old.to_lowercase());
    let module = old.match_indices('\\').nth(1).map_or(old, |(end, _)| &old[..end]);
    let starts_old = |name: &str| lower.starts_with(&name.to_lowercase());
    let mut read = Vec::new();
    for index in [Index::Class, Index::Spelled] {
        for name in snapshot.names(index, module, Scope::All)?.iter().filter(|it| starts_old(it)) {
            read.extend(snapshot.files_with(index, name, Scope::All)?);
        }
    }
    let joint = pattern(r#"^(?:\\*(?:\{?\$|%s)|(?:::class|\\*['"])\s*\.\s*(?:[\w$]|['"][\\A-Z]))"#);
    let own_namespace = pattern(r"(__NAMESPACE__)\s*[.,]");
    for file in files::own_first(read).into_iter().filter(|it| it.class.own && is_php(it)) {
        let (text, spellings) = (file.text()?, snapshot.spellings(file)?);
        for it in spellings.iter().filter(|it| it.name.len() >= module.len() && starts_old(it.name))
        {
            let joined = joint.find(&text[it.span.end as usize..]);
            let spans = match (it.kind, it.role) {
                (NameKind::Namespace, NameRole::Declaration) if it.name.len() < old.len() => {
                    matches(&own_namespace, &text)
                }
                // A whole namespace is followed, whatever is joined to it.
                (NameKind::Namespace, _) if it.name.len() > namespace_of(old).len() => continue,
                (_, NameRole::String | NameRole::Text | NameRole::ClassName) => Vec::from_iter(
                    joined.map(|rest| Span::from(rest.range()).moved_by(it.span.end)),
                ),
                _ => continue,
            };
            spans.into_iter().for_each(|span| draft.doubt(file, span));
        }
    }
    Ok(())
}

/// Lists each `word` in a comment that is none of `names`, such as the type of a rare tag.
pub fn doubt_comments<'a>(
    draft: &mut Draft<'a>,
    file: FileRef<'a>,
    text: &str,
    names: &[Name<'_>],
    word: &str,
) {
    let word = pattern(&format!(r"[^\w\\$]({})\b", regex::escape(word)));
    let tokens = Tokens::read(text);
    for comment in tokens.aside.iter().filter(|it| it.kind == TokenKind::Comment) {
        for span in matches(&word, comment.text) {
            let span = span.moved_by(comment.start as u32);
            if names.iter().all(|(name, _)| !name.span.touches(span.start)) {
                draft.doubt(file, span);
            }
        }
    }
}
