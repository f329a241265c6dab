//! The admin's access control list and its menu.

use minicbor::{Decode, Encode};

use super::entry_point::{ROLE, Subject};
use super::place::Place;
use crate::Table;

/// By id. An id that a faulty shop has in two places of the tree has two resources.
pub const ACL: Table<Vec<AclResource>> = Table::new(ROLE, "acl");
/// What each resource guards, by its id, declared or not.
pub const GUARDED: Table<Vec<Guarded>> = Table::new(ROLE, "guarded");
/// By id.
pub const MENU: Table<MenuItem> = Table::new(ROLE, "menu");

/// What stands between the labels of a click path.
pub const CLICK: &str = " > ";

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct AclResource {
    #[n(0)]
    pub id: String,
    #[n(1)]
    pub title: Option<String>,
    #[n(2)]
    pub parent: Option<String>,
    /// In display order.
    #[n(3)]
    pub children: Vec<String>,
    /// Its titles as the tree of a user role shows them.
    #[n(4)]
    pub click_path: String,
    #[n(5)]
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Guarded {
    #[n(0)]
    pub kind: Subject,
    #[n(1)]
    pub name: String,
    #[n(2)]
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct MenuItem {
    #[n(0)]
    pub id: String,
    #[n(1)]
    pub click_path: String,
    #[n(2)]
    pub parent: Option<String>,
    /// In display order.
    #[n(3)]
    pub children: Vec<String>,
    /// The URL that it opens, with the route's front name in place of its id.
    #[n(4)]
    pub route: Option<String>,
    #[n(5)]
    pub resource: Option<String>,
    /// The setting that must be on for the item to show.
    #[n(6)]
    pub depends_on_config: Option<String>,
    #[n(7)]
    pub place: Place,
    #[n(8)]
    pub updated_at: Vec<Place>,
}
