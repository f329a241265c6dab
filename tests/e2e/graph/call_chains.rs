//! `trace_call_chain` follows the edges that only Magento knows, and every walk ends.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::assert_holds;
use crate::support::sketch::serve;

const WIRED: &str = r#"
--- Lab_Tea/Bar.php
class Bar {
    /** @param Step[] $steps */
    public function __construct(private Brewer $brewer, private array $steps) {}
    public function serve($guest) {
        $this->brewer->brew();
        foreach ($this->steps as $step) { $step->run(); }
        (new Pot())->pour();
        if ($guest) { $guest->thank(); }
    }
}
--- Lab_Tea/Brewer.php
interface Brewer { public function brew(); }
--- Lab_Tea/Pot.php
class Pot implements Brewer { public function brew() { $this->pour(); } public function pour() {} }
--- Lab_Tea/Urn.php
class Urn implements Brewer { public function brew() { $this->drip(); } private function drip() {} }
--- Lab_Tea/Step.php
interface Step { public function run(); }
--- Lab_Tea/Stir.php
class Stir implements Step { public function run() {} }
--- Lab_Tea/Strain.php
class Strain implements Step { public function run() {} }
--- Lab_Tea/Unused.php
class Unused implements Step { public function run() {} }
--- Lab_Tea/Wrap.php
class Wrap {
    public function beforeBrew() {}
    public function aroundBrew($subject, callable $proceed) { return $proceed(); }
    public function afterBrew($subject, $result) {}
    public function afterPour($subject, $result) {}
}
--- Lab_Tea/Instant.php
class Instant { public function aroundBrew($subject, callable $proceed) { $this->mix(); } private function mix() {} }
--- Lab_Tea/etc/di.xml
<preference for="Lab\Tea\Brewer" type="Lab\Tea\Pot"/>
<type name="Lab\Tea\Pot"><plugin name="wrap" type="Lab\Tea\Wrap" sortOrder="2"/></type>
<virtualType name="SlowStir" type="Lab\Tea\Stir"/>
<type name="Lab\Tea\Bar"><arguments><argument name="steps" xsi:type="array">
    <item name="strain" xsi:type="object">Lab\Tea\Strain</item>
    <item name="stir" xsi:type="object">SlowStir</item>
</argument></arguments></type>
--- Lab_Tea/etc/adminhtml/di.xml
<preference for="Lab\Tea\Brewer" type="Lab\Tea\Urn"/>
--- Lab_Tea/etc/graphql/di.xml
<type name="Lab\Tea\Pot"><plugin name="instant" type="Lab\Tea\Instant" sortOrder="1"/></type>
"#;

/// Each node as its depth and its short name.
fn steps(answer: &Value) -> String {
    let step = |node: &Value| {
        let class = node["class"].as_str().map_or("", |it| it.rsplit('\\').next().unwrap());
        let name = node["method"].as_str().or(node["name"].as_str()).unwrap();
        format!("{}{class}.{name}", node["depth"])
    };
    answer["results"].as_array().unwrap().iter().map(step).join(" ")
}

#[test]
fn calls_follow_preferences_plugins_and_pools_of_the_area() {
    let server = serve(WIRED);
    let ask = |area: &str| json!({ "className": r"Tea\Bar", "methodName": "serve", "area": area });
    let rest = "1Strain.run 1Stir.run 1Pot.pour 1.thank";
    let cases = [
        (
            "global",
            "1Pot.brew 2Wrap.beforeBrew 2Wrap.aroundBrew 2Pot.pour 3Wrap.afterPour 2Wrap.afterBrew",
        ),
        ("adminhtml", "1Urn.brew 2Urn.drip"),
        ("graphql", "1Pot.brew 2Instant.aroundBrew 3Instant.mix"),
    ];
    for (area, brewing) in cases {
        assert_eq!(
            steps(&server.json("trace_call_chain", ask(area))),
            format!("0Bar.serve {brewing} {rest}"),
            "{area}"
        );
    }
    let text = server.text("trace_call_chain", ask("graphql"));
    assert_holds(
        &text,
        &["instant does not call $proceed", "not running: before wrap (inside instant)"],
    );
    let text = server.text("trace_call_chain", ask("global"));
    assert_holds(
        &text,
        &[
            "not running: instant (runs in graphql); differs in adminhtml",
            "* Stir::run [pool member 2/2; as SlowStir]",
            "? ?->thank",
        ],
    );
}

