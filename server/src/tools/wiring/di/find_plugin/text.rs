//! Plugin chains as text and as a diagram.

use itertools::Itertools;
use magesnap_analysis::di::{ChainCall, Chains};
use magesnap_format::records::di::HookKind;
use magesnap_format::records::php::short_name;

use super::{Elsewhere, OfAnyClass, OfClass, Plugins};
use crate::answer::{Answer, Diagram, Text, counted, in_area, json, labelled};
use crate::tools::wiring::di::plugin_list::write_with_target;

const LISTED: usize = 8;

json::objects! {
    Chains { class, calls, ineffective as "losers" }
    ChainCall {
        name, class, kind as "type", method, method_at, depth, signature, never_proceeds, built,
        code, declared_for, sort_order, sorted_at, ..place,
    }
}

impl Answer for Plugins {
    fn render(&self, out: &mut Text) {
        match self {
            Self::OfClass(answer) => answer.write(out),
            Self::OfAnyClass(answer) => answer.write(out),
        }
    }

    fn diagram(&self) -> Option<Diagram> {
        let Self::OfClass(answer) = self else { return None };
        let mut diagram = Diagram::default();
        for chain in answer.all.chunk_by(|a, b| a.method == b.method) {
            let method = format!("{}::{}", short_name(&answer.asked.built.class), chain[0].method);
            let label = |call: &ChainCall| format!("{} {}: {}", call.kind, call.method, call.name);
            let mut labels = chain.iter().map(label).collect_vec();
            labels.insert(chain.partition_point(|call| call.kind != HookKind::After), method);
            labels.iter().tuple_windows().for_each(|(from, to)| diagram.edge(from, to, ""));
        }
        diagram.node(short_name(&answer.asked.built.class));
        Some(diagram)
    }
}

impl OfClass {
    fn write(&self, out: &mut Text) {
        out.warnings(&self.warnings);
        let subject =
            format!("{}{}", self.asked.built.class, labelled("::", self.method.as_deref()));
        let scope = in_area(self.asked.area);
        match self.page.total {
            0 => out.line(format_args!("No plugin runs for {subject} {scope}.")),
            total => {
                out.line(format_args!(
                    "{subject} runs {} {scope}:",
                    counted(total, "plugin method")
                ));
            }
        }
        out.lines(&self.notes);
        let share = if self.areas.is_empty() { out.room() * 7 / 10 } else { out.room() / 2 };
        out.within(share, |out| self.write_chains(out));
        if let Some(step) = self.asked.built.steps.first() {
            out.fact(format_args!("The class is what {} builds", self.asked.name), &step.place);
        }
        out.within(out.room() / 2, |out| {
            let declared = self.page.results.iter().unique_by(|call| &call.name);
            out.section("Declared:", declared, |out, it| {
                write_declaration(it, &self.asked.built.class, out)
            });
        });
        out.ineffective(&self.ineffective);
        self.write_areas(out);

        out.short_section("Only on some subtypes:", &self.on_subtypes, LISTED, write_with_target);
        out.short_section(
            "The class is a plugin itself:",
            &self.is_plugin,
            LISTED,
            write_with_target,
        );
        self.defined_in.iter().for_each(|file| out.cite(file));
    }

    fn write_chains(&self, out: &mut Text) {
        let mut index = self.page.offset;
        out.page(&self.page, |out, call| {
            let earlier = self.all[..index].iter().rev().take_while(|it| it.method == call.method);
            let position = earlier.count() + 1;
            if self.method.is_some() {
                self.write_in_full(index, out);
            } else {
                if position == 1 || index == self.page.offset {
                    out.line(format_args!("{}()", call.method));
                }
                out.nested(|out| write_call(call, position, out));
            }
            index += 1;
        });
    }

    /// One call of the only chain, with the method itself where that runs beside it.
    fn write_in_full(&self, index: usize, out: &mut Text) {
        let middle = self.all.partition_point(|call| call.kind != HookKind::After);
        let write_method = |out: &mut Text| {
            let arounds = self.all.iter().filter(|call| call.kind == HookKind::Around).count();
            let is_cut_off = self.all.iter().any(|call| call.never_proceeds);
            let fate = if is_cut_off { ", never reached" } else { "" };
            let line = format!("{}the method itself{fate}", "  ".repeat(arounds));
            let place = self.all[index].method_at.as_ref().filter(|it| !out.has_cited(it));
            out.fact_or_line(line, place);
        };
        if index == middle {
            write_method(out);
        }
        write_call(&self.all[index], index + 1, out);
        if index + 1 == middle && middle == self.all.len() {
            write_method(out);
        }
    }

