//! What a tool that needs more than the shop is given.

use std::ops::Deref;
use std::time::Instant;

use magesnap_analysis::Shop;

use super::{Served, Service};

/// One call's shop, with the server around it.
pub struct Call<'a> {
    shop: Shop<'a>,
    /// The server's options, its tools and its other snapshots.
    pub service: &'a Service,
    pub served: &'a Served,
}

impl<'a> Call<'a> {
    pub fn new(service: &'a Service, served: &'a Served, deadline: Instant) -> Self {
        Self { shop: served.shop(deadline), service, served }
    }
}

impl<'a> Deref for Call<'a> {
    type Target = Shop<'a>;

    fn deref(&self) -> &Shop<'a> {
        &self.shop
    }
}
