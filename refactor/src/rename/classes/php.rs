//! Names in PHP code, which mean what their file's namespace and imports make of them.

use itertools::Itertools;
use magesnap_analysis::{Shop, classes};
use magesnap_format::FileRef;
use magesnap_format::records::php::short_name;
use magesnap_format::records::spelling::{NameKind, NameRole, Spelling};

use super::functions::{Functions, Stretch};
use super::imports::{Import, Scope, first_part};
use super::mapping::{inside, namespace_of, written_like};
use crate::rename::draft::{Draft, matches, pattern};
use crate::{Cause, Result};

const OWN_NAMESPACE: &str = r"namespace\";

/// A class or a namespace as it is written, with the name that it must have afterwards.
pub type Name<'s> = (Spelling<'s>, String);

/// Writes each name so that it means its new one, and changes no more than that takes.
pub fn respell<'a>(
    draft: &mut Draft<'a>,
    shop: &Shop<'_>,
    file: FileRef<'a>,
    text: &str,
    names: &[Name<'_>],
    functions: &Functions<'_>,
) -> Result<()> {
    // What stands above the first `namespace` belongs to it.
    let cuts = names.iter().positions(opens).skip(1).map(|at| (at, names[at].0.span.start));
    let cuts = [(0, 0)].into_iter().chain(cuts).chain([(names.len(), text.len() as u32)]);
    for ((first, start), (next, end)) in cuts.tuple_windows() {
        let [old, new] = &Part { draft, shop, file, text, names: &names[first..next] }.respell()?;
        functions.respell(draft, &Stretch { file, bytes: start..end, old, new }, text)?;
    }
    Ok(())
}

fn opens((spelling, _): &Name<'_>) -> bool {
    (spelling.kind, spelling.role) == (NameKind::Namespace, NameRole::Declaration)
}

pub fn is_class(shop: &Shop<'_>, name: &str) -> Result<bool> {
    Ok(shop.types.entry(name)?.is_some() || classes::generated_from(shop, name)?.is_some())
}

/// What one `namespace` of a file holds.
struct Part<'p, 'a> {
    draft: &'p mut Draft<'a>,
    shop: &'p Shop<'p>,
    file: FileRef<'a>,
    text: &'p str,
    names: &'p [Name<'p>],
}

