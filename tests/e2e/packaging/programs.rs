//! The real programs, through each package.

use std::fs;
use std::path::Path;

use magesnap_tests::{Client, binary};
use serde_json::{Value, json};

use super::{Release, VERSION, platform};
use crate::support::running::observers;
use crate::support::{Outcome, assert_holds, copy_tree};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shop");

#[test]
#[ignore = "needs Composer and npm"]
fn each_package_sets_up_indexes_searches_checks_and_serves() {
    let release = Release::pack(&[&platform()], |path, _| {
        fs::copy(binary(path.file_name().unwrap().to_str().unwrap()), path).unwrap();
    });
    let entry_in = |folder: &str| {
        let file = fs::read(release.path(folder).join(".mcp.json")).unwrap();
        serde_json::from_slice::<Value>(&file).unwrap()["mcpServers"]["magesnap"].take()
    };
    release.install_with_composer();
    // That autoloader knows nothing of the fixture, whose packages Composer has not installed.
    fs::remove_dir_all(release.path("composer/vendor/composer")).unwrap();
    release.install_with_npm();
    for (folder, typed) in [("composer", "vendor/bin/magesnap"), ("npm", "npx magesnap")] {
        copy_tree(Path::new(FIXTURE), &release.path(folder));
        let run = |words: &str| {
            Outcome::run(release.command("sh", folder).args(["-c", &format!("{typed} {words}")]))
        };
        assert_holds(&run("index").succeeds().err, &["Indexed "]);
        assert_holds(&run("init").succeeds().out, &[&format!("{typed} query find_plugin")]);
        assert_holds(&run("search loyalty points").succeeds().out, &["PointsBalance"]);
        run("doctor").succeeds();
        run("check").succeeds();

        let entry = entry_in(folder);
        let mut server = release.command("env", folder);
        server.arg(entry["command"].as_str().unwrap());
        server.args(entry["args"].as_array().unwrap().iter().filter_map(Value::as_str));
        let mut client = Client::connect(&mut server).unwrap();
        assert_holds(&observers(&mut client), &["award_points"]);
        assert!(client.hang_up().unwrap().success());

        fs::remove_file(
            release.path(folder).join("app/code/Teahouse/Loyalty/Plugin/MemberDiscount.php"),
        )
        .unwrap();
        assert_eq!(run("check").code, Some(1));
    }

    copy_tree(Path::new(FIXTURE), &release.path("npx"));
    let mut npx = release.command("npx", "npx");
    for package in release.npm_packages() {
        npx.arg("--package").arg(package);
    }
    Outcome::run(npx.args(["--yes", "magesnap", "init", "--no-index", "--tools=all"])).succeeds();
    assert_eq!(entry_in("npx")["args"], json!(["--yes", format!("magesnap@{VERSION}"), "mcp"]));
}
