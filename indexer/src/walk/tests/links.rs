//! The walk over symbolic links.

use super::*;

fn link(shop: &Shop, path: &str, target: &str) {
    let path = shop.0.path().join("shop").join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(target, path).unwrap();
}

#[test]
fn a_linked_package_is_indexed_once_under_its_link() {
    for (source, is_own) in [("packages/tax", true), ("../elsewhere/tax", false)] {
        let shop = Shop::new();
        shop.module(source, "Acme_Tax", &[]);
        link(&shop, &format!("{source}/etc/copy.xml"), "module.xml");
        link(&shop, "vendor/acme/tax", &format!("../../{source}"));
        link(&shop, "shortcut", source);
        let tree = shop.walk();
        let tax = tree.components.named("Acme_Tax").unwrap();
        assert_eq!((tax.path.as_str(), tax.own), ("vendor/acme/tax", is_own));
        assert_eq!(tree.files.len(), 5);
        assert!(has(&tree, "vendor/acme/tax/etc/copy.xml"));
    }
}

#[test]
fn other_links_bring_in_nothing_new() {
    let shop = Shop::new();
    for path in ["app/etc/env.php", "app/etc/config.php", "../private/notes.php"] {
        shop.write(path, "<?php return [];");
    }
    let cases = [
        ("settings.php", "app/etc/env.php", "settings.php", "not indexed"),
        ("unmasked.php", "app/etc/config.php", "unmasked.php", "not indexed"),
        ("borrowed.php", "../private/notes.php", "borrowed.php", "outside"),
        ("app/code/private", "../../../private", "app/code/private/", "no package"),
        ("itself.php", "itself.php", "itself.php", "nowhere"),
        ("app/up", "..", "app/up/", "holds it"),
    ];
    cases.iter().for_each(|(path, target, ..)| link(&shop, path, target));
    link(&shop, "settings", "app/etc");
    let tree = shop.walk();
    for (_, _, listed, why) in cases {
        assert!(reason(&tree, listed).contains(why), "{listed}");
    }
    assert_eq!(tree.files.len(), 3);
}

#[test]
fn a_shared_config_php_and_a_linked_area_are_read() {
    let shop = Shop::new();
    shop.write("../shared/config.php", "<?php return ['modules' => ['Acme_Cart' => 0]];");
    link(&shop, "app/etc/config.php", "../../../shared/config.php");
    shop.write(&format!("{CART}/etc/webapi_rest/di.xml"), "");
    link(&shop, &format!("{CART}/etc/webapi_soap"), "webapi_rest");
    let tree = shop.walk();
    assert!(has(&tree, "app/etc/config.php") && enabled(&tree).is_empty());
    assert!(has(&tree, &format!("{CART}/etc/webapi_soap/di.xml")));
}

#[test]
fn a_name_that_cannot_be_cited_is_listed() {
    let shop = Shop::new();
    shop.write("two\nlines.php", "");
    assert!(reason(&shop.walk(), "two\u{fffd}lines.php").contains("not printable"));
}
