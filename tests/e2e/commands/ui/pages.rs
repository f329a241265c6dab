//! What each kind of page shows.

use super::{Site, words};
use crate::support::assert_holds;

#[test]
fn a_page_names_its_snapshot_and_offers_the_others() {
    let site = Site::start();
    for (query, name) in [("", "live"), ("?snapshot=next", "next")] {
        let current = format!(r#"<span aria-current="true">{name}</span>"#);
        assert_holds(&site.page(&format!("/modules{query}")), &[&format!("· {name} ·"), &current]);
    }
    let absent = r#"<a class="absent" href="/search?q=tea_tin&amp;snapshot=live""#;
    assert_holds(&site.page("/table/tea_tin?snapshot=next"), &[absent]);
}

#[test]
fn a_class_has_the_chains_of_every_area() {
    let site = Site::start();
    let page = |query| words(&site.page(&format!("/class/TotalsCalculator?snapshot=next{query}")));
    assert_holds(&page(""), &["calculate() frontend", "calculate()", "after", "tin_deposit"]);
    assert_holds(&page("&area=global"), &["No plugin runs in global"]);

    let page = words(&site.page("/class/FlatRate?snapshot=next"));
    let (elsewhere, off) = page.split_once("collectRates() graphql").unwrap();
    assert_holds(elsewhere, &["global and all other areas", "free_shipping"]);
    assert!(off.starts_with("collectRates()FlatRate.php"), "{off}");
}

#[test]
fn a_block_is_that_of_the_chosen_theme() {
    let site = Site::start();
    for (theme, drawn_from) in [
        ("Kettle/base", "module-checkout/view/frontend/templates/cart/summary.phtml"),
        ("Teahouse/green", "Loyalty/view/frontend/templates/hint.phtml"),
    ] {
        let kept = format!("theme={theme}&snapshot=next");
        let block = format!("/block/cart.summary?handle=checkout_cart_index&{kept}");
        let layout = site.page(&format!("/layout/checkout_cart_index?{kept}"));
        assert_holds(&layout, &[&format!(r#""true">{theme}<"#), &block.replace('&', "&amp;")]);
        assert_holds(&words(&site.page(&block)), &["Drawn from", drawn_from, "Declared on"]);
    }
}

#[test]
fn an_event_goes_from_its_dispatch_down_to_its_observers() {
    let page = words(&Site::start().page("/event/checkout_order_placed"));
    assert_holds(&page, &["Dispatched by", "OrderManagement::place", "Observed by", "AwardPoints"]);
}

#[test]
fn the_boxes_of_a_flow_and_the_matches_of_grep_lead_to_their_lines() {
    let site = Site::start();
    let controller = "/file/vendor/kettle/module-checkout/Controller/Cart/Add.php?snapshot=live#L";
    let flow = site.page("/route/checkout/cart/add");
    assert_holds(&flow, &[r#"class="flow""#, "Model%5CCart::addProduct?", controller]);
    let matches = site.page("/tool/grep?pattern=function+aroundCollectRates&context=0");
    assert_holds(&matches, &["Plugin/FreeShipping.php?snapshot=live#L17"]);
}

#[test]
fn the_numbered_places_of_a_tree_lead_to_their_lines() {
    let page = Site::start().page("/tool/find_layout?handle=checkout_cart_index");
    let row = page.split_once("cart.summary").unwrap().1.split_once("</p>").unwrap().0;
    assert_holds(row, &["layout/checkout_cart_index.xml?snapshot=live#L", ">#"]);
}

#[test]
fn a_grid_has_its_parts_and_their_classes() {
    let page = Site::start().page("/ui-component/tin_listing?snapshot=next");
    assert_holds(&page, &["Net weight", "/class/Teahouse%5CTins%5CTin?", "tin_listing.xml"]);
}

#[test]
fn names_in_source_are_links() {
    let page = Site::start().page("/file/app/code/Teahouse/Tins/etc/events.xml?snapshot=next");
    assert_holds(&page, &[r#"id="L"#, "/event/tins_sold?", "/class/Teahouse%5CTins%5CTin?"]);
}

#[test]
fn a_finding_has_its_line_and_its_fix() {
    let page = Site::start().page("/findings?rule=missing-class&snapshot=next");
    let parts = ["crontab/di.xml?snapshot=next#L", "<mark>", "Fix: ", "code gone", "code come"];
    assert_holds(&page, &parts);
    assert_holds(&words(&page), &["Fix: ", "FlatRtae", "FlatRate"]);
}

#[test]
fn a_comparison_counts_by_kind_and_filters() {
    let site = Site::start();
    let all = words(&site.page("/diff?old=live&new=next"));
    assert_holds(
        &all,
        &["live → next", "By kind", "table 2", "high 2 findings", "low 2 tables added"],
    );
    let tables = site.page("/diff?old=live&new=next&kind=table");
    assert_holds(&tables, &["2 changes in effect", "/table/tea_tin?snapshot=next"]);
    // What is gone is in the old snapshot.
    assert_holds(
        &site.page("/diff?old=next&new=live&kind=table"),
        &["/table/tea_tin?snapshot=next"],
    );
}

#[test]
fn the_start_tells_what_is_not_stock() {
    let page = words(&Site::start().page("/?snapshot=next"));
    let parts = ["3 Own modules", "Teahouse_Loyalty", "Teahouse/green", "FreeShipping", "FlatRtae"];
    assert_holds(&page, &parts);
}
