//! One block on its page, as text.

use magesnap_analysis::layout::{BlockDetail, Drawing, Element, Remark};
use magesnap_format::records::layout::Tag;

use crate::answer::{Render, Text, json};
use crate::tools::storefront::outline::{Legend, Outline};

const LISTED: usize = 10;
const TERSE_PARENTS: usize = 2;
/// Kept for the line that says how to see the folded arguments.
const CLOSING_ROOM: usize = 400;

json::objects! {
    Drawing { class, class_file, template, template_file }
    BlockDetail { merged, path, children, drawn_with, lost, leads, elsewhere, included_by, ineffective as "losers" }
}

impl Render for BlockDetail {
    fn write(&self, out: &mut Text) {
        let element = &self.merged;
        let fact = |out: &mut Text, remark: &Remark| out.fact(&remark.what, &remark.place);
        self.lost.iter().for_each(|it| out.fact(format_args!("not drawn: {}", it.what), &it.place));
        self.drawn_with.iter().for_each(|it| write_drawing(it, element.class.as_deref(), out));
        out.list("draws", &element.html);
        if !self.path.is_empty() {
            let alias = element.alias.as_ref().map(|alias| format!(", as {alias}"));
            let skipped =
                if out.is_terse() { self.path.len().saturating_sub(TERSE_PARENTS) } else { 0 };
            out.line(format_args!(
                "in {}{}",
                self.path[skipped..].join(" > "),
                alias.unwrap_or_default()
            ));
        }
        out.list("children:", &self.children);
        if !element.conditions.is_empty() {
            out.line(format_args!("only if {}", element.conditions.join(" and ")));
        }
        out.aside(|out| {
            out.list("its handle is pulled in by", self.included_by.iter().take(LISTED))
        });
        if element.hidden {
            out.line("display=false, so neither it nor its children are drawn");
        }
        if element.uncacheable {
            out.line("cacheable=false, which keeps the whole page out of the page cache");
        }
        if element.has_js_layout || element.tag == Tag::UiComponent {
            out.line(format_args!("its components: find_ui_component name={}", element.name));
        }
        self.leads.iter().for_each(|lead| fact(out, lead));
        let mut legend = Legend::default();
        out.within(out.room() / 2, |out| write_arguments(self, &mut legend, out));
        out.section("actions:", &element.actions, fact);
        for (heading, changes) in
            [("changed:", &element.changes), ("on other pages:", &self.elsewhere)]
        {
            let is_told = |it: &&Remark| {
                self.lost.iter().any(|lost| lost.place == it.place && lost.what == it.what)
            };
            let changes = Vec::from_iter(changes.iter().filter(|it| !is_told(it)));
            if !changes.is_empty() {
                out.heading(heading);
                let change = |out: &mut Text, it: &&Remark| {
                    if legend.has(&it.place.file) {
                        out.write(legend.fact(&it.what, &it.place))
                    } else {
                        fact(out, it)
                    }
                };
                out.nested(|out| out.some(&changes, LISTED, change));
            }
        }
        out.aside(|out| out.ineffective(&self.ineffective));
    }
}

fn write_arguments(detail: &BlockDetail, legend: &mut Legend, out: &mut Text) {
    if detail.merged.arguments.is_empty() {
        return;
    }
    let mut outline = Outline::default();
    outline.push(0, "arguments:");
    outline.push_arguments(1, &detail.merged.arguments, legend);
    let is_folded = outline.write(out.room().saturating_sub(legend.size() + CLOSING_ROOM), out);
    legend.write(0, out);
    if is_folded {
        let Element { handle, name, .. } = &detail.merged;
        out.line(format_args!("For the rest: find_layout handle={handle} query={name}"));
    }
}

fn write_drawing(drawing: &Drawing, declared: Option<&str>, out: &mut Text) {
    let class = match declared.filter(|declared| *declared != drawing.class) {
        Some(declared) => format!("class {declared}, built as {}", drawing.class),
        None => format!("class {}", drawing.class),
    };
    match &drawing.class_file {
        Some(place) => out.fact(class, place),
        None => out.line(format_args!("{class}, which is not in the snapshot")),
    }
    let Some(Remark { what, place }) = &drawing.template else {
        return out.line("no template, in the layout or the class");
    };
    let is_told = out.is_terse() && out.has_cited(place);
    out.fact_or_line(format_args!("template {what}"), Some(place).filter(|_| !is_told));
    match &drawing.template_file {
        Some(file) => out.fact("the file that wins", file),
        None => out.line("no file of this theme or the module has that template"),
    }
}
