//! Themes and their ancestry.

use minicbor::{Decode, Encode};

use super::file::Area;
use super::finding::Finding;
use crate::{Role, Table};

pub const ROLE: Role = Role("themes");

/// Every registered theme, by area and name.
pub const THEMES: Table<Vec<Theme>> = Table::new(ROLE, "themes");

/// The areas that have themes.
pub const AREAS: [Area; 2] = [Area::Frontend, Area::Adminhtml];

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Theme {
    /// Without its area: `Magento/luma`.
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub area: Area,
    /// Relative to the shop's root, and ending in `/` unless it is the root itself.
    #[n(2)]
    pub folder: String,
    #[n(3)]
    pub own: bool,
    /// The parent first, and as far as they are known.
    #[n(5)]
    pub ancestors: Vec<String>,
    /// Why `ancestors` ends early: a missing parent, a cycle, or an unreadable `theme.xml`.
    #[n(6)]
    pub fault: Option<Finding>,
}

impl Theme {
    /// The name of its component: `frontend/Magento/luma`.
    pub fn full_name(&self) -> String {
        format!("{}/{}", self.area, self.name)
    }
}
