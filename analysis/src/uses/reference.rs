//! One place that names something, as an answer gives it.

use magesnap_format::FileRef;
use magesnap_format::records::code::{Body, Call, CallKind, Code, Usage};
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;
use serde::Serialize;

use super::declarations::{Declaration, Holder};
use super::php::{Site, Spelling};
use super::scripts::Quotation;
use super::xml::XmlUse;
use crate::{Result, Shop, files};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Reference {
    /// The `Class::method` or class that it stands in. XML and templates have none.
    pub symbol: Option<String>,
    /// What is done with the name there, in a few words.
    pub usage: String,
    /// The constant or property that holds the name, or the pattern that it is joined by.
    pub through: Option<String>,
    pub module: Option<String>,
    pub module_off: bool,
    #[serde(flatten)]
    pub place: Place,
}

impl Reference {
    pub fn new(file: FileRef<'_>, line: u32, symbol: Option<String>, usage: String) -> Self {
        let (module, place) = (file.class.component.clone(), file.place(line));
        Self { symbol, usage, through: None, module, module_off: false, place }
    }

    pub fn in_body(file: FileRef<'_>, code: &Code, body: &Body, line: u32, usage: String) -> Self {
        let symbol = match (code.class_of(body), body.name.as_str()) {
            (_, "") => None,
            (Some(class), method) => Some(format!("{class}::{method}")),
            (None, function) => Some(function.to_owned()),
        };
        Self::new(file, line, symbol, usage)
    }

    pub fn at_site(site: Site<'_>, usage: String) -> Self {
        let through = match site.spelling {
            Spelling::Through(holder) => Some(holder.clone()),
            Spelling::Joined(pattern) => {
                Some(pattern.clone().unwrap_or_else(|| "joining its parts".to_owned()))
            }
            Spelling::Literal | Spelling::Sql(_) => None,
        };
        Self { through, ..Self::in_body(site.file, site.code, site.body, site.line, usage) }
    }

    /// A declaration of the merged configuration.
    pub fn at(place: &Place, usage: String) -> Self {
        let place = place.clone();
        Self { symbol: None, usage, through: None, module: None, module_off: false, place }
    }

    /// Any place, with the module of its file.
    pub fn located(
        shop: &Shop<'_>,
        place: &Place,
        symbol: Option<String>,
        usage: impl Into<String>,
    ) -> Result<Self> {
        let module = files::component_of(shop, &place.file)?;
        Ok(Self { symbol, module, ..Self::at(place, usage.into()) })
    }
}

/// With what is done with the name, whatever it stands for.
impl From<Site<'_>> for Reference {
    fn from(site: Site<'_>) -> Self {
        let role = match site.usage {
            Usage::KeyRead => Some("reads the key"),
            Usage::KeyWritten => Some("writes the key"),
            Usage::ArrayKey => Some("array key"),
            Usage::ArrayValue => Some("array item"),
            Usage::Compared => Some("compares with it"),
            _ if matches!(site.spelling, Spelling::Sql(_)) => Some("SQL"),
            Usage::Part => Some("part of a string"),
            _ => None,
        };
        let usage = match (role, site.call().map(|call| call_name(site.code, call))) {
            (Some(role), Some(call)) => format!("{role} for {call}"),
            (Some(role), None) => role.to_owned(),
            (None, Some(call)) => call,
            (None, None) if site.is_in(site.body.returns) => "returns it".to_owned(),
            (None, None) => "names it".to_owned(),
        };
        Self::at_site(site, usage)
    }
}

fn call_name(code: &Code, call: &Call) -> String {
    match call.kind {
        CallKind::New => {
            format!("new {}", short_name(code.text(call.receiver).unwrap_or("object")))
        }
        _ if call.name.is_empty() => "a call".to_owned(),
        _ => format!("{}()", call.name),
    }
}

impl From<&XmlUse<'_>> for Reference {
    fn from(found: &XmlUse<'_>) -> Self {
        let through = found.through.clone();
        Self { through, ..Self::new(found.file, found.line, None, found.describe()) }
    }
}

impl From<&Declaration<'_>> for Reference {
    fn from(found: &Declaration<'_>) -> Self {
        let within = if found.in_array { "listed in " } else { "" };
        let holder = if found.holder == Holder::Constant { "constant " } else { "property $" };
        let usage = format!("{within}{holder}{}", found.name);
        Self::new(found.file, found.line, Some(found.class.clone()), usage)
    }
}

impl From<Quotation<'_>> for Reference {
    fn from(found: Quotation<'_>) -> Self {
        Self::new(found.file, found.line, None, found.text)
    }
}
