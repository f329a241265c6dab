//! The walk on small trees.

#[cfg(unix)]
mod links;

use std::fs;
use std::path::Path;

use magesnap_format::records::file::{Area, FileKind};
use tempfile::TempDir;

use super::{Tree, WalkError, WalkOptions, walk};

const CART: &str = "app/code/Acme/Cart";

struct Shop(TempDir);

impl Shop {
    fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn new() -> Self {
        let shop = Self::empty();
        shop.module(CART, "Acme_Cart", &[]);
        shop
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join("shop").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn module(&self, folder: &str, name: &str, sequence: &[&str]) {
        let entries: String = sequence.iter().map(|it| format!("<module name='{it}'/>")).collect();
        self.register(folder, &format!("'{name}', __DIR__"));
        self.write(
            &format!("{folder}/etc/module.xml"),
            &format!(
                "<config><module name='{name}'><sequence>{entries}</sequence></module></config>"
            ),
        );
    }

    fn register(&self, folder: &str, arguments: &str) {
        let call = format!("<?php\nRegistrar::register(Registrar::MODULE, {arguments});");
        self.write(&format!("{folder}/registration.php"), &call);
    }

    fn walk_with(&self, options: &WalkOptions) -> Tree {
        walk(&self.0.path().join("shop"), options).unwrap()
    }

    fn walk(&self) -> Tree {
        self.walk_with(&WalkOptions::default())
    }
}

fn has(tree: &Tree, path: &str) -> bool {
    tree.files.iter().any(|file| file.path == path)
}

fn reason<'a>(tree: &'a Tree, path: &str) -> &'a str {
    tree.skipped.iter().find(|skipped| skipped.path == path).map_or("", |skipped| &skipped.reason)
}

fn enabled(tree: &Tree) -> Vec<&str> {
    tree.components.enabled_modules().map(|module| module.name.as_str()).collect()
}

fn rules(tree: &Tree) -> Vec<&str> {
    tree.findings.iter().map(|finding| finding.rule.as_str()).collect()
}

#[test]
fn a_missing_root_and_one_without_components_are_errors() {
    let shop = Shop::empty();
    let try_walk = |root: &Path| walk(root, &WalkOptions::default()).err().unwrap();
    assert!(matches!(try_walk(&shop.0.path().join("gone")), WalkError::Root { .. }));
    shop.module("Test/Integration/_files/Module", "Acme_Fixture", &[]);
    assert!(matches!(try_walk(shop.0.path()), WalkError::NoComponent { .. }));
}

#[test]
fn config_php_gives_state_and_order_in_any_syntax() {
    let shop = Shop::new();
    for name in ["Off", "New", "Tax"] {
        shop.module(&format!("app/code/Acme/{name}"), &format!("Acme_{name}"), &["Acme_Cart"]);
    }
    shop.write(
        "app/etc/config.php",
        "<?php return array(\"modules\" => array('Acme_Tax' => true, # 'Acme_New' => 1,
            'Acme_Gone' => 1, 'Acme_Off' => '0', 'Acme_Cart' => '1'));",
    );
    let tree = shop.walk();
    assert_eq!(enabled(&tree), ["Acme_Tax", "Acme_Cart"]);
    assert_eq!(
        rules(&tree),
        ["incomplete-shop", "module-not-in-config", "sequence-not-applied", "module-not-installed"]
    );
}

#[test]
fn without_config_php_magento_comes_first_and_sequence_decides() {
    let shop = Shop::new();
    shop.module("app/code/Acme/Audit", "Acme_Audit", &["Acme_Tax", "Absent_Module"]);
    shop.module("app/code/Acme/Tax", "Acme_Tax", &[]);
    shop.module("vendor/magento/module-store", "Magento_Store", &[]);
    let tree = shop.walk();
    assert_eq!(enabled(&tree), ["Magento_Store", "Acme_Tax", "Acme_Cart", "Acme_Audit"]);
    assert!(tree.components.order_is_assumed && tree.findings.is_empty());
}

#[test]
fn a_circular_sequence_is_one_finding() {
    let shop = Shop::new();
    shop.module("app/code/Acme/Egg", "Acme_Egg", &["Acme_Hen"]);
    shop.module("app/code/Acme/Hen", "Acme_Hen", &["Acme_Cart", "Acme_Egg"]);
    assert_eq!(rules(&shop.walk()), ["sequence-cycle"]);
}

