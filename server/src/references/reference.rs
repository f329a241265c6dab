//! One place that names something, as an answer gives it.

use magesnap_format::FileRef;
use magesnap_format::records::code::{Body, Code};
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;
use serde::Serialize;

use crate::answer::Text;
use magesnap_analysis::{Result, Shop, files};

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

    /// The path tells the namespace, so the class is short.
    pub fn write(&self, out: &mut Text) {
        let symbol = self.symbol.as_deref().map(|symbol| format!("{}: ", short_name(symbol)));
        let through = self.through.as_ref().map(|through| format!(", by {through}"));
        let (symbol, through) = (symbol.unwrap_or_default(), through.unwrap_or_default());
        let off = if self.module_off { " (module off)" } else { "" };
        out.fact(format_args!("{symbol}{}{through}{off}", self.usage), &self.place);
    }
}
