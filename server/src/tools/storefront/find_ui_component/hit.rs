//! One component of an answer, with its tree in as much detail as fits.

use itertools::Itertools;
use magesnap_analysis::layout::Remark;
use magesnap_analysis::ui_components::{Located, OwnerKind, UiPart, UiSetting};
use magesnap_analysis::{Result, Shop};
use magesnap_lookup::design::Design;

use crate::answer::{Text, clip, json, labelled};
use crate::listing::Entry;
use crate::tools::storefront::outline::{Legend, Outline};

/// What a component's one line shows.
const SUMMARY_KEYS: [&str; 7] =
    ["label", "formElement", "component", "class", "sortOrder", "componentDisabled", "visible"];
/// A larger tree is easier to take in with one line for each component.
const FULL_SIZE: usize = 4000;
/// Kept for the line that says how to see more.
const CLOSING_ROOM: usize = 300;

pub struct Hit {
    /// The UI component or block that it is, or lies in.
    owner: String,
    source: OwnerKind,
    /// The components between the two.
    path: Vec<String>,
    component: UiPart,
    /// Where its data comes from, what PHP changes it, and the pages that have it.
    context: Vec<Remark>,
    /// The files of a whole UI component, in the order of the merge.
    files: Vec<String>,
    /// Among how many hits the room is shared. It is 0 for one without detail.
    share: usize,
}

json::objects! {
    UiPart { name, kind as "type", ..place, settings, children }
    UiSetting { key, value, ..place, overridden? }
    Hit { owner, source, path, ..component, context, files }
}

impl Entry for Hit {
    fn summary(&self, out: &mut Text) {
        let UiPart { name, kind, place, .. } = &self.component;
        let within = (!self.path.is_empty()).then(|| self.path.join(" > "));
        let kind = kind.as_deref().unwrap_or("jsLayout");
        out.fact(format_args!("{name} ({kind}{})", labelled(" in ", within.as_deref())), place);
    }

    fn detail(&self, out: &mut Text) {
        if let Some(room) = out.room().checked_div(self.share) {
            out.within(room, |out| self.write_tree(out));
        }
    }
}

impl Hit {
    pub fn new(
        shop: &Shop<'_>,
        design: &Design<'_>,
        Located { owner, path, .. }: &Located,
        share: usize,
    ) -> Result<Self> {
        let mut lineage = owner.lineage(path);
        let component = lineage.pop().unwrap_or(&owner.root);
        let is_whole = path.is_empty() && owner.source == OwnerKind::UiComponent;
        Ok(Self {
            owner: owner.name.clone(),
            source: owner.source,
            path: lineage.iter().map(|above| above.name.clone()).collect(),
            component: if share > 0 { component.clone() } else { component.without_children() },
            context: if share > 0 { owner.context(shop, design, component)? } else { Vec::new() },
            files: if is_whole { owner.files.to_vec() } else { Vec::new() },
            share,
        })
    }

    fn write_tree(&self, out: &mut Text) {
        self.context.iter().for_each(|remark| out.fact(&remark.what, &remark.place));
        let draft = |has_settings| {
            let (mut outline, mut legend) = (Outline::default(), Legend::new(&self.files));
            if !self.component.settings.is_empty() {
                outline.push(0, "settings:");
            }
            push_settings(&mut outline, &self.component, 1, &mut legend);
            if !self.component.children.is_empty() {
                outline.push(0, "children:");
            }
            for child in &self.component.children {
                push_component(&mut outline, child, 1, has_settings, &mut legend);
            }
            (outline, legend)
        };
        let room = out.room().saturating_sub(CLOSING_ROOM);
        let full = Some(draft(true))
            .filter(|(outline, legend)| outline.size() + legend.size() <= room.min(FULL_SIZE));
        let is_full = full.is_some();
        let (outline, legend) = full.unwrap_or_else(|| draft(false));
        out.within(room / 2, |out| legend.write(self.files.len(), out));
        let is_folded = outline.write(out.room().saturating_sub(CLOSING_ROOM), out);
        if is_folded || !is_full {
            out.line(format_args!("For a part with all its settings: name={}.PART", self.owner));
        }
    }
}

fn push_component(
    outline: &mut Outline,
    component: &UiPart,
    depth: usize,
    has_settings: bool,
    legend: &mut Legend,
) {
    let UiPart { name, kind, place, settings, children } = component;
    let kind = kind.as_ref().filter(|kind| *kind != name).map(|kind| format!(" ({kind})"));
    let summary =
        SUMMARY_KEYS.iter().filter(|_| !has_settings).filter_map(|key| component.setting(key));
    let summary = summary.map(|UiSetting { key, value, .. }| match key.as_str() {
        "label" => format!(" \"{}\"", clip(value, 60)),
        "formElement" | "component" | "class" => format!(" {value}"),
        _ => format!(" {key}={value}"),
    });
    let words = format!("{name}{}{}", kind.unwrap_or_default(), summary.format(""));
    let mut row = legend.fact(words, place);
    let changes = settings.iter().map(|setting| &setting.place);
    for change in
        changes.filter(|it| !has_settings && it.file != place.file).unique_by(|it| &it.file)
    {
        row = legend.cite(row.then("; changed"), change);
    }
    outline.push_line(depth, row);
    if has_settings {
        push_settings(outline, component, depth + 1, legend);
    }
    children
        .iter()
        .for_each(|child| push_component(outline, child, depth + 1, has_settings, legend));
}

fn push_settings(outline: &mut Outline, component: &UiPart, depth: usize, legend: &mut Legend) {
    for UiSetting { key, value, place, overridden } in &component.settings {
        let mut row = legend.fact(format_args!("{key} = {}", clip(value, 200)), place);
        if let Some(ignored) = overridden.last() {
            let was = format!("; was {} @", clip(&ignored.what, 100));
            row = legend.cite(row.then(was), &ignored.place);
        }
        outline.push_line(depth, row);
    }
}
