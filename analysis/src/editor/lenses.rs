//! What a file does not tell of itself, placed where it applies.

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::dispatch::{SITES, site_key};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::facts::{CODE, SYMBOLS};
use magesnap_format::records::file::{Area, Language};
use magesnap_format::records::php::{Type, short_name};
use magesnap_format::records::place::{Place, Span};
use magesnap_format::records::spelling::{NameKind, NameRole};
use magesnap_lookup::design::ViewId;

use super::{Fact, targets, wiring};
use crate::graph::methods;
use crate::references::occurrences;
use crate::settings::{self, SettingValues};
use crate::words::{self, counted};
use crate::{IdKind, Result, Shop, Symbol, clip, templates};

const MAX_HINT_CHARS: usize = 40;

/// A few words on a line, and the places that they stand for.
pub struct Lens {
    pub place: Place,
    pub title: String,
    pub targets: Vec<Fact>,
}

/// What a name comes to, to be shown after it.
pub struct Hint {
    pub span: Span,
    pub text: String,
}

pub fn lenses(shop: &Shop<'_>, file: FileRef<'_>) -> Result<Vec<Lens>> {
    let mut all = of_view_file(shop, file)?;
    for class in file.facts(&SYMBOLS)?.types {
        all.extend(of_class(shop, file, &class)?);
    }
    all.extend(of_dispatches(shop, file)?);
    all.retain(|lens| !lens.targets.is_empty());
    all.sort_by_key(|lens| lens.place.line);
    Ok(all)
}

fn of_class(shop: &Shop<'_>, file: FileRef<'_>, class: &Type) -> Result<Vec<Lens>> {
    let mut all = Vec::new();
    for built in wiring::replacements(shop, &class.name, None)? {
        let place = file.place(class.lines.start).with_span(class.name_span);
        let target = shop.types.class(&built)?.map(|it| Fact::new(&built, it.place()));
        all.push(Lens {
            place,
            title: format!("built as {built}"),
            targets: Vec::from_iter(target),
        });
    }
    let calls = wiring::plugin_calls(shop, &class.name, None, None)?;
    let entries = methods::entry_points(shop, &class.name)?;
    for method in &class.methods {
        let place = file.place(method.lines.start).with_span(method.name_span);
        let own = calls.iter().filter(|it| it.method.eq_ignore_ascii_case(&method.name));
        all.push(Lens {
            place: place.clone(),
            title: counted(own.clone().unique_by(|it| &it.name).count(), "plugin"),
            targets: own.map(wiring::plugin_fact).collect(),
        });
        let own = entries.iter().filter(|it| it.method.eq_ignore_ascii_case(&method.name));
        for entry in own {
            let is_api = entry.kind == Subject::Api;
            let title = if is_api { entry.name.clone() } else { words::entry_point(entry) };
            let targets = vec![Fact::new(&title, entry.place.clone())];
            all.push(Lens { place: place.clone(), title, targets });
        }
    }
    Ok(all)
}

fn of_dispatches(shop: &Shop<'_>, file: FileRef<'_>) -> Result<Vec<Lens>> {
    let (code, mut all) = (file.facts(&CODE)?, Vec::new());
    let calls = code.bodies.iter().flat_map(|body| &body.calls);
    for call in calls.unique_by(|it| (it.line, &it.name)) {
        let key = site_key(&file.path, call.line, &call.name);
        let mut targets = Vec::new();
        for (event, _) in shop.snapshot.get(&SITES, key)?.unwrap_or_default() {
            targets.extend(wiring::observers(shop, &event)?);
        }
        let title = counted(targets.len(), "observer");
        all.push(Lens { place: file.place(call.line), title, targets });
    }
    Ok(all)
}

fn of_view_file(shop: &Shop<'_>, file: FileRef<'_>) -> Result<Vec<Lens>> {
    let components = shop.snapshot.components()?;
    let Some(id) = ViewId::of_file(components, &file) else { return Ok(Vec::new()) };
    let owner = |it: FileRef<'_>| {
        let name = it.class.component.as_deref().unwrap_or("lib");
        name.split_once('/').map_or(name, |(_, theme)| theme).to_owned()
    };
    let lens = |words: &str, other: FileRef<'_>| Lens {
        place: file.place(1),
        title: format!("{words} {}", owner(other)),
        targets: vec![Fact::new(&other.path, other.place(1))],
    };
    let in_theme = targets::view_files(shop, IdKind::Template, &id.to_string(), file.class.area)?;
    let below = in_theme.into_iter().skip_while(|it| it.path != file.path).collect_vec();
    let is_above = |copy: &FileRef<'_>| {
        let area = file.class.area.filter(|area| *area != Area::Global);
        copy.path != file.path
            && area.is_none_or(|area| copy.class.area == Some(area))
            && below.iter().all(|it| it.path != copy.path)
    };
    let copies = templates::overrides(shop, &id)?.into_iter().filter(is_above);
    let is_in_theme = file.class.component.as_ref().is_some_and(|name| name.contains('/'));
    // Of a theme that the storefront does not use, the other copies are not known to be later ones.
    let words = if is_in_theme && below.is_empty() { "also in" } else { "overridden in" };
    let original = below.get(1).map(|it| lens("overrides", *it));
    Ok(copies.map(|copy| lens(words, copy)).chain(original).collect())
}

/// The default of each setting that a file names, and the class that is built for a name in XML.
pub fn hints(shop: &Shop<'_>, file: FileRef<'_>) -> Result<Vec<Hint>> {
    let mut all = Vec::new();
    let spellings = shop.snapshot.spellings(file)?;
    for word in spellings.iter().filter(|it| it.kind == NameKind::Word && it.name.contains('/')) {
        let Some(setting) = settings::named(shop, word.name)? else { continue };
        let Some(default) = SettingValues::new(shop, setting)?.default else { continue };
        let text = format!("default \"{}\"", clip(&default, MAX_HINT_CHARS));
        all.push(Hint { span: word.span, text });
    }
    if file.class.language == Language::Xml {
        let (text, area) = (file.text()?, file.class.area.unwrap_or(Area::Global));
        for found in occurrences(shop, file)? {
            // A preference already says what is built.
            let is_said =
                text.get(..found.span.start as usize).is_some_and(|it| it.ends_with("for=\""));
            if let Symbol::Class(name) | Symbol::VirtualType(name) = &found.symbol
                && found.role == NameRole::Value
                && !is_said
                && let Some((_, built)) = shop.di().built(name, area)?.steps.pop()
            {
                all.push(Hint { span: found.span, text: format!("as {}", short_name(&built.to)) });
            }
        }
    }
    Ok(all)
}