#[test]
fn profiling_and_store_lookups_are_left_out_unless_plugins_wrap_them() {
    let server = serve(
        r#"
--- vendor/magento/framework/Profiler.php
<?php namespace Magento\Framework;
class Profiler { public static function start() {} }
--- Lab_Tea/Stores.php
class Stores implements \Magento\Store\Model\StoreManagerInterface {
    public function getStore() { $this->resolve(); }
    public function getWebsite() { $this->resolve(); }
    public function reinitStores() {}
    private function resolve() {}
}
--- Lab_Tea/Bar.php
class Bar {
    public function __construct(private Stores $stores) {}
    public function open() {
        \Magento\Framework\Profiler::start('open');
        $this->stores->getStore();
        $this->stores->getWebsite();
        $this->stores->reinitStores();
    }
}
--- Lab_Tea/Wrap.php
class Wrap { public function afterGetWebsite($subject, $result) {} }
--- Lab_Tea/etc/di.xml
<type name="Lab\Tea\Stores"><plugin name="wrap" type="Lab\Tea\Wrap"/></type>"#,
    );
    let chain = |class, method| {
        steps(&server.json("trace_call_chain", json!({ "className": class, "methodName": method })))
    };
    let expected = "0Bar.open 1Stores.getWebsite 2Wrap.afterGetWebsite 1Stores.reinitStores";
    assert_eq!(chain("Bar", "open"), expected);
    assert_eq!(chain("Stores", "getStore"), "0Stores.getStore 1Stores.resolve");
}

#[test]
fn hubs_and_huge_depths_end_in_a_stated_cut() {
    let hub = (0..3000).map(|n| format!("$this->m{n}();")).join("\n");
    let links = (0..3000)
        .map(|n| format!("function m{n}() {{ $this->m{}(); $this->hub(); }}", (n + 1) % 3000))
        .join("\n");
    let server = serve(&format!(
        "--- Lab_Tea/Maze.php\nclass Maze {{ function hub() {{ {hub} }} {links} }}"
    ));
    let ask = |method| json!({ "className": "Maze", "methodName": method, "maxDepth": 4_000_000_000_u32 });
    let text = server.text("trace_call_chain", ask("hub"));
    assert_holds(&text, &["The walk stopped after 400 of the "]);
    assert!(text.chars().count() <= 10_000 && !text.contains("cut for length"), "{text}");
    assert_eq!(server.json("trace_call_chain", ask("m0"))["max_depth"], 24);
    let text = server.text("find_callers", json!({ "methodName": "Maze::hub" }));
    assert_holds(&text, &["has 3000 call sites", "more of 3000; pass offset="]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Whatever cycles a graph has, a walk finds just what is reachable, and callers are its inverse.
    #[test]
    fn walks_and_callers_agree_with_the_graph(edges in prop::collection::vec(prop::collection::btree_set(0..8usize, 0..3), 8)) {
        let class = |(from, called): (usize, &std::collections::BTreeSet<usize>)| {
            let parameters = called.iter().map(|to| format!("C{to} $c{to}")).join(", ");
            let calls = called.iter().map(|to| format!("$c{to}->go();")).join(" ");
            format!("--- Lab_Tea/C{from}.php\nclass C{from} {{ function go({parameters}) {{ {calls} }} }}")
        };
        let server = serve(&edges.iter().enumerate().map(class).join("\n"));
        let names = |numbers: Vec<usize>| numbers.into_iter().sorted().map(|n| format!(r"Lab\Tea\C{n}")).collect_vec();
        let (mut reached, mut next) = (vec![0], 0);
        while let Some(&from) = reached.get(next) {
            reached = reached.iter().chain(&edges[from]).copied().unique().collect();
            next += 1;
        }
        let asked = json!({ "className": "C0", "methodName": "go", "maxDepth": 9 });
        let walked = server.column("trace_call_chain", asked, "class").into_iter().sorted().dedup();
        prop_assert_eq!(walked.collect_vec(), names(reached));
        for to in 0..edges.len() {
            let callers = server.column("find_callers", json!({ "methodName": format!("C{to}::go") }), "class");
            prop_assert_eq!(callers, names(edges.iter().positions(|called| called.contains(&to)).collect()));
        }
    }
}
