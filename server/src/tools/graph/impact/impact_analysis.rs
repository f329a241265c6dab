//! `impact_analysis`: what depends on a class or on a module.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{class, module};
use crate::answer::{Answer, Diagram, Paging, Text, counted};
use crate::references::Reference;
use crate::references::{Group, Groups};
use crate::tool::Tool;
use crate::{Result, Shop, ToolError, classes};

const NAMED_MODULES: usize = 12;
const DRAWN_PER_GROUP: usize = 6;

pub fn tool() -> Tool {
    let description = "What a change to a class, or disabling a module, touches: subtypes, injectors, callers, plugins, XML, entry points, tests.";
    Tool::new("impact_analysis", description, run).core().with_diagram()
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// A class or an interface, or a module such as `Acme_Shipping`.
    pub class_name: String,
    #[serde(flatten)]
    pub paging: Paging,
}

/// What was found, before it is sorted and paged.
#[derive(Default)]
pub(super) struct Found {
    pub references: Vec<(Group, Reference)>,
    /// What the search left out.
    pub notes: Vec<String>,
}

impl Found {
    pub fn add(&mut self, group: Group, references: impl IntoIterator<Item = Reference>) {
        self.references.extend(references.into_iter().map(|reference| (group, reference)));
    }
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
    let components = shop.snapshot.components()?;
    let (subject, own, found) =
        match components.modules().find(|it| it.name.eq_ignore_ascii_case(given)) {
            Some(module) => {
                (module.name.clone(), Some(module.name.clone()), module::impact(shop, module)?)
            }
            None => {
                let name = classes::resolve(shop, given).map_err(|error| match error {
                    ToolError::Unknown { .. } if given.contains('_') && !given.contains('\\') => {
                        ToolError::unknown(
                            "class or module",
                            given,
                            components.modules().map(|it| &it.name),
                        )
                    }
                    other => other,
                })?;
                let own =
                    shop.types.class(&name)?.and_then(|class| class.file_class.component.clone());
                let found = class::impact(shop, &name)?;
                (name, own, found)
            }
        };
    let Found { references, notes } = found;
    let modules = references
        .iter()
        .filter_map(|(_, it)| it.module.as_ref())
        .filter(|it| Some(*it) != own.as_ref());
    let by_group =
        references.iter().sorted_by_key(|(group, _)| *group).chunk_by(|(group, _)| *group);
    let drawn = by_group.into_iter().flat_map(|(_, members)| members.take(DRAWN_PER_GROUP));
    Ok(Impact {
        drawn: drawn
            .map(|(group, it)| (*group, it.symbol.clone().unwrap_or_else(|| it.usage.clone())))
            .collect(),
        modules: modules.sorted().dedup().cloned().collect(),
        groups: Groups::new(shop, references.clone(), args.paging)?,
        subject,
        notes,
    })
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
