//! Reads a type's methods as `Reflection\MethodsMap` and `Reflection\TypeProcessor` do.

use itertools::Itertools;
use magesnap_analysis::edit::Edit;
use magesnap_analysis::objects::parameter_place;
use magesnap_analysis::{Result, Shop, classes};
use magesnap_format::FileRef;
use magesnap_format::records::facts::SPELLINGS;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::Modifiers;
use magesnap_format::records::place::{Place, Span};
use magesnap_lookup::types::Member;

use super::tags;
use crate::requests::Suspects;
use crate::rule::Report;

const SIMPLE: &str =
    "anyType bool boolean double float int integer mixed null str string void UnstructuredArray";
const NO_SCHEMA: &str = "so the SOAP and Swagger schemas fail";

pub struct Reflection<'a> {
    shop: &'a Shop<'a>,
    suspects: &'a Suspects<'a>,
    report: &'a mut Report,
    /// The data types that are not yet looked at.
    pub returned: Vec<String>,
    sent: Vec<String>,
    /// What is only sent may be built by its constructor, without a look at its methods.
    severity: Severity,
}

/// A method's file, and its text.
type Source<'a> = (FileRef<'a>, &'a str);

impl<'a> Reflection<'a> {
    pub fn new(shop: &'a Shop<'a>, suspects: &'a Suspects<'a>, report: &'a mut Report) -> Self {
        let (returned, sent) = Default::default();
        Self { shop, suspects, report, returned, sent, severity: Severity::Error }
    }

    pub fn next_data(&mut self) -> Option<String> {
        if self.returned.is_empty() {
            self.severity = Severity::Warning;
        }
        self.returned.pop().or_else(|| self.sent.pop())
    }

    /// Those of a service, which has `routed` methods, or of data.
    pub fn methods(&mut self, class: &str, routed: Option<&[String]>) -> Result<()> {
        if !self.shop.types.entry(class)?.is_some_and(|it| self.suspects.holds(&it.file)) {
            return Ok(());
        }
        let Some(linked) = self.shop.types.linked(class)? else { return Ok(()) };
        let is_mapped = |it: &&Member| {
            it.modifiers.is_public()
                && !it.modifiers.has(Modifiers::STATIC)
                && !it.modifiers.has(Modifiers::FINAL)
                && !it.name.starts_with("__")
                && self.suspects.holds(&it.owner.file)
        };
        let by_file = linked.methods().filter(is_mapped).into_group_map_by(|it| &it.owner.file);
        for (path, methods) in by_file {
            let Some(file) = self.shop.snapshot.file(path)? else { continue };
            let text = file.text()?;
            for method in methods {
                if !self.is_documented(method, &text)? {
                    continue;
                }
                let is_getter = method.parameters.is_empty()
                    && ["get", "is", "has"].iter().any(|it| method.name.starts_with(it));
                if routed.map_or(is_getter, |names| names.contains(&method.name)) {
                    self.result(method, (file, &text), routed.is_some())?;
                }
                if routed.is_some_and(|names| names.contains(&method.name)) {
                    self.parameters(method, (file, &text))?;
                }
            }
        }
        Ok(())
    }

    fn is_documented(&mut self, method: &Member, text: &str) -> Result<bool> {
        let declarations = self.shop.types.declarations_of(&method.owner.name, &method.name)?;
        let has_return = |it: &Member| it.doc.as_ref().is_some_and(|doc| doc.has_return);
        if method.doc.is_some()
            && (declarations.iter().any(has_return)
                || !tags::types(text, method, "@return").is_empty())
        {
            return Ok(true);
        }
        let lacking = if method.doc.is_some() { "no @return tag" } else { "no doc block" };
        let message = format!(
            "{} has {lacking}, so each web API call that uses its type throws",
            method.name
        );
        let finding = self.report.add(self.severity, method.place(), message);
        let above =
            text.get(..method.name_span.unwrap_or_default().start as usize).unwrap_or_default();
        let start = above.rfind('\n').map_or(0, |it| it + 1);
        let indent = &above[start..above.len() - above[start..].trim_start().len()];
        let opens_line = matches!(above[start..].trim(), "public function" | "function");
        if let Some(text) =
            tags::block_for(method, indent).filter(|_| method.doc.is_none() && opens_line)
        {
            let (file, span) = (method.owner.file.clone(), Span::from(start..start));
            finding.with_fix("add the doc block", vec![Edit::Replace { file, span, text }]);
        }
        Ok(false)
    }

