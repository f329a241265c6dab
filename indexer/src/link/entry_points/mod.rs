//! The ways into a shop's code, and the ACL and menu that lead admins there.

mod access;
mod acl;
mod actions;
mod cron;
mod events;
mod graphql;
mod menu;
mod queues;
mod routes;
mod webapi;

use magesnap_format::records::entry_point::ROLE;
use magesnap_format::records::file::{File, Language};
use magesnap_format::records::setting::{SAVED_ROLE, SETTINGS_ROLE};
use magesnap_format::{FileRef, Result};
use magesnap_lookup::etc::{self, ConfigType};

use super::dom;
use super::{Linked, Linker, Sources, Stage, TYPES};

pub const STAGE: Stage = Stage {
    role: ROLE,
    reads,
    takes,
    after: &[TYPES, dom::ALIASES.role, SETTINGS_ROLE, SAVED_ROLE],
    link,
};

const CONFIG_TYPES: &[ConfigType] = &[
    etc::ACL,
    etc::CRONTAB,
    etc::EVENTS,
    etc::MENU,
    etc::QUEUE,
    etc::COMMUNICATION,
    etc::QUEUE_CONSUMER,
    etc::QUEUE_PUBLISHER,
    etc::QUEUE_TOPOLOGY,
    etc::ROUTES,
    etc::WEBAPI,
    etc::WEBAPI_ASYNC,
];

fn reads(file: &File) -> bool {
    match file.class.language {
        Language::Xml => CONFIG_TYPES.iter().any(|config| config.reads(file)),
        Language::Php => file.path.contains("Controller/"),
        Language::GraphQl => true,
        _ => false,
    }
}

/// The router goes by a controller's path alone. Its class is then looked up like any other.
fn takes(file: FileRef<'_>) -> Result<Vec<u8>> {
    if file.class.language == Language::Php { Ok(Vec::new()) } else { Stage::ALL(file) }
}

fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let mut linker = Linker::new(shop, out);
    events::link(&mut linker)?;
    let routes = routes::link(&mut linker)?;
    let menu = menu::link(&mut linker, &routes)?;
    actions::link(&mut linker, &routes, &menu)?;
    webapi::link(&mut linker)?;
    webapi::link_aliases(&mut linker)?;
    graphql::link(&mut linker)?;
    cron::link(&mut linker)?;
    queues::link(&mut linker)?;
    // The ACL comes last, since it checks the resources that the others ask for.
    acl::link(&mut linker)?;
    linker.finish();
    Ok(())
}
