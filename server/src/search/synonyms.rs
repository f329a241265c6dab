//! The words that merchants use, beside those that Magento's code uses for the same things.

use std::sync::LazyLock;

use magesnap_models::Term;

/// Two words stand for the same two next to each other in a query.
const GROUPS: &[&[&str]] = &[
    &["cart", "quote", "basket"],
    &["admin", "administrator", "adminhtml", "backend"],
    &["storefront", "frontend"],
    &["plugin", "interceptor"],
    &["observer", "listener", "event"],
    &["refund", "creditmemo"],
    &["discount", "coupon", "promotion", "salesrule"],
    &["stock", "inventory", "salable"],
    &["quantity", "qty"],
    &["shipping", "delivery", "carrier"],
    &["customer", "shopper", "buyer"],
    &["grid", "listing"],
    &["setting", "config", "configuration"],
    &["permission", "acl"],
    &["api", "webapi", "rest", "endpoint"],
    &["cron", "crontab", "schedule"],
    &["database", "db"],
    &["email", "mail"],
    &["image", "media", "picture"],
    &["javascript", "js"],
    &["translation", "i18n", "locale"],
    &["reindex", "indexer"],
    &["login", "signin", "authenticate"],
    &["postcode", "zip"],
    &["dob", "birth"],
    &["region", "province"],
    &["warehouse", "source"],
    &["wysiwyg", "editor", "tinymce"],
    &["multishipping", "multiple addresses"],
    &["csp", "security policy"],
    &["salesrule", "cart price", "cart rule"],
    &["fpt", "weee", "fixed product"],
    &["msi", "inventory"],
    &["fpc", "pagecache"],
    &["queue", "consumer", "amqp"],
];

/// The words of each group that `term` is in, its own among them.
pub fn for_term(term: Term) -> impl Iterator<Item = &'static str> {
    static TERMS: LazyLock<Vec<Vec<Term>>> = LazyLock::new(|| {
        GROUPS.iter().map(|group| group.iter().map(|word| Term::word(word)).collect()).collect()
    });
    let groups = GROUPS.iter().zip(&*TERMS).filter(move |(_, terms)| terms.contains(&term));
    groups.flat_map(|(words, _)| words.iter().copied())
}
