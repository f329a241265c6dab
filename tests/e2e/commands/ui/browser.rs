//! The page in Chromium.

use super::{MARKUP, Site};
use crate::support::assert_holds;
use crate::support::browser::{Browser, ENTER, TAB};
use crate::support::running::eventually;

fn arrives(browser: &Browser, part: &str) {
    eventually(|| {
        let state = browser.value("document.readyState + location.href");
        state.split_once("complete").is_some_and(|(_, url)| url.contains(part))
    });
}

fn text_of(browser: &Browser, selector: &str) -> String {
    browser.value(&format!("document.querySelector('{selector}').innerText"))
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn the_keyboard_leads_from_a_typo_to_a_line_of_source() {
    let (site, browser) = (Site::start(), Browser::start());
    browser.open(&site.url("/"));
    browser.press(&format!("{TAB}{TAB}{TAB}FlatRtae{ENTER}"));
    arrives(&browser, "/search");
    browser.follow(r"Carrier\FlatRate");
    arrives(&browser, "/class/");
    assert_holds(&text_of(&browser, ".around"), &["free_shipping", "collectRates()"]);
    browser.follow("line 17");
    arrives(&browser, "#L17");
    assert_holds(&text_of(&browser, ":target"), &["function aroundCollectRates"]);

    let backgrounds = ["light", "dark"].map(|scheme| {
        browser.prefer(scheme);
        browser.value("getComputedStyle(document.body).backgroundColor")
    });
    assert_eq!(backgrounds, ["rgb(247, 246, 243)", "rgb(21, 22, 24)"]);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn the_switch_shows_the_same_page_of_the_other_snapshot() {
    let (site, browser) = (Site::start(), Browser::start());
    browser.open(&site.url("/class/TotalsCalculator"));
    assert_eq!(text_of(&browser, ".switch [aria-current]"), "live");
    assert_holds(&text_of(&browser, "#plugins"), &["No plugin runs"]);
    browser.follow("next");
    arrives(&browser, "snapshot=next");
    assert_eq!(text_of(&browser, ".switch [aria-current]"), "next");
    assert_holds(&text_of(&browser, "#plugins"), &["tin_deposit"]);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn on_a_phone_a_linked_line_is_in_view_and_nothing_scrolls_sideways() {
    let (site, browser) = (Site::start(), Browser::start());
    browser.resize(390, 700);
    let file = "/file/app/code/Teahouse/Tins/Long.php?snapshot=next";
    browser.open(&format!("{}#L100", site.url(file)));
    let uncovered = "(line => line.contains(document.elementFromPoint(100, \
                     line.getBoundingClientRect().top + 2)))(document.querySelector(':target'))";
    assert_eq!(browser.value(uncovered), "true");
    let pages = ["", "layout/checkout_cart_index", "route/checkout/cart/add", "class/Cart", "diff"];
    for path in pages.map(|it| format!("/{it}?snapshot=next")).iter().chain([&file.to_owned()]) {
        browser.open(&site.url(path));
        assert_eq!(browser.value("document.documentElement.scrollWidth"), "390", "{path}");
    }
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn markup_in_the_shop_stays_text() {
    let (site, browser) = (Site::start(), Browser::start());
    let pages = [
        "/file/app/code/Teahouse/Tins/Tin.php?",
        "/event/tins_sold?",
        "/search?q=a+tin&",
        "/class/Tin?",
        "/diff?",
    ];
    for path in pages {
        browser.open(&site.url(&format!("{path}snapshot=next")));
        assert_holds(&browser.value("document.body.innerText"), &[MARKUP]);
        assert_eq!(browser.value("document.querySelectorAll('img, script').length"), "0", "{path}");
        assert_holds(&browser.value("document.title"), &["magesnap"]);
    }
}
