//! `find_di_wiring`: all that `di.xml` comes to for one name.

mod arguments;

use itertools::Itertools;
use magesnap_analysis::di::{
    Alias, AreaOutcome, AskedType, DOUBT_RULES, Injection, PluginDeclaration, aliases_of, applying,
    warnings,
};
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::di::MentionKind;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::arguments::{Passed, write_all};
use super::generated_note;
use crate::answer::{Answer, Page, Paging, Render, Text, counted, json};
use crate::tool::{InArea, Tool};

const LISTED: usize = 12;

pub fn tool() -> Tool {
    let description = "A class's preference, virtual types, plugins and merged di.xml arguments, each with its origin. Who injects it: trace_dependency.";
    Tool::new("find_di_wiring", description, run).core()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A class, interface or virtual type.
    pub class_name: String,
    #[serde(flatten)]
    pub area: InArea,
    #[serde(flatten)]
    pub paging: Paging,
}

pub struct Wiring {
    page: Page<Passed>,
    asked: AskedType,
    /// Where it is declared `shared="false"`.
    not_shared: Option<Place>,
    preferred_for: Vec<Alias>,
    virtual_types: Vec<Alias>,
    plugins: Vec<PluginDeclaration>,
    ineffective: Vec<Ineffective>,
    built_elsewhere: Vec<AreaOutcome>,
    areas: Vec<Difference>,
    warnings: Vec<Finding>,
    note: Option<String>,
}

json::answers! {
    Wiring {
        ..page, ..asked, not_shared, preferred_for, virtual_types, plugins, ineffective as "losers", built_elsewhere,
        areas, warnings, note,
    }
}

/// What some other areas have and the asked one has not.
struct Difference {
    areas: Vec<Area>,
    arguments: Vec<Passed>,
    plugins: Vec<PluginDeclaration>,
    /// The arguments and plugins that they lack.
    without: Vec<String>,
}

json::objects! { Difference { areas, arguments, plugins, without } }

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Wiring> {
    let asked = AskedType::resolve(shop, &args.class_name, args.area.area)?;
    asked.require_inheritance(shop)?;
    let AskedType { ref name, area, ref built, given_area } = asked;
    let here = Injection::new(shop, name, area)?;
    let others = asked.elsewhere(shop, &here, |area| Injection::new(shop, name, area))?;
    let (preferred_for, virtual_types) = aliases_of(shop, name, given_area)?
        .into_iter()
        .partition(|alias| alias.kind == MentionKind::Preference);

    let mut ineffective = built.ineffective.clone();
    ineffective.extend(applying(shop.di().declarations(&built.type_name)?.idle_arguments, area));
    let mut places = built.places();
    places.extend(here.arguments.iter().map(|argument| &argument.place));
    places.extend(here.plugins.iter().map(|plugin| &plugin.place));
    let rules = [DOUBT_RULES, &["unknown-argument", "misread-value"]].concat();
    let arguments = here.arguments.iter().map(|it| Passed::new(it.clone(), &here.type_name));
    Ok(Wiring {
        page: args.paging.page(arguments, 100),
        warnings: warnings(shop, given_area, &rules, &places)?,
        not_shared: shop.di().setup(&built.type_name, area)?.not_shared,
        built_elsewhere: asked.built_elsewhere(shop)?,
        areas: others.into_iter().filter_map(|(areas, it)| beside(it, &here, areas)).collect(),
        note: generated_note(&args.class_name, name),
        plugins: here.plugins,
        asked,
        preferred_for,
        virtual_types,
        ineffective,
    })
}

fn names(injection: &Injection) -> Vec<String> {
    let arguments = injection.arguments.iter().map(|argument| format!("${}", argument.name));
    arguments.chain(injection.plugins.iter().map(|it| format!("plugin {}", it.name))).collect()
}

/// What it has that `here` has not, and the other way round.
fn beside(mut injection: Injection, here: &Injection, areas: Vec<Area>) -> Option<Difference> {
    let own = names(&injection);
    let without = names(here).into_iter().filter(|name| !own.contains(name)).collect_vec();
    injection.arguments.retain(|argument| !here.arguments.contains(argument));
    injection.plugins.retain(|plugin| !here.plugins.contains(plugin));
    let Injection { type_name, arguments, plugins } = injection;
    let arguments = arguments.into_iter().map(|it| Passed::new(it, &type_name)).collect_vec();
    let differs = !(arguments.is_empty() && plugins.is_empty() && without.is_empty());
    differs.then_some(Difference { areas, arguments, plugins, without })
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
        out.ineffective(&self.ineffective);
        self.built_elsewhere.iter().for_each(|other| other.write(out));
        out.shared(&self.areas, |out, other| other.write(out));
    }
}

impl Wiring {
    fn write_arguments(&self, out: &mut Text) {
        let Page { total, results, .. } = &self.page;
        if *total == 0 {
            return out.aside(|out| {
                out.line("No di.xml arguments; trace_dependency shows what the constructor gets.")
            });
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