    /// In full, unless an area was asked for and has plugins of its own to show.
    fn write_areas(&self, out: &mut Text) {
        if self.asked.given_area.is_none() || self.all.is_empty() {
            out.shared(&self.areas, |out, other| self.write_difference(other, out));
        } else if !self.areas.is_empty() {
            let outline = |Elsewhere { areas, chains }: &Elsewhere| {
                let new = chains.calls.iter().filter(|call| !self.is_known(call));
                let new = new.map(|call| &call.name).unique().join(", ");
                let added = labelled(" adds ", Some(&*new).filter(|new| !new.is_empty()));
                format!("{}{added}", areas.iter().join(", "))
            };
            out.line(format_args!(
                "It differs elsewhere: {}",
                self.areas.iter().map(outline).join("; ")
            ));
        }
    }

    fn is_known(&self, call: &ChainCall) -> bool {
        self.all.iter().any(|known| known.is_like(call))
    }

    /// Positions count among all of a method's plugins in those areas.
    fn write_difference(&self, Elsewhere { areas, chains }: &Elsewhere, out: &mut Text) {
        let is_other_class = chains.class != self.asked.built.class;
        let class = labelled(", on ", is_other_class.then_some(&*chains.class));
        let (areas, total) = (areas.iter().join(", "), chains.calls.len());
        out.line(format_args!("In {areas}{class}, {total} in all:"));
        out.nested(|out| {
            for chain in chains.calls.chunk_by(|a, b| a.method == b.method) {
                for (position, call) in (1..).zip(chain).filter(|(_, call)| !self.is_known(call)) {
                    write_call(call, position, out);
                    out.nested(|out| out.fact("declared", &call.place));
                }
                let here = self.all.iter().filter(|it| it.method == chain[0].method);
                let shared = chain.iter().filter(|call| self.is_known(call));
                if !here.map(|it| &it.code).eq(shared.map(|it| &it.code)) {
                    let order =
                        chain.iter().map(|it| format!("{} {}", it.kind, it.name)).join(", ");
                    out.line(format_args!("{}() runs: {order}", chain[0].method));
                }
            }
            let ineffective =
                chains.ineffective.iter().filter(|ignored| !self.ineffective.contains(ignored));
            out.ineffective(ineffective);
        });
    }
}

impl OfAnyClass {
    fn write(&self, out: &mut Text) {
        out.warnings(&self.warnings);
        let aim = labelled(" for a method named ", self.method.as_deref()) + &self.filter;
        match self.page.total {
            0 => out.line(format_args!("No plugin is declared{aim}.")),
            total if !self.filter.is_empty() => {
                out.line(format_args!("{}{aim}:", counted(total, "plugin")))
            }
            total => out.line(format_args!(
                "{}{aim}, the shop's own first; targetClass gives the order of a call.",
                counted(total, "plugin")
            )),
        }
        out.page(&self.page, write_with_target);
        out.list("Similar methods with plugins:", &self.near);
    }
}

fn write_call(call: &ChainCall, position: usize, out: &mut Text) {
    let class = call.built.as_ref().unwrap_or(&call.class);
    let method = call.signature.split('(').next().unwrap_or_default();
    let stop = if call.never_proceeds { ", which never calls $proceed" } else { "" };
    let indent = "  ".repeat(call.depth as usize);
    let ChainCall { kind, name, .. } = call;
    out.fact(
        format_args!("{indent}{position}. {kind} {name}: {class}::{method}{stop}"),
        &call.code,
    );
}

fn write_declaration(call: &ChainCall, class: &str, out: &mut Text) {
    let mut line = call.name.clone();
    if call.built.is_some() {
        line += &format!(" as {}", call.class);
    }
    if call.declared_for != class {
        line += &format!(" for {}", call.declared_for);
    }
    if call.sort_order != 0 {
        line += &format!(", sortOrder {}", call.sort_order);
    }
    out.fact(line, &call.place);
    if let Some(place) = &call.sorted_at {
        let order = call.sort_order;
        out.nested(|out| out.fact(format_args!("sortOrder is set to {order}"), place));
    }
}
