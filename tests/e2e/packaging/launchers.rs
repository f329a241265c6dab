//! What reaches a program through each launcher, shown by a script in the program's place.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;

use super::{PACKAGING, Release, VERSION, platform};
use crate::support::running::{Running, eventually};
use crate::support::{Outcome, assert_holds};

const STAND_IN: &str = r#"#!/bin/sh
case $1 in
echo) shift; printf '[%s]' "$@"; cat; echo PLATFORM >&2; exit 3 ;;
die) kill -s "$2" $$ ;;
wait)
    for signal in HUP INT QUIT TERM USR1; do trap "echo got $signal >&2; exit 5" $signal; done
    echo waiting >&2
    for _ in $(seq 1000); do sleep 0.1; done ;;
esac
"#;
const OWN_LAUNCHER: &str = "vendor/magesnap/magesnap/bin/magesnap";
const PROXY: &str = "vendor/bin/magesnap";
const NPM_LAUNCHER: &str = "node_modules/.bin/magesnap";

fn release() -> Release {
    Release::pack(&[&platform(), "darwin-x64", "win32-x64"], |path, platform| {
        fs::write(path, STAND_IN.replace("PLATFORM", platform)).unwrap();
    })
}

/// Through `env`, which becomes the launcher and takes its path as relative to the folder.
fn launch(release: &Release, launcher: &str) -> Command {
    let mut command =
        release.command("env", if launcher == NPM_LAUNCHER { "npm" } else { "composer" });
    command.arg(launcher);
    command
}

/// Puts a script in the place of one of the machine's programs.
fn replace(release: &Release, command: &mut Command, name: &str, script: &str) {
    let folder = release.folder(name);
    fs::write(folder.join(name), format!("#!/bin/sh\n{script}\n")).unwrap();
    fs::set_permissions(folder.join(name), Permissions::from_mode(0o755)).unwrap();
    command.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
}

fn send(signal: &str, to: &Running) {
    Outcome::run(Command::new("sh").args(["-c", &format!("kill -s {signal} {}", to.id())]))
        .succeeds();
}

#[test]
#[ignore = "needs Composer and npm"]
fn arguments_streams_signals_and_the_exit_status_pass() {
    let release = release();
    release.install_with_composer();
    release.install_with_npm();
    fs::write(release.path("input"), "line\r\n\0no end").unwrap();
    for launcher in [PROXY, OWN_LAUNCHER, NPM_LAUNCHER] {
        let mut command = launch(&release, launcher);
        // So no extension of PHP can matter.
        replace(&release, &mut command, "php", "exit 99");
        command.args(["echo", "", "a b", "*", "$HOME", "'\"\\\né", "--help"]);
        let seen = Outcome::run(command.stdin(fs::File::open(release.path("input")).unwrap()));
        assert_eq!(seen.out, "[][a b][*][$HOME]['\"\\\né][--help]line\r\n\0no end", "{seen:#?}");
        assert_eq!((seen.code, seen.err.lines().last()), (Some(3), Some(&*platform())));
    }
    for launcher in [OWN_LAUNCHER, NPM_LAUNCHER] {
        for signal in ["HUP", "INT", "QUIT", "TERM", "USR1"] {
            let running = Running::start(launch(&release, launcher).arg("wait"));
            running.says("waiting");
            send(signal, &running);
            running.says(&format!("got {signal}"));
            assert_eq!(running.wait().code(), Some(5));
        }
        for (signal, number) in [("TERM", 15), ("KILL", 9), ("PIPE", 13)] {
            let status = launch(&release, launcher).args(["die", signal]).status().unwrap();
            assert_eq!(status.signal(), Some(number), "{launcher}");
        }
    }
    // Whether or not this Composer's script passes signals on, the program must not outlive it.
    let mut running = Running::start(launch(&release, PROXY).arg("wait"));
    running.says("waiting");
    send("TERM", &running);
    eventually(|| running.has_ended());
    running.says("got TERM");
}

#[test]
#[ignore = "needs Composer and npm"]
fn each_machine_gets_its_own_checked_program_or_a_clear_message() {
    let release = release();
    release.install_with_composer();
    let run_on = |os: &str, cpu: &str| {
        let mut command = launch(&release, PROXY);
        replace(
            &release,
            &mut command,
            "uname",
            &format!("[ $1 = -s ] && echo {os} || echo {cpu}"),
        );
        Outcome::run(command.arg("echo"))
    };
    let refused = |outcome: Outcome, cause: &str| {
        assert_eq!((outcome.code, &*outcome.out), (Some(127), ""), "{outcome:#?}");
        assert_holds(&outcome.err, &["error: ", cause]);
    };
    refused(run_on("FreeBSD", "amd64"), "no magesnap for freebsd-x64");

    let archive = release.path(&format!("packed/archives/magesnap-v{VERSION}-darwin-x64.tar.gz"));
    let bytes = fs::read(&archive).unwrap();
    fs::write(&archive, [&bytes[..], b"\0"].concat()).unwrap();
    refused(run_on("Darwin", "x86_64"), "SHA-256");
    fs::remove_file(&archive).unwrap();
    refused(run_on("Darwin", "x86_64"), "cannot download");
    fs::write(&archive, bytes).unwrap();
    assert_holds(&run_on("Darwin", "x86_64").err, &["Downloading", "\ndarwin-x64\n"]);
    assert_holds(
        &Outcome::run(launch(&release, PROXY).arg("echo")).err,
        &[&format!("\n{}\n", platform())],
    );
    assert_eq!(run_on("Darwin", "x86_64").err, "darwin-x64\n");

    release.install_with_npm();
    let run_on = |os: &str| {
        let mut command = launch(&release, NPM_LAUNCHER);
        let script = format!("Object.defineProperty(process,'platform',{{value:'{os}'}})");
        Outcome::run(command.env("NODE_OPTIONS", format!("--import=data:text/javascript,{script}")))
    };
    refused(run_on("freebsd"), "no magesnap for freebsd-");
    fs::remove_dir_all(release.path("npm/node_modules/@magesnap")).unwrap();
    refused(Outcome::run(&mut launch(&release, NPM_LAUNCHER)), "is not installed");
}

#[test]
#[ignore = "needs npm"]
fn ci_takes_a_prebuilt_program_and_builds_only_where_there_is_none() {
    let release = release();
    let install = |url: &str| {
        let mut command = release.command(Path::new(PACKAGING).join("install"), "");
        replace(&release, &mut command, "cargo", "echo cargo \"$@\"");
        Outcome::run(command.args(["root", url]))
    };
    let url = format!("file://{}", release.path("packed/archives").display()).replace(' ', "%20");
    assert_holds(&install(&format!("{url}/gone")).succeeds().out, &["cargo install --locked"]);
    assert_eq!(install(&url).succeeds().out, "");
    assert_eq!(fs::read_dir(release.path("root/bin")).unwrap().count(), 2);
    Outcome::run(&mut Command::new(release.path("root/bin/magesnap-server"))).succeeds();

    let archive = format!("packed/archives/magesnap-v{VERSION}-{}.tar.gz", platform());
    fs::write(release.path(&archive), "").unwrap();
    let damaged = install(&url);
    assert_eq!((damaged.code, &*damaged.out), (Some(127), ""));
}
