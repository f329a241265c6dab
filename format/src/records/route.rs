//! Routes, and the controller actions that their URLs lead to.

use minicbor::{Decode, Encode};

use super::entry_point::ROLE;
use super::file::Area;
use super::ineffective::Ineffective;
use super::place::Place;
use crate::Table;

/// All routes of both areas, in the order of the merge.
pub const ROUTES: Table<Vec<Route>> = Table::new(ROLE, "routes");
/// By [`action_key`].
pub const ACTIONS: Table<Action> = Table::new(ROLE, "actions");

/// The words that `App\Router\ActionList` knows no class can be named.
const RESERVED_WORDS: &str = "abstract and array as break callable case catch class clone const \
    continue declare default die do echo else elseif empty enddeclare endfor endforeach endif \
    endswitch endwhile eval exit extends final finally fn for foreach function global goto if \
    implements include instanceof insteadof interface isset list match namespace new or print \
    private protected public require return static switch throw trait try unset use var void \
    while xor yield";

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Route {
    #[n(0)]
    pub id: String,
    #[n(1)]
    pub area: Area,
    /// The first part of its URLs.
    #[n(2)]
    pub front_name: Option<String>,
    /// In the order in which the router asks them for an action.
    #[n(3)]
    pub modules: Vec<RouteModule>,
    #[n(4)]
    pub place: Place,
    #[n(5)]
    pub ineffective: Vec<Ineffective>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct RouteModule {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Action {
    /// `frontName/path/action`, without the admin's prefix.
    #[n(0)]
    pub route: String,
    #[n(1)]
    pub area: Area,
    /// The class that the router picks, before any preference.
    #[n(2)]
    pub class: String,
    #[n(3)]
    pub module: String,
    #[n(4)]
    pub place: Place,
    /// The layout handle of its page.
    #[n(5)]
    pub handle: String,
    /// The HTTP methods that its interfaces allow. If there is none, any is allowed.
    #[n(6)]
    pub verbs: Vec<String>,
    /// The ACL resource that an admin action asks for, if there is exactly one.
    #[n(7)]
    pub resource: Option<String>,
    /// The click path of the menu item that opens it.
    #[n(8)]
    pub menu: Option<String>,
    /// The classes that later modules of the route have for the same URL.
    #[n(9)]
    pub ineffective: Vec<Ineffective>,
    /// The `_isAllowed` that an admin action has in place of Magento's.
    #[n(10)]
    pub access_decided_at: Option<Place>,
}

/// Whether an action of this name has `Action` after it in the name of its class.
pub fn is_reserved_word(action: &str) -> bool {
    RESERVED_WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(action))
}

/// The same for all spellings of a URL that the router takes for one class: case does not matter
/// after the front name, and `_` stands for a folder.
pub fn action_key(area: Area, front_name: &str, path: &str, action: &str) -> String {
    let suffix = if is_reserved_word(action) { "action" } else { "" };
    let class = format!("{path}/{action}{suffix}").to_ascii_lowercase().replace('_', "/");
    format!("{area} {front_name}/{class}")
}
