//! Masks the defaults of secret settings in a module's `config.xml`.

use std::ops::Range;
use std::sync::LazyLock;

use magesnap_format::Result;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use regex::Regex;

use super::judge::Judge;
use crate::scan::text::{regex, starred};

static LOOSE_ELEMENT: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?s)<([[:word:].-]+)([^<>]*)>((?:[^<]|<!\[CDATA\[.*?\]\]>)+)</"));

#[derive(Default)]
pub struct Defaults {
    /// The path of each element that has text, and the bytes between its tags.
    values: Vec<(String, Range<usize>)>,
    /// By path.
    backend_models: Vec<(String, String)>,
    /// Comments, or all of a malformed file. Elements there have a name, but no path.
    loose: Vec<Range<usize>>,
}

struct OpenElement {
    name: String,
    content_start: usize,
    has_text: bool,
    has_children: bool,
}

impl Defaults {
    pub fn read(text: &str) -> Self {
        let mut defaults = Self::default();
        if defaults.read_elements(text).is_none() {
            defaults.loose.push(0..text.len());
        }
        defaults
    }

    pub fn backend_models(&self) -> impl Iterator<Item = (&str, &str)> {
        self.backend_models.iter().map(|(path, model)| (path.as_str(), model.as_str()))
    }

    pub fn mask(&self, text: &str, judge: &Judge<'_>) -> Result<String> {
        let mut secrets = Vec::new();
        for (path, bytes) in &self.values {
            if judge.is_secret_default(path, text[bytes.clone()].trim())? {
                secrets.push(trimmed(text, bytes.clone()));
            }
        }
        for part in &self.loose {
            for element in LOOSE_ELEMENT.captures_iter(&text[part.clone()]) {
                let Some(value) = element.get(3) else { continue };
                if element[2].contains("Encrypt") || judge.is_secret_name(&element[1], &element[3])
                {
                    secrets
                        .push(trimmed(text, part.start + value.start()..part.start + value.end()));
                }
            }
        }
        Ok(starred(text, secrets))
    }

    /// Nothing if the text is malformed.
    fn read_elements(&mut self, text: &str) -> Option<()> {
        let (mut reader, mut open) = (Reader::from_str(text), Vec::<OpenElement>::new());
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event().ok()?;
            let end = reader.buffer_position() as usize;
            match event {
                Event::Start(tag) => self.open(&tag, end, &mut open)?,
                Event::Empty(tag) => {
                    self.open(&tag, end, &mut open)?;
                    open.pop();
                }
                Event::End(_) => {
                    let element = open.last()?;
                    if element.has_text && !element.has_children {
                        self.values.push((setting_path(&open), element.content_start..start));
                    }
                    open.pop();
                }
                Event::Comment(_) => self.loose.push(start..end),
                Event::Eof => return open.is_empty().then_some(()),
                _ if text.get(start..end)?.trim().is_empty() => {}
                _ => open.last_mut().into_iter().for_each(|element| element.has_text = true),
            }
        }
    }

    fn open(
        &mut self,
        tag: &BytesStart<'_>,
        end: usize,
        open: &mut Vec<OpenElement>,
    ) -> Option<()> {
        const MAX_DEPTH: usize = 256;
        open.last_mut().into_iter().for_each(|parent| parent.has_children = true);
        let name = tag.name().into_inner().to_owned();
        open.push(OpenElement { name, content_start: end, has_text: false, has_children: false });
        if let Some(model) = tag.try_get_attribute("backend_model").ok()? {
            self.backend_models.push((setting_path(open), model.value.trim().to_owned()));
        }
        (open.len() <= MAX_DEPTH).then_some(())
    }
}

/// The names below `<default>`, or below the code of a website or store view.
fn setting_path(open: &[OpenElement]) -> String {
    let above = if open.get(1).is_some_and(|scope| scope.name == "default") { 2 } else { 3 };
    Vec::from_iter(open.iter().skip(above).map(|element| element.name.as_str())).join("/")
}

fn trimmed(text: &str, bytes: Range<usize>) -> Range<usize> {
    let value = text[bytes.clone()].trim_start();
    let start = bytes.end - value.len();
    start..start + value.trim_end().len()
}
