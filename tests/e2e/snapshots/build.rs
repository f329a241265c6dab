//! A snapshot depends on the shop's content alone, however it came to be built.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::running::{Running, eventually};
use crate::support::{Shop, assert_holds, config, manifest};

const BALANCE: &str = "app/code/Teahouse/Loyalty/Model/PointsBalance.php";

fn manifest_of_a_full_build(shop: &Shop, flags: &[&str]) -> String {
    let output = shop.beside("full");
    shop.run(&[&["index", "--force", "-o", output.to_str().unwrap()], flags].concat()).succeeds();
    manifest(&output)
}

#[test]
fn the_path_and_the_thread_count_leave_no_trace() {
    let (one, other) = (Shop::new(), Shop::new());
    one.run(&["index", "--threads", "1"]).succeeds();
    other.run(&["index", "--threads", "3"]).succeeds();
    assert_eq!(manifest(&one.snapshot), manifest(&other.snapshot));
    assert_holds(&manifest(&one.snapshot), &["all-MiniLM-L6-v2", r#""role": "vectors""#]);
}

#[test]
fn an_unchanged_shop_writes_nothing_anew() {
    let shop = Shop::new();
    let before = manifest(&shop.index().snapshot);
    assert_holds(&shop.run(&["index", "--no-vectors"]).succeeds().err, &["(0 written anew)"]);
    assert_eq!(manifest(&shop.snapshot), before);
}

#[test]
fn an_edit_inside_a_class_relinks_only_what_looked_at_it() {
    let shop = Shop::new();
    let plugin = "app/code/Teahouse/Loyalty/Plugin/FreeShipping.php";
    shop.index().edit(plugin, "aroundCollectRates", "afterCollectRates");
    let log = shop.run(&["index", "--no-vectors", "--log-level", "debug"]).succeeds().err;
    assert_holds(&log, &["linked di "]);
    assert!(!log.contains("linked types") && !log.contains("linked layout"), "{log}");
}

/// Updates the snapshot, which must equal a full build, and tells whether the stage ran.
#[track_caller]
fn update_links(shop: &Shop, stage: &str) -> bool {
    let log = shop.run(&["index", "--no-vectors", "--log-level", "debug"]).succeeds().err;
    assert_eq!(manifest(&shop.snapshot), manifest_of_a_full_build(shop, &["--no-vectors"]));
    log.contains(&format!("linked {stage} "))
}

#[test]
fn an_edit_of_a_body_relinks_di_only_if_it_changes_what_di_knows() {
    let shop = Shop::new();
    let plugin = "app/code/Teahouse/Loyalty/Plugin/FreeShipping.php";
    let relinks_di = |body: &str| {
        let class = "namespace Teahouse\\Loyalty\\Plugin; class FreeShipping";
        let method = "public function aroundCollectRates($subject, $proceed)";
        shop.write(plugin, format!("<?php {class} {{ {method} {{ {body} }} }}"));
        update_links(&shop, "di")
    };
    assert!(relinks_di("return $proceed();"));
    assert!(!relinks_di("$subject->log();\nreturn $proceed();"));
    assert!(relinks_di("$subject->log();\nreturn null;"));
}

#[test]
fn an_edit_of_a_model_s_body_relinks_dispatches_only_if_it_can_name_an_event() {
    let shop = Shop::new();
    let write = |name: &str, rest: &str| {
        let text = format!("<?php namespace Teahouse\\Loyalty; class {name} {rest}");
        shop.write(&format!("app/code/Teahouse/Loyalty/{name}.php"), text);
    };
    let save = "function save() { $this->events->dispatch($this->prefix . '_saved'); }";
    write("Base", &format!("{{ protected $prefix = 'base'; {save} }}"));
    let relinks = |body: &str| {
        write("Tier", &format!("extends Base {{ function rename() {{ {body} }} }}"));
        update_links(&shop, "dispatches")
    };
    assert!(relinks("$this->log();"));
    assert!(!relinks("$this->log();\n$this->flush();"));
    assert!(relinks("$this->prefix = 'gold';"));
    assert!(relinks("$this->prefix = 'silver';"));
}

#[test]
fn namesakes_that_stop_sharing_a_line_are_linked_again() {
    let shop = Shop::new();
    let twin = |condition: &str, value: &str| {
        format!(
            r"if ({condition}(\Kettle\Checkout\Model\Cart::class)) {{ class Twin {{ const V = '{value}'; }} }}"
        )
    };
    let twins = [twin("!class_exists", "one"), twin("class_exists", "two")];
    let argument = r#"<argument name="kind" xsi:type="const">Acme\Twins\Twin::V</argument>"#;
    let di = format!(r#"<type name="Acme\Twins\Twin"><arguments>{argument}</arguments></type>"#);
    shop.add_module("Acme_Twins", &[("etc/di.xml", &crate::support::config(&di))]);
    for gap in [" ", "\n"] {
        let text = format!(r"<?php namespace Acme\Twins; {}", twins.join(gap));
        shop.write("app/code/Acme/Twins/Twin.php", text).index();
        assert_eq!(manifest(&shop.snapshot), manifest_of_a_full_build(&shop, &["--no-vectors"]));
    }
}

/// The tables of so many classes are stored in parts.
#[test]
fn an_update_writes_only_the_parts_of_a_large_table_that_differ() {
    let shop = Shop::new();
    let classes = (0..12_000).map(|n| format!("class Tier{n} extends PointsBalance {{}}\n"));
    let tiers =
        format!("<?php namespace Teahouse\\Loyalty\\Model;\n{}", String::from_iter(classes));
    let parts = |shop: &Shop| {
        let manifest: serde_json::Value = serde_json::from_str(&manifest(&shop.snapshot)).unwrap();
        let mut linked = manifest["linked"].as_array().unwrap().iter();
        linked.find(|it| it["role"] == "types").unwrap()["parts"].as_array().unwrap().clone()
    };
    let before = parts(shop.write("app/code/Teahouse/Loyalty/Model/Tiers.php", tiers).index());
    let after =
        parts(shop.edit(BALANCE, "class PointsBalance", "final class PointsBalance").index());
    assert!(before.len() > 3);
    assert_eq!(after.iter().filter(|part| !before.contains(part)).count(), 1);
    assert_eq!(manifest(&shop.snapshot), manifest_of_a_full_build(&shop, &["--no-vectors"]));

    let ask = |arguments: &[&str]| shop.run(&[&["query"], arguments].concat()).succeeds().out;
    for name in ["Tier0", "Tier5000", "Tier9999"] {
        assert_holds(&ask(&["find_class", &format!("className={name}")]), &["Tiers.php"]);
    }
    assert_holds(&ask(&["find_implementors", "interfaceName=PointsBalance"]), &["12000"]);
}

#[test]
fn an_archive_from_elsewhere_is_a_base() {
    let (ci, laptop) = (Shop::new(), Shop::new());
    let archive = ci.beside("shop.tar.zst");
    let archive = archive.to_str().unwrap();
    ci.run(&["snapshot", "save", archive]).succeeds();
    assert_holds(&laptop.run(&["index", "--base", archive]).succeeds().err, &["(0 written anew)"]);

    laptop.edit(BALANCE, "class PointsBalance", "final class PointsBalance");
    laptop.run(&["snapshot", "load", archive, "--update"]).succeeds();
    assert_eq!(manifest(&laptop.snapshot), manifest_of_a_full_build(&laptop, &[]));
}

#[test]
fn a_damaged_blob_is_made_again() {
    let shop = Shop::new();
    let before = manifest(&shop.index().snapshot);
    for blob in fs::read_dir(shop.snapshot.join("blobs")).unwrap().step_by(3) {
        let path = blob.unwrap().path();
        let mut bytes = fs::read(&path).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        fs::write(path, bytes).unwrap();
    }
    assert_eq!(manifest(&shop.index().snapshot), before);
    shop.run(&["snapshot", "verify", shop.snapshot.to_str().unwrap()]).succeeds();
}

#[cfg(unix)]
#[test]
fn a_low_limit_on_open_files_is_raised() {
    let shop = Shop::new();
    let mut command = std::process::Command::new("sh");
    command.args(["-c", r#"ulimit -Sn 8 && exec "$0" "$@""#]);
    command.arg(magesnap_tests::binary("magesnap")).args(["query", "stats", "--snapshot"]);
    let outcome = crate::support::Outcome::run(command.arg(&shop.index().snapshot));
    assert_holds(&outcome.succeeds().out, &["Snapshot "]);
}

#[test]
fn what_is_no_shop_is_refused_and_leaves_no_folder() {
    let shop = Shop::empty();
    shop.run(&["index", "--no-vectors", "nowhere"]).fails_naming("nowhere");
    shop.write("index.php", "<?php").run(&["index"]).fails_naming("no Magento component");
    assert!(!shop.snapshot.exists());
}

/// One change of each kind that some link stage rests on.
const CHANGES: &[fn(&Shop) -> &Shop] = &[
    |shop| shop.edit(BALANCE, "<?php", "<?php\n\n// Everything moves down.\n"),
    |shop| shop.edit(BALANCE, "class PointsBalance", "final class PointsBalance"),
    |shop| shop.remove("app/code/Teahouse/Loyalty/Observer/AwardPoints.php"),
    |shop| {
        shop.edit("app/code/Teahouse/Loyalty/Plugin/FreeShipping.php", " function a", " function x")
    },
    |shop| {
        shop.edit(
            "vendor/kettle/module-checkout/Controller/Cart/Add.php",
            "class Add",
            "abstract class Add",
        )
    },
    |shop| {
        shop.edit(
            "vendor/kettle/module-checkout/Model/TotalsCalculator.php",
            "public function",
            "final public function",
        )
    },
    |shop| shop.edit("app/etc/config.php", "'Teahouse_GiftWrap' => 0", "'Teahouse_GiftWrap' => 1"),
    |shop| shop.write("app/code/Teahouse/Loyalty/etc/di.xml", config("")),
    |shop| shop.write("app/code/Teahouse/Loyalty/etc/events.xml", "<config"),
    |shop| shop.remove("app/design/frontend/Teahouse/green/Kettle_Checkout"),
    |shop| shop.write("app/code/Teahouse/Loyalty/i18n/fr_FR.csv", "Points,Des points\n"),
    |shop| {
        shop.write(
            "app/code/Teahouse/Loyalty/Model/Tier.php",
            "<?php namespace Teahouse\\Loyalty\\Model; class Tier extends PointsBalance {}",
        )
    },
    |shop| shop.add_module("Teahouse_Samples", &[]),
];

#[test]
fn an_update_after_each_change_equals_a_full_build() {
    let shop = Shop::new();
    shop.index();
    for (number, change) in CHANGES.iter().enumerate() {
        let updated = manifest(&change(&shop).index().snapshot);
        assert_eq!(updated, manifest_of_a_full_build(&shop, &["--no-vectors"]), "change {number}");
    }
}

#[test]
fn so_does_a_watch_which_takes_a_plain_save_without_a_walk() {
    let shop = Shop::new();
    let defaults = "<default><tea><pot><code backend_model='Teahouse\\Loyalty\\Model\\PointsBalance'>\
                    oolong</code></pot></tea></default>";
    shop.write("app/code/Teahouse/Loyalty/etc/config.xml", config(defaults));
    let watch = Running::start(shop.command("magesnap").args(["watch", "--no-vectors"]));
    watch.says("Indexed");
    let catches_up = |shop: &Shop| {
        let full = manifest_of_a_full_build(shop, &["--no-vectors"]);
        eventually(|| manifest(&shop.snapshot) == full);
    };
    let shows_default =
        || shop.run(&["query", "grep", "pattern=oolong<"]).out.contains("config.xml");

    assert!(shows_default());
    let encrypting = "<?php namespace Teahouse\\Loyalty\\Model;
        class PointsBalance { function __construct(Encryptor $encryptor) {} }";
    let original = fs::read(shop.root.join(BALANCE)).unwrap();
    catches_up(shop.write(BALANCE, encrypting));
    assert!(!shows_default());
    catches_up(shop.write(BALANCE, original));
    CHANGES.iter().for_each(|change| catches_up(change(&shop)));
}

#[test]
fn a_watch_walks_after_a_save_that_bears_on_more_than_the_file_s_text() {
    let shop = Shop::new();
    shop.write("deploy/data.json", "[]").write("deploy/live.yml", "a: 1");
    #[cfg(unix)]
    fs::hard_link(shop.root.join("deploy/live.yml"), shop.root.join("deploy/same.yml")).unwrap();
    let watch = Running::start(shop.command("magesnap").args(["watch", "--no-vectors"]));
    watch.says("Indexed");
    let too_large = "1,\n".repeat(400_000);
    let saves =
        [("deploy/data.json", too_large.as_str()), (".env", "A=1"), ("deploy/live.yml", "a: 2")];
    for (path, text) in saves {
        fs::write(shop.root.join(path), text).unwrap();
        let full = manifest_of_a_full_build(&shop, &["--no-vectors"]);
        eventually(|| manifest(&shop.snapshot) == full);
    }
}

#[test]
fn an_update_sees_a_byte_order_mark_come_to_a_masked_file() {
    let (shop, code) = (Shop::new(), "<?php $url = 'https://tea:oolong@example.com';");
    shop.write(BALANCE, code).index();
    shop.write(BALANCE, format!("\u{feff}{code}")).index();
    assert_eq!(manifest(&shop.snapshot), manifest_of_a_full_build(&shop, &["--no-vectors"]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, max_shrink_iters: 8, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// A stage that takes a line from a file and does not note it would keep the old one.
    #[test]
    fn so_does_one_after_a_file_s_text_has_moved(
        picks in prop::collection::vec(any::<prop::sample::Index>(), 6),
    ) {
        let shop = Shop::new();
        let listed = shop.index().run(&["query", "list_files", "format=json", "limit=5000"]);
        let listed: serde_json::Value = serde_json::from_str(&listed.succeeds().out).unwrap();
        let paths = listed["results"].as_array().unwrap().iter().filter_map(|it| it["path"].as_str());
        let classes = Vec::from_iter(paths.filter(|path| path.ends_with(".php")));
        for pick in picks {
            shop.edit(pick.get::<&str>(&classes), "<?php", "<?php\n").index();
            let full = manifest_of_a_full_build(&shop, &["--no-vectors"]);
            prop_assert_eq!(manifest(&shop.snapshot), full);
        }
    }

    #[test]
    fn updates_in_any_order_equal_a_full_build(
        changes in prop::sample::subsequence(CHANGES.to_vec(), 2..6).prop_shuffle(),
    ) {
        let shop = Shop::new();
        for change in changes {
            change(shop.index());
        }
        let updated = manifest(&shop.index().snapshot);
        prop_assert_eq!(updated, manifest_of_a_full_build(&shop, &["--no-vectors"]));
    }
}
