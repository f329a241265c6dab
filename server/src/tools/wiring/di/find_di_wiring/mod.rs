//! `find_di_wiring`: all that `di.xml` comes to for one name.

mod arguments;

use itertools::Itertools;
use magesnap_format::records::di::{Argument, MentionKind};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::arguments::{Passed, write_all};
use super::asked::Asked;
use super::dependents::{Alias, aliases_of};
use super::outcome::{AreaOutcome, applying};
use super::plugin_list::Listed;
use super::warnings::{DOUBTS, warnings};
use super::{di, generated_note};
use crate::answer::{Answer, Page, Paging, Text, counted};
use crate::tool::{InArea, Tool};
use magesnap_analysis::{Result, Shop};

const LISTED: usize = 12;

pub fn tool() -> Tool {
    let description = "A class's preference, virtual types, plugins and merged di.xml arguments, each with its origin. Who injects it: trace_dependency.";
    Tool::new("find_di_wiring", description, run).core()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// A class, interface or virtual type.
    class_name: String,
    #[serde(flatten)]
    area: InArea,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct Wiring {
    #[serde(flatten)]
    page: Page<Passed>,
    #[serde(flatten)]
    asked: Asked,
    /// Where it is declared `shared="false"`.
    not_shared: Option<Place>,
    preferred_for: Vec<Alias>,
    virtual_types: Vec<Alias>,
    plugins: Vec<Listed>,
    losers: Vec<Loser>,
    built_elsewhere: Vec<AreaOutcome>,
    areas: Vec<Difference>,
    warnings: Vec<Finding>,
    note: Option<String>,
}

/// What some other areas have and the asked one has not.
#[derive(Serialize)]
struct Difference {
    areas: Vec<Area>,
    arguments: Vec<Passed>,
    plugins: Vec<Listed>,
    /// The arguments and plugins that they lack.
    without: Vec<String>,
}

/// What a name is given in one area.
#[derive(PartialEq)]
struct Given {
    type_name: String,
    arguments: Vec<Argument>,
    plugins: Vec<Listed>,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<Wiring> {
    let asked = Asked::resolve(shop, &args.class_name, args.area)?;
    asked.require_inheritance(shop)?;
    let Asked { ref name, area, ref built, given_area } = asked;
    let here = Given::of(shop, name, area)?;
    let others = asked.elsewhere(shop, &here, |area| Given::of(shop, name, area))?;
    let (preferred_for, virtual_types) = aliases_of(shop, name, given_area)?
        .into_iter()
        .partition(|alias| alias.kind == MentionKind::Preference);

    let mut losers = built.losers.clone();
    losers.extend(applying(di(shop).declarations(&built.type_name)?.idle_arguments, area));
    let mut places = built.places();
    places.extend(here.arguments.iter().map(|argument| &argument.place));
    places.extend(here.plugins.iter().map(|plugin| &plugin.place));
    let rules = [DOUBTS, &["unknown-argument", "misread-value"]].concat();
    let arguments = here.arguments.iter().map(|it| Passed::new(it.clone(), &here.type_name));
    Ok(Wiring {
        page: args.paging.page(arguments, 100),
        warnings: warnings(shop, given_area, &rules, &places)?,
        not_shared: di(shop).setup(&built.type_name, area)?.not_shared,
        built_elsewhere: asked.built_elsewhere(shop)?,
        areas: others.into_iter().filter_map(|(areas, it)| it.beside(&here, areas)).collect(),
        note: generated_note(&args.class_name, name),
        plugins: here.plugins,
        asked,
        preferred_for,
        virtual_types,
        losers,
    })
}

impl Given {
    fn of(shop: &Shop<'_>, name: &str, area: Area) -> Result<Self> {
        let built = di(shop).built(name, area)?;
        Ok(Self {
            arguments: di(shop).arguments(&built.type_name, area)?,
            plugins: Listed::of_class(shop, &built.class, area)?,
            type_name: built.type_name,
        })
    }

    fn names(&self) -> Vec<String> {
        let arguments = self.arguments.iter().map(|argument| format!("${}", argument.name));
        arguments.chain(self.plugins.iter().map(|it| format!("plugin {}", it.name))).collect()
    }

    /// What it has that `here` has not, and the other way round.
    fn beside(mut self, here: &Self, areas: Vec<Area>) -> Option<Difference> {
        let names = self.names();
        let without = here.names().into_iter().filter(|name| !names.contains(name)).collect_vec();
        self.arguments.retain(|argument| !here.arguments.contains(argument));
        self.plugins.retain(|plugin| !here.plugins.contains(plugin));
        let Self { type_name, arguments, plugins } = self;
        let arguments = arguments.into_iter().map(|it| Passed::new(it, &type_name)).collect_vec();
        let differs = !(arguments.is_empty() && plugins.is_empty() && without.is_empty());
        differs.then_some(Difference { areas, arguments, plugins, without })
    }
}

impl Answer for Wiring {
    fn render(&self, out: &mut Text) {
        out.warnings(&self.warnings);
        out.lines(&self.note);
        self.asked.write(out);
        self.not_shared.iter().for_each(|at| out.fact("Not shared: each user gets its own", at));
        let has_more = !(self.plugins.is_empty() && self.areas.is_empty());
        let share = if has_more { out.room() * 3 / 5 } else { out.room() * 5 / 6 };
        out.within(share, |out| self.write_arguments(out));
        out.short_section(
            "Plugins (find_plugin orders their methods):",
            &self.plugins,
            LISTED,
            |out, it| it.write(out),
        );
        out.short_section("It is the preference for:", &self.preferred_for, LISTED, |out, it| {
            it.write(out)
        });
        out.short_section("Virtual types of it:", &self.virtual_types, LISTED, |out, it| {
            it.write(out)
        });
        out.losers(&self.losers);
        self.built_elsewhere.iter().for_each(|other| other.write(out));
        out.shared(&self.areas, |out, other| other.write(out));
    }
}

impl Wiring {
    fn write_arguments(&self, out: &mut Text) {
        let Page { total, results, .. } = &self.page;
        if *total == 0 {
            return out
                .line("No di.xml arguments; trace_dependency shows what the constructor gets.");
        }
        out.line(format_args!("{} from di.xml:", counted(*total, "argument")));
        out.nested(|out| write_all(results, out));
        out.close_page(&self.page);
    }
}

impl Difference {
    fn write(&self, out: &mut Text) {
        out.line(format_args!("Otherwise in {}:", self.areas.iter().join(", ")));
        out.nested(|out| {
            out.list("without", &self.without);
            out.short_section("plugins:", &self.plugins, LISTED, |out, it| it.write(out));
            write_all(&self.arguments, out);
        });
    }
}
