//! Booting, forking, and all that the shop's code can do to a call.

use std::fs;
use std::process::Command;

use serde_json::json;

use super::{Agent, DI, HEADER, MODULE, read, real_rector, shop};
use crate::support::running::{Running, eventually};
use crate::support::{Shop, assert_holds};

/// Rector asks the autoloaders for each class that a string names, and this one misbehaves then.
const TRAPS: &str = r#"
--- traps.php
<?php
spl_autoload_register(static function (string $class): void {
    static $calls = 0;
    $start = 'sleep 1000 >/dev/null & echo $! $PPID >' . escapeshellarg(__DIR__ . '/../started');
    match ($class) {
        'Trap\Talk' => $calls++ ?: print("first {\n"),
        'Trap\Crash' => posix_kill(getmypid(), 9),
        'Trap\Leave' => exec($start),
        'Trap\Hang' => [exec($start), sleep(1000)],
        default => null,
    };
});
--- Lab_Kit/Model/Talk.php
class Talk { function name() { return 'Trap\Talk'; } }
--- Lab_Kit/Model/Crash.php
class Crash { function name() { return 'Trap\Crash'; } }
--- Lab_Kit/Model/Leave.php
class Leave { function name() { return 'Trap\Leave'; } }
--- Lab_Kit/Model/Hang.php
class Hang { function name() { return 'Trap\Hang'; } }
"#;
const NO_FORK: [&str; 2] = ["--rector-php", "php -d disable_functions=pcntl_fork"];

fn trapped() -> Shop {
    let shop = shop(TRAPS);
    shop.edit("rector.php", "/autoload.php'", "/autoload.php', __DIR__ . '/traps.php'");
    shop
}

fn model(name: &str) -> String {
    format!("{MODULE}/Model/{name}.php")
}

/// Waits for the end of the PHP that a trap ran in, and of the process that it started.
fn assert_none_is_left(shop: &Shop) {
    let ids = fs::read_to_string(shop.beside("started")).unwrap();
    for id in ids.split_whitespace() {
        let state = || Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout;
        eventually(|| state().trim_ascii().first().is_none_or(|state| *state == b'Z'));
    }
    fs::remove_file(shop.beside("started")).unwrap();
}

#[test]
#[ignore = "needs PHP"]
fn it_boots_again_only_when_a_file_of_the_boot_changes() {
    let shop = shop("");
    let mut agent = Agent::new(&shop, &[]);
    let cold = agent.look(HEADER);
    assert_eq!((&cold["exit_code"], &cold["warm_boot"]), (&json!(2), &json!(false)));
    let warm = agent.look(shop.root.join(HEADER).to_str().unwrap());
    assert_eq!((&warm["output"], &warm["warm_boot"]), (&cold["output"], &json!(true)));

    shop.edit(HEADER, "SAMEORIGIN", "ELSEWHERE");
    let edited = agent.look(HEADER);
    assert!(edited["warm_boot"] == true && edited.to_string().contains("ELSEWHERE"), "{edited:#}");

    let changes = [("rector.php", "More", "Less"), ("autoload.php", "<?php", "<?php ")];
    for (file, old, new) in changes.into_iter().chain([("composer.json", "^1.0", "^1.1")]) {
        shop.edit(file, old, new);
        assert_eq!([0, 1].map(|_| agent.look(HEADER)["warm_boot"].take()), [false, true], "{file}");
    }
    shop.edit("rector.php", "// Less", "throw new Exception('no good');");
    assert_holds(&agent.error(HEADER), &["cannot boot", "no good"]);
    shop.edit("rector.php", "throw new Exception('no good');", "");
    assert_eq!(agent.look(HEADER)["output"], edited["output"]);
}

