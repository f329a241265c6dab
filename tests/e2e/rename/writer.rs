//! A write that fails or is killed at each of its steps.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use magesnap_analysis::{Deadline, ModuleName, Symbol};
use magesnap_indexer::build::BuildOptions;
use magesnap_refactor::{Checkout, Error, Plan, begin, current, write, write_in_steps};

use crate::support::club::{self, Tree, tree};
use crate::support::{Shop, assert_holds};

const TITLE: &str = "rename Teahouse_Loyalty Oolong_Rewards";

fn shop() -> Shop {
    let shop = Shop::new();
    shop.write("app/design/frontend/Teahouse/green/Teahouse_Loyalty/templates/hint.phtml", "Tea");
    shop
}

/// It rewrites files inside and outside two folders, and moves those.
fn plan() -> Plan {
    let Shop { root, snapshot: output, .. } = &shop();
    let (base, threads, model, force, walk, php, flags, carry_over) = Default::default();
    let (root, output) = (root.clone(), output.clone());
    let options =
        &BuildOptions { root, output, base, threads, model, force, walk, php, flags, carry_over };
    let now = current(options, None).unwrap();
    let checkout =
        Checkout { options, shop: &now.shop(Deadline::never()), unsaved: &Default::default() };
    checkout
        .rename(&Symbol::Module(ModuleName::new("Teahouse_Loyalty")), "Oolong_Rewards")
        .unwrap()
        .plan
}

/// Nothing if the write was killed, which leaves it no chance to tidy up.
fn write_until(
    shop: &Shop,
    plan: &Plan,
    mut steps: usize,
    is_killed: bool,
) -> Option<Result<(), Error>> {
    let mut step = || match steps.checked_sub(1) {
        Some(left) => {
            steps = left;
            Ok(())
        }
        None if is_killed => resume_unwind(Box::new(())),
        None => Err(io::ErrorKind::StorageFull.into()),
    };
    catch_unwind(AssertUnwindSafe(|| write_in_steps(&shop.root, TITLE, plan, &mut step))).ok()
}

fn before_and_after(plan: &Plan) -> (Tree, Tree) {
    let shop = shop();
    let before = tree(&shop.root);
    write(&shop.root, TITLE, plan).unwrap();
    (before, tree(&shop.root))
}

#[test]
fn after_a_failure_at_any_step_the_change_is_absent_or_completed() {
    let plan = &plan();
    let (before, after) = &before_and_after(plan);
    for is_killed in [false, true] {
        let (mut absent, mut completed) = (0, 0);
        for steps in 0.. {
            let shop = shop();
            let outcome = write_until(&shop, plan, steps, is_killed);
            for (path, bytes) in tree(&shop.root) {
                let is_whole = before.values().chain(after.values()).any(|it| *it == bytes);
                assert!(is_whole || path.to_str().unwrap().contains(".magesnap-"), "{path:?}");
            }
            match outcome {
                Some(Ok(())) => break,
                Some(Err(Error::Interrupted(_))) | None => {}
                Some(Err(_)) => club::assert_same(&tree(&shop.root), before),
            }
            let is_half_made = begin(&shop.root, false).is_err();
            assert_eq!(begin(&shop.root, true).unwrap().is_some(), is_half_made);
            club::assert_same(&tree(&shop.root), if is_half_made { after } else { before });
            *(if is_half_made { &mut completed } else { &mut absent }) += 1;
        }
        assert!(absent > plan.files().len() && completed > 10, "{absent} and {completed}");
    }
}

#[test]
fn the_same_command_completes_an_interrupted_one() {
    let plan = &plan();
    let mut killed = (0..).map(|steps| {
        let shop = shop();
        assert!(write_until(&shop, plan, steps, true).is_none());
        shop
    });
    let shop = killed.find(|it| it.root.join("app/code/Oolong/Rewards").exists()).unwrap();
    let arguments = ["rename", "Teahouse_Loyalty", "Oolong_Rewards", "--write"];
    shop.run(&arguments[..3]).fails_naming("was interrupted");
    assert_holds(&shop.run(&arguments).succeeds().err, &["Completed", TITLE]);
    club::assert_same(&tree(&shop.root), &before_and_after(plan).1);
}

#[test]
fn a_file_that_changed_since_the_plan_stops_the_write() {
    let shop = shop();
    shop.edit("app/code/Teahouse/Loyalty/etc/di.xml", ">10<", ">15<");
    let before = tree(&shop.root);
    let refusal = write(&shop.root, TITLE, &plan()).unwrap_err().to_string();
    assert_holds(&refusal, &["etc/di.xml has changed since the plan"]);
    club::assert_same(&tree(&shop.root), &before);
}

#[test]
fn a_journal_that_came_with_a_checkout_moves_nothing_out_of_the_shop() {
    let shop = shop();
    let change = r#"{"title":"","rewrites":[],"moves":[["composer.json","../taken"]]}"#;
    shop.write(".magesnap-journal", format!("{change}\ncommit\n"));
    shop.run(&["rename", "loyalty.hint", "hint", "--write"]).fails_naming("outside the shop");
    assert!(!shop.beside("taken").exists());
}
