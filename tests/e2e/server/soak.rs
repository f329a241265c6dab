//! Many HTTP clients across many swaps: no call fails, and nothing is left behind.

#![cfg(target_os = "linux")]

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;
use std::{fs, thread};

use serde_json::json;

use crate::support::Shop;
use crate::support::connection::Replica;
use crate::support::running::{EVENTS, eventually, observers_question};

const CLIENTS: usize = 32;
const TIME_PER_SWAP: Duration = Duration::from_secs(6);
/// What the allocator may keep of a load that has passed. A snapshot that stayed would show in the
/// open files and mappings, and a leak in each call would outgrow this.
const MEMORY_SLACK_KB: usize = 16 << 10;

#[derive(Debug)]
struct Usage {
    open_files: usize,
    mapped_blobs: usize,
    memory_kb: usize,
}

#[test]
#[ignore = "keeps every core busy for over a minute"]
fn many_clients_across_ten_swaps() {
    let shop = Shop::new();
    shop.edit(EVENTS, "award_points", "round_0").run(&["index"]).succeeds();
    let replica = Replica::start(&mut shop.command("magesnap-server"));

    // The first swaps load the model and let the allocator grow to the load.
    under_load(&shop, &replica, 1..=2);
    let before = usage_at_rest(&replica);
    let calls = under_load(&shop, &replica, 3..=12);
    let after = usage_at_rest(&replica);

    println!("{calls} calls\nbefore: {before:?}\nafter: {after:?}");
    assert_eq!((after.open_files, after.mapped_blobs), (before.open_files, before.mapped_blobs));
    assert!(after.memory_kb <= before.memory_kb + MEMORY_SLACK_KB);
}

/// Publishes a snapshot for each round while the clients ask, and gives the number of calls.
fn under_load(shop: &Shop, replica: &Replica, rounds: std::ops::RangeInclusive<usize>) -> usize {
    let questions = [
        ("find_observer", observers_question()),
        ("search", json!({ "query": "reward customers for their orders" })),
        ("grep", json!({ "pattern": "function \\w+Product" })),
        ("read", json!({ "path": EVENTS })),
        ("find_class", json!({ "className": "TotalsCalculator" })),
        ("module_structure", json!({ "moduleName": "Teahouse_Loyalty" })),
        ("batch", json!({ "queries": [{ "tool": "magento_stats" }] })),
    ];
    let (ended, calls) = (AtomicBool::new(false), AtomicUsize::new(0));
    let mut connections = Vec::from_iter((0..=CLIENTS).map(|_| replica.connect()));
    let mut own = connections.pop().unwrap();
    thread::scope(|scope| {
        for (number, mut connection) in connections.into_iter().enumerate() {
            let questions = questions.iter().cycle().skip(number);
            let questions = questions.take_while(|_| !ended.load(Ordering::Relaxed));
            let calls = &calls;
            scope.spawn(move || {
                for (tool, arguments) in questions {
                    connection.call(tool, arguments);
                    calls.fetch_add(1, Ordering::Relaxed);
                    thread::sleep(Duration::from_millis(50));
                }
            });
        }
        let swaps = scope.spawn(move || {
            for round in rounds {
                let (old, new) = (format!("round_{}", round - 1), format!("round_{round}"));
                shop.edit(EVENTS, &old, &new).run(&["index"]).succeeds();
                eventually(|| own.call("find_observer", &observers_question()).contains(&new));
                thread::sleep(TIME_PER_SWAP);
            }
        });
        let swaps = swaps.join();
        ended.store(true, Ordering::Relaxed);
        swaps.unwrap();
    });
    calls.into_inner()
}

fn usage_at_rest(replica: &Replica) -> Usage {
    // Idle threads of the runtime end after ten seconds.
    thread::sleep(Duration::from_secs(12));
    let process = format!("/proc/{}", replica.process.id());
    let read = |name| fs::read_to_string(format!("{process}/{name}")).unwrap();
    let status = read("status");
    let memory = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    // The server opens the manifest five times a second, which one count may catch.
    let count = |_| fs::read_dir(format!("{process}/fd")).unwrap().count();
    Usage {
        open_files: (0..20).map(count).min().unwrap(),
        mapped_blobs: read("maps").matches("/blobs/").count(),
        memory_kb: memory.trim_end_matches("kB").trim().parse().unwrap(),
    }
}
