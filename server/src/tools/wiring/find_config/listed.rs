//! Widgets, product types, cache types, sections of customer data, and elements of other files.

use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::themes::{self, Chosen};
use magesnap_analysis::{Result, Shop, browser, config};
use magesnap_format::records::declaration::{Declaration, Part};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;
use magesnap_lookup::etc::ConfigType;

use crate::answer::{Text, bracketed, json, labelled};
use crate::listing::{Entry, Found};

struct Listed {
    noun: String,
    declaration: Declaration,
}

json::objects! { Listed { ..declaration } }

pub fn find(shop: &Shop<'_>, query: &Query, subject: Subject) -> Result<Found> {
    let all = config::declarations(shop, subject)?.into_iter().map(|it| (subject.to_string(), it));
    Ok(with_fitting(Found::about(shop, subject, &query.text)?, query, all))
}

/// For a kind of file that has no more than its row.
pub fn find_elements(shop: &Shop<'_>, query: &Query, kind: &ConfigType) -> Result<Option<Found>> {
    let Some((elements, warnings)) = config::merged_elements(shop, kind.file)? else {
        return Ok(None);
    };
    Ok(Some(with_fitting(Found::with_warnings(warnings), query, elements)))
}

/// For the kinds of file that extensions bring. A file's name gives all that it declares.
pub fn find_of_extensions(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let (mut found, everything) = (Found::default(), Query::new("*", None));
    for file in config::extension_files(shop)? {
        let Some((elements, warnings)) = config::merged_elements(shop, file)? else { continue };
        let is_named = [file, file.trim_end_matches(".xml")].contains(&query.text.as_str());
        let elements = elements.into_iter().map(|(tag, it)| (format!("{file}: {tag}"), it));
        found.warnings.extend(warnings);
        found = with_fitting(found, if is_named { &everything } else { query }, elements);
    }
    Ok(found)
}

/// With the templates and scripts that read each, as those of Hyvä do.
pub fn find_sections(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let mut sections = config::declarations(shop, Subject::Section)?;
    if let Some(section) = sections.iter_mut().find(|it| query.fit(&it.name) == Some(Fit::Exact)) {
        let choices = themes::choices(shop, query.theme.as_deref(), Some(Area::Frontend))?;
        for Chosen { design, .. } in choices {
            let readers = browser::section_readers(shop, &design, &section.name)?.into_iter();
            let readers = readers.map(|it| Part {
                kind: "read by".to_owned(),
                value: it.holder.unwrap_or_else(|| "a script".to_owned()),
                place: it.place,
            });
            section.parts.splice(..0, readers);
        }
    }
    let all = sections.into_iter().map(|it| (Subject::Section.to_string(), it));
    Ok(with_fitting(Found::about(shop, Subject::Section, &query.text)?, query, all))
}

fn with_fitting(
    mut found: Found,
    query: &Query,
    all: impl IntoIterator<Item = (String, Declaration)>,
) -> Found {
    for (noun, declaration) in all {
        let Declaration { name, label, class, parts, .. } = &declaration;
        let texts = label.iter().chain(class).chain(parts.iter().map(|part| &part.value));
        if let Some(fit) = found.weigh(query, name, texts) {
            found.add(fit, Listed { noun, declaration });
        }
    }
    found
}

impl Entry for Listed {
    fn summary(&self, out: &mut Text) {
        let Declaration { name, label, class, place, .. } = &self.declaration;
        let label = bracketed(label.as_ref());
        out.fact(
            format_args!("{} {name}{label}{}", self.noun, labelled(": ", class.as_deref())),
            place,
        );
    }

    fn detail(&self, out: &mut Text) {
        let Declaration { description, parts, ineffective, .. } = &self.declaration;
        out.lines(description);
        for part in parts {
            out.fact(format_args!("{} {}", part.kind, part.value), &part.place);
        }
        out.ineffective(ineffective);
    }
}
