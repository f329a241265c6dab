//! The tools over the served snapshots: all that the server does, whatever carries the calls.

mod gaps;
mod patches;
mod reply;
mod staleness;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use magesnap_analysis::{Deadline, Result};
use serde_json::Value;

pub use self::reply::Reply;
use crate::answer::clip;
use crate::mount::{self, Mount, Served};
use crate::options::{Options, ToolSet};
use crate::tool::{Arguments, Call, Format, Parameter, Tool};
use crate::{memory, workers};

pub const TIME_LIMIT: Duration = Duration::from_secs(30);

pub struct Service {
    pub options: Options,
    /// The first is the one that a call without `snapshot` asks.
    pub mounts: Vec<Arc<Mount>>,
    pub tools: Vec<Tool>,
}

impl Service {
    pub fn new(mounts: Vec<Mount>, options: Options) -> Self {
        let mut tools = crate::tools::all();
        tools.extend((mounts.len() > 1).then(crate::tools::text::diff::tool));
        Self { options, mounts: mounts.into_iter().map(Arc::new).collect(), tools }
    }

    /// For a server that lives long: verifies the rest of each snapshot in the background, and
    /// takes up newly published ones.
    pub fn keep_fresh(&self) {
        self.mounts.iter().for_each(mount::follow);
    }

    pub fn listed_tools(&self) -> impl Iterator<Item = &Tool> {
        self.tools.iter().filter(|tool| self.lists(tool))
    }

    pub fn lists(&self, tool: &Tool) -> bool {
        tool.is_core || self.options.tools == ToolSet::All
    }

    /// The tool's own parameters, and those that the server takes for it.
    pub fn parameters(&self, tool: &Tool) -> Vec<Parameter> {
        let formats = Format::offered_by(tool).iter().map(|format| format.as_str().to_owned());
        let mut parameters = tool.parameters().to_vec();
        parameters.push(Parameter::choice("format", formats.collect()));
        if self.mounts.len() > 1 {
            parameters.push(Parameter::choice("snapshot", Vec::new()));
        }
        parameters
    }

    /// The prefix may be left out.
    pub fn tool(&self, name: &str) -> Result<&Tool> {
        Tool::find(&self.tools, name)
    }

    /// The snapshot of that name, or the first.
    pub fn served(&self, name: Option<&str>) -> Result<Arc<Served>> {
        mount::served(&self.mounts, name)
    }

    /// What a tool is given to answer one question from `served`.
    pub fn begin_call<'a>(&'a self, served: &'a Served, deadline: Deadline) -> Call<'a> {
        let Self { options, mounts, tools } = self;
        Call { shop: served.shop(deadline), served, options, mounts, tools }
    }

    /// Answers one call. Nothing that a tool does, a panic included, reaches the caller but as a reply.
    pub fn call(&self, tool: &str, arguments: Arguments, deadline: Deadline) -> Reply {
        let started = Instant::now();
        let answer = || workers::run(|| self.answer(tool, arguments, deadline));
        let answer = catch_unwind(AssertUnwindSafe(answer));
        let reply = match answer {
            Ok(Ok(text)) => Reply { text, is_error: false },
            Ok(Err(error)) => Reply::error(clip(&error.to_string(), self.options.max_chars)),
            Err(_) => Reply::error(
                "This call hit a fault in magesnap; the server's log has the place. Other calls still work.",
            ),
        };
        memory::note_call(started.elapsed());
        tracing::info!(tool = ?clip(tool, 80), ms = started.elapsed().as_millis(), failed = reply.is_error, "call");
        reply
    }

    fn answer(&self, name: &str, mut arguments: Arguments, deadline: Deadline) -> Result<String> {
        let tool = self.tool(name)?;
        let format = Format::take(tool, &mut arguments)?;
        if let Some(answer) = tool.write(&arguments) {
            return Ok(reply::render_plain(answer?.as_ref(), format, self.options.max_chars));
        }
        let served = self.served(take_snapshot_name(&mut arguments).as_deref())?;
        let shop = self.begin_call(&served, deadline);
        reply::render(&shop, tool.run(&shop, arguments), format)
    }
}

/// Removes the argument `snapshot`, which is the server's and not the tool's.
fn take_snapshot_name(arguments: &mut Arguments) -> Option<String> {
    match arguments.shift_remove("snapshot")? {
        Value::Null => None,
        Value::String(name) => Some(name).filter(|name| !name.is_empty()),
        other => Some(other.to_string()),
    }
}