#[test]
fn registrations_are_read_as_people_write_them() {
    for (script, arguments) in [
        ("", r"\Acme\Meta::NAME, __DIR__ . '/src'"),
        ("", "/* 'Old_Name', */ \"Acme_Tax\", dirname(__FILE__) . DIRECTORY_SEPARATOR . 'src',"),
        ("/src/boot", "componentName: 'Acme_Tax', path: dirname(__DIR__)"),
        ("/src/a/b", "'Acme_' . 'Tax', dirname(__DIR__, 2)"),
        ("/src", "'Acme_Tax', isset($file) ? dirname($file) : __DIR__"),
    ] {
        let shop = Shop::empty();
        shop.write("vendor/acme/tax/src/etc/module.xml", "<c><module name='Acme_Tax'/></c>");
        shop.register(&format!("vendor/acme/tax{script}"), arguments);
        let tree = shop.walk();
        let path = tree.components.named("Acme_Tax").map(|module| module.path.as_str());
        assert_eq!(path, Some("vendor/acme/tax/src"), "{arguments}");
    }
}

#[test]
fn a_module_must_declare_the_name_that_it_registers() {
    let shop = Shop::new();
    shop.register(CART, "'Acme_Basket', __DIR__");
    shop.register("app/code/Acme/Bare", "'Acme_Bare', __DIR__");
    assert_eq!(rules(&shop.walk()), ["module-declaration"; 2]);
}

#[test]
fn composer_decides_what_is_loaded_and_whose_it_is() {
    let shop = Shop::new();
    shop.write("vendor/acme/suite/registration.php", "<?php require 'Tax/registration.php';");
    shop.write("vendor/acme/suite/composer.json", r#"{"name": "acme/suite"}"#);
    shop.module("vendor/acme/suite/Tax", "Acme_Tax", &[]);
    shop.module("vendor/acme/suite/Test/Stub", "Acme_Stub", &[]);
    shop.module("vendor/acme/left", "Acme_Left", &[]);
    shop.write("vendor/acme/lint/Linter.php", "");
    shop.write(&format!("{CART}/composer.json"), "{\"require\": {\n\"acme/suite\": \"*\"}}");
    shop.write(
        "vendor/composer/autoload_files.php",
        "0 => $vendorDir . '/acme/suite/registration.php',",
    );
    shop.write(
        "vendor/composer/installed.json",
        r#"{"dev-package-names": ["acme/lint"], "packages": [{"name": "acme/lint", "dist": null},
            {"name": "acme/suite", "version": "1.2.0", "dist": {"type": "path"}},
            {"name": "magento/product-community-edition", "version": "2.4.7"}]}"#,
    );
    let tree = shop.walk();
    assert_eq!(enabled(&tree), ["Acme_Cart", "Acme_Tax"]);
    assert_eq!(rules(&tree), ["unloaded-registration"]);
    assert_eq!(tree.magento_version.as_deref(), Some("2.4.7"));
    let [cart, tax] = &tree.components.all[..] else { panic!("want two components") };
    assert!(tax.own && tax.version.as_deref() == Some("1.2.0"));
    assert_eq!(
        (cart.dependencies[0].on.as_str(), cart.dependencies[0].place.line),
        ("Acme_Tax", 2)
    );
    assert!(tree.files.iter().any(|it| it.path.ends_with("Linter.php") && it.class.development));
}

#[test]
fn of_a_module_registered_twice_one_copy_is_indexed() {
    let shop = Shop::new();
    shop.module("vendor/acme/cart", "Acme_Cart", &[]);
    let tree = shop.walk();
    assert_eq!(rules(&tree), ["duplicate-component"]);
    assert!(tree.files.iter().all(|file| file.path.starts_with("vendor/acme/cart/")));
}

#[test]
fn a_lone_extension_owns_all_but_its_vendor_folder() {
    let shop = Shop::empty();
    shop.module(".", "Acme_Cart", &[]);
    shop.write("CHANGELOG.md", "");
    shop.write("vendor/psr/log/Logger.php", "");
    let tree = shop.walk();
    assert!(has(&tree, "CHANGELOG.md"));
    for file in &tree.files {
        let is_own = !file.path.starts_with("vendor/");
        assert_eq!((file.class.own, file.class.component.is_some()), (is_own, is_own));
    }
}

