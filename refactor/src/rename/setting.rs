//! A config path: its field, its defaults, its locked values, and the code that reads it.

use itertools::Itertools;
use magesnap_analysis::references::{Form, references};
use magesnap_analysis::uses::{Spelling, Uses};
use magesnap_analysis::{IdKind, Shop, Symbol, resolve};
use magesnap_format::records::file::{FileKind, Language};
use magesnap_format::records::place::{Place, Span};
use magesnap_format::records::setting::{SAVED_VALUES, SETTINGS, Setting};
use magesnap_format::records::xml::Element;
use magesnap_format::{FileRef, Scope};
use magesnap_indexer::scan::xml;

use super::draft::{Draft, line_at, matches, pattern};
use crate::{Cause, Result};

/// The sections that have a group for each method of payment or shipping.
const READ_BY_CODE: [&str; 2] = ["payment", "carriers"];

struct Paths<'p> {
    old: &'p str,
    new: &'p str,
}

pub fn rename(draft: &mut Draft<'_>, old: &str, new: &str) -> Result<()> {
    let (shop, paths) = (draft.shop, Paths { old, new });
    let Some(setting) = shop.snapshot.get(&SETTINGS, old)? else {
        return Cause::Name
            .refuse(format!("no config.xml or system.xml declares the setting {old}"));
    };
    if resolve::is_id(shop, IdKind::ConfigPath, new)? {
        return Cause::Taken.refuse(format!("there is a setting {new} already"));
    }
    for place in declarations(&setting) {
        draft.own_file(&place.file, old)?;
    }
    ensure_not_read_by_code(shop, old)?;
    for it in references(shop, &Symbol::Id(IdKind::ConfigPath, old.into()))? {
        match it.form {
            Form::Whole if it.is_certain() => draft.replace(it.file, it.span, new)?,
            Form::Whole if it.file.class.own => draft.doubt(it.file, it.span),
            _ => {}
        }
    }
    for file in shop.snapshot.files(Scope::Production)? {
        let is_structure =
            file.name() == "config.xml" || file.path.contains("/etc/adminhtml/system");
        if file.class.own && file.class.language == Language::Xml && is_structure {
            let text = file.text()?;
            let Ok(root) = xml::parse(&text) else { continue };
            paths.in_element(draft, file, &setting, &root, &mut Vec::new())?;
        }
    }
    for saved in shop.snapshot.get(&SAVED_VALUES, old)?.unwrap_or_default() {
        let file = shop.snapshot.file(&saved.place.file)?;
        if file.is_some_and(|it| it.class.kind == FileKind::Settings && it.name() == "config.php") {
            paths.in_string(draft, &saved.place)?;
        }
    }
    paths.where_joined(draft, &setting)?;
    for name in [old.to_owned(), old.replace('/', "_")] {
        draft.trace(&name);
    }
    let variable = regex::escape(&old.replace('/', "__").to_uppercase());
    draft.traces.push(pattern(&format!(r"CONFIG__\w+__({variable})\b")));
    draft.renames(old, new);
    draft.renames(split(old).1, split(new).1);
    draft.elsewhere.extend(
        [
            "the database: saved values, in the table core_config_data",
            "what app/etc/env.php or the environment locks",
        ]
        .map(str::to_owned),
    );
    Ok(())
}

/// The group and the field.
fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn declarations(setting: &Setting) -> impl Iterator<Item = &Place> {
    let fields = setting.fields.iter().flat_map(|it| it.changed_at.iter().chain([&it.place]));
    let defaults = setting.defaults.iter();
    fields
        .chain(defaults.flat_map(|it| it.ineffective.iter().map(|it| &it.place).chain([&it.place])))
}

/// The other settings of a section whose fields have the same id.
fn namesakes<'a>(shop: &Shop<'a>, path: &str) -> Result<Vec<&'a str>> {
    let key = |path: &str| (path.split('/').next().map(str::to_owned), split(path).1.to_owned());
    Ok(shop
        .snapshot
        .keys(&SETTINGS)?
        .into_iter()
        .filter(|it| *it != path && key(it) == key(path))
        .collect())
}

/// A field that several methods have is read by their codes, and so is each `can_` of a gateway.
fn ensure_not_read_by_code(shop: &Shop<'_>, path: &str) -> Result<()> {
    let (section, field) = (path.split('/').next().unwrap_or_default(), split(path).1);
    if READ_BY_CODE.contains(&section)
        && (field.starts_with("can_") || !namesakes(shop, path)?.is_empty())
    {
        return Cause::Convention.refuse(format!("{section}/*/{field} is read by a method's code"));
    }
    Ok(())
}

