//! The log, which goes to stderr since stdout carries the protocol or the answer.

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

#[derive(Debug, Clone, clap::Args)]
pub struct LogOptions {
    /// off, error, warn, info (each call with its time), debug or trace
    #[arg(long, global = true, env = "MAGESNAP_LOG", value_name = "LEVEL", default_value = "warn")]
    log_level: LevelFilter,
}

impl LogOptions {
    pub fn start(&self) {
        // The libraries speak up only when everything is asked for.
        let libraries =
            if self.log_level == LevelFilter::TRACE { self.log_level } else { LevelFilter::OFF };
        let targets =
            Targets::new().with_default(libraries).with_target("magesnap", self.log_level);
        let format = tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false);
        // Reporting a closed stderr on stderr would be a panic.
        let format = format.log_internal_errors(false);
        format.with_max_level(self.log_level).finish().with(targets).init();
    }
}
