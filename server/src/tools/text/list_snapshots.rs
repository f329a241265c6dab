//! `list_snapshots`: the shops that this server answers for.

use serde::Serialize;

use crate::answer::{Answer, Page, Text, counted};
use crate::mount::Mount;
use crate::tool::{Call, NoArguments, Tool};
use magesnap_analysis::Result;

pub fn tool() -> Tool {
    let description = "The served snapshots. With several, every tool takes `snapshot`.";
    Tool::serving("list_snapshots", description, run)
}

#[derive(Serialize)]
struct Snapshots(Page<Summary>);

#[derive(Serialize)]
struct Summary {
    name: String,
    id: String,
    magento_version: Option<String>,
    modules: u64,
    files: u64,
    model: Option<String>,
}

fn run(shop: &Call<'_>, _: NoArguments) -> Result<Snapshots> {
    let summaries = shop.mounts.iter().map(|mount| Summary::new(mount));
    Ok(Snapshots(Page::whole(summaries.collect::<Result<_>>()?)))
}

impl Summary {
    fn new(mount: &Mount) -> Result<Self> {
        let served = mount.current()?;
        let manifest = served.snapshot.manifest();
        Ok(Self {
            name: mount.name.clone(),
            id: manifest.id(),
            magento_version: manifest.magento_version.clone(),
            modules: manifest.count("modules"),
            files: manifest.count("files"),
            model: manifest.model.as_ref().map(|model| model.name.clone()),
        })
    }
}

impl Answer for Snapshots {
    fn render(&self, out: &mut Text) {
        match self.0.total {
            1 => out.line("1 snapshot:"),
            total => out.line(format_args!(
                "{total} snapshots. A call asks the first unless it has snapshot=NAME:"
            )),
        }
        out.page(&self.0, |out, summary| {
            out.line(format_args!(
                "{}: Magento {}, {}, {}, {} vectors, id {}",
                summary.name,
                summary.magento_version.as_deref().unwrap_or("of unknown version"),
                counted(summary.modules as usize, "module"),
                counted(summary.files as usize, "file"),
                if summary.model.is_some() { "with" } else { "without" },
                summary.id,
            ));
        });
    }
}
