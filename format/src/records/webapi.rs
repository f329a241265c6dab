//! The routes of the REST and SOAP APIs.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};

use super::entry_point::ROLE;
use super::ineffective::Ineffective;
use super::place::Place;
use crate::Table;

/// By URL as declared, with one route for each HTTP method.
pub const API_ROUTES: Table<Vec<ApiRoute>> = Table::new(ROLE, "api_routes");
/// The URL that an alias of `webapi_async.xml` stands for, by alias and then by HTTP method.
pub const API_ALIASES: Table<BTreeMap<String, String>> = Table::new(ROLE, "api_aliases");

/// The resource that lets anybody in.
pub const ANONYMOUS: &str = "anonymous";
/// The resource that lets a logged-in customer in.
pub const CUSTOMER: &str = "self";

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct ApiRoute {
    #[n(0)]
    pub url: String,
    #[n(1)]
    pub verb: String,
    /// The service as declared, which is usually an interface.
    #[n(2)]
    pub class: String,
    #[n(3)]
    pub method: String,
    /// A caller needs all of them.
    #[n(4)]
    pub resources: Vec<String>,
    #[n(5)]
    pub parameters: Vec<ApiParameter>,
    #[n(6)]
    pub place: Place,
    #[n(7)]
    pub ineffective: Vec<Ineffective>,
}

impl ApiRoute {
    /// Such as `GET /V1/orders/:id`.
    pub fn name(&self) -> String {
        format!("{} {}", self.verb, self.url)
    }
}

/// A value that the route supplies, such as `%customer_id%`.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct ApiParameter {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub value: String,
    /// Whether it replaces what the caller sends, instead of being a default.
    #[n(2)]
    pub forced: bool,
}
