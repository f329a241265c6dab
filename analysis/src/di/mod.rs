//! What `di.xml` comes to: the class that is built for a name, its arguments and its plugins.

mod asked;
mod catalog;
mod chains;
mod dependents;
mod injection;
mod outcome;
mod plugins;
mod subtypes;
mod warnings;

use magesnap_format::records::di::{Redirect, SETUPS};
use magesnap_format::records::file::Area;

pub use self::asked::AskedType;
pub use self::catalog::{
    AllMentions, AllPlugins, DiDeclaration, DiDeclarations, all_declarations, all_mentions,
    all_plugins, area_declaring, distinct, preferences,
};
pub use self::chains::{ChainCall, Chains, explain_obstacle};
pub use self::dependents::{Alias, Dependent, Injector, aliases_of, injectors};
pub use self::injection::{Injected, Injection, ValueSource, constructor};
pub use self::outcome::{AreaOutcome, Outcome, Redirection, applying};
pub use self::plugins::{
    PluginDeclaration, as_plugin, declared_plugins, hooks_for, intercepted_methods, on_subtypes,
    with_ancestors,
};
pub use self::subtypes::{Implementor, implementors};
pub use self::warnings::{DOUBT_RULES, rejected_files, warnings};
use crate::{Result, Shop};

/// Whether what is declared for one area holds in the one that was asked about, if any was.
pub fn applies(declared: Area, asked: impl Into<Option<Area>>) -> bool {
    declared == Area::Global || asked.into().is_none_or(|asked| asked == declared)
}

/// The areas in which `name` is set up otherwise than in the global scope.
pub fn special_areas(shop: &Shop<'_>, name: &str) -> Result<Vec<Area>> {
    let setups = shop.snapshot.get(&SETUPS, name)?.into_iter().flatten();
    Ok(setups.map(|(area, _)| area).filter(|area| *area != Area::Global).collect())
}

/// The base of `name` in the first area in which it is a virtual type.
pub fn virtual_base(shop: &Shop<'_>, name: &str) -> Result<Option<(Area, Redirect)>> {
    let mut setups = shop.snapshot.get(&SETUPS, name)?.into_iter().flatten();
    Ok(setups.find_map(|(area, setup)| Some((area, setup.base?))))
}
