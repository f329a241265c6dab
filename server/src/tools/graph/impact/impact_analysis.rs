//! `impact_analysis`: what depends on a class or on a module.

use std::sync::Arc;

use itertools::Itertools;
use magesnap_lookup::types::Class;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Diagram, Group, Groups, Paging, Reference, Text, counted};
use crate::tool::Tool;
use crate::tools::wiring::di::summary;
use magesnap_analysis::impact::{Effect, Found, class, module};
use magesnap_analysis::{ClassName, Error, Result, Shop, classes, files};

const NAMED_MODULES: usize = 12;
const DRAWN_PER_GROUP: usize = 6;

pub fn tool() -> Tool {
    let description = "What a change to a class, or disabling a module, touches: subtypes, injectors, callers, plugins, XML, entry points, tests.";
    Tool::new("impact_analysis", description, run).core().with_diagram()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A class, an interface, a virtual type, or a module such as `Acme_Shipping`.
    pub class_name: String,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Impact {
    #[serde(flatten)]
    groups: Groups,
    subject: String,
    /// The other modules that hold a result.
    modules: Vec<String>,
    notes: Vec<String>,
    #[serde(skip)]
    drawn: Vec<(Group, String)>,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Impact> {
    let given = args.class_name.trim();
    let mut modules = shop.snapshot.components()?.modules();
    if let Some(module) = modules.find(|it| it.name.eq_ignore_ascii_case(given)) {
        let found = module::impact(shop, module)?;
        return Impact::new(shop, &module.name, Some(&module.name), found, args.paging);
    }
    if let Ok(name) = classes::resolve(shop, given)
        && let Some((basis, place)) = summary::virtual_type(shop, &name)?
    {
        let found = class::impact_of_virtual_type(shop, &name, &basis)?;
        let module = files::component_of(shop, &place.file)?;
        return Impact::new(shop, &name, module.as_ref(), found, args.paging);
    }
    let (class, name) = (class_named(shop, given), ClassName::from_input(given));
    if matches!(class, Err(Error::Unknown { .. }))
        && let Some(found) = class::impact_of_development_class(shop, &name)?
    {
        return Impact::new(shop, &name, None, found, args.paging);
    }
    let class = class?;
    let found = class::impact(shop, &class)?;
    Impact::new(shop, &class.name, class.file_class.component.as_ref(), found, args.paging)
}

fn class_named(shop: &Shop<'_>, given: &str) -> Result<Arc<Class>> {
    match classes::resolve(shop, given) {
        Err(Error::Unknown { .. }) if given.contains('_') && !given.contains('\\') => {
            let modules = shop.snapshot.components()?.modules().map(|it| &it.name);
            Err(Error::unknown("class or module", given, modules))
        }
        name => shop.types.class(&name?)?.ok_or_else(|| classes::unknown(shop, given)),
    }
}

#[rustfmt::skip]
impl From<Effect> for Group {
    fn from(effect: Effect) -> Self {
        let (role, heading) = match effect {
            Effect::EntryPoint => ("entry_point", "Entry points that reach it, the nearest first"),
            Effect::Subtype => ("subtype", "Subtypes"),
            Effect::Plugin => ("plugin", "Plugins"),
            Effect::Injector => ("injector", "Injected into"),
            Effect::Caller => ("caller", "Called from"),
            Effect::Xml => ("xml", "Named in XML"),
            Effect::Template => ("template", "Templates that it draws"),
            Effect::Email => ("email", "Emails that it sends"),
            Effect::PageScript => ("script", "Scripts that call it, or that its templates start"),
            Effect::Test => ("test", "Tests"),
            Effect::Mention => ("mention", "Named elsewhere"),
            Effect::TestMention => ("test_mention", "Named in other tests"),
            Effect::Dependent => ("dependent", "Modules that declare a dependency on it"),
            Effect::ForeignSubtype => ("subtype", "Classes elsewhere that extend or implement its types"),
            Effect::Preference => ("preference", "Its preferences for types of others"),
            Effect::Table => ("table", "Its declared schema, which setup:upgrade would drop"),
            Effect::ForeignXml => ("xml", "XML elsewhere that names its classes, templates or ACL ids"),
            Effect::ForeignCode => ("code", "PHP elsewhere that injects or names its classes"),
            Effect::OwnHook => ("plugin", "Its plugins and observers, which stop running"),
            Effect::Observer => ("observer", "Observers elsewhere of the events that it dispatches"),
            Effect::Script => ("script", "Places elsewhere that load its scripts or Knockout templates"),
            Effect::Mixin => ("mixin", "Its mixins, which stop being applied"),
            Effect::ThemeFile => ("theme_file", "Files that themes have for it"),
        };
        let group = Self::new(effect as u8, role, heading);
        match effect {
            Effect::Dependent | Effect::ForeignSubtype | Effect::Plugin | Effect::Preference => group.listing(25),
            Effect::ForeignCode | Effect::Test => group.listing(3),
            Effect::Mention | Effect::TestMention | Effect::ThemeFile => group.listing(0),
            _ => group,
        }
    }
}

impl Impact {
    fn new(
        shop: &Shop<'_>,
        subject: &str,
        own_module: Option<&String>,
        Found { references, notes }: Found,
        paging: Paging,
    ) -> Result<Self> {
        let modules = references.iter().filter_map(|(_, it)| it.module.as_ref());
        Ok(Self {
            subject: subject.to_owned(),
            modules: modules
                .filter(|it| Some(*it) != own_module)
                .sorted()
                .dedup()
                .cloned()
                .collect(),
            drawn: first_of_each_group(&references),
            groups: Groups::new(shop, references, paging)?,
            notes,
        })
    }
}

fn first_of_each_group(references: &[(Effect, Reference)]) -> Vec<(Group, String)> {
    let grouped = references.iter().map(|(effect, reference)| (Group::from(*effect), reference));
    let groups = grouped.sorted_by_key(|(group, _)| *group).chunk_by(|(group, _)| *group);
    let first = groups.into_iter().flat_map(|(_, members)| members.take(DRAWN_PER_GROUP));
    first.map(|(group, it)| (group, it.symbol.as_ref().unwrap_or(&it.usage).clone())).collect()
}

impl Answer for Impact {
    fn render(&self, out: &mut Text) {
        let Self { subject, modules, .. } = self;
        match modules.len() {
            _ if self.groups.is_empty() => out.line(format_args!(
                "Nothing in PHP, templates, XML or tests was found to depend on {subject}."
            )),
            0 => out.line(format_args!("No other module was found to depend on {subject}.")),
            count @ ..=NAMED_MODULES => {
                let (count, names) = (counted(count, "other module"), modules.join(", "));
                out.line(format_args!("A change to {subject} touches {count}: {names}."));
            }
            count => out.line(format_args!("A change to {subject} touches {count} other modules.")),
        }
        self.notes.iter().for_each(|note| out.line(note));
        self.groups.render(out);
    }

    fn diagram(&self) -> Option<Diagram> {
        let mut diagram = Diagram::default();
        diagram.node(&self.subject);
        self.drawn.iter().for_each(|(group, label)| diagram.edge(label, &self.subject, group.role));
        Some(diagram)
    }
}
