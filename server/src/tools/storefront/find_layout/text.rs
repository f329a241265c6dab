//! A page as text, in as much detail as fits.

use itertools::Itertools;
use magesnap_analysis::layout::{PageLayout, PageRow, Remark};
use magesnap_format::records::layout::Tag;

use crate::answer::{Line, Text, clip, counted};
use crate::tools::storefront::outline::{Legend, Outline};

/// Kept for the line after the tree that says how to see more.
const HINT_ROOM: usize = 100;
const LISTED: usize = 12;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Detail {
    /// Names, templates and places.
    Places,
    /// And classes, aliases and what each change is.
    Classes,
    Arguments,
}

pub fn write(layout: &PageLayout, out: &mut Text) {
    out.warnings(&layout.warnings);
    write_opening(layout, out);
    let mut closing = Text::new(out.room() / 5);
    write_closing(layout, &mut closing);
    let closing_room = closing.finish().0.len() + HINT_ROOM;
    let room = out.room().saturating_sub(closing_room);
    let Draft { legend, outline, detail } = Draft::richest_within(room, layout);

    if layout.focus.is_none() {
        out.line("Files in merge order:");
    }
    out.within(room * 2 / 3, |out| {
        legend.write(if layout.focus.is_none() { layout.merged.len() } else { 0 }, out);
    });
    if outline.write(out.room().saturating_sub(closing_room), out) {
        out.line("[+N] counts folded elements; query=NAME opens one, with classes and arguments.");
    } else if detail < Detail::Arguments {
        out.line("For arguments pass query=NAME, or ask find_block.");
    }
    write_closing(layout, out);
}

fn write_opening(layout: &PageLayout, out: &mut Text) {
    let PageLayout { asked, handles, files, page_layout, tree, lost, focus, .. } = layout;
    let others = handles.iter().filter(|handle| !asked.contains(handle)).join(", ");
    let others = if others.is_empty() { others } else { format!(", merged with {others}") };
    out.line(format_args!("{} has {}{others}.", asked.join(" + "), counted(files.len(), "file")));
    if !files.is_empty() {
        out.list("No file is named after:", &layout.without_files);
    }
    if let Some(Remark { what, place }) = page_layout {
        out.fact(format_args!("Page layout: {what}"), place);
    }
    out.list("Opened by:", &layout.opened_by);
    let hidden = tree.iter().filter(|row| !row.is_shown).count();
    match focus {
        Some(focus) if tree.is_empty() && lost.is_empty() => out.line(format_args!(
            "No element of this page fits `{}`; find_block searches all pages.",
            clip(focus, 200)
        )),
        None if hidden > 0 => out.line(format_args!(
            "The tree leaves out {} that only the other handles shape; query=NAME shows any.",
            counted(hidden, "element")
        )),
        _ => {}
    }
}

fn write_closing(layout: &PageLayout, out: &mut Text) {
    let related = [
        ("Pulled in by:", &layout.included_by),
        ("Related handles, to pass along:", &layout.variants),
    ];
    for (label, handles) in related {
        if layout.focus.is_none() {
            out.abridged_list(label, handles, LISTED);
        }
    }
    out.line("Not included: the handles and blocks that PHP or the database add at run time.");
    out.ineffective(&layout.ineffective);
}

/// The tree in one degree of detail, with the files that it cites.
struct Draft {
    legend: Legend,
    outline: Outline,
    detail: Detail,
}

impl Draft {
    fn richest_within(room: usize, layout: &PageLayout) -> Self {
        let mut rich = [Detail::Arguments, Detail::Classes]
            .into_iter()
            .map(|detail| Self::new(layout, detail));
        rich.find(|draft| draft.legend.size() + draft.outline.size() <= room)
            .unwrap_or_else(|| Self::new(layout, Detail::Places))
    }

    fn new(layout: &PageLayout, detail: Detail) -> Self {
        // A focus cites few of the files, so it lists no others.
        let legend = Legend::new(layout.merged.iter().filter(|_| layout.focus.is_none()));
        let mut draft = Self { legend, outline: Outline::default(), detail };
        draft.push_rows("Tree:", &layout.tree);
        draft.push_rows("Not on the page:", &layout.lost);
        if layout.focus.is_none() {
            draft.push_remarks("In <head>:", &layout.assets);
            draft.push_remarks("Named, but not on this page:", &layout.undeclared);
        }
        draft
    }

    fn push_rows(&mut self, heading: &str, rows: &[PageRow]) {
        if rows.iter().any(|row| row.is_shown) {
            self.outline.push(0, heading);
        }
        for row in rows.iter().filter(|row| row.is_shown) {
            self.outline.push_line(row.depth + 1, describe(row, self.detail, &mut self.legend));
            if row.is_wanted && self.detail == Detail::Arguments {
                self.push_values(row);
            }
        }
    }

    fn push_values(&mut self, PageRow { element, depth, .. }: &PageRow) {
        if !element.arguments.is_empty() {
            self.outline.push(depth + 2, "(arguments)");
            self.outline.push_arguments(depth + 3, &element.arguments, &mut self.legend);
        }
        for Remark { what, place } in &element.actions {
            self.outline.push_line(depth + 2, self.legend.fact(format!("(action) {what}"), place));
        }
    }

    fn push_remarks(&mut self, heading: &str, remarks: &[Remark]) {
        if !remarks.is_empty() {
            self.outline.push(0, heading);
        }
        for Remark { what, place } in remarks {
            self.outline.push_line(1, self.legend.fact(what, place));
        }
    }
}

fn describe(row: &PageRow, detail: Detail, legend: &mut Legend) -> Line {
    let element = &row.element;
    if !row.is_wanted && !row.is_removed && element.detached.is_none() {
        return Line::default().then(&element.name);
    }
    let is_full = detail > Detail::Places;
    let mut parts = vec![element.name.clone()];
    parts.extend(element.alias.iter().filter(|_| is_full).map(|alias| format!("as {alias}")));
    match (element.tag, &element.html) {
        (Tag::Block, _) => {}
        (_, Some(html)) if is_full => parts.push(format!("(container {html})")),
        (tag, _) => parts.push(format!("({tag})")),
    }
    parts.extend(element.class.clone().filter(|_| is_full || element.template.is_none()));
    parts.extend(element.template.iter().map(|template| template.what.clone()));
    let flags = [
        (element.hidden, "display=false"),
        (element.uncacheable, "cacheable=false"),
        (element.has_js_layout, "jsLayout"),
    ];
    let flags = flags.into_iter().filter(|(holds, _)| *holds).map(|(_, flag)| flag);
    let flags = flags.chain(element.conditions.iter().map(String::as_str));
    parts.extend(flags.map(|flag| format!("[{flag}]")));

    let mut line = legend.fact(parts.join(" "), &element.place);
    for Remark { what, place } in &element.changes {
        let brief = ["moved", "removed"].into_iter().find(|word| what.starts_with(word));
        let what = if is_full { clip(what, 80) } else { brief.unwrap_or("changed").into() };
        line = legend.cite(line.then(format_args!("; {what}")), place);
    }
    if let Some(Remark { what, .. }) = &element.detached {
        line = line.then(format_args!("; {what}"));
    }
    line
}
