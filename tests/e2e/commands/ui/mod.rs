//! `magesnap ui`.

mod access;
mod browser;
mod crawl;
mod pages;
mod search;

use regex::Regex;

use crate::support::connection::Connection;
use crate::support::running::Running;
use crate::support::{Shop, config, fixture};

const MARKUP: &str =
    r#"<img src=x onerror="document.title='run'"><script>document.title='run'</script>"#;

struct Site {
    address: String,
    token: String,
    _process: Running,
    _shop: Shop,
}

/// The fixture with a module that has markup in several kinds of text, and a slip in a class name.
fn next_release() -> Shop {
    let shop = Shop::new();
    let escaped = MARKUP.replace('<', "&lt;").replace('"', "&quot;");
    let event = format!(
        r#"<event name="tins_sold"><observer name="{escaped}" instance="Teahouse\Tins\Tin"/></event>"#
    );
    let class = format!(
        "<?php\nnamespace Teahouse\\Tins;\n/** A tin {MARKUP} */\nclass Tin {{\n\
         public function afterCalculate($subject, $total) {{ return $total; }}\n}}\n"
    );
    let plugin = r#"<type name="Kettle\Checkout\Model\TotalsCalculator">
        <plugin name="tin_deposit" type="Teahouse\Tins\Tin"/></type>"#;
    let off = r#"<type name="Kettle\Shipping\Api\CarrierInterface">
        <plugin name="free_shipping" disabled="true"/></type>"#;
    let slip = r#"<preference for="Kettle\Shipping\Api\CarrierInterface"
        type="Kettle\Shipping\Model\Carrier\FlatRtae"/>"#;
    let table = r#"<schema xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
        <table name="tea_tin"><column xsi:type="int" name="id"/></table>
        <table name="tea_lid"><column xsi:type="int" name="id"/></table></schema>"#;
    let grid = r#"<listing><columns name="columns"><column name="weight" class="Teahouse\Tins\Tin">
        <settings><label>Net weight</label></settings></column></columns></listing>"#;
    let tins = r#"<page><body><referenceContainer name="content"><uiComponent name="tin_listing"/>
        </referenceContainer></body></page>"#;
    let long = format!("<?php\n{}", format!("// {}\n", "tea".repeat(40)).repeat(200));
    let files = [
        ("Tin.php", &*class),
        ("Long.php", &long),
        ("etc/events.xml", &config(&event)),
        ("etc/frontend/di.xml", &config(plugin)),
        ("etc/crontab/di.xml", &config(slip)),
        ("etc/graphql/di.xml", &config(off)),
        ("etc/db_schema.xml", table),
        ("view/frontend/ui_component/tin_listing.xml", grid),
        ("view/frontend/layout/tin_index_index.xml", tins),
    ];
    let layout = r#"<page><body><referenceBlock name="cart.summary"
        template="Teahouse_Loyalty::hint.phtml"/></body></page>"#;
    let theme = "app/design/frontend/Teahouse/green";
    shop.write(&format!("{theme}/Kettle_Checkout/layout/checkout_cart_index.xml"), layout);
    shop.add_module("Teahouse_Tins", &files).index();
    shop
}

impl Site {
    /// Serves the fixture as `live`, and its next release as `next`.
    fn start() -> Self {
        let shop = next_release();
        let mounts = [("live", &fixture().shop), ("next", &shop)]
            .map(|(name, shop)| format!("{name}={}", shop.snapshot.display()));
        Self::serving(shop, &mounts)
    }

    fn serving(shop: Shop, mounts: &[String]) -> Self {
        let process =
            Running::start(shop.command("magesnap").args(["ui", "--port", "0"]).args(mounts));
        let link = process.says("Open http://127.0.0.1:");
        let address = link.split('/').nth(2).unwrap().to_owned();
        let token = link.split_once("/?token=").unwrap().1.to_owned();
        Self { address, token, _process: process, _shop: shop }
    }

    /// The HTML of a page that exists.
    #[track_caller]
    fn page(&self, path: &str) -> String {
        let (status, _, body) = self.request(&format!("GET {path}"), "localhost");
        assert_eq!(status, 200, "{path}: {}", words(&body));
        body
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

/// What a reader sees of the page's own content.
fn words(html: &str) -> String {
    let content = html.split_once("<main").map_or(html, |it| it.1);
    Regex::new("<[^>]*>").unwrap().replace_all(content, "").into_owned()
}
