//! Where a name leads: to its declaration, or to what really runs for it.

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::file::{Area, Language};
use magesnap_format::records::place::Place;
use magesnap_format::records::spelling::NameRole;

use super::wiring;
use crate::references::{Form, Occurrence, definitions, symbol_at, view_files_in};
use crate::{IdKind, Result, Shop, Symbol, classes, di, themes, xsd};

/// Those of the symbol or the `urn:` under a cursor.
pub fn definitions_at(shop: &Shop<'_>, file: FileRef<'_>, offset: u32) -> Result<Vec<Place>> {
    if matches!(file.class.language, Language::Xml | Language::Xsd) {
        let text = file.text()?;
        let before = text.get(..offset as usize).unwrap_or_default();
        let is_border = |c: char| c.is_whitespace() || "\"'<>".contains(c);
        let start = before.trim_end_matches(|c| !is_border(c)).len();
        let word = text[start..].split(is_border).next().unwrap_or_default();
        if let Some(path) = xsd::urn_path(shop.snapshot.components()?, word) {
            return Ok(Vec::from_iter(shop.snapshot.file(&path)?.map(|it| it.place(1))));
        }
    }
    match symbol_at(shop, file, offset)? {
        Some(found) if !is_plain_php(shop, &found)? => definitions(shop, &found.symbol),
        _ => Ok(Vec::new()),
    }
}

/// Whether PHP's own rules tell what it names.
fn is_plain_php(shop: &Shop<'_>, found: &Occurrence<'_>) -> Result<bool> {
    use NameRole::{Callback, Mock, String, Text};
    if found.file.class.language != Language::Php
        || matches!(found.form, Form::Hook(_))
        || matches!(found.role, Callback | Mock | String | Text)
    {
        return Ok(false);
    }
    Ok(match &found.symbol {
        Symbol::Class(class) => classes::generated_from(shop, class)?.is_none(),
        Symbol::Method(_) | Symbol::Constant(_) | Symbol::Parameter(_) | Symbol::Namespace(_) => {
            true
        }
        Symbol::VirtualType(_) | Symbol::Module(_) | Symbol::File(_) | Symbol::Id(..) => false,
    })
}

/// The class that is built, a method's body and then its plugins, the observers of an event, or the
/// file that wins in the theme.
pub fn implementations(shop: &Shop<'_>, symbol: &Symbol, area: Option<Area>) -> Result<Vec<Place>> {
    let mut places = Vec::new();
    match symbol {
        Symbol::Class(name) | Symbol::VirtualType(name) => {
            for class in running_for(shop, name, area)? {
                places.extend(shop.types.class(&class)?.map(|it| it.place()));
            }
        }
        Symbol::Method(it) => {
            for class in running_for(shop, &it.class, area)? {
                places.extend(shop.types.method(&class, &it.name)?.map(|it| it.place()));
            }
            let plugins = wiring::plugin_calls(shop, &it.class, Some(&it.name), area)?;
            places.extend(plugins.into_iter().map(|it| it.code));
        }
        Symbol::Id(IdKind::Event, name) => {
            places.extend(wiring::observers(shop, name)?.into_iter().filter_map(|it| it.place));
        }
        Symbol::Id(kind @ (IdKind::Template | IdKind::Script), id) => {
            places.extend(view_files(shop, *kind, id, area)?.first().map(|it| it.place(1)));
        }
        _ => return definitions(shop, symbol),
    }
    Ok(places.into_iter().unique().collect())
}

/// Without a preference, any class below an interface or an abstract class may be the one.
fn running_for(shop: &Shop<'_>, name: &str, area: Option<Area>) -> Result<Vec<String>> {
    let replacements = wiring::replacements(shop, name, area)?;
    Ok(if !replacements.is_empty() {
        replacements
    } else if shop.types.class(name)?.is_some_and(|it| classes::is_concrete(&it)) {
        vec![name.to_owned()]
    } else {
        di::implementors(shop, name)?.0.into_iter().map(|it| it.class).collect()
    })
}

/// The files of a template or a script in the area's theme, from the one that wins on.
pub fn view_files<'a>(
    shop: &Shop<'a>,
    kind: IdKind,
    id: &str,
    area: Option<Area>,
) -> Result<Vec<FileRef<'a>>> {
    for themes::Chosen { design, .. } in themes::choices(shop, None, area)? {
        let files = view_files_in(&design, kind, id)?;
        if !files.is_empty() {
            return Ok(files);
        }
    }
    Ok(Vec::new())
}
