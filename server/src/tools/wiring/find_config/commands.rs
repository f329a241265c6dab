//! The commands of `bin/magento`.

use magesnap_format::records::command::{COMMANDS, Command};
use magesnap_format::records::di::DI;
use magesnap_format::records::file::Area;
use serde::Serialize;

use crate::answer::Text;
use crate::listing::{Entry, Found, Query};
use crate::tools::wiring::handlers::Implementation;
use magesnap_analysis::{Result, Shop};

#[derive(Serialize)]
struct Runnable {
    #[serde(flatten)]
    command: Command,
    implementation: Option<Implementation>,
}

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let query = Query::new(query.text.rsplit("bin/magento ").next().unwrap_or_default(), None);
    let mut found = Found::resting_on(shop, DI, &["etc/di.xml"])?;
    let mut fitting = Vec::new();
    for command in shop.snapshot.scan(&COMMANDS, "")? {
        let texts = command.description.iter().chain([&command.class]);
        fitting.extend(found.weigh(&query, &command.name, texts).map(|fit| (fit, command)));
    }
    found.add_all(fitting, |command, in_detail| {
        let execute = || Implementation::of(shop, &command.class, "execute", Area::Global);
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
