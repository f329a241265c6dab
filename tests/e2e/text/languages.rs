//! A repository without Magento, in the languages that have a grammar.

use serde_json::json;

use crate::support::sketch::draw;
use crate::support::{Server, Shop, assert_holds};

/// Each file's documented function, with its lines and the first sentence of its comment.
const FUNCTIONS: [(&str, &str, &str, &str); 10] = [
    ("src/cart.ts", "Cart::add", "6", "Adds a line to the basket."),
    ("src/cart.ts", "round", "10", "Rounds a price to whole cents."),
    ("src/Badge.tsx", "Badge", "2-4", "Shows how many lines the basket has."),
    ("src/Menu.vue", "close", "6", "Folds the menu away."),
    ("sync/stock.py", "Stock::pull", "3-4", "Fetches the quantities from the warehouse."),
    ("sync/order.go", "Order::Ship", "6", "Ship hands the parcel to the carrier."),
    ("erp/Invoice.java", "Invoice::book", "4", "Books the amount in the ledger."),
    ("erp/Refund.cs", "Refund::Pay", "4", "Pays the money back."),
    ("erp/coupon.rb", "Coupon::redeem", "3-4", "Marks the voucher as spent."),
    ("erp/tax.rs", "Tax::rate", "5", "Looks up the rate of a country."),
];

fn repository() -> Server {
    let shop = Shop::empty();
    draw(&shop, include_str!("languages.txt"));
    shop.serve()
}

#[test]
fn a_function_is_found_by_its_comment_and_read_by_its_name() {
    let server = repository();
    for (path, symbol, lines, comment) in FUNCTIONS {
        let hit = &server.json("search", json!({ "query": comment }))["results"][0];
        let (start, end) = lines.split_once('-').unwrap_or((lines, lines));
        assert_eq!((hit["path"].as_str(), hit["symbol"].as_str()), (Some(path), Some(symbol)));
        assert_eq!([&hit["start_line"], &hit["end_line"]].map(ToString::to_string), [start, end]);
        assert_holds(&server.text("read", json!({"path": path, "methodName": symbol})), &[comment]);
    }
    for name in ["Line", "Id", "LIMIT", "clear"] {
        assert_eq!(
            server.column("search", json!({"query": name, "path": "src/cart.ts"}), "symbol")[0]
                .rsplit("::")
                .next(),
            Some(name)
        );
    }
    assert_holds(&server.text("explain", json!({"name": "Order.Ship"})), &["sync/order.go"]);
    let first =
        server.column("read", json!({"path": "stock.py", "methodName": "Stock::pull"}), "text");
    assert_holds(&first.concat(), &["warehouse"]);
    server.error("read", json!({"path": "Menu.vue", "methodName": "wrong"}));
    assert_eq!(server.column("grep", json!({"pattern": "^package"}), "file"), ["sync/order.go"]);
}

#[test]
fn a_folder_above_a_shop_is_no_such_repository() {
    let shop = Shop::empty();
    shop.write("tools/deploy.py", "").write("tests/shop/app/code/A/B/registration.php", "<?php");
    shop.run(&["index", "--no-vectors"]).fails_naming("no Magento component");
}
