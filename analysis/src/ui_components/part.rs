//! One shape for the nodes of UI components and of `jsLayout` arguments.

use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::layout::ArgumentKind;
use magesnap_format::records::place::Place;
use magesnap_format::records::ui_component::{UiNode, UiTree};

use crate::layout::MergedArgument;

/// The items of a `jsLayout` that hold components.
const LISTS: [&str; 2] = ["components", "children"];

#[derive(Clone)]
pub struct UiPart {
    pub name: String,
    /// The XML element of a UI component.
    pub kind: Option<String>,
    pub place: Place,
    pub settings: Vec<UiSetting>,
    pub children: Vec<UiPart>,
}

#[derive(Clone)]
pub struct UiSetting {
    pub key: String,
    pub value: String,
    pub place: Place,
    pub overridden: Vec<Ineffective>,
}

impl UiPart {
    pub fn of_ui(tree: &UiTree, node: &UiNode) -> Self {
        let settings = node.settings.iter().map(|setting| {
            let replaced = setting.replaced.iter();
            let overridden = replaced
                .map(|(it, at)| Ineffective::new(it, Ineffective::OVERRIDDEN, tree.place(*at)));
            UiSetting {
                key: setting.key.clone(),
                value: setting.value.clone(),
                place: tree.place(setting.origin),
                overridden: overridden.collect(),
            }
        });
        Self {
            name: node.name.clone(),
            kind: Some(node.kind.clone()),
            place: tree.place(node.origins.first().copied().unwrap_or_default()),
            settings: settings.collect(),
            children: node.children.iter().map(|child| Self::of_ui(tree, child)).collect(),
        }
    }

    /// Any module may open an array on the way to its own component, so a component counts as
    /// declared where its script is first given.
    pub fn of_js_layout(argument: MergedArgument) -> Self {
        let script = argument.item("component");
        let first =
            script.map(|it| it.overridden.first().map_or(&it.place, |ignored| &ignored.place));
        let place =
            first.filter(|it| it.file != argument.place.file).unwrap_or(&argument.place).clone();
        let (mut settings, mut children) = (Vec::new(), Vec::new());
        for item in argument.items {
            if LISTS.contains(&item.name.as_str()) {
                children.extend(item.items.into_iter().map(Self::of_js_layout));
            } else {
                add_leaves(item, "", &mut settings);
            }
        }
        Self { name: argument.name, kind: None, place, settings, children }
    }

    pub fn setting(&self, key: &str) -> Option<&UiSetting> {
        self.settings.iter().rfind(|setting| setting.key == key)
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        self.setting(key).map(|setting| setting.value.as_str())
    }

    pub fn without_children(&self) -> Self {
        let Self { name, kind, place, settings, .. } = self;
        let (name, kind, place, settings) =
            (name.clone(), kind.clone(), place.clone(), settings.clone());
        Self { name, kind, place, settings, children: Vec::new() }
    }
}

/// The browser lays `config` over the items beside it, so its own are named without it.
fn add_leaves(item: MergedArgument, above: &str, settings: &mut Vec<UiSetting>) {
    let MergedArgument { name, kind, value, place, overridden, items } = item;
    let key = format!("{above}{name}");
    if kind != ArgumentKind::Array {
        return settings.push(UiSetting { key, value, place, overridden });
    }
    let above = if key == "config" { String::new() } else { format!("{key}/") };
    items.into_iter().for_each(|item| add_leaves(item, &above, settings));
}
