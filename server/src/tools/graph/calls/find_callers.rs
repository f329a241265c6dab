//! `find_callers`: the call sites of a method in PHP, templates and XML.

use std::cmp::Reverse;

use itertools::Itertools;
use magesnap_format::records::entry_point::EntryPoint;
use magesnap_format::records::file::Area;
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Diagram, Page, Paging, Text, abridged, counted, json, labels};
use crate::tool::Tool;
use magesnap_analysis::graph::Certainty;
use magesnap_analysis::graph::callers::CallSite;
use magesnap_analysis::graph::methods;
use magesnap_analysis::impact::call_sites;
use magesnap_analysis::references::class_behind;
use magesnap_analysis::{Result, Shop, classes};

const DEFAULT_LIMIT: usize = 60;
/// More matches by name alone than this are only counted, where a class has surer ones.
const LISTED_BY_NAME: usize = 3;
const LISTED_RECEIVERS: usize = 6;
const LISTED_ENTRY_POINTS: usize = 3;

pub fn tool() -> Tool {
    let description = "Call sites of a method in PHP, templates, XML and mocks, resolved by type; matches by name alone come apart.";
    Tool::new("find_callers", description, run).core().with_diagram()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A method or function, or `Class::method`.
    pub method_name: String,
    /// Only the calls that can reach this class, also through its interfaces and parents.
    pub class_name: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Callers {
    #[serde(flatten)]
    page: Page<Caller>,
    class: Option<String>,
    method: String,
    definition: Option<Place>,
    visibility: Option<&'static str>,
    /// How many there are of each kind of match.
    matches: Vec<(Certainty, usize)>,
    /// Without a class: the types that it is called on most.
    receivers: Vec<(String, usize)>,
    /// Where the method is itself a plugin's: what it wraps.
    wraps: Vec<String>,
    #[serde(skip)]
    is_paged: bool,
}

#[derive(Serialize)]
struct Caller {
    #[serde(flatten)]
    site: CallSite,
    /// The ways into the calling method.
    #[serde(with = "json")]
    entry_points: Vec<EntryPoint>,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Callers> {
    let (owner, name) = classes::split_method(&args.method_name);
    let class = match args.class_name.as_deref().or(owner) {
        Some(given) => {
            Some(class_behind(shop, &classes::resolve_having(shop, given, name)?, Area::Global)?)
        }
        None => None,
    };
    let (member, wraps) = match &class {
        Some(class) => (shop.types.method(class, name)?, methods::wrapped_by(shop, class, name)?),
        None => (None, Vec::new()),
    };

    let sites = call_sites::find(shop, class.as_deref(), name)?;
    let calls = &sites[..sites.partition_point(|site| !site.is_mock)];
    let matches = calls.iter().map(|site| site.certainty).dedup_with_count();
    Ok(Callers {
        receivers: if class.is_none() { commonest_receivers(calls) } else { Vec::new() },
        matches: matches.map(|(count, certainty)| (certainty, count)).collect(),
        page: args.paging.page(sites, DEFAULT_LIMIT).try_map(|site| Caller::new(shop, site))?,
        method: member.as_ref().map_or(name, |member| &member.name).to_owned(),
        definition: member.as_ref().map(|member| member.place()),
        visibility: member.map(|member| member.modifiers.visibility()),
        wraps,
        class,
        is_paged: args.paging.is_given(),
    })
}

fn commonest_receivers(sites: &[CallSite]) -> Vec<(String, usize)> {
    let counts = sites.iter().filter_map(|site| site.receiver.as_deref()).counts();
    let commonest = counts.into_iter().sorted_by_key(|&(class, count)| (Reverse(count), class));
    commonest.take(LISTED_RECEIVERS).map(|(class, count)| (class.to_owned(), count)).collect()
}

impl Caller {
    fn new(shop: &Shop<'_>, site: CallSite) -> Result<Self> {
        let entry_points = match &site.class {
            Some(class) => methods::entry_points_at(shop, class, &site.method)?,
            None => Vec::new(),
        };
        Ok(Self { site, entry_points })
    }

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
        let on = receiver.map(|it| format!(", on {}", short_name(it))).unwrap_or_default();
        let off = if *module_off { " (module off)" } else { "" };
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
