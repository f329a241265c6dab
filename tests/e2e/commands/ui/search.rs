//! From what was typed to a page.

use super::{Site, words};
use crate::support::assert_holds;

#[test]
fn a_name_in_any_spelling_gives_its_page() {
    let site = Site::start();
    for (query, title) in [
        ("POST+/V1/carts/mine/order", "POST /V1/carts/mine/order"),
        ("https://shop.test/rest/de/V1/carts/mine/order", "POST /V1/carts/mine/order"),
        ("https://shop.test/checkout/cart/add/product/7", "checkout/cart/add"),
        ("Cart::addProduct", "addProduct()"),
        ("Teahouse_Loyalty", "Teahouse_Loyalty"),
        ("cart.summary", "cart.summary"),
    ] {
        let page = site.page(&format!("/search?q={query}")).replace("<wbr>", "");
        assert_holds(&page, &[&format!("<h1>{title}</h1>")]);
    }
}

#[test]
fn a_typo_gives_near_names_as_links() {
    let site = Site::start();
    for (query, path) in [
        ("tins_sodl", "/event/tins_sold"),
        ("TotalsCalculater", "/class/Kettle%5CCheckout%5CModel%5CTotalsCalculator"),
        ("Cart::addProdcut", "/method/Kettle%5CCheckout%5CModel%5CCart::addProduct"),
        ("checkout_cart_indx", "/layout/checkout_cart_index"),
        ("cart.sumary", "/block/cart.summary"),
    ] {
        let page = site.page(&format!("/search?q={query}&snapshot=next"));
        let near = page.split_once(r#"id="did-you-mean""#).expect(query).1;
        assert_holds(near.split_once("</ul>").unwrap().0, &[&format!(r#"href="{path}?"#)]);
    }
    let (status, _, page) = site.request("GET /class/TotalsCalculater", "localhost");
    assert_eq!(status, 404);
    assert_holds(&page, &["Did you mean", r#"Model%5CTotalsCalculator?snapshot=live""#]);
}

#[test]
fn a_question_gives_one_list_with_namespaces() {
    let page = words(&Site::start().page("/search?q=where+are+loyalty+points+awarded"));
    assert_eq!(
        page.matches(r"Teahouse\Loyalty\Observer\AwardPoints observer").count(),
        1,
        "{page}"
    );
}

#[test]
fn no_question_gives_a_blank_page() {
    let site = Site::start();
    for path in ["/search?q=", "/search?q=%3F%3F%3F", "/tool/grep?pattern=(", "/findings?path=x"] {
        assert_holds(&site.page(path), &[r#"class="notice""#]);
    }
    assert_holds(&words(&site.page("/tool/grep?pattern=")), &["Fill in pattern"]);
}
