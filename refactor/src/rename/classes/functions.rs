//! The functions and constants of namespaces. Their names too mean what the namespace around them
//! makes of them, but without a backslash they fall back on the global ones.

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;
use magesnap_analysis::references::references;
use magesnap_analysis::{ClassName, Symbol, files};
use magesnap_format::records::php::short_name;
use magesnap_format::records::spelling::NameKind;
use magesnap_format::{FileRef, Scope as Files};

use super::imports::{Scope, first_part};
use super::mapping::{Mapping, inside, namespace_of, written_like};
use crate::rename::draft::{Draft, pattern};
use crate::rename::source::{Source, is_php};
use crate::{Cause, Result};

/// Those of the namespaces that a class leaves or enters.
pub struct Functions<'m> {
    mapping: &'m Mapping,
    /// Each with the path of its file.
    declared: HashMap<Key, String>,
}

/// A whole name as PHP compares it.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    name: String,
    is_function: bool,
}

impl Key {
    fn new(name: &str, is_function: bool) -> Self {
        let exact = if is_function { "" } else { short_name(name) };
        Self { name: name[..name.len() - exact.len()].to_ascii_lowercase() + exact, is_function }
    }
}

/// What one `namespace` of a file holds, before and after.
pub struct Stretch<'s> {
    pub file: FileRef<'s>,
    pub bytes: Range<u32>,
    pub old: &'s Scope,
    pub new: &'s Scope,
}

impl<'m> Functions<'m> {
    /// `naming` are the files that name what is renamed. It gains those that may use a function.
    pub fn read<'a>(
        draft: &Draft<'a>,
        mapping: &'m Mapping,
        naming: &mut Vec<FileRef<'a>>,
    ) -> Result<Self> {
        let mut read = if mapping.namespaces.is_empty() { Vec::new() } else { naming.clone() };
        for (_, new) in &mapping.namespaces {
            let found = references(draft.shop, &Symbol::Namespace(ClassName::new(new)))?;
            read.extend(found.into_iter().map(|it| it.file));
        }
        let moves = mapping.classes.iter().map(|(old, new)| [old, new].map(|it| namespace_of(it)));
        for name in moves.filter(|[old, new]| old != new).flatten().unique() {
            read.extend(draft.shop.snapshot.files_spelling(
                NameKind::Namespace,
                name,
                Files::All,
            )?);
        }
        let read = files::own_first(read.into_iter().filter(is_php).collect());
        let snapshot = draft.shop.snapshot;
        let declared = files::each(&read, |file| {
            let found = declared_in(&Source::read(&file.text()?, &snapshot.spellings(file)?));
            Ok(found.into_iter().map(move |it| (it, file.path.clone())))
        })?;
        let found = Self { mapping, declared: declared.into_iter().collect() };

        let mut moving = Vec::new();
        for key in found.declared.keys() {
            let Some(new) = found.new_name(&key.name) else { continue };
            let taken = Key::new(&new, key.is_function);
            if let Some(path) = found.declared.get(&taken).filter(|_| taken != *key) {
                return Cause::Taken.refuse(format!("the name {new} is taken by {path}"));
            }
            moving.push(regex::escape(short_name(&key.name)));
        }
        if !moving.is_empty() {
            naming.extend(draft.own_code_with(&pattern(&format!("(?i){}", moving.join("|"))))?);
        }
        Ok(found)
    }

    /// Writes each name of a function or a constant so that it means the same as before.
    pub fn respell(&self, draft: &mut Draft<'_>, stretch: &Stretch<'_>, text: &str) -> Result<()> {
        let Stretch { file, bytes, old, new } = stretch;
        if self.declared.is_empty() && old.namespace == new.namespace || !is_php(file) {
            return Ok(());
        }
        let spellings = draft.shop.snapshot.spellings(*file)?;
        let (source, mut imported) = (&Source::read(text, &spellings), Vec::new());
        let mut own = self.declared.iter().filter(|(_, path)| **path == file.path);
        if self.moves_alone(stretch)
            && let Some((Key { name, .. }, path)) = own.next()
        {
            return Cause::Entangled
                .refuse(format!("{path} also declares {name}, which would move"));
        }
        let (mut at, end) = (source.position_of(bytes.start), source.position_of(bytes.end));
        while at < end {
            let token = source.at(at);
            if token.is("use") && source.at(at + 1).is_name() && source.enclosing(at).is_none() {
                at = self.respell_import(draft, *file, source, at, &mut imported)?;
            } else if is_function_or_constant(source, at) {
                let is_function = source.at(at + 1).is("(");
                if !imported.contains(&Key::new(token.text, is_function))
                    && let Some(name) = self.spell(stretch, token.text, is_function)?
                {
                    draft.replace(*file, token.bytes().into(), name)?;
                }
            }
            at += 1;
        }
        Ok(())
    }

    /// Nothing if the name may stay as it is written.
    fn spell(
        &self,
        stretch: &Stretch<'_>,
        written: &str,
        is_function: bool,
    ) -> Result<Option<String>> {
        let resolve = |scope: &Scope, name: &str| match first_part(name) {
            "" => name[1..].to_owned(),
            first if first == name => format!("{}\\{name}", scope.namespace),
            first if first.eq_ignore_ascii_case("namespace") => {
                format!("{}{}", scope.namespace, &name[first.len()..])
            }
            _ => scope.resolve(name),
        };
        let declarer = |name: &str| self.declared.get(&Key::new(name, is_function));
        let [was, is] = [stretch.old, stretch.new].map(|scope| resolve(scope, written));
        if !written.contains('\\') && declarer(&was).is_none() {
            return match declarer(&is).filter(|_| !was.eq_ignore_ascii_case(&is)) {
                Some(path) => Cause::Taken.refuse(format!(
                    "in {}, `{written}` would come to mean {is} of {path}",
                    stretch.file.path
                )),
                None => Ok(None),
            };
        }
        let wanted = self.new_name(&was).unwrap_or(was);
        // A class that moves back gets the short names again.
        let short = inside(&wanted, &stretch.new.namespace).and_then(|it| it.get(1..));
        let short =
            short.filter(|it| self.moves_alone(stretch) && resolve(stretch.new, it) == wanted);
        Ok(match short {
            Some(short) if written.starts_with('\\') => Some(short.to_owned()),
            _ => (!is.eq_ignore_ascii_case(&wanted)).then(|| format!("\\{wanted}")),
        })
    }

    /// Reads a `use` statement, and gives the position of its end.
    fn respell_import(
        &self,
        draft: &mut Draft<'_>,
        file: FileRef<'_>,
        source: &Source<'_>,
        start: usize,
        imported: &mut Vec<Key>,
    ) -> Result<usize> {
        const KINDS: [&str; 2] = ["function", "const"];
        let end = (start..source.positions().end).find(|at| source.at(*at).is_any(&[";", "?>"]));
        let (end, mut group) = (end.unwrap_or(start), "");
        for at in (start + 1..end).filter(|at| source.at(*at).is_name()) {
            let (name, before) = (source.at(at), source.before(at, 1));
            if source.at(at + 1).is("{") {
                group = name.text;
                continue;
            }
            let kind = [before, source.at(start + 1)].into_iter().find(|it| it.is_any(&KINDS));
            let is_clause = before.is_any(&KINDS) || before.is_any(&["{", ","]);
            let Some(kind) = kind.filter(|_| is_clause && !name.is_any(&KINDS)) else { continue };
            let alias = if source.at(at + 1).is("as") { source.at(at + 2) } else { name };
            imported.push(Key::new(short_name(alias.text), kind.is("function")));
            let whole = format!("{group}{}", name.text);
            let Some(new) = self.new_name(whole.trim_start_matches('\\')) else { continue };
            if group.is_empty() {
                draft.replace(file, name.bytes().into(), written_like(name.text, &new))?;
            } else if self.mapping.namespace(group.trim_matches('\\')).is_none() {
                let place = file.place(name.line);
                return Cause::Entangled.refuse(format!("{place} imports it in a group"));
            }
        }
        Ok(end)
    }

    fn new_name(&self, name: &str) -> Option<String> {
        Some(format!("{}\\{}", self.mapping.namespace(namespace_of(name))?, short_name(name)))
    }

    /// Whether a class leaves a namespace that stays.
    fn moves_alone(&self, Stretch { old, new, .. }: &Stretch<'_>) -> bool {
        old.namespace != new.namespace && self.mapping.namespace(&old.namespace).is_none()
    }
}

