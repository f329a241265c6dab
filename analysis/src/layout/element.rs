//! What one node of a page comes to, as answers give it.

use itertools::Itertools;
use magesnap_format::records::layout::{Action, Argument, Instruction, Tag};
use magesnap_format::records::place::Place;
use magesnap_format::records::ui_component::JS_LAYOUT;

use super::{MergedArgument, Node, NodeId, PlacedInstruction, Remark, Tree};

/// A reference can change only the attributes that the first instruction for the name has set up.
const BLOCK_ATTRIBUTES: &[&str] = &["class", "template", "display", "group", "ttl"];
const CONTAINER_ATTRIBUTES: &[&str] = &["htmlTag", "htmlId", "htmlClass", "display", "label"];
/// They count on a declaration, and not on a reference.
const CONDITIONS: [&str; 3] = ["ifconfig", "aclResource", "visibilityCondition"];

#[derive(Debug, Clone)]
pub struct Element {
    pub name: String,
    pub tag: Tag,
    pub parent: Option<String>,
    /// Nothing if it is the name.
    pub alias: Option<String>,
    pub class: Option<String>,
    /// The one that layout gives it, whatever the settings are.
    pub template: Option<Remark>,
    /// The element that a container draws: `div#id.class`.
    pub html: Option<String>,
    /// Such as `ifconfig a/b/c`. The element is on the page only if all of them hold.
    pub conditions: Vec<String>,
    /// Whether it has `display="false"`, which keeps it in the tree but draws nothing.
    pub hidden: bool,
    /// Whether it keeps the whole page out of the page cache.
    pub uncacheable: bool,
    pub handle: String,
    pub place: Place,
    /// What the instructions other than its declaration do to it.
    pub changes: Vec<Remark>,
    /// All but `jsLayout`, which `find_ui_component` shows.
    pub arguments: Vec<MergedArgument>,
    pub has_js_layout: bool,
    pub actions: Vec<Remark>,
    /// Why it has no parent although it asks for one.
    pub detached: Option<Remark>,
}

impl Tree<'_> {
    pub fn element(&self, id: NodeId) -> Element {
        let (name, node) = (self.name(id), &self.nodes[id]);
        let declared = node.declaration.instruction;
        let text = |name| node.attribute(name).map(|(value, _)| value);
        let conditions = declared.attributes.iter();
        let conditions =
            conditions.filter(|(key, it)| CONDITIONS.contains(&&**key) && !it.is_empty());
        let actions = node.actions().map(|(step, action)| Remark {
            what: describe_action(action),
            place: step.file.place(action.line),
        });
        let changes = node.changes().filter_map(|step| {
            Some(Remark { what: describe(step.instruction)?, place: step.place() })
        });
        let mut arguments = node.steps.iter().flat_map(|step| &step.instruction.arguments);
        Element {
            name: name.to_owned(),
            tag: declared.tag,
            parent: node.parent.map(|parent| self.name(parent).to_owned()),
            alias: (node.parent.is_some() && node.alias != name).then(|| node.alias.clone()),
            class: text("class").map(|class| class.trim_start_matches('\\').to_owned()),
            template: node.template(),
            html: text("htmlTag").map(|tag| {
                let id = text("htmlId").map(|id| format!("#{id}")).unwrap_or_default();
                let classes = text("htmlClass").unwrap_or_default().split_whitespace();
                std::iter::once(&*format!("{tag}{id}")).chain(classes).join(".")
            }),
            conditions: conditions.map(|(key, value)| format!("{key} {value}")).collect(),
            hidden: node.attribute("display").is_some_and(|(value, step)| {
                // `Generator\Block` takes "0" for no value at all.
                step.instruction.flag("display") == Some(false)
                    && (value != "0" || declared.tag != Tag::Block)
            }),
            uncacheable: declared.attribute("cacheable") == Some("false"),
            handle: node.declaration.file.handle.clone(),
            place: node.declaration.place(),
            changes: changes.collect(),
            arguments: MergedArgument::merge(&node.steps, |name| name != JS_LAYOUT),
            has_js_layout: arguments.any(|argument| argument.name == JS_LAYOUT),
            actions: actions.collect(),
            detached: node.detached.clone(),
        }
    }
}