impl<'p> Part<'p, '_> {
    /// Gives its scope as it was and as it will be.
    fn respell(&mut self) -> Result<[Scope; 2]> {
        let namespace = self.names.iter().find(|it| opens(it));
        let old =
            Scope::read(namespace.map(|it| it.0), self.names.iter().map(|it| it.0), self.text);
        let mut new = Scope { namespace: self.new_namespace(namespace)?, ..old.clone() };
        self.respell_imports(&old, &mut new)?;
        for (spelling, class) in self.names.iter().filter(|it| it.0.kind == NameKind::Class) {
            match spelling.role {
                NameRole::Import | NameRole::Alias => {}
                NameRole::Declaration => {
                    let name = short_name(class);
                    if let Some(Import { class: other, .. }) =
                        new.import(name).filter(|it| !it.class.eq_ignore_ascii_case(class))
                    {
                        let path = &self.file.path;
                        return Cause::Taken.refuse(format!("{path} imports {other} as `{name}`"));
                    }
                    self.write(*spelling, name)?;
                }
                _ => {
                    let written = self.spell(&old, &mut new, *spelling, class)?;
                    self.write(*spelling, &written)?;
                }
            }
        }
        if let Some((declaration, mapped)) = namespace.filter(|_| new.namespace != old.namespace) {
            self.write(*declaration, &new.namespace)?;
            let depth = |scope: &Scope| scope.namespace.matches('\\').count();
            // Only a namespace takes the other files of its folder along.
            let keeps_paths = *mapped == new.namespace && depth(&old) == depth(&new);
            let folder = if keeps_paths { "" } else { "|__DIR__|__FILE__" };
            for span in matches(&pattern(&format!("(__NAMESPACE__{folder})")), self.text) {
                self.draft.doubt(self.file, span);
            }
        }
        if let Some((span, text)) = new.changed_imports(&old, self.text) {
            self.draft.edits.retain(|edit| !super::imports::lies_in(edit, &self.file.path, span));
            self.draft.replace(self.file, span, text)?;
        }
        Ok([old, new])
    }

    fn write(&mut self, spelling: Spelling<'_>, written: &str) -> Result<()> {
        if spelling.span.text(self.text) == written {
            return Ok(());
        }
        self.draft.replace(self.file, spelling.span, written)
    }

    fn declared(&self) -> impl Iterator<Item = &'p str> + use<'p> {
        let is_declared =
            |it: &&Name<'_>| (it.0.kind, it.0.role) == (NameKind::Class, NameRole::Declaration);
        self.names.iter().filter(is_declared).map(|(_, class)| class.as_str())
    }

    fn new_namespace(&self, declaration: Option<&Name<'_>>) -> Result<String> {
        let Some(first) = self.declared().next() else {
            return Ok(declaration.map(|(_, new)| new.clone()).unwrap_or_default());
        };
        match self.declared().find(|it| namespace_of(it) != namespace_of(first)) {
            Some(other) => Cause::Entangled
                .refuse(format!("{first} and {other} would share {}", self.file.path)),
            None => Ok(namespace_of(first).to_owned()),
        }
    }

    fn respell_imports(&mut self, old: &Scope, new: &mut Scope) -> Result<()> {
        let (mut group, mut position) = ("", 0);
        for (spelling, class) in self.names.iter().filter(|it| it.0.role == NameRole::Import) {
            let written = spelling.span.text(self.text);
            if spelling.kind == NameKind::Namespace {
                group = class;
                self.write(*spelling, &written_like(written, class))?;
                continue;
            }
            let (import, at) = (&old.imports[position], position);
            position += 1;
            if class == spelling.name {
                continue;
            }
            let mut respelled = match inside(class, group) {
                _ if written.len() >= spelling.name.len() => written_like(written, class),
                Some(rest) => rest.trim_start_matches('\\').to_owned(),
                None => {
                    let place = self.file.place(spelling.line);
                    return Cause::Entangled.refuse(format!("{place} imports it in a group"));
                }
            };
            let name = short_name(class);
            let follows = import.alias.eq_ignore_ascii_case(short_name(spelling.name));
            let is_free = self.is_free(old, new, name, spelling.name);
            let alias = if follows && is_free { name } else { &import.alias };
            let mut span = spelling.span;
            match import.alias_span {
                Some(written) if follows => self.draft.replace(self.file, written, alias)?,
                Some(written) if alias == name => span.end = written.end,
                None if alias != name => respelled += &format!(" as {alias}"),
                _ => {}
            }
            self.draft.replace(self.file, span, respelled)?;
            new.imports[at] =
                Import { alias: alias.into(), class: class.clone(), ..import.clone() };
        }
        Ok(())
    }

    /// Whether `alias` may stand for what was called `class`, and take no other name's meaning.
    fn is_free(&self, old: &Scope, new: &Scope, alias: &str, class: &str) -> bool {
        if old.resolve(alias).eq_ignore_ascii_case(class) {
            return true;
        }
        let mut used = self.names.iter().filter(|it| it.0.role != NameRole::Import && !opens(it));
        new.import(alias).is_none()
            && self.declared().all(|it| !short_name(it).eq_ignore_ascii_case(alias))
            && used.all(|it| !first_part(it.0.span.text(self.text)).eq_ignore_ascii_case(alias))
    }

    /// How to write `class` in the place of `spelling`. It may add an import to `new`.
    fn spell(
        &self,
        old: &Scope,
        new: &mut Scope,
        spelling: Spelling<'_>,
        class: &str,
    ) -> Result<String> {
        let written = spelling.span.text(self.text);
        if written.starts_with(OWN_NAMESPACE) {
            let inner = inside(class, &new.namespace).and_then(|it| it.get(1..));
            return Ok(inner.map_or(format!("\\{class}"), |it| format!("{OWN_NAMESPACE}{it}")));
        }
        let is_relative = old.resolve(written).eq_ignore_ascii_case(spelling.name);
        if !is_relative && written.len() >= spelling.name.len() {
            return Ok(if class == spelling.name {
                written.into()
            } else {
                written_like(written, class)
            });
        }
        let fits = |new: &Scope, name: &str| new.resolve(name).eq_ignore_ascii_case(class);
        if class == spelling.name
            && (fits(new, written) || old.namespace == new.namespace && !is_relative)
        {
            return Ok(written.to_owned());
        }
        // It may be in another letter case, which only a rename of that case should touch.
        if fits(new, written) && !class.eq_ignore_ascii_case(spelling.name) {
            return Ok(written.to_owned());
        }
        let depth = written.matches('\\').count();
        let relative = match old.position(first_part(written)).map(|at| &new.imports[at]) {
            Some(import) => {
                inside(class, &import.class).map(|rest| format!("{}{rest}", import.alias))
            }
            None => inside(class, &new.namespace)
                .filter(|_| depth > 0)
                .map(|it| it.trim_start_matches('\\').into()),
        };
        let cut = class.rmatch_indices('\\').nth(depth).map_or(0, |(at, _)| at + 1);
        let (tail, alias) = (&class[cut..], first_part(&class[cut..]));
        if let Some(name) = relative.into_iter().chain([tail.to_owned()]).find(|it| fits(new, it)) {
            return Ok(name);
        }
        // Prose in a doc comment is often taken for a class.
        if spelling.role == NameRole::Doc && !is_class(self.shop, spelling.name)? {
            return Ok(written.to_owned());
        }
        let is_free = new.import(alias).is_none()
            && self.declared().all(|it| !short_name(it).eq_ignore_ascii_case(alias))
            && self.is_free(old, new, alias, &old.resolve(first_part(written)));
        if is_free && new.add(alias, &class[..cut + alias.len()], self.text) {
            return Ok(tail.to_owned());
        }
        Ok(format!("\\{class}"))
    }
}
