//! A file's namespace and imports.
//!
//! The imports that a move needs become a paragraph of their own, after the others. A last paragraph
//! that a move makes needless goes. So a move back restores the file, and keeps what people wrote.

use itertools::Itertools;
use magesnap_analysis::edit::Edit;
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Span;
use magesnap_format::records::spelling::{NameKind, NameRole, Spelling};

use super::mapping::namespace_of;

#[derive(Clone)]
pub struct Scope {
    pub namespace: String,
    pub namespace_span: Option<Span>,
    pub imports: Vec<Import>,
}

#[derive(Clone)]
pub struct Import {
    pub alias: String,
    pub class: String,
    /// It is empty for an import that is not written yet.
    pub span: Span,
    pub alias_span: Option<Span>,
}

impl Scope {
    pub fn read<'s>(
        namespace: Option<Spelling<'_>>,
        spellings: impl Iterator<Item = Spelling<'s>>,
        text: &str,
    ) -> Self {
        let mut imports = Vec::<Import>::new();
        for Spelling { name, role, span, .. } in spellings.filter(|it| it.kind == NameKind::Class) {
            match (role, imports.last_mut()) {
                (NameRole::Import, _) => {
                    let (alias, class) = (short_name(name).to_owned(), name.to_owned());
                    imports.push(Import { alias, class, span, alias_span: None });
                }
                (NameRole::Alias, Some(last)) => {
                    (last.alias, last.alias_span) = (span.text(text).to_owned(), Some(span));
                }
                _ => {}
            }
        }
        let name = namespace.map_or("", |it| it.name).to_owned();
        Self { namespace: name, namespace_span: namespace.map(|it| it.span), imports }
    }

    pub fn position(&self, alias: &str) -> Option<usize> {
        self.imports.iter().position(|it| it.alias.eq_ignore_ascii_case(alias))
    }

    pub fn import(&self, alias: &str) -> Option<&Import> {
        self.position(alias).map(|at| &self.imports[at])
    }

    /// The whole name, as PHP finds it. One that starts with a backslash keeps that.
    pub fn resolve(&self, written: &str) -> String {
        let first = first_part(written);
        match self.import(first) {
            Some(import) => format!("{}{}", import.class, &written[first.len()..]),
            None if first.is_empty() || self.namespace.is_empty() => written.to_owned(),
            None => format!("{}\\{written}", self.namespace),
        }
    }

    /// Whether there is a line after which the import can stand.
    pub fn add(&mut self, alias: &str, class: &str, text: &str) -> bool {
        let has_room = self.end_of(self.written().count(), text).is_some();
        let (alias, class, span) = (alias.to_owned(), class.to_owned(), Span::from(0..0));
        self.imports.extend(has_room.then_some(Import { alias, class, span, alias_span: None }));
        has_room
    }

    /// The one edit that takes the needless paragraph out and puts the added imports in.
    pub fn changed_imports(&self, old: &Self, text: &str) -> Option<(Span, String)> {
        let count = old.imports.len();
        let end = old.end_of(count, text)?;
        let line_end = if text[end..].starts_with('\r') { "\r\n" } else { "\n" };
        let paragraph = |imports: &[Import]| {
            let lines = imports.iter().map(|it| format!("{line_end}use {};", it.class)).join("");
            if imports.is_empty() { lines } else { format!("{line_end}{lines}") }
        };
        let is_needed = |scope: &Self, at: usize| {
            !namespace_of(&scope.imports[at].class).eq_ignore_ascii_case(&scope.namespace)
        };
        let needless =
            (0..count).rev().take_while(|at| is_needed(old, *at) && !is_needed(self, *at));
        let start = needless.filter_map(|first| {
            let start = old.end_of(first, text)?;
            (text.get(start..end)? == paragraph(&old.imports[first..])).then_some(start)
        });
        let start = start.last().unwrap_or(end);
        let added = self.imports[count..].iter().cloned().sorted_by_key(|it| it.class.clone());
        let added = paragraph(&added.collect_vec());
        (start < end || !added.is_empty()).then(|| (Span::from(start..end), added))
    }

    fn written(&self) -> impl Iterator<Item = &Import> {
        self.imports.iter().filter(|it| it.span.end > 0)
    }

    /// The end of the line on which the first `count` imports end, if no code follows there.
    fn end_of(&self, count: usize, text: &str) -> Option<usize> {
        let last = self.written().take(count).last().map(|it| it.alias_span.unwrap_or(it.span));
        let start = last.or(self.namespace_span)?.end as usize;
        let line = &text[start..start + text[start..].find(['\r', '\n'])?];
        let rest = line.trim_start_matches([' ', '}']).strip_prefix([';', '{'])?.trim();
        let is_last = rest.is_empty() || rest.starts_with("//") && !rest.contains("?>");
        is_last.then_some(start + line.len())
    }
}

pub fn first_part(name: &str) -> &str {
    name.split('\\').next().unwrap_or(name)
}

pub fn lies_in(edit: &Edit, path: &str, outer: Span) -> bool {
    matches!(edit, Edit::Replace { file, span, .. }
        if file == path && outer.start <= span.start && span.end <= outer.end)
}
