//! `magesnap ui`.

use std::collections::BTreeSet;

use regex::Regex;

use crate::support::browser::{Browser, ENTER, TAB};
use crate::support::connection::Connection;
use crate::support::running::{Running, eventually};
use crate::support::{Shop, assert_holds, config, fixture};

const MARKUP: &str =
    r#"<img src=x onerror="document.title='run'"><script>document.title='run'</script>"#;

struct Site {
    address: String,
    token: String,
    _process: Running,
    _shop: Shop,
}

impl Site {
    /// Serves the fixture as `live`, and as `next` with markup in several kinds of text.
    fn start() -> Self {
        let shop = Shop::new();
        let escaped = MARKUP.replace('<', "&lt;").replace('"', "&quot;");
        let event = format!(
            r#"<event name="tins_sold"><observer name="{escaped}" instance="Teahouse\Tins\Tin"/></event>"#
        );
        let class =
            format!("<?php\nnamespace Teahouse\\Tins;\n/** A tin {MARKUP} */\nclass Tin {{}}\n");
        let table = r#"<schema xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><table name="tea_tin"><column xsi:type="int" name="id"/></table></schema>"#;
        let files = [
            ("Tin.php", &*class),
            ("etc/events.xml", &config(&event)),
            ("etc/db_schema.xml", table),
        ];
        shop.add_module("Teahouse_Tins", &files).index();
        let mounts = [("live", &fixture().shop), ("next", &shop)]
            .map(|(name, shop)| format!("{name}={}", shop.snapshot.display()));
        let process =
            Running::start(shop.command("magesnap").args(["ui", "--port", "0"]).args(mounts));
        let link = process.says("Open http://127.0.0.1:");
        let address = link.split('/').nth(2).unwrap().to_owned();
        let token = link.split_once("/?token=").unwrap().1.to_owned();
        Self { address, token, _process: process, _shop: shop }
    }

    fn request(&self, line: &str, host: &str) -> (u16, String, String) {
        self.request_with(line, &format!("Host: {host}\r\nAuthorization: Bearer {}", self.token))
    }

    fn request_with(&self, line: &str, headers: &str) -> (u16, String, String) {
        let mut connection = Connection::to(&self.address);
        connection.send(&format!("{line} HTTP/1.1\r\n{headers}\r\nContent-Length: 0\r\n\r\n"));
        connection.receive()
    }

    fn url(&self, path: &str) -> String {
        let separator = if path.contains('?') { '&' } else { '?' };
        format!("http://{}{path}{separator}token={}", self.address, self.token)
    }
}

#[test]
fn every_link_leads_to_a_page() {
    let site = Site::start();
    let link = Regex::new(r##"href="(/[^"#]*)"##).unwrap();
    let starts = ["/?", "/diff?", "/search?q=checkout/cart/add&", "/search?q=checkout_cart_index&"];
    let (mut pending, mut seen) =
        (starts.map(|it| format!("{it}snapshot=next")).to_vec(), BTreeSet::new());
    while let Some(path) = pending.pop() {
        // The variants of a page for an area or for the first snapshot lead nowhere new.
        if path.contains("area=") || path.ends_with("snapshot=live") || !seen.insert(path.clone()) {
            continue;
        }
        let (status, head, body) = site.request(&format!("GET {path}"), "localhost");
        assert_eq!(status, 200, "{path}: {body}");
        assert_holds(&head, &["content-security-policy: default-src 'none'"]);
        assert!(!body.contains("<script") && !body.contains("<img"), "{path}");
        pending.extend(link.captures_iter(&body).map(|found| found[1].replace("&amp;", "&")));
    }
    for kind in ["class", "module", "event", "table", "route", "layout", "file", "tool"] {
        assert!(seen.iter().any(|path| path.starts_with(&format!("/{kind}/"))), "no {kind} page");
    }
}

#[test]
fn only_the_link_lets_a_browser_in() {
    let site = Site::start();
    let get = |path: &str, cookie: &str| {
        site.request_with(&format!("GET {path}"), &format!("Host: localhost\r\nCookie: {cookie}"))
    };
    let name = format!("magesnap-{}", site.address.rsplit(':').next().unwrap());
    for path in ["/", "/file/app/etc/di.xml", "/?token=", "/?token=0123456789abcdef"] {
        assert_eq!(get(path, &format!("{name}=wrong")).0, 401, "{path}");
    }
    let (status, head, _) = get(&format!("/search?token={}&q=tea", site.token), "");
    let cookie = format!("{name}={}", site.token);
    assert_eq!(status, 303);
    assert_holds(&head, &["location: /search?q=tea\r\n"]);
    assert_holds(&head, &[&format!("set-cookie: {cookie};"), "httponly"]);
    assert_eq!(get("/modules", &format!("other=1; {cookie}")).0, 200);
}

#[test]
fn among_several_snapshots_a_page_names_its_own() {
    let site = Site::start();
    for (query, name) in [("", "live"), ("?snapshot=next", "next")] {
        let body = site.request(&format!("GET /modules{query}"), "localhost").2;
        assert_holds(&body, &[&format!("Modules · {name} ·"), &format!(">{name}</span>")]);
    }
}

#[test]
fn it_only_reads_and_only_for_this_machine() {
    let site = Site::start();
    assert_eq!(site.request("GET /", "shop.example").0, 403);
    assert_eq!(site.request("POST /", "localhost").0, 405);
    assert_eq!(site.request("GET /file/../../etc/passwd", "localhost").0, 404);
    let (status, _, body) = site.request("GET /class/TotalsCalculater", "localhost");
    assert_eq!(status, 404);
    assert_holds(&body, &["Did you mean", "TotalsCalculator"]);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn the_keyboard_leads_from_a_search_to_a_line_of_source() {
    let (site, browser) = (Site::start(), Browser::start());
    let arrives = |part: &str| {
        eventually(|| {
            browser
                .value("document.readyState + location.href")
                .split_once("complete")
                .is_some_and(|(_, url)| url.contains(part))
        })
    };
    browser.open(&site.url("/"));
    browser.press(&format!(r"{TAB}{TAB}{TAB}Kettle\Shipping\Model\Carrier\FlatRate{ENTER}"));
    arrives("/search");
    browser.follow("Open the page of this class");
    arrives("/class/");
    assert_holds(
        &browser.value("document.querySelector('.around').innerText"),
        &["free_shipping", "collectRates()"],
    );
    browser.follow("line 17");
    arrives("#L17");
    assert_holds(
        &browser.value("document.querySelector(':target').innerText"),
        &["function aroundCollectRates"],
    );

    let backgrounds = ["light", "dark"].map(|scheme| {
        browser.prefer(scheme);
        browser.value("getComputedStyle(document.body).backgroundColor")
    });
    assert_eq!(backgrounds, ["rgb(247, 246, 243)", "rgb(21, 22, 24)"]);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn markup_in_the_shop_stays_text() {
    let (site, browser) = (Site::start(), Browser::start());
    let pages = [
        "/file/app/code/Teahouse/Tins/Tin.php?",
        "/event/tins_sold?",
        "/search?q=tins_sold&",
        "/diff?",
    ];
    for path in pages {
        browser.open(&site.url(&format!("{path}snapshot=next")));
        assert_holds(&browser.value("document.body.innerText"), &[MARKUP]);
        assert_eq!(browser.value("document.querySelectorAll('img, script').length"), "0", "{path}");
        assert_holds(&browser.value("document.title"), &["magesnap"]);
    }
}
