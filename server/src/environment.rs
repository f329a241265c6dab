//! The environment of the two programs.

use std::env;

use clap::{Arg, Command};

/// CI templates and Dockerfiles leave a variable empty where they mean it unset.
pub fn without_empty_variables(command: Command) -> Command {
    let unbind = |arg: Arg| {
        let value = arg.get_env().and_then(env::var_os);
        if value.is_some_and(|value| value.is_empty()) { arg.env(None) } else { arg }
    };
    command.mut_args(unbind).mut_subcommands(without_empty_variables)
}

/// The text of a variable, without the line end that a mounted secret often has.
pub fn variable(name: &str) -> Option<String> {
    Some(env::var(name).ok()?.trim().to_owned()).filter(|value| !value.is_empty())
}

/// Completes when the process is asked to stop. The signals are caught from this call on, which
/// must be made on the runtime. The first process of a container has no default action for them.
#[cfg(unix)]
pub fn stop_request() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
pub fn stop_request() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