#[test]
fn paths_tell_role_area_and_owner() {
    let cases = [
        ("Controller/Test/Index.php", FileKind::Controller, Some(Area::Frontend)),
        ("Block/Adminhtml/Grid.php", FileKind::Block, Some(Area::Adminhtml)),
        ("Model/Plugin/Price.php", FileKind::Plugin, None),
        ("Model/ResourceModel/Item/Collection.php", FileKind::Collection, None),
        ("Test/Unit/CartTest.php", FileKind::Test, None),
        ("etc/di.xml", FileKind::Config, Some(Area::Global)),
        ("etc/graphql/di.xml", FileKind::Config, Some(Area::Graphql)),
        ("i18n/de_DE.csv", FileKind::Translation, None),
        ("view/frontend/email/sent.html", FileKind::Email, Some(Area::Frontend)),
        ("view/base/layout/default.xml", FileKind::Layout, None),
    ];
    let shop = Shop::new();
    shop.module("app/code/Magento/Store", "Magento_Store", &[]);
    shop.write("app/etc/di.xml", "");
    cases.iter().for_each(|(path, ..)| shop.write(&format!("{CART}/{path}"), ""));
    let tree = shop.walk();
    for (path, kind, area) in cases {
        let class = &tree
            .files
            .iter()
            .find(|file| file.path.ends_with(&format!("Cart/{path}")))
            .unwrap()
            .class;
        assert_eq!(
            (class.kind, class.area, class.development),
            (kind, area, kind == FileKind::Test)
        );
    }
    assert!(tree.files.iter().all(|file| file.class.own == file.path.starts_with(CART)));
}

#[test]
fn no_folder_of_app_etc_holds_tests() {
    let shop = Shop::new();
    shop.write("app/etc/test/di.xml", "<config/>");
    let tree = shop.walk_with(&WalkOptions::default());
    let file = tree.files.iter().find(|file| file.path == "app/etc/test/di.xml").unwrap();
    assert_eq!((file.class.kind, file.class.development), (FileKind::Config, false));
}

#[test]
fn what_is_left_out_is_listed_with_its_reason() {
    let cases = [
        ("app/etc/env.php", "app/etc/env.php", "secrets"),
        ("app/etc/live.php", "app/etc/live.php", "secrets"),
        ("deploy/env.staging.php", "deploy/env.staging.php", "secrets"),
        ("generated/code/Proxy.php", "generated/", "generated"),
        ("tools/node_modules/pad/index.js", "tools/node_modules/", "npm"),
        ("tools/chart.min.js", "tools/chart.min.js", "minified"),
        ("tools/customers.csv", "tools/customers.csv", "not a translation"),
        ("vendor/acme/tax/README.md", "vendor/acme/tax/README.md", "dependency"),
        ("drafts/a.php", "drafts/", "`/drafts/` in .magectorignore"),
        ("old.draft.php", "old.draft.php", "`*.draft.php` in .magectorignore"),
        ("dump.xml", "dump.xml", "`dump.*` in the options"),
    ];
    let shop = Shop::new();
    cases.iter().for_each(|(path, ..)| shop.write(path, ""));
    shop.write(".magectorignore", "# Drafts\r\n/drafts/\r\n*.draft.php\r\n");
    shop.write(".magesnapignore", "!kept.draft.php");
    shop.write("kept.draft.php", "");
    let tree = shop.walk_with(&WalkOptions { ignore: vec!["dump.*".into()], ..Default::default() });
    for (path, listed, why) in cases {
        assert!(!has(&tree, path) && reason(&tree, listed).contains(why), "{path}");
    }
    assert!(has(&tree, "kept.draft.php"));
}

#[test]
fn hidden_folders_leave_no_trace_but_for_exports_and_notes() {
    let wanted =
        [".agents/notes/cart.md", ".magesnap/config-data/live.tsv", "vendor/a/b/README.md"];
    let shop = Shop::new();
    for path in
        [".git/a.php", ".magesnap/b.xml", ".agents/c.md", ".agents/notes/d.php", "out/e.php"]
    {
        shop.write(path, "");
    }
    wanted.iter().for_each(|path| shop.write(path, ""));
    let tree = shop.walk_with(&WalkOptions {
        output: Some(shop.0.path().join("shop/out")),
        notes: vec!["./.agents/notes/".into(), "vendor/a".into()],
        ..WalkOptions::default()
    });
    let others: Vec<_> = tree.files.iter().filter(|file| !file.path.starts_with(CART)).collect();
    assert_eq!(others.iter().map(|file| &file.path).collect::<Vec<_>>(), wanted);
    assert_eq!(others[1].class.kind, FileKind::Settings);
    assert_eq!(tree.skipped, []);
}
