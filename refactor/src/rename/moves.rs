//! The renames that lie in an editor's moves of files and folders.

use magesnap_analysis::paths::{files_within, is_within};
use magesnap_format::records::facts::SYMBOLS;
use magesnap_format::records::file::{File, Language};
use magesnap_format::records::php::short_name;
use magesnap_format::{FileRef, Scope};
use magesnap_lookup::design::ViewId;

use super::classes::{self, Mapping, name_at, namespace_of};
use super::draft::Draft;
use super::kind::Kind;
use super::{module, template};
use crate::{Cause, Result};

pub fn is_among(path: &str, moved: &[(String, String)]) -> bool {
    moved.iter().any(|(from, _)| is_within(path, from))
}

/// All classes are followed at once, since those that move together keep their short names.
pub fn follow(draft: &mut Draft<'_>, moved: &[(String, String)]) -> Result<()> {
    let (components, mut mapping) = (draft.shop.snapshot.components()?, Mapping::default());
    for (from, to) in moved {
        if let Some(module) = components.modules().find(|it| it.path == *from) {
            let above = from.strip_suffix(&module.name.replace('_', "/"));
            if let Some(new) =
                above.and_then(|it| to.strip_prefix(it)).map(|it| it.replace('/', "_"))
            {
                Kind::Module.ensure_valid(&new)?;
                module::rename(draft, &module.name, &new)?;
            }
            continue;
        }
        for file in files_within(draft.shop, from, Scope::All)? {
            let to = &format!("{to}{}", &file.path[from.len()..]);
            match file.class.language {
                Language::Php => follow_class(draft, &mut mapping, file, from, to)?,
                Language::Template | Language::Html => follow_template(draft, file, to)?,
                _ => {}
            }
        }
    }
    classes::follow(draft, &mapping).map(drop)
}

/// `moved` is the file itself, or a folder above it.
fn follow_class(
    draft: &Draft<'_>,
    mapping: &mut Mapping,
    file: FileRef<'_>,
    moved: &str,
    to: &str,
) -> Result<()> {
    let (from, types) = (file.path.trim_end_matches(".php"), file.facts(&SYMBOLS)?.types);
    let class = types
        .into_iter()
        .map(|it| it.name)
        .find(|it| from.ends_with(&format!("/{}", short_name(it))));
    let (Some(old), Some(to)) = (class, to.strip_suffix(".php")) else { return Ok(()) };
    let Some(new) = name_at(draft.shop.snapshot.components()?, &old, from, to) else {
        return Cause::Convention.refuse(format!("no autoloader looks for a class in {to}.php"));
    };
    if new == old {
        return Ok(());
    }
    Kind::Class.ensure_valid(&new)?;
    let depth = file.path[moved.len()..].matches('/').count();
    let [old, new] =
        [old, new].map(|name| (0..depth).fold(name, |it, _| namespace_of(&it).to_owned()));
    let pairs = if depth == 0 { &mut mapping.classes } else { &mut mapping.namespaces };
    if !old.is_empty() && pairs.iter().all(|(known, _)| *known != old) {
        pairs.push((old, new));
    }
    Ok(())
}

fn follow_template(draft: &mut Draft<'_>, file: FileRef<'_>, to: &str) -> Result<()> {
    let components = draft.shop.snapshot.components()?;
    let mut there = File { path: to.to_owned(), ..file.file.clone() };
    there.class.component = components.by_folder().holding(to).map(|it| it.name.clone());
    let [old, new] =
        [file.file, &there].map(|it| ViewId::of_file(components, it).map(|it| it.to_string()));
    match old.zip(new).filter(|(old, new)| old != new) {
        Some((old, new)) => {
            Kind::Template.ensure_valid(&new)?;
            template::rename(draft, &old, &new)
        }
        None => Ok(()),
    }
}