#[test]
#[ignore = "needs PHP"]
fn a_file_that_is_not_utf8_is_left_out() {
    let shop = shop("");
    let text = read(&shop, HEADER).replace("class Header", "class Latin");
    let (before, after) = text.split_once("SAMEORIGIN").unwrap();
    shop.write(&model("Latin"), [before.as_bytes(), b"caf\xe9", after.as_bytes()].concat());
    for flags in [&[][..], &NO_FORK] {
        let mut agent = Agent::new(&shop, flags);
        for (path, changed) in [(MODULE, json!([HEADER, DI])), (&model("Latin"), json!([]))] {
            let output = agent.look(path)["output"].take();
            assert_eq!(output["changed_files"], changed, "{output:#}");
            assert_holds(&output["errors"].to_string(), &["not UTF-8", "Latin.php"]);
        }
    }
}

#[test]
#[ignore = "needs PHP"]
fn the_plain_command_gives_the_same() {
    let shop = shop("");
    let forked = Agent::new(&shop, &[]).look(MODULE);
    let mut other_internals = shop.command("magesnap");
    other_internals.arg("mcp").env("OTHER_INTERNALS", "1");
    let other_internals = real_rector().is_none().then(|| Agent::start(&mut other_internals));
    for mut agent in other_internals.into_iter().chain([Agent::new(&shop, &NO_FORK)]) {
        assert_eq!([agent.look(MODULE), agent.look(MODULE)], [forked.clone(), forked.clone()]);
    }
}

#[test]
#[ignore = "needs PHP"]
fn output_a_crash_and_a_stray_process_cost_their_call_alone() {
    let shop = trapped();
    for (flags, is_warm) in [(&[][..], true), (&NO_FORK, false)] {
        let mut agent = Agent::new(&shop, flags);
        for _ in 0..2 {
            assert_eq!(agent.look(&model("Talk"))["output"]["printed"], "first {");
        }
        assert_holds(&agent.error(&model("Crash")), &["exit code 137"]);
        assert_eq!(agent.look(&model("Leave"))["warm_boot"], is_warm);
        assert_none_is_left(&shop);
    }
}

#[test]
#[ignore = "needs PHP"]
fn a_hang_is_stopped() {
    let shop = trapped();
    let seconds = if real_rector().is_some() { "30" } else { "5" };
    for (flags, is_warm) in [(&[][..], true), (&NO_FORK, false)] {
        let mut agent = Agent::new(&shop, &[flags, &["--rector-timeout", seconds]].concat());
        assert_holds(&agent.error(&model("Hang")), &["was stopped after", seconds]);
        assert_none_is_left(&shop);
        assert_eq!(agent.look(HEADER)["warm_boot"], is_warm);
    }
}

#[test]
#[ignore = "needs PHP"]
fn nothing_outlives_a_killed_magesnap() {
    let shop = trapped();
    let temporary = shop.beside("tmp");
    fs::create_dir(&temporary).unwrap();
    let mut command = shop.command("magesnap");
    let running =
        Running::start(command.args(["rector", &model("Hang")]).env("TMPDIR", &temporary));
    eventually(|| fs::read(shop.beside("started")).is_ok_and(|ids| ids.ends_with(b"\n")));
    let names = || fs::read_dir(&temporary).unwrap().map(|it| it.unwrap().file_name());
    let has_folder = || names().any(|name| name.to_string_lossy().starts_with("magesnap-rector"));
    assert!(has_folder());
    drop(running);
    assert_none_is_left(&shop);
    eventually(|| !has_folder());
}

#[test]
#[ignore = "needs PHP"]
fn the_config_the_folder_and_the_command_may_differ() {
    let shop = shop("");
    let expected = shop.run(&["rector", HEADER]).out;
    let config = read(&shop, "rector.php").replace("__DIR__", "dirname(__DIR__, 2)");
    shop.write("dev/my tools/strict.php", config).remove("rector.php");
    std::os::unix::fs::symlink(&shop.root, shop.beside("mounted")).unwrap();
    let php =
        format!("echo Welcome; cd '{}/dev/my tools' && php", shop.beside("mounted").display());
    let places =
        ["--rector-dir", "shop/dev/my tools", "--rector-config", "shop/dev/my tools/strict.php"];
    let outcome = shop.run(&[&["rector", HEADER, "--rector-php", &php], &places[..]].concat());
    assert!(expected.contains("+++") && outcome.out == expected, "{outcome:#?}");
}
