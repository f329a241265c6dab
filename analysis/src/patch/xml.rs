//! The declarations that edits of XML change.

use std::sync::LazyLock;

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::facts::XML;
use magesnap_format::records::place::Place;
use magesnap_format::records::xml::Element;
use regex::Regex;

use super::change::{Action, Change, Risk};
use super::edits::Edit;
use super::unified::Sign;
use crate::Result;
use crate::paths::file_name;
use crate::uses::xml::identifier;

/// A file's name, an element, the least action that counts, and the risk with its reason.
#[rustfmt::skip]
const RISKS: &[(&str, &str, Action, Risk, &str)] = &[
    ("db_schema.xml", "table", Action::Removed, Risk::High, "setup:upgrade drops the table and its rows"),
    ("db_schema.xml", "column", Action::Removed, Risk::High, "setup:upgrade drops the column and its values"),
    ("db_schema.xml", "", Action::Added, Risk::Medium, "setup:upgrade alters the database"),
    ("di.xml", "preference", Action::Added, Risk::High, "it changes the class for all that ask for the type"),
    ("di.xml", "plugin", Action::Added, Risk::Medium, "it changes what every call of the type runs"),
    ("di.xml", "", Action::Added, Risk::Medium, "it changes how objects are built"),
    ("events.xml", "observer", Action::Added, Risk::Medium, "it changes what every dispatch runs"),
    ("webapi.xml", "route", Action::Removed, Risk::High, "clients lose the route"),
    ("webapi.xml", "", Action::Added, Risk::Medium, "it changes the web API or who may call it"),
    ("acl.xml", "resource", Action::Changed, Risk::Medium, "saved roles name the resource"),
    ("routes.xml", "", Action::Added, Risk::Medium, "it changes which controllers answer"),
    ("crontab.xml", "", Action::Added, Risk::Medium, "it changes what runs unattended"),
    ("queue_consumer.xml", "", Action::Changed, Risk::Medium, "messages may be left unhandled"),
    ("module.xml", "module", Action::Added, Risk::Medium, "it may change the order of modules"),
    ("config.xml", "", Action::Changed, Risk::Medium, "it changes the default wherever no value is saved"),
];

static TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<([A-Za-z_][A-Za-z0-9_.:-]*)([^<>]*)").expect("the pattern is a constant")
});

pub fn changes(path: &str, file: Option<FileRef<'_>>, edits: &[Edit<'_>]) -> Result<Vec<Change>> {
    let root = file.map(|file| file.facts(&XML)).transpose()?.flatten().unwrap_or_default();
    let name = file_name(path);
    let mut found: Vec<(Element, Change)> = Vec::new();
    for edit in edits.iter().filter(|edit| !edit.text.trim_start().starts_with("</")) {
        let mut above = enclosing(&root, edit);
        let (elements, action) = match (opened_in(edit.text), edit.sign) {
            // The line goes on with the attributes or the text of an element.
            (opened, _) if opened.is_empty() => {
                (Vec::from_iter(above.pop().cloned()), Action::Changed)
            }
            (opened, Sign::Added) => (opened, Action::Added),
            (opened, _) => (opened, Action::Removed),
        };
        let above =
            above.iter().filter(|it| identifier(it).is_some()).map(|it| label(it) + " > ").join("");
        for element in
            elements.into_iter().filter(|it| identifier(it).is_some() || says_more(it, name))
        {
            let name = format!("{above}{}", label(&element));
            match found.iter_mut().find(|(_, known)| known.name == name) {
                // An element that is both removed and added has been edited.
                Some((_, known)) if ![known.action, Action::Changed].contains(&action) => {
                    known.action = Action::Changed
                }
                Some(_) => {}
                None => {
                    found.push((element, Change::new(name, action, Place::new(path, edit.line))))
                }
            }
        }
    }
    Ok(found.into_iter().map(|(element, change)| rated(name, &element, change)).collect())
}

/// Whether an element without a name is more than a wrapper such as `<arguments>`.
fn says_more(element: &Element, file: &str) -> bool {
    element.name != "config" && (file == "config.xml" || element.names().next().is_some())
}

fn rated(file: &str, element: &Element, mut change: Change) -> Change {
    let action =
        if element.attribute("disabled") == Some("true") && change.action != Action::Removed {
            change.name += " (disabled)";
            Action::Removed
        } else {
            change.action
        };
    let rule = RISKS.iter().find(|(name, tag, least, ..)| {
        *name == file && ["", &element.name].contains(tag) && action >= *least
    });
    if let Some(&(.., risk, reason)) = rule {
        change.risk(risk, reason);
    }
    if element.attribute("ref") == Some("anonymous") && action != Action::Removed {
        change.risk(Risk::High, "anybody may call the route");
    }
    if element.attribute("cacheable") == Some("false") && action != Action::Removed {
        change.risk(Risk::High, "every page with this block leaves the page cache");
    }
    let classes = ["type", "instance", "class"].iter().filter_map(|it| element.attribute(it));
    change.reaches("names", classes.filter(|it| it.contains('\\')).map(str::to_owned), 1);
    change
}

fn label(element: &Element) -> String {
    [element.name.as_str()]
        .into_iter()
        .chain(identifier(element).or(element.attribute("ref")))
        .join(" ")
}

/// The elements below the root that are open before the edit's line, outermost first.
fn enclosing<'a>(root: &'a Element, edit: &Edit<'_>) -> Vec<&'a Element> {
    let before = edit.line - u32::from(edit.is_held);
    let holds = |it: &&Element| it.lines.start <= before && before < it.lines.end;
    std::iter::successors(Some(root), |it| it.children.iter().find(holds)).skip(1).collect()
}

/// The start tags on one line, with the attributes that are on that line.
fn opened_in(line: &str) -> Vec<Element> {
    let element = |found: regex::Captures<'_>| {
        let parts = found[2].split(['"', '\'']).tuples();
        let attributes = parts.map(|(key, value): (&str, &str)| {
            (key.trim_matches([' ', '\t', '=']).to_owned(), value.to_owned())
        });
        Element {
            name: found[1].to_owned(),
            attributes: attributes.collect(),
            ..Element::default()
        }
    };
    TAG.captures_iter(line).map(element).collect()
}
