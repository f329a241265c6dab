//! A page as text, in as much detail as fits.

use itertools::Itertools;
use magesnap_format::records::layout::Tag;

use super::page::{PageLayout, Row};
use crate::answer::{Text, clip, counted};
use crate::layout::{Element, Remark};
use crate::tools::storefront::outline::{Legend, Outline};
use crate::tools::wiring::listing::{write_losers, write_warnings};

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
    write_warnings(&layout.warnings, out);
    write_opening(layout, out);
    let mut closing = Text::new(out.room() / 5);
    write_closing(layout, &mut closing);
    let closing_room = closing.finish().0.len() + HINT_ROOM;
    let room = out.room().saturating_sub(closing_room);
    let draft = |detail| {
        // A focus cites few of the files, so it lists no others.
        let mut legend = Legend::new(layout.merged.iter().filter(|_| layout.focus.is_none()));
        let outline = outline(layout, detail, &mut legend);
        (legend, outline, detail)
    };
    let fits = |(legend, outline, _): &(Legend, Outline, _)| legend.size() + outline.size() <= room;
    let rich = [Detail::Arguments, Detail::Classes].into_iter().map(draft).find(fits);
    let (legend, outline, detail) = rich.unwrap_or_else(|| draft(Detail::Places));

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
    let PageLayout { asked, handles, page, page_layout, tree, lost, focus, .. } = layout;
    let others = handles.iter().filter(|handle| !asked.contains(handle)).join(", ");
    let others = if others.is_empty() { others } else { format!(", merged with {others}") };
    out.line(format_args!("{} has {}{others}.", asked.join(" + "), counted(page.total, "file")));
    if let Some(Remark { what, place }) = page_layout {
        out.fact(format_args!("Page layout: {what}"), place);
    }
    layout.opened_by.iter().for_each(|route| out.line(format_args!("Opened by: {route}")));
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
    let listed = |names: &[String]| {
        let more = names.len().checked_sub(LISTED).filter(|more| *more > 0);
        names.iter().take(LISTED).cloned().chain(more.map(|more| format!("{more} more"))).join(", ")
    };
    if layout.focus.is_none() {
        if !layout.included_by.is_empty() {
            out.line(format_args!("Pulled in by: {}", listed(&layout.included_by)));
        }
        if !layout.variants.is_empty() {
            out.line(format_args!("Related handles, to pass along: {}", listed(&layout.variants)));
        }
    }
    out.line("Not included: the handles and blocks that PHP or the database add at run time.");
    write_losers(&layout.losers, out);
}

fn outline(layout: &PageLayout, detail: Detail, legend: &mut Legend) -> Outline {
    let mut outline = Outline::default();
    for (heading, rows) in [("Tree:", &layout.tree), ("Not on the page:", &layout.lost)] {
        let mut shown = rows.iter().filter(|row| row.is_shown).peekable();
        if shown.peek().is_some() {
            outline.push(0, heading);
        }
        for row in shown {
            outline.push(row.depth + 1, describe(row, detail, legend));
            if row.is_wanted && detail == Detail::Arguments {
                push_values(&mut outline, row, legend);
            }
        }
    }
    let lists = [("In <head>:", &layout.assets), ("Named, but not on this page:", &layout.strays)];
    for (heading, remarks) in lists.into_iter().filter(|_| layout.focus.is_none()) {
        if !remarks.is_empty() {
            outline.push(0, heading);
        }
        for Remark { what, place } in remarks {
            outline.push(1, format!("{what} @ {}", legend.cite(place)));
        }
    }
    outline
}

fn push_values(outline: &mut Outline, row: &Row, legend: &mut Legend) {
    let Element { arguments, actions, .. } = &row.element;
    if !arguments.is_empty() {
        outline.push(row.depth + 2, "(arguments)");
        outline.push_arguments(row.depth + 3, arguments, legend);
    }
    for Remark { what, place } in actions {
        outline.push(row.depth + 2, format!("(action) {what} @ {}", legend.cite(place)));
    }
}

fn describe(row: &Row, detail: Detail, legend: &mut Legend) -> String {
    let element = &row.element;
    let is_full = detail > Detail::Places;
    let mut parts = vec![element.name.clone()];
    if !row.is_wanted && !row.is_removed && element.detached.is_none() {
        return element.name.clone();
    }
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

    let mut text = format!("{} @ {}", parts.join(" "), legend.cite(&element.place));
    for Remark { what, place } in &element.changes {
        let brief = ["moved", "removed"].into_iter().find(|word| what.starts_with(word));
        let what = if is_full { clip(what, 80) } else { brief.unwrap_or("changed").into() };
        text += &format!("; {what} {}", legend.cite(place));
    }
    if let Some(Remark { what, .. }) = &element.detached {
        text += &format!("; {what}");
    }
    text
}
