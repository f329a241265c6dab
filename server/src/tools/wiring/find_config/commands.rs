//! The commands of `bin/magento`.

use magesnap_analysis::config::Implementation;
use magesnap_analysis::query::Query;
use magesnap_analysis::{Result, Shop, config};
use magesnap_format::records::command::Command;
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::file::Area;

use crate::answer::{Render, Text, json};
use crate::listing::{Entry, Found};

struct Runnable {
    command: Command,
    implementation: Option<Implementation>,
}

json::objects! { Runnable { ..command, implementation } }

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let query = Query::new(query.text.rsplit("bin/magento ").next().unwrap_or_default(), None);
    let mut found = Found::with_warnings(config::rejected_files(shop, Subject::Command, None)?);
    let mut fitting = Vec::new();
    for command in config::commands(shop)? {
        let texts = command.description.iter().chain([&command.class]);
        fitting.extend(found.weigh(&query, &command.name, texts).map(|fit| (fit, command)));
    }
    found.add_all(fitting, |command, in_detail| {
        let execute = || Implementation::find(shop, &command.class, "execute", Area::Global);
        let implementation = if in_detail { execute()? } else { None };
        Ok(Runnable { command, implementation })
    })?;
    Ok(found)
}

impl Entry for Runnable {
    fn summary(&self, out: &mut Text) {
        let Command { name, class, place, .. } = &self.command;
        let name = if name == class { "with a computed name" } else { name };
        out.fact(format_args!("command {name}: {class}"), place);
    }

    fn detail(&self, out: &mut Text) {
        out.lines(&self.command.description);
        self.implementation.iter().for_each(|implementation| implementation.write(out));
    }
}
