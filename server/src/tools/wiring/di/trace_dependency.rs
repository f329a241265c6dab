//! `trace_dependency`: what a class is built from, and who is given it.

use itertools::Itertools;
use magesnap_analysis::di::{
    Alias, AreaOutcome, AskedType, DOUBT_RULES, Dependent, Injected, ValueSource, aliases_of,
    constructor, injectors, warnings,
};
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::di::MentionKind;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Page, Paging, Render, Text, area_tag, clip, counted, json, labelled};
use crate::tool::{InArea, Tool};

const LISTED_ALIASES: usize = 10;

pub fn tool() -> Tool {
    let description = "What a class's constructor gets, and who injects the class by type hint or di.xml, through factories and proxies.";
    Tool::new("trace_dependency", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A class, interface or virtual type.
    pub class_name: String,
    /// `resolve` gives the constructor, and `dependents` those who inject the class. By default both.
    #[serde(default)]
    pub direction: Direction,
    #[serde(flatten)]
    pub area: InArea,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Default, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Resolve,
    Dependents,
    #[default]
    Both,
}

#[derive(Serialize)]
pub struct Dependencies {
    #[serde(flatten)]
    results: Results,
    #[serde(flatten, with = "json")]
    asked: AskedType,
    /// The constructor, when the results are the dependents.
    #[serde(with = "json")]
    parameters: Option<Vec<Injected>>,
    #[serde(with = "json")]
    aliases: Vec<Alias>,
    #[serde(rename = "losers", with = "json")]
    ineffective: Vec<Ineffective>,
    #[serde(with = "json")]
    areas: Vec<AreaOutcome>,
    #[serde(with = "json")]
    warnings: Vec<Finding>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Results {
    #[serde(with = "json")]
    Parameters(Page<Injected>),
    #[serde(with = "json")]
    Dependents(Page<Dependent>),
}

json::objects! { Injected { name, hint, source, value, class, ..place } }

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Dependencies> {
    let asked = AskedType::resolve(shop, &args.class_name, args.area.area)?;
    if args.direction != Direction::Dependents {
        asked.require_inheritance(shop)?;
    }
    let AskedType { ref name, area, ref built, given_area } = asked;
    let mut aliases = Vec::new();
    let (results, parameters) = if args.direction == Direction::Resolve {
        (Results::Parameters(args.paging.page(constructor(shop, built, area)?, 200)), None)
    } else {
        aliases = aliases_of(shop, name, given_area)?;
        let names = [name.as_str()].into_iter().chain(aliases.iter().map(|it| it.name.as_str()));
        let page = args.paging.page(injectors(shop, &names.collect_vec(), given_area)?, 40);
        let page = page.try_map(|request| request.into_dependent(shop, area))?;
        let parameters =
            (args.direction == Direction::Both).then(|| constructor(shop, built, area));
        (Results::Dependents(page), parameters.transpose()?)
    };
    Ok(Dependencies {
        areas: asked.built_elsewhere(shop)?,
        warnings: warnings(shop, given_area, DOUBT_RULES, &built.places())?,
        ineffective: built.ineffective.clone(),
        results,
        asked,
        parameters,
        aliases,
    })
}

impl Render for Injected {
    fn write(&self, out: &mut Text) {
        let value = clip(self.value.as_deref().unwrap_or_default(), 200);
        let class = labelled(" > ", self.class.as_deref().filter(|class| *class != value));
        let source = match self.source {
            ValueSource::DiXml => " (di.xml)",
            ValueSource::Default => " (its default)",
            ValueSource::Caller => "nothing, so a factory's caller must give it",
            ValueSource::TypeHint => "",
        };
        out.fact(format_args!("${} = {value}{class}{source}", self.name), &self.place);
    }
}

impl Answer for Dependencies {
    fn render(&self, out: &mut Text) {
        out.warnings(&self.warnings);
        self.asked.write(out);
        out.ineffective(&self.ineffective);
        self.areas.iter().for_each(|other| other.write(out));
        match &self.results {
            Results::Parameters(page) => {
                out.line(constructor_heading(page.total));
                out.nested(|out| out.page(page, |out, parameter| parameter.write(out)));
            }
            Results::Dependents(page) => {
                if let Some(parameters) = self.parameters.as_ref().filter(|_| page.offset == 0) {
                    out.line(constructor_heading(parameters.len()));
                    out.within(out.room() / 2, |out| {
                        out.nested(|out| parameters.iter().for_each(|it| it.write(out)));
                    });
                }
                self.write_dependents(page, out);
            }
        }
    }
}

fn constructor_heading(count: usize) -> String {
    match count {
        0 => "Its constructor takes nothing.".to_owned(),
        count => format!("Its constructor takes {}:", counted(count, "parameter")),
    }
}

impl Dependencies {
    fn write_dependents(&self, page: &Page<Dependent>, out: &mut Text) {
        let kinds = [
            (MentionKind::Preference, "It is the preference for:"),
            (MentionKind::VirtualType, "Virtual types of it:"),
        ];
        for (kind, heading) in kinds {
            let aliases = self.aliases.iter().filter(|alias| alias.kind == kind).collect_vec();
            out.short_section(heading, &aliases, LISTED_ALIASES, |out, it| it.write(out));
        }
        if page.total == 0 {
            return out.line(
                "No constructor or di.xml argument asks for it. impact_analysis looks at other uses.",
            );
        }
        out.line(format_args!(
            "Injected in {}, the shop's own first:",
            counted(page.total, "place")
        ));
        let mut asked_for = self.asked.name.clone();
        out.page(page, |out, it| {
            if it.asks_for != asked_for {
                out.line(format_args!("as {}:", it.asks_for));
                asked_for.clone_from(&it.asks_for);
            }
            let by = match it.by {
                "object" => ", in di.xml",
                "string" => ", as a string in di.xml",
                _ => "",
            };
            let passed = labelled(", but di.xml passes ", it.replaced_by.as_deref());
            let (class, argument, area) = (&it.class, &it.argument, area_tag(it.area));
            out.nested(|out| {
                out.fact(format_args!("{class} ${argument}{by}{area}{passed}"), &it.place)
            });
        });
    }
}
