//! Plugins one by one, as text.

use itertools::Itertools;
use magesnap_analysis::di::PluginDeclaration;

use crate::answer::{Render, Text, area_tag, json};

const LISTED_HOOKS: usize = 6;

json::objects! {
    PluginDeclaration { name, class, target, area, sort_order, methods, off, ..place }
}

impl Render for PluginDeclaration {
    fn write(&self, out: &mut Text) {
        write_after(self, "", out);
    }
}

pub fn write_with_target(out: &mut Text, declaration: &PluginDeclaration) {
    write_after(declaration, &format!("{} has ", declaration.target), out);
}

fn write_after(declaration: &PluginDeclaration, opening: &str, out: &mut Text) {
    let PluginDeclaration { name, class, .. } = declaration;
    let more = (declaration.methods.len() > LISTED_HOOKS).then_some("...");
    let methods = declaration.methods.iter().take(LISTED_HOOKS).map(String::as_str).chain(more);
    let (methods, area) = (methods.format(", "), area_tag(declaration.area));
    out.fact(format_args!("{opening}{name}{area}: {class} [{methods}]"), &declaration.place);
    if let Some(off) = &declaration.off {
        out.nested(|out| out.fact(&off.reason, &off.place));
    }
}
