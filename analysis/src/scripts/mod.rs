//! RequireJS in the pages of a theme: from an id to its file, its mixins and all that loads it.

mod browser;
mod detail;
mod loaders;
mod requests;
mod script;
mod senders;

pub use self::browser::Browser;
pub use self::detail::{
    AppliedMixin, AppliedRule, Dependency, KnockoutTemplate, ScriptDetail, condition,
};
pub use self::loaders::Loader;
pub use self::requests::{RestCall, routes_at};
pub use self::script::{Script, ScriptIds, all_ids, named_file};
pub use self::senders::{Sender, senders_of};
