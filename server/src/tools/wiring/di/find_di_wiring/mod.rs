//! `find_di_wiring`: all that `di.xml` comes to for one name.

use itertools::Itertools;
use magesnap_format::records::di::{Argument, MentionKind};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::loser::Loser;
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::{Passed, write_all};
use super::dependents::{Alias, aliases_of};
use super::outcome::{AreaOutcome, Outcome, applying};
use super::plugin_list::Listed;
use super::{DOUBTS, di, elsewhere, names, warnings};
use crate::answer::{Answer, Page, Paging, Text, counted};
use crate::tool::{InArea, Tool};
use crate::tools::wiring::listing::{write_losers, write_warnings};
use crate::{Result, Shop};

const LISTED: usize = 12;

pub fn tool() -> Tool {
    let description = "A class's preference, virtual types, plugins and merged di.xml arguments, each with its origin. Who injects it: trace_dependency.";
    Tool::new("find_di_wiring", description, run).core()
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A class, interface or virtual type.
    pub class_name: String,
    #[serde(flatten)]
    pub area: InArea,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Wiring {
    #[serde(flatten)]
    page: Page<Passed>,
    name: String,
    area: Area,
    built: Outcome,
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

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Wiring> {
    let name = names::resolve(shop, &args.class_name)?;
    let area = args.area.area.unwrap_or(Area::Global);
    let built = Outcome::of(shop, &name, area)?;
    let here = Given::of(shop, &name, area)?;
    let others = elsewhere(shop, &name, (area, &here), |area| Given::of(shop, &name, area))?;
    let (preferred_for, virtual_types) = aliases_of(shop, &name, args.area.area)?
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
        warnings: warnings(shop, args.area.area, &rules, &places)?,
        not_shared: di(shop).setup(&built.type_name, area)?.not_shared,
        built_elsewhere: AreaOutcome::all(shop, &name, area, &built)?,
        areas: others.into_iter().filter_map(|(areas, it)| it.beside(&here, areas)).collect(),
        note: names::generated_note(&args.class_name, &name),
        plugins: here.plugins,
        name,
        area,
        built,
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
        write_warnings(&self.warnings, out);
        self.note.iter().for_each(|note| out.line(note));
        self.built.write(&self.name, self.area, out);
        self.not_shared.iter().for_each(|at| out.fact("Not shared: each user gets its own", at));
        let has_more = !(self.plugins.is_empty() && self.areas.is_empty());
        let share = if has_more { out.room() * 3 / 5 } else { out.room() * 5 / 6 };
        out.within(share, |out| self.write_arguments(out));
        write_list(
            "Plugins (find_plugin orders their methods):",
            &self.plugins,
            Listed::write,
            out,
        );
        write_list("It is the preference for:", &self.preferred_for, Alias::write, out);
        write_list("Virtual types of it:", &self.virtual_types, Alias::write, out);
        write_losers(&self.losers, out);
        self.built_elsewhere.iter().for_each(|other| other.write(out));
        for (written, other) in self.areas.iter().enumerate() {
            out.within(out.room() / (self.areas.len() - written), |out| other.write(out));
        }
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
            if !self.without.is_empty() {
                out.line(format_args!("without {}", self.without.join(", ")));
            }
            write_list("plugins:", &self.plugins, Listed::write, out);
            write_all(&self.arguments, out);
        });
    }
}

fn write_list<T>(heading: &str, items: &[T], write: fn(&T, &mut Text), out: &mut Text) {
    if !items.is_empty() {
        out.line(heading);
        out.nested(|out| out.some(items, LISTED, |out, item| write(item, out)));
    }
}
