//! Call sites as text and as a diagram.

use itertools::Itertools;
use magesnap_analysis::graph::Certainty;
use magesnap_analysis::graph::callers::CallSite;
use magesnap_format::records::php::short_name;

use super::{Caller, Callers};
use crate::answer::{Answer, Diagram, Page, Text, abridged, counted, labelled, labels, off_tag};

/// More matches by name alone than this are only counted, where a class has surer ones.
const LISTED_BY_NAME: usize = 3;
const LISTED_ENTRY_POINTS: usize = 3;

impl Caller {
    fn label(&self) -> String {
        let CallSite { class, method, place, .. } = &self.site;
        if class.is_none() && method.is_empty() && place.file.ends_with(".phtml") {
            return "template".to_owned();
        }
        labels::method(class.as_deref(), method)
    }

    fn write(&self, asked: Option<&str>, out: &mut Text) {
        let CallSite { class, receiver, certainty, module_off, place, .. } = &self.site;
        let is_told = asked.is_some() && *certainty == Certainty::Resolved;
        let receiver = receiver.as_deref().filter(|it| !is_told && Some(*it) != class.as_deref());
        let (on, off) = (labelled(", on ", receiver.map(short_name)), off_tag(*module_off));
        out.fact(format_args!("{}{on}{off}", self.label()), place);
        if !self.entry_points.is_empty() {
            let names = self.entry_points.iter().map(labels::entry_point).unique();
            out.line(format_args!("  started by {}", abridged(names, LISTED_ENTRY_POINTS)));
        }
    }
}

impl Callers {
    fn title(&self) -> String {
        self.class.as_ref().map_or(self.method.clone(), |class| format!("{class}::{}", self.method))
    }

    /// A first look lists no mocks, no crowd of namesakes, and nothing that stands above it.
    fn write_sites(&self, out: &mut Text) {
        let by_name = self.matches.iter().find(|(certainty, _)| *certainty == Certainty::Name);
        let hides_names = self.class.is_some()
            && self.matches.len() > 1
            && by_name.is_some_and(|(_, count)| *count > LISTED_BY_NAME);
        let is_listed = |Caller { site, .. }: &&Caller| {
            self.is_paged || !(site.is_mock || hides_names && site.certainty == Certainty::Name)
        };
        let listed = self.page.results.iter().take_while(is_listed);
        let listed = listed.map(|it| (it, !self.is_paged && out.has_cited(&it.site.place)));
        let page = Page {
            results: listed.collect_vec(),
            total: self.page.total,
            offset: self.page.offset,
        };
        if let count @ 1.. = page.results.iter().filter(|(_, is_above)| *is_above).count() {
            out.line(format_args!("{count} shown above."));
        }
        let mut previous = Some(Certainty::Resolved);
        out.page(&page, |out, (caller, is_above)| {
            if *is_above {
                return;
            }
            let certainty = (!caller.site.is_mock).then_some(caller.site.certainty);
            if std::mem::replace(&mut previous, certainty) != certainty {
                out.heading(
                    certainty.map_or("Mocks:".to_owned(), |it| format!("Calls {}:", heading(it))),
                );
            }
            caller.write(self.class.as_deref(), out);
        });
    }
}

fn heading(certainty: Certainty) -> &'static str {
    match certainty {
        Certainty::Resolved => "resolved",
        Certainty::Override => "on a subclass that overrides it",
        Certainty::Supertype => "on a supertype, so possibly on another class",
        Certainty::Name => "by name alone, with an unknown receiver",
    }
}

impl Answer for Callers {
    fn render(&self, out: &mut Text) {
        let kinds = self.matches.iter().map(|(kind, count)| format!("{count} {}", heading(*kind)));
        let calls: usize = self.matches.iter().map(|(_, count)| count).sum();
        let mocks = match self.page.total - calls {
            0 => String::new(),
            count => format!(" Tests have {} of it.", counted(count, "mock")),
        };
        let title = self.title();
        out.line(match counted(calls, "call site") {
            _ if calls == 0 => format!(
                "No call of {title} was found in PHP, templates or XML outside tests. A name that \
                 is built at run time is not seen.{mocks}"
            ),
            sites => format!("{title} has {sites}: {}.{mocks}", kinds.format("; ")),
        });
        match (self.visibility, &self.definition) {
            (Some("public"), Some(place)) => out.new_fact("Defined", place),
            (Some(hidden), Some(place)) => {
                out.new_fact(format_args!("It is {hidden}, so no plugin can wrap it"), place)
            }
            _ => {}
        }
        if self.method == "__construct" {
            out.line(
                "The object manager calls it too; trace_dependency lists who asks for the class.",
            );
        }
        if !self.wraps.is_empty() {
            out.line(format_args!(
                "It is a plugin method for {}; ask for the callers of that.",
                self.wraps.join(", ")
            ));
        }
        if self.receivers.len() > 1 {
            let receivers =
                self.receivers.iter().map(|(class, count)| format!("{class} ({count})"));
            out.line(format_args!("Mostly on {}; pass className for one.", receivers.format(", ")));
        }
        self.write_sites(out);
    }

    fn diagram(&self) -> Option<Diagram> {
        let (mut diagram, title) = (Diagram::default(), self.title());
        diagram.node(&title);
        for caller in self.page.results.iter().filter(|it| !it.site.is_mock) {
            let CallSite { certainty, module, .. } = &caller.site;
            let label =
                format!("{} ({})", caller.label(), module.as_deref().unwrap_or("no module"));
            diagram.edge(
                &label,
                &title,
                if *certainty == Certainty::Resolved { "" } else { "possibly" },
            );
            caller
                .entry_points
                .iter()
                .for_each(|it| diagram.edge(&labels::entry_point(it), &label, ""));
        }
        Some(diagram)
    }
}
