//! Grids, forms and the `jsLayout` of blocks, as one tree of parts.

mod data_source;
mod fillers;
mod owner;
mod part;
mod search;

pub use self::data_source::follow_data_source;
pub use self::fillers::fillers;
pub use self::owner::{Owner, OwnerKind};
pub use self::part::{UiPart, UiSetting};
pub use self::search::{Located, by_name, by_words, known_names, merit};
