//! The commands of `bin/magento`.

use magesnap_format::records::command::{COMMANDS, Command};
use magesnap_format::records::di::DI;
use magesnap_format::records::file::Area;
use serde::Serialize;

use crate::answer::Text;
use crate::tools::wiring::handlers::Implementation;
use crate::tools::wiring::listing::{Entry, Fit, Found, Query};
use crate::{Result, Shop};

#[derive(Serialize)]
struct Runnable {
    #[serde(flatten)]
    command: Command,
    implementation: Option<Implementation>,
}

pub fn find(shop: &Shop<'_>, query: &Query) -> Result<Found> {
    let query = Query::new(query.text.rsplit("bin/magento ").next().unwrap_or_default(), None);
    let mut found = Found::default();
    for command in shop.snapshot.scan(&COMMANDS, "")? {
        let texts = command.description.iter().chain([&command.class]);
        let Some(fit) = query.fit_with(&command.name, texts) else {
            found.miss(&command.name);
            continue;
        };
        let implementation = match fit {
            Fit::Exact => Implementation::of(shop, &command.class, "execute", Area::Global)?,
            _ => None,
        };
        found.add(fit, Runnable { command, implementation });
    }
    found.warnings = shop.snapshot.rejected_files(DI, &["etc/di.xml"], None)?;
    Ok(found)
}

impl Entry for Runnable {
    fn summary(&self, out: &mut Text) {
        let Command { name, class, place, .. } = &self.command;
        let name = if name == class { "with a computed name" } else { name };
        out.fact(format_args!("command {name}: {class}"), place);
    }

    fn detail(&self, out: &mut Text) {
        self.command.description.iter().for_each(|description| out.line(description));
        self.implementation.iter().for_each(|implementation| implementation.write(out));
    }
}