    fn result(&mut self, method: &Member, source: Source<'_>, is_service: bool) -> Result<()> {
        let alternatives = tags::types(source.1, method, "@return").into_iter().next();
        let first = alternatives.into_iter().flatten().find(|it| it.text(source.1) != "null");
        let Some(span) = first else { return Ok(()) };
        let written = span.text(source.1).trim_end_matches("[]");
        // `setup:di:compile` reads this one, and its rule reports it.
        if is_simple(written) || method.name == "getExtensionAttributes" {
            return Ok(());
        }
        let place = place_of(source, span);
        if !written.contains(char::is_uppercase) {
            let message = format!(
                "`{written}` is no type of the web API, {NO_SCHEMA}; name the items, or write `mixed`"
            );
            self.report.warning(place, message);
        } else if written.contains('\\') && !classes::is_missing(self.shop, written)? {
            self.check_namespace(written, place);
            self.returned.push(written.trim_start_matches('\\').to_owned());
        } else if let Some(class) = self.class(source, span)? {
            // Only a service's own result is looked up among its imports.
            let (severity, outcome) = match is_service {
                true => (Severity::Warning, NO_SCHEMA),
                false => (self.severity, "so the web API throws at such a value"),
            };
            let message = format!("Magento takes `{written}` for a full name, {outcome}");
            self.report
                .add(severity, place, message)
                .with_correction(written, Some(format!("\\{class}")));
            self.returned.push(class);
        }
        Ok(())
    }

    fn parameters(&mut self, method: &Member, source: Source<'_>) -> Result<()> {
        let tags = tags::types(source.1, method, "@param");
        for (position, parameter) in method.parameters.iter().enumerate() {
            let hint = parameter.hint.as_deref().map(|it| it.trim_start_matches('?'));
            let needs_tag = hint.is_none_or(|it| it == "array");
            let (name, place) = (&parameter.name, parameter_place(&method.owner, parameter));
            if let Some(class) = parameter.class() {
                self.check_namespace(class, place.clone());
                self.sent.push(class.to_owned());
            }
            let Some(&span) = tags.get(position).and_then(|it| it.first()) else {
                let is_untold =
                    needs_tag && (hint.is_some() || parameter.documented_hint.is_none());
                let (severity, outcome) = match is_untold {
                    true => (Severity::Error, "so a call that passes it throws"),
                    false => (Severity::Warning, NO_SCHEMA),
                };
                self.report.add(
                    severity,
                    place,
                    format!("${name} has no @param tag at its position, {outcome}"),
                );
                break;
            };
            let written = span.text(source.1).trim_end_matches("[]");
            let is_its_tag = hint.is_some()
                || method.doc.iter().any(|it| it.parameters.get(position) == Some(name));
            if !needs_tag || !is_its_tag || is_simple(written) && written != "null" {
                continue;
            }
            if !written.contains(char::is_uppercase) {
                let message = format!(
                    "`{written}` is no type of the web API, so a call that passes ${name} throws"
                );
                self.report.error(place_of(source, span), message);
            } else if let Some(class) = self.class(source, span)? {
                self.check_namespace(&class, place);
                self.sent.push(class);
            }
        }
        Ok(())
    }

    /// The class that a documented type means, if it exists. One that does not is reported.
    fn class(&mut self, source: Source<'_>, span: Span) -> Result<Option<String>> {
        let spellings = source.0.facts(&SPELLINGS)?;
        let written = span.text(source.1).trim_end_matches("[]").trim_start_matches('\\');
        let class = spellings.at(span.start + 1).map_or(written, |it| it.name);
        if !classes::is_missing(self.shop, class)? {
            return Ok(Some(class.to_owned()));
        }
        let message = format!("{class} does not exist, so the web API throws at such an object");
        self.report.error(place_of(source, span), message).for_missing_class(class);
        Ok(None)
    }

    /// Mirrors `TypeProcessor::translateTypeName`.
    fn check_namespace(&mut self, class: &str, place: Place) {
        let class = class.trim_start_matches('\\');
        if !class.contains(r"\Api\") && !class.contains(r"\Service\") {
            self.report.warning(place, format!("{class} lies in no `Api` namespace, {NO_SCHEMA}"));
        }
    }
}

fn is_simple(written: &str) -> bool {
    SIMPLE.split(' ').any(|it| it == written)
}

fn place_of((file, text): Source<'_>, span: Span) -> Place {
    let line = text[..span.start as usize].matches('\n').count() + 1;
    file.place(line as u32).with_span(Some(span))
}
