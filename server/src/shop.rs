//! What a tool is given to answer one call.

use std::sync::Arc;
use std::time::Instant;

use magesnap_format::types::Types;
use magesnap_format::{Scope, Snapshot};

use crate::service::{Served, Service};
use crate::{Result, ToolError};

pub struct Shop<'a> {
    pub snapshot: &'a Snapshot,
    /// The PHP types outside tests. What it decodes is kept for later calls, up to a bound.
    pub types: Types<'a>,
    /// The server's options, its tools and its other snapshots.
    pub service: &'a Service,
    pub served: &'a Served,
    deadline: Instant,
}

impl<'a> Shop<'a> {
    pub fn new(service: &'a Service, served: &'a Served, deadline: Instant) -> Self {
        let snapshot = &served.snapshot;
        let types = Types::new(snapshot, Scope::Production).remembering(served.remembered_types());
        Self { snapshot, types, service, served, deadline }
    }

    /// Long loops ask this, since nothing else can stop a thread.
    pub fn check_time(&self) -> Result<()> {
        if Instant::now() < self.deadline { Ok(()) } else { Err(ToolError::TimedOut) }
    }

    /// A value that depends on the snapshot alone and is costly to make, kept by its type for as
    /// long as the snapshot is served.
    pub fn cached<T: Send + Sync + 'static>(
        &self,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        self.served.cached(make)
    }
}
