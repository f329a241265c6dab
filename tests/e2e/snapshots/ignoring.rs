//! What ignore files leave out, with git as the judge of what a pattern means.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::json;

use crate::support::{Outcome, Server, Shop, assert_holds, manifest};

fn indexed(server: &Server, word: &str) -> BTreeSet<String> {
    let question = json!({"pattern": word, "include": "*", "filesOnly": true, "limit": 500});
    server.column("grep", question, "file").into_iter().collect()
}

#[test]
fn patterns_mean_what_they_mean_to_git() {
    let patterns = [
        "{a,b}.php",
        "[x",
        "[x.php",
        "[[:digit:]].php",
        "[!a-b].php",
        "[]a].php",
        r"\[x.php",
        "?.php",
        "??.php",
        "a.php  ",
        "a.php\t",
        r"x\ /",
        "/a.php",
        "d/",
        "d/*",
        "d/**/a.php",
        "**/e/",
        "d/**",
        "d**/a.php\n",
        "*\n!*/\n!a.php",
        "d/\n!d/a.php",
        "*.php\r\n!b.php\r\n",
        "#a.php",
        r"\#a.php",
        r"a.php\",
        "A.php",
        "d/*/a.php",
        "[b-a].php",
        "[a-].php",
    ];
    let names = [
        "a.php",
        "b.php",
        "1.php",
        "é.php",
        "{a,b}.php",
        "[x.php",
        "[x/a.php",
        "#a.php",
        "x /a.php",
        "d/a.php",
        "d/b.php",
        "d/e/a.php",
        "d/e/f/a.php",
        "dd/a.php",
        "-.php",
    ];
    let shop = Shop::new();
    for (number, pattern) in patterns.iter().enumerate() {
        // Git has changed its mind about `d**/` across folders.
        let names = names
            .iter()
            .filter(|name| !pattern.starts_with("d**") || name.len() < 9 && name.contains('/'));
        for name in names {
            shop.write(&format!("cases/{number}/{name}"), "<?php // sample");
        }
        shop.write(&format!("cases/{number}/.gitignore"), pattern);
    }
    let git = |arguments: &[&str]| {
        Outcome::run(Command::new("git").current_dir(&shop.root).args(arguments)).succeeds().out
    };
    git(&["init", "--quiet"]);
    let kept = git(&["ls-files", "-z", "--others", "--exclude-per-directory=.gitignore", "cases"]);
    let kept = kept.split('\0').filter(|path| path.ends_with(".php")).map(str::to_owned);
    let (kept, found) = (BTreeSet::from_iter(kept), indexed(&shop.serve(), "// sample"));
    assert!(kept.len() > 200);
    assert_eq!(Vec::from_iter(kept.symmetric_difference(&found)), [""; 0]);
}

#[test]
fn what_git_ignores_stays_only_if_magento_loads_it() {
    let kept = [
        "app/bootstrap.php",
        "app/code/Teahouse/GiftWrap/functions.php",
        "app/code/Teahouse/Loyalty/view/frontend/web/css/built.css",
        "vendor/kettle/module-catalog/local.php",
    ];
    let left_out = [
        "local.php",
        "pub/local.php",
        "app/code/Teahouse/Loyalty/local.php",
        "scratch/deep/Dump.php",
    ];
    let shop = Shop::new();
    for path in kept.iter().chain(&left_out) {
        shop.write(path, "/* sample */");
    }
    let ignored = "local.php\n*.css\n/scratch\n/vendor\n/app/etc\n/app/*.php\n/app/code/*/GiftWrap";
    let server = shop.write(".gitignore", ignored).index();
    let before = manifest(&server.snapshot);
    shop.write("scratch/more.php", "").write("scratch/customers.csv", "");
    let server = shop.serve();
    assert_eq!(manifest(&server.shop.snapshot), before);
    assert_eq!(indexed(&server, r"/\* sample"), kept.map(str::to_owned).into());
    assert_holds(
        &server.error("read", json!({"path": "local.php"})),
        &["`local.php` in .gitignore"],
    );
    assert_eq!(indexed(&server, "'modules'"), ["app/etc/config.php".to_owned()].into());
}