/// Keywords count too, since no namespace declares one.
fn is_function_or_constant(source: &Source<'_>, at: usize) -> bool {
    let before = source.before(at, 1);
    let is_label = before.is_any(&["(", ","]) && source.at(at + 1).is(":");
    source.at(at).is_name()
        && source.spelling(at).is_none()
        && !before.is_any(&["->", "::", "function", "goto"])
        && !is_label
}

fn declared_in(source: &Source<'_>) -> Vec<Key> {
    let (mut namespace, mut found) = ("", Vec::new());
    for at in source.positions() {
        let (token, before) = (source.at(at), source.before(at, 1));
        let declare =
            |name: &str, is_function| Key::new(&format!("{namespace}\\{name}"), is_function);
        let is_free = || source.enclosing(at).is_none();
        if token.is("namespace") && !before.is_any(&["->", "::"]) && is_free() {
            namespace = source.spelling(at + 1).map_or("", |it| it.name);
        } else if token.is("function") && !before.is("use") && is_free() {
            let name = at + 1 + usize::from(source.at(at + 1).is("&"));
            let is_named = source.at(name).is_name() && source.at(name + 1).is("(");
            found.extend(is_named.then(|| declare(source.at(name).text, true)));
        } else if token.is("const") && source.at(at + 2).is("=") && is_free() {
            let statement = (at..source.positions().end).take_while(|it| !source.at(*it).is(";"));
            let names = statement.filter(|it| {
                source.before(*it, 1).is_any(&["const", ","]) && source.at(it + 1).is("=")
            });
            found.extend(names.map(|it| declare(source.at(it).text, false)));
        } else if token.is_any(&["define", "\\define"]) && source.at(at + 1).is("(") {
            let is_joined = source.at(at + 2).is("__NAMESPACE__");
            let name = source.at(at + if is_joined { 4 } else { 2 }).content().unwrap_or_default();
            let parts = [namespace].into_iter().filter(|_| is_joined).chain(name.split('\\'));
            found.push(Key::new(&parts.filter(|it| !it.is_empty()).join("\\"), false));
        }
    }
    found.retain(|it| !namespace_of(&it.name).is_empty());
    found
}
