//! What the object manager builds for a name, as text.

use magesnap_analysis::di::{Alias, AreaOutcome, AskedType, Dependent, Outcome, Redirection};
use magesnap_format::records::di::MentionKind;

use crate::answer::{Render, Text, area_tag, in_area, json};

json::objects! {
    Outcome { type_name as "type", class, class_at, steps, failure }
    Redirection { kind, from, to, ..place }
    AreaOutcome { areas, ..outcome }
    AskedType { name, area, built }
    Alias { name, kind, area, ..place }
    Dependent { class, by, argument, asks_for, area, replaced_by, ..place }
}

/// A sentence about the class, with the steps to it.
fn write_outcome(outcome: &Outcome, sentence: &str, out: &mut Text) {
    let place = outcome.class_at.as_ref().filter(|place| !out.has_cited(place));
    out.fact_or_line(sentence, place);
    out.nested(|out| outcome.steps.iter().for_each(|step| step.write(out)));
}

impl Render for Redirection {
    fn write(&self, out: &mut Text) {
        let how = match self.kind {
            MentionKind::Preference => "preference:",
            _ => "virtual type of",
        };
        out.fact(format_args!("{how} {}", self.to), &self.place);
    }
}

impl Render for AreaOutcome {
    fn write(&self, out: &mut Text) {
        let areas = itertools::join(&self.areas, ", ");
        let sentence = match &self.outcome.failure {
            Some(failure) => format!("In {areas} it cannot be built: {failure}"),
            None => format!("In {areas} it builds {}", self.outcome.class),
        };
        write_outcome(&self.outcome, &sentence, out);
    }
}

impl Render for AskedType {
    /// What is built in one sentence, with the steps to it.
    fn write(&self, out: &mut Text) {
        let (name, built, scope) = (&self.name, &self.built, in_area(self.area));
        let sentence = match &built.failure {
            Some(failure) => format!("Magento cannot build {name} {scope}: {failure}"),
            None if built.steps.is_empty() => format!("{name} has no preference {scope}"),
            None => format!("{name} builds {} {scope}", built.class),
        };
        write_outcome(built, &sentence, out);
    }
}

impl Render for Alias {
    fn write(&self, out: &mut Text) {
        out.fact(format_args!("{}{}", self.name, area_tag(self.area)), &self.place);
    }
}