impl Paths<'_> {
    /// The new id of the field, for a place that writes it apart from its group.
    fn field_at(&self, place: &Place) -> Result<&str> {
        let ((group, _), (new_group, field)) = (split(self.old), split(self.new));
        if group != new_group {
            return Cause::Entangled.refuse(format!(
                "{place} has it inside {group}, so only its last part can change"
            ));
        }
        Ok(field)
    }

    /// `above` are the names or ids of the elements around it.
    fn in_element<'e>(
        &self,
        draft: &mut Draft<'_>,
        file: FileRef<'_>,
        setting: &Setting,
        group: &'e Element,
        above: &mut Vec<&'e str>,
    ) -> Result<()> {
        let (is_defaults, id) = (file.name() == "config.xml", split(self.old).1);
        for element in &group.children {
            above.push(element.attribute("id").filter(|_| !is_defaults).unwrap_or(&element.name));
            let place = file.place(element.lines.start);
            let path = above
                .iter()
                .skip(if matches!(above[0], "websites" | "stores") { 2 } else { 1 })
                .join("/");
            // An included file does not tell the section that it is in.
            let mut own = setting.fields.iter().filter(|it| it.id == self.old);
            let is_known = own.any(|it| it.place == place || it.changed_at.contains(&place));
            let mut spans = Vec::new();
            if is_defaults && path == self.old {
                spans.extend(
                    element.name_span().into_iter().chain(closing_name(element, &file.text()?)),
                );
            } else if element.name == "field"
                && element.attribute("id") == Some(id)
                && element.child("config_path").is_none()
                && (path == self.old || is_known)
            {
                let depends = group.children.iter().filter_map(|it| it.child("depends"));
                let depending =
                    depends.flat_map(|it| &it.children).filter(|it| it.attribute("id") == Some(id));
                spans.extend(depending.chain([element]).filter_map(|it| it.value_span("id")));
            }
            for span in spans {
                draft.replace(file, span, self.field_at(&place)?)?;
            }
            self.in_element(draft, file, setting, element, above)?;
            above.pop();
        }
        Ok(())
    }

    /// Edits the one string on a line that ends in the field's id.
    fn in_string(&self, draft: &mut Draft<'_>, place: &Place) -> Result<()> {
        let file = draft.own_file(&place.file, self.old)?;
        let (text, id) = (file.text()?, regex::escape(split(self.old).1));
        let found = matches(&pattern(&format!(r#"['"/]({id})['"]"#)), &text);
        match found.into_iter().filter(|it| line_at(&text, *it) == place.line).exactly_one() {
            Ok(span) => draft.replace(file, span, self.field_at(place)?),
            Err(_) => Cause::Entangled
                .refuse(format!("{place} makes the path in a way that cannot follow")),
        }
    }

    fn where_joined(&self, draft: &mut Draft<'_>, setting: &Setting) -> Result<()> {
        let shop = draft.shop;
        let joining = |path: &str| -> Result<Vec<(Place, bool)>> {
            let uses = Uses::find(shop, path)?;
            let places = uses.sites().filter_map(|site| match site.spelling {
                Spelling::Joined(pattern) => Some((site.file.place(site.line), pattern.is_none())),
                _ => None,
            });
            Ok(places.collect())
        };
        let places = joining(self.old)?;
        if let Some((place, _)) =
            places.iter().find(|(place, _)| draft.own_file(&place.file, "").is_err())
        {
            return Cause::Dependency.refuse(format!("a dependency may read it at {place}"));
        }
        let exact = places.iter().filter(|(_, is_exact)| *is_exact).map(|it| &it.0).collect_vec();
        for other in if exact.is_empty() { Vec::new() } else { namesakes(shop, self.old)? } {
            if let Some((place, _)) =
                joining(other)?.iter().find(|it| it.1 && exact.contains(&&it.0))
            {
                return Cause::Entangled.refuse(format!("{place} also reads {other}"));
            }
        }
        exact.into_iter().try_for_each(|place| self.in_string(draft, place))?;

        // The modules that declare it may join it in ways that only the running shop knows.
        let components = shop.snapshot.components()?.by_folder();
        let near = declarations(setting).chain(places.iter().map(|it| &it.0));
        let near =
            near.filter_map(|it| components.holding(&it.file)).map(|it| it.join("")).unique();
        let (group, id) = split(self.old);
        let [group, id] = [split(group).1, id].map(regex::escape);
        let ending = pattern(&format!(r#"['"](?:/|/?{group}/|[\w/]*[%${{][^'"\s]*/)?({id})['"]"#));
        draft.traces.push(pattern(&format!(r#"['"}}]/?{group}/({id})['"]"#)));
        for folder in near {
            for file in shop.snapshot.files_under(&folder, Scope::Production)? {
                if matches!(file.class.language, Language::Php | Language::Template) {
                    matches(&ending, &file.text()?)
                        .into_iter()
                        .for_each(|it| draft.doubt(file, it));
                }
            }
        }
        Ok(())
    }
}

fn closing_name(element: &Element, text: &str) -> Option<Span> {
    let whole = element.span()?;
    let inner = whole.text(text).strip_suffix('>')?.trim_end().strip_suffix(&element.name)?;
    let start = whole.start as usize + inner.len();
    inner.ends_with("</").then(|| Span::from(start..start + element.name.len()))
}