impl<'a> Node<'a> {
    /// The references, the move and the removal that take effect.
    pub fn changes(&self) -> impl Iterator<Item = PlacedInstruction<'a>> {
        let references = self.steps.iter().copied().filter(|step| !step.instruction.tag.declares());
        let changing = references.filter(|step| describe(step.instruction).is_some());
        changing.chain(self.moved).chain(self.removed)
    }

    /// The last value of an attribute unless that is empty, and the instruction that gave it.
    fn attribute(&self, name: &str) -> Option<(&'a str, PlacedInstruction<'a>)> {
        let known = match self.steps.first()?.instruction.tag {
            Tag::Block | Tag::ReferenceBlock => BLOCK_ATTRIBUTES,
            Tag::Container | Tag::ReferenceContainer => CONTAINER_ATTRIBUTES,
            Tag::UiComponent | Tag::Move => &[],
        };
        let mut steps = self.steps.iter().rev().filter(|_| known.contains(&name));
        let last = steps.find_map(|step| Some((step.instruction.attribute(name)?, *step)));
        last.filter(|(value, _)| !value.is_empty())
    }

    fn actions(&self) -> impl Iterator<Item = (PlacedInstruction<'a>, &'a Action)> {
        self.steps
            .iter()
            .flat_map(|&step| step.instruction.actions.iter().map(move |it| (step, it)))
    }

    /// As in `Generator\Block`, an action beats the attribute, and that beats the argument, in
    /// whatever order the files have them.
    fn template(&self) -> Option<Remark> {
        let actions = self.actions().filter(|(_, action)| action.ifconfig.is_none());
        let by_action = actions.filter_map(|(step, action)| Some((step, action.template()?)));
        let by_argument = self.steps.iter().rev().find_map(|&step| {
            Some((step, step.instruction.arguments.iter().find(|it| it.name == "template")?))
        });
        let remark = |(step, argument): (PlacedInstruction<'_>, &Argument)| Remark {
            what: argument.value.clone(),
            place: step.file.place(argument.line),
        };
        let by_attribute = self.attribute("template");
        let by_attribute =
            by_attribute.map(|(it, step)| Remark { what: it.into(), place: step.place() });
        by_action.last().map(remark).or(by_attribute).or_else(|| by_argument.map(remark))
    }
}

/// What a reference or a move does to its element. One that only adds children does nothing.
pub fn describe(instruction: &Instruction) -> Option<String> {
    if instruction.tag == Tag::Move {
        let destination = instruction.attribute("destination").unwrap_or_default();
        let side = |side| Some(format!(" {side} {}", instruction.attribute(side)?));
        let side = side("after").or_else(|| side("before")).unwrap_or_default();
        return Some(format!("moved to {destination}{side}"));
    }
    if instruction.flag("remove") == Some(true) {
        return Some("removed".to_owned());
    }
    let is_read = |key: &str| {
        key == "remove" || BLOCK_ATTRIBUTES.contains(&key) || CONTAINER_ATTRIBUTES.contains(&key)
    };
    let attributes = instruction.attributes.iter().filter(|(key, _)| is_read(key));
    let attributes = attributes.map(|(key, value)| format!("{key}={value}"));
    let arguments = instruction.arguments.iter().map(|argument| &argument.name).join(", ");
    let arguments = (!arguments.is_empty()).then(|| format!("sets {arguments}"));
    let actions = instruction.actions.iter().map(describe_action);
    let text = attributes.chain(arguments).chain(actions).join(", ");
    (!text.is_empty()).then_some(text)
}

fn describe_action(action: &Action) -> String {
    let values = action.arguments.iter();
    let mut values =
        values.map(|it| if it.value.is_empty() { it.kind.as_str() } else { &it.value });
    let condition = action.ifconfig.as_ref().map(|path| format!(" ifconfig {path}"));
    format!("{}({}){}", action.method, values.join(", "), condition.unwrap_or_default())
}
