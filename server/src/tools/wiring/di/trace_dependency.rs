//! `trace_dependency`: what a class is built from, and who is given it.

use itertools::Itertools;
use magesnap_format::records::di::{Argument, MentionKind, Value};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::php::Parameter;
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::asked::Asked;
use super::dependents::{Alias, Dependent, aliases_of, requests};
use super::di;
use super::outcome::{AreaOutcome, Outcome};
use super::warnings::{DOUBTS, warnings};
use crate::answer::{Answer, Page, Paging, Text, area_tag, clip, counted, labelled};
use crate::tool::{InArea, Tool};
use magesnap_analysis::{Result, Shop};

const LISTED_ALIASES: usize = 10;

pub fn tool() -> Tool {
    let description = "What a class's constructor gets, and who injects the class by type hint or di.xml, through factories and proxies.";
    Tool::new("trace_dependency", description, run)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// A class, interface or virtual type.
    class_name: String,
    /// `resolve` gives the constructor, and `dependents` those who inject the class. By default both.
    #[serde(default)]
    direction: Direction,
    #[serde(flatten)]
    area: InArea,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Default, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Direction {
    Resolve,
    Dependents,
    #[default]
    Both,
}

#[derive(Serialize)]
struct Dependencies {
    #[serde(flatten)]
    results: Results,
    #[serde(flatten)]
    asked: Asked,
    /// The constructor, when the results are the dependents.
    parameters: Option<Vec<Injected>>,
    aliases: Vec<Alias>,
    losers: Vec<Loser>,
    areas: Vec<AreaOutcome>,
    warnings: Vec<Finding>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Results {
    Parameters(Page<Injected>),
    Dependents(Page<Dependent>),
}

/// A constructor parameter, and what the object manager passes for it.
#[derive(Serialize)]
struct Injected {
    name: String,
    hint: Option<String>,
    source: Source,
    /// The value, or the name that is asked for.
    value: Option<String>,
    /// The class that is built for that name.
    class: Option<String>,
    /// The argument or the preference that decides, or else the parameter.
    #[serde(flatten)]
    place: Place,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Source {
    #[serde(rename = "di.xml")]
    DiXml,
    TypeHint,
    Default,
    /// Only a factory's caller can give it.
    Caller,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<Dependencies> {
    let asked = Asked::resolve(shop, &args.class_name, args.area)?;
    if args.direction != Direction::Dependents {
        asked.require_inheritance(shop)?;
    }
    let Asked { ref name, area, ref built, given_area } = asked;
    let mut aliases = Vec::new();
    let (results, parameters) = if args.direction == Direction::Resolve {
        (Results::Parameters(args.paging.page(constructor(shop, built, area)?, 200)), None)
    } else {
        aliases = aliases_of(shop, name, given_area)?;
        let names = [name.as_str()].into_iter().chain(aliases.iter().map(|it| it.name.as_str()));
        let page = args.paging.page(requests(shop, &names.collect_vec(), given_area)?, 40);
        let page = page.try_map(|request| request.into_dependent(shop, area))?;
        let parameters =
            (args.direction == Direction::Both).then(|| constructor(shop, built, area));
        (Results::Dependents(page), parameters.transpose()?)
    };
    Ok(Dependencies {
        areas: asked.built_elsewhere(shop)?,
        warnings: warnings(shop, given_area, DOUBTS, &built.places())?,
        losers: built.losers.clone(),
        results,
        asked,
        parameters,
        aliases,
    })
}

fn constructor(shop: &Shop<'_>, built: &Outcome, area: Area) -> Result<Vec<Injected>> {
    let Some(method) = shop.types.method(&built.class, "__construct")? else {
        return Ok(Vec::new());
    };
    let arguments = di(shop).arguments(&built.type_name, area)?;
    let injected = |parameter: &Parameter| {
        let argument = arguments.iter().find(|argument| argument.name == parameter.name);
        let declared_at = Place::new(&method.owner.file, parameter.line);
        Injected::of(shop, parameter, argument, declared_at, area)
    };
    method.parameters.iter().map(injected).collect()
}

impl Injected {
    /// Mirrors `ObjectManager\Factory\AbstractFactory`, which builds nothing for a parameter that
    /// has a default.
    fn of(
        shop: &Shop<'_>,
        parameter: &Parameter,
        argument: Option<&Argument>,
        declared_at: Place,
        area: Area,
    ) -> Result<Self> {
        let default = parameter.default.as_deref().or(parameter.variadic.then_some("[]"));
        let (source, value, asked) =
            match (argument.map(|it| &it.value), default, parameter.class()) {
                (Some(Value::Object { instance, .. }), ..) => {
                    (Source::DiXml, None, Some(instance.as_str()))
                }
                (Some(value), ..) => (Source::DiXml, Some(value.summary()), None),
                (None, Some(default), _) => (Source::Default, Some(default.to_owned()), None),
                (None, None, Some(class)) => (Source::TypeHint, None, Some(class)),
                (None, None, None) => (Source::Caller, None, None),
            };
        let built = asked.map(|name| di(shop).built(name, area)).transpose()?;
        let preference = built.iter().flat_map(|it| it.steps.first()).map(|(_, it)| &it.place);
        let mut places = argument.map(|it| &it.place).into_iter().chain(preference);
        Ok(Self {
            name: parameter.name.clone(),
            hint: parameter.hint.clone(),
            source,
            value: value.or(asked.map(str::to_owned)),
            place: places.next().cloned().unwrap_or(declared_at),
            class: built.as_ref().map(|built| built.class.clone()),
        })
    }

    fn write(&self, out: &mut Text) {
        let value = clip(self.value.as_deref().unwrap_or_default(), 200);
        let class = labelled(" > ", self.class.as_deref().filter(|class| *class != value));
        let source = match self.source {
            Source::DiXml => " (di.xml)",
            Source::Default => " (its default)",
            Source::Caller => "nothing, so a factory's caller must give it",
            Source::TypeHint => "",
        };
        out.fact(format_args!("${} = {value}{class}{source}", self.name), &self.place);
    }
}

impl Answer for Dependencies {
    fn render(&self, out: &mut Text) {
        out.warnings(&self.warnings);
        self.asked.write(out);
        out.losers(&self.losers);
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
