//! `magesnap ui`.

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use magesnap_server::service::{self, Options, Service};

use super::inform;

#[derive(clap::Args)]
pub struct Ui {
    /// The snapshot's folder, or several with their names [default: $MAGESNAP_SNAPSHOT, else ROOT/.magesnap/snapshot]
    #[arg(value_name = "[NAME=]DIR")]
    snapshots: Vec<PathBuf>,

    /// The same, as the other commands take it
    #[arg(long, value_name = "DIR", conflicts_with = "snapshots")]
    snapshot: Option<PathBuf>,

    /// The port on the loopback address; 0 takes a free one
    #[arg(long, default_value_t = 7420)]
    port: u16,
}

impl Ui {
    pub fn run(mut self) -> Result<ExitCode> {
        self.snapshots.extend(self.snapshot);
        let mounts = service::mounts(&self.snapshots, &[]).map_err(|misuse| anyhow!(misuse))?;
        mounts.iter().try_for_each(|mount| mount.current().map(drop))?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)).with_context(|| {
            format!("cannot listen on port {}; try another with --port", self.port)
        })?;
        let service = Service::new(mounts, Options::default());
        service.keep_fresh();
        inform(format_args!("Open http://{}/", listener.local_addr()?));
        crate::ui::serve(listener, service)?;
        Ok(ExitCode::SUCCESS)
    }
}
