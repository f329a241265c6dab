//! The tools over the served snapshots: all that the server does, whatever carries the calls.

mod arguments;
mod call;
mod memory;
mod mount;
mod reply;
mod staleness;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;

pub use self::arguments::mounts;
pub use self::call::Call;
pub use self::mount::{Mount, Served};
pub use self::reply::{Format, Reply};
pub use self::staleness::is_stale;
use crate::answer::clip;
use crate::search::VectorSearch;
use crate::tool::{Arguments, PREFIX, Parameter, Tool};

use magesnap_analysis::{Error, Result, near};

pub const TIME_LIMIT: Duration = Duration::from_secs(30);
const DEFAULT_MAX_CHARS: usize = 10_000;

/// How answers are given.
#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// Which tools to list; magento_batch reaches the others
    #[arg(long, env = "MAGESNAP_TOOLS", value_enum, default_value = "all")]
    pub tools: ToolSet,

    /// The longest text answer, in characters
    #[arg(long, env = "MAGESNAP_MAX_CHARS", value_name = "N", default_value_t = DEFAULT_MAX_CHARS,
          value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(500..))]
    pub max_chars: usize,

    /// How search finds the vectors near a query's
    #[arg(long, env = "MAGESNAP_VECTOR_SEARCH", value_enum, default_value_t)]
    pub vector_search: VectorSearch,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tools: ToolSet::All,
            max_chars: DEFAULT_MAX_CHARS,
            vector_search: VectorSearch::default(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ToolSet {
    All,
    Core,
}

/// What builds the snapshot, if that happens in the same process.
pub trait Builder: Send + Sync {
    /// Comes before each question, and may wait a little for a build that is under way. Fails if
    /// there is nothing to answer from.
    fn prepare(&self, mount: &Mount) -> Result<()>;
}

pub struct Service {
    pub options: Options,
    /// The first is the one that a call without `snapshot` asks.
    pub mounts: Vec<Arc<Mount>>,
    pub tools: Vec<Tool>,
    pub builder: Option<Box<dyn Builder>>,
}

impl Service {
    pub fn new(mounts: Vec<Mount>, options: Options) -> Self {
        let mut tools = crate::tools::all();
        tools.extend((mounts.len() > 1).then(crate::tools::text::diff::tool));
        Self { options, mounts: mounts.into_iter().map(Arc::new).collect(), tools, builder: None }
    }

    /// Serves the one snapshot at `dir`, which must be there.
    pub fn open(dir: PathBuf, root: Option<PathBuf>, options: Options) -> Result<Self> {
        let mount = Mount::new(Mount::DEFAULT_NAME, dir, root);
        mount.current()?;
        Ok(Self::new(vec![mount], options))
    }

    /// For a server that lives long: verifies the rest of each snapshot in the background, and
    /// takes up newly published ones.
    pub fn keep_fresh(&self) {
        self.mounts.iter().for_each(mount::follow);
    }

    pub fn listed_tools(&self) -> impl Iterator<Item = &Tool> {
        self.tools.iter().filter(|tool| tool.is_core || self.options.tools == ToolSet::All)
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
        let short = name.strip_prefix(PREFIX).unwrap_or(name);
        self.tools.iter().find(|tool| tool.name == short).ok_or_else(|| {
            let near = near::matches(short, self.tools.iter().map(|tool| tool.name));
            let near: String = near.iter().map(|name| format!(" Try {PREFIX}{name}.")).collect();
            Error::invalid(format!("There is no tool `{}`.{near}", clip(name, 80)))
        })
    }

    /// The snapshot of that name, or the first.
    pub fn served(&self, name: Option<&str>) -> Result<Arc<Served>> {
        let mount = self.mounts.iter().find(|mount| name.is_none_or(|name| mount.name == name));
        let Some(mount) = mount else {
            let names: Vec<&str> = self.mounts.iter().map(|mount| mount.name.as_str()).collect();
            return Err(Error::invalid(format!("`snapshot` must be one of {}.", names.join(", "))));
        };
        self.builder.iter().try_for_each(|builder| builder.prepare(mount))?;
        Ok(mount.current()?)
    }

    /// Answers one call. Nothing that a tool does, a panic included, reaches the caller but as a reply.
    pub fn call(&self, tool: &str, arguments: Arguments) -> Reply {
        let started = Instant::now();
        let answer =
            catch_unwind(AssertUnwindSafe(|| self.answer(tool, arguments, started + TIME_LIMIT)));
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

    fn answer(&self, name: &str, mut arguments: Arguments, deadline: Instant) -> Result<String> {
        let tool = self.tool(name)?;
        let format = Format::take(tool, &mut arguments)?;
        if let Some(answer) = tool.write(&arguments) {
            return Ok(reply::render_plain(answer?.as_ref(), format, self.options.max_chars));
        }
        let served = self.served(take_snapshot_name(&mut arguments).as_deref())?;
        let shop = Call::new(self, &served, deadline);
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
