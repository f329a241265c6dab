//! `magesnap ui`.

use std::io::{self, IsTerminal, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Error, Result};
use magesnap_server::mount;
use magesnap_server::options::Options;
use magesnap_server::service::Service;
use magesnap_server::token::Token;
use maud::html;
use tempfile::NamedTempFile;

use super::inform;
use super::update::UpdateFlags;
use crate::ui::{self, Login};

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

    /// Only print the link, as is done where there is no terminal
    #[arg(long)]
    no_open: bool,

    #[command(flatten)]
    update: UpdateFlags,
}

impl Ui {
    pub fn run(self) -> Result<ExitCode> {
        let token = Token::configured(None).and_then(|it| it.map_or_else(Token::random, Ok));
        let token = token.map_err(Error::msg)?;
        let mounts = match &self.snapshots[..] {
            [] => vec![self.update.mount(self.snapshot, None)?],
            snapshots => mount::mounts(snapshots, &[]).map_err(Error::msg)?,
        };
        mounts.iter().try_for_each(|mount| mount.current().map(drop))?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)).with_context(|| {
            format!("cannot listen on port {}; try another with --port", self.port)
        })?;
        let service = Service::new(mounts, Options::default());
        service.keep_fresh();

        let login = Login::new(token, listener.local_addr()?);
        inform(format_args!("Open {}", login.link()));
        // Without a browser the printed link serves.
        let opens = !self.no_open && io::stderr().is_terminal();
        let _redirect = opens.then(|| open_in_browser(&login.link()));
        ui::serve(listener, service, login)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Other users can read a browser's arguments, so it is given a private file that leads to the link.
fn open_in_browser(link: &str) -> io::Result<NamedTempFile> {
    let mut file = tempfile::Builder::new().prefix("magesnap-").suffix(".html").tempfile()?;
    let page = html! {
        meta http-equiv="refresh" content={ "0; url=" (link) };
        a href=(link) { "Open magesnap" }
    };
    file.write_all(page.into_string().as_bytes())?;
    open::that_detached(file.path())?;
    Ok(file)
}
