//! Random plugins on a small hierarchy, against a plain simulation of Magento's interceptor.

use std::collections::BTreeMap;
use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::sketch::serve;
use crate::wiring::di::chain;

/// Each type's name, its declaration, and the types that it inherits plugins from, in that order.
const TYPES: [(&str, &str, &[usize]); 4] = [
    ("First", "interface First#", &[]),
    ("Second", "interface Second#", &[]),
    ("Base", "class Base# implements First#", &[0]),
    ("Heir", "class Heir# extends Base# implements Second#", &[2, 1]),
];
const KINDS: [&str; 3] = ["before", "around", "after"];
const AREAS: [(&str, &str); 2] = [("global", "etc"), ("frontend", "etc/frontend")];

/// The attributes of a `<plugin>`. Bit `n` of `class` says whether it has a method of `KINDS[n]`.
#[derive(Debug, Clone, Copy, Default)]
struct Plugin {
    class: Option<u8>,
    sort_order: Option<i8>,
    disabled: Option<bool>,
}

/// By area, module, type and name, which is also the order in which Magento reads them.
type World = BTreeMap<(usize, usize, usize, u8), Plugin>;
type Plugins = Vec<(u8, Plugin)>;

fn world() -> impl Strategy<Value = World> {
    let class = prop::option::weighted(0.8, 1..8_u8);
    let attributes =
        (class, prop::option::of(-1..3_i8), prop::option::weighted(0.2, any::<bool>()));
    let plugin =
        attributes.prop_map(|(class, sort_order, disabled)| Plugin { class, sort_order, disabled });
    prop::collection::btree_map((0..2_usize, 0..2_usize, 0..4_usize, 0..6_u8), plugin, 1..14)
}

fn lay_over(list: &mut Plugins, later: Plugins) {
    for (name, new) in later {
        match list.iter_mut().find(|(known, _)| *known == name) {
            Some((_, old)) => {
                old.class = new.class.or(old.class);
                old.sort_order = new.sort_order.or(old.sort_order);
                old.disabled = new.disabled.or(old.disabled);
            }
            None => list.push((name, new)),
        }
    }
}

fn plugins(world: &World, area: usize, target: usize) -> Plugins {
    let mut own = Plugins::new();
    for scope in 0..=area {
        let mut merged = Plugins::new();
        let declared = world.iter().filter(|(key, _)| (key.0, key.2) == (scope, target));
        lay_over(&mut merged, declared.map(|(key, plugin)| (key.3, *plugin)).collect());
        merged.iter_mut().for_each(|(_, plugin)| plugin.sort_order = plugin.sort_order.or(Some(0)));
        lay_over(&mut own, merged);
    }
    let mut list = Plugins::new();
    TYPES[target].2.iter().for_each(|&above| lay_over(&mut list, plugins(world, area, above)));
    lay_over(&mut list, own);
    list.retain(|(_, plugin)| plugin.class.is_some());
    list.sort_by_key(|(_, plugin)| plugin.sort_order);
    list
}

/// Runs the plugins up to the first that has an `around`, which calls this for the rest.
fn call(plugins: &[(u8, Plugin)], entered: &mut Vec<String>) {
    let has = |plugin: &Plugin, kind: usize| plugin.class.unwrap() >> kind & 1 == 1;
    let around = plugins.iter().position(|(_, plugin)| has(plugin, 1));
    let (level, rest) = plugins.split_at(around.map_or(plugins.len(), |at| at + 1));
    for (kind, word) in KINDS.iter().enumerate() {
        let running = level.iter().filter(|(_, plugin)| has(plugin, kind));
        entered.extend(running.map(|(name, _)| format!("{word} p{name}")));
        if kind == 1 && around.is_some() {
            call(rest, entered);
        }
    }
}

fn sketch(worlds: &[World]) -> String {
    let mut text = String::new();
    for class in 1..8 {
        let kinds = KINDS.iter().enumerate().filter(|(kind, _)| class >> kind & 1 == 1);
        let methods: String = kinds
            .map(|(_, kind)| format!("function {kind}Run($it, $next) {{ $next(); }} "))
            .collect();
        writeln!(text, "--- Lab_M0/Plugin{class}.php\nclass Plugin{class} {{ {methods}}}").unwrap();
    }
    let mut files: BTreeMap<(usize, usize), BTreeMap<String, String>> = BTreeMap::new();
    for (number, world) in worlds.iter().enumerate() {
        for (name, header, above) in TYPES {
            let header = header.replace('#', &number.to_string());
            let body = if above.is_empty() { ";" } else { " {}" };
            writeln!(text, "--- Lab_M0/{name}{number}.php\n{header} {{ function run(){body} }}")
                .unwrap();
        }
        for (&(area, module, target, name), plugin) in world {
            let attributes = [
                plugin.class.map(|class| format!(r#" type="Lab\M0\Plugin{class}""#)),
                plugin.sort_order.map(|order| format!(r#" sortOrder="{order}""#)),
                plugin.disabled.map(|disabled| format!(r#" disabled="{disabled}""#)),
            ];
            let attributes: String = attributes.into_iter().flatten().collect();
            let types = files.entry((module, area)).or_default();
            let plugins = types.entry(format!("{}{number}", TYPES[target].0)).or_default();
            write!(plugins, r#"<plugin name="p{name}"{attributes}/>"#).unwrap();
        }
    }
    for ((module, area), types) in files {
        writeln!(text, "--- Lab_M{module}/{}/di.xml", AREAS[area].1).unwrap();
        for (name, plugins) in types {
            writeln!(text, r#"<type name="Lab\M0\{name}">{plugins}</type>"#).unwrap();
        }
    }
    text
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, max_shrink_iters: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn plugins_run_in_the_order_of_the_interceptor(worlds in prop::collection::vec(world(), 20..40)) {
        let server = serve(&sketch(&worlds));
        for (number, world) in worlds.iter().enumerate() {
            for (area, target) in [(0, 2), (0, 3), (1, 0), (1, 3)] {
                let (mut running, mut entered) = (plugins(world, area, target), Vec::new());
                running.retain(|(_, plugin)| plugin.disabled != Some(true));
                call(&running, &mut entered);
                let class = format!(r"Lab\M0\{}{number}", TYPES[target].0);
                prop_assert_eq!(chain(&server, &class, "run", AREAS[area].0), entered, "{} in {:?}", class, world);
            }
        }
    }
}
