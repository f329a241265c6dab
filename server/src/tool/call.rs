//! What a tool that needs more than the shop is given.

use std::ops::Deref;
use std::sync::Arc;

use magesnap_analysis::{Result, Shop};

use super::Tool;
use crate::mount::{self, Builder, Mount, Served};
use crate::options::Options;

/// One call's shop, with the server around it.
pub struct Call<'a> {
    pub(crate) shop: Shop<'a>,
    pub(crate) tools: &'a [Tool],
    pub served: &'a Served,
    pub options: &'a Options,
    pub mounts: &'a [Arc<Mount>],
}

impl<'a> Call<'a> {
    /// The prefix may be left out.
    pub fn tool(&self, name: &str) -> Result<&'a Tool> {
        Tool::find(self.tools, name)
    }

    /// What builds the snapshot that is asked, if that happens in this process.
    pub fn builder(&self) -> Option<&'a dyn Builder> {
        self.mounts.iter().find(|mount| mount.dir == self.snapshot.dir())?.builder.as_deref()
    }

    /// The snapshot of that name, or the first.
    pub fn served_as(&self, name: Option<&str>) -> Result<Arc<Served>> {
        mount::served(self.mounts, name)
    }
}

impl<'a> Deref for Call<'a> {
    type Target = Shop<'a>;

    fn deref(&self) -> &Shop<'a> {
        &self.shop
    }
}
