//! The tool `describe`: runs `magesnap describe` in the background.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use magesnap_analysis::{Error, Result};
use magesnap_server::answer::{Answer, Page, Text, counted};
use magesnap_server::tool::Tool;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::commands::watch::read_options;
use crate::describe::{Api, DescribeOptions, FILE, Plan, Tally};

pub fn tool(run: impl Fn(Args) -> Result<Described> + Send + Sync + 'static) -> Tool {
    let description = "Sends changed di.xml files to Anthropic's paid API, for descriptions that \
                       help search. Only when the user asks.";
    Tool::writing("describe", description, run)
}

/// What answers the tool's calls. It runs one job at a time.
pub fn runner(options: DescribeOptions, root: PathBuf) -> impl Fn(Args) -> Result<Described> {
    let job = Mutex::default();
    move |args| {
        let mut job = job.lock().unwrap_or_else(PoisonError::into_inner);
        let news = run(&mut job, &options, &root, args);
        let news = news.map_err(|error| Error::invalid(format!("{error:#}")))?;
        Ok(Described(Page::whole(vec![news])))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// Also the files that have a description.
    #[serde(default)]
    force: bool,
    /// Also packages' files, paid ones included. By default only the shop's own are sent.
    #[serde(default)]
    all: bool,
}

struct Job {
    files: usize,
    done: Arc<AtomicUsize>,
    thread: JoinHandle<Tally>,
}

#[derive(Serialize)]
pub struct Described(Page<News>);

#[derive(Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
enum News {
    UpToDate,
    Started { files: usize, model: String },
    Running { files: usize, done: usize },
    Ended(Tally),
}

/// A call that finds a job only reports it, so that asking how it went never sends a file again.
fn run(
    job: &mut Option<Job>,
    options: &DescribeOptions,
    root: &Path,
    args: Args,
) -> anyhow::Result<News> {
    if let Some(ended) = job.take_if(|job| job.thread.is_finished()) {
        let tally = ended.thread.join();
        return tally.map(News::Ended).map_err(|_| anyhow::anyhow!("the job hit a fault"));
    }
    if let Some(Job { files, done, .. }) = job {
        return Ok(News::Running { files: *files, done: done.load(Ordering::Relaxed) });
    }
    let plan = Plan::new(root, &read_options(root)?.walk)?;
    let plan = if args.force { plan } else { plan.without_described() };
    let plan = if args.all { plan } else { plan.without_packages() };
    let files = plan.files.len();
    if files == 0 {
        return Ok(News::UpToDate);
    }
    let (api, done) = (Api::new(options)?, Arc::<AtomicUsize>::default());
    let counter = Arc::clone(&done);
    let count = move || {
        counter.fetch_add(1, Ordering::Relaxed);
    };
    *job = Some(Job { files, done, thread: thread::spawn(move || plan.run(&api, &count)) });
    Ok(News::Started { files, model: options.describe_model.clone() })
}

impl Answer for Described {
    fn render(&self, out: &mut Text) {
        for news in &self.0.results {
            match news {
                News::UpToDate => out
                    .line(format_args!("Every di.xml is described in {FILE}, of those asked for.")),
                News::Started { files, model } => out.line(format_args!(
                    "Sending {} to {model} in the background. Call again to see how far it is.",
                    counted(*files, "di.xml file")
                )),
                News::Running { files, done } => out.line(format_args!("{done} of {files} done.")),
                News::Ended(tally) => {
                    out.line(tally);
                    tally.fault.iter().for_each(|fault| out.line(format_args!("Stopped: {fault}")));
                    out.some(&tally.passed_over, 20, |out, line| out.line(line));
                }
            }
        }
    }
}
