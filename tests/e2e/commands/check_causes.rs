//! One cause is one finding.

use serde_json::Value;

use crate::support::Shop;
use crate::support::sketch::draw;

/// The rule and message of each finding in the modules that the sketch adds.
fn findings(sketch: &str) -> Vec<String> {
    let outcome = draw(&Shop::new(), sketch).run(&["check", "shop", "--json"]);
    let report: Value = serde_json::from_str(&outcome.out).unwrap();
    let results = report["results"].as_array().unwrap().iter();
    let results = results.filter(|it| it["file"].as_str().unwrap().contains("/Lab/"));
    let text = |it: &Value, field: &str| it[field].as_str().unwrap().to_owned();
    results.map(|it| format!("{} {}", text(it, "rule"), text(it, "message"))).collect()
}

#[track_caller]
fn assert_findings(sketch: &str, expected: &[[&str; 2]]) {
    let found = findings(sketch);
    let is_found =
        |[rule, part]: &[&str; 2]| found.iter().any(|it| it.starts_with(rule) && it.contains(part));
    assert!(found.len() == expected.len() && expected.iter().all(is_found), "{found:#?}");
}

#[test]
fn a_missing_package_is_said_once_and_hides_no_other_fault() {
    let sketch = r#"
--- Lab_One/composer.json
{"name": "lab/module-one", "require": {"lab/module-base-kit": "*", "potter/php-api-library": "*", "lab/one-client-php": "*", "lab/module-unused": "*"}}
--- Lab_One/First.php
class First extends \Lab\BaseKit\Model\Base {}
--- Lab_One/Second.php
class Second implements \Lab\BaseKit\Api\Part {}
--- Lab_One/Third.php
class Third extends \Potter\Client {}
--- Lab_One/Fourth.php
class Fourth extends Transport\Socket {}
--- Lab_One/Fifth.php
class Fifth extends Gone {}
--- Lab_One/Sixth.php
class Sixth extends \Stranger\Other\Base {}"#;
    assert_findings(
        sketch,
        &[
            [
                "missing-package",
                "lab/module-base-kit is not installed, so what needs it cannot run (places: 2)",
            ],
            ["missing-package", "potter/php-api-library"],
            ["missing-package", "lab/one-client-php"],
            ["missing-ancestor", r"Lab\One\Gone"],
            ["missing-ancestor", r"Stranger\Other\Base"],
        ],
    );
}

#[test]
fn a_broken_file_is_not_blamed_on_the_files_that_need_it() {
    let sketch = r#"
--- Lab_One/etc/di.xml
<virtualType name="Lab\One\SmallCart" type="Kettle\Checkout\Model\Cart">
--- Lab_Two/etc/di.xml
<preference for="Kettle\Checkout\Model\Cart" type="Lab\One\SmallCart"/>
<preference for="Kettle\Checkout\Model\TotalsCalculator" type="Lab\One\Gone"/>
--- Lab_One/etc/acl.xml
<acl><resources><resource id="Lab_One::pots" title="Pots"></resources></acl>
--- Lab_Two/etc/adminhtml/menu.xml
<menu><add id="Lab_Two::pots" title="Pots" module="Lab_Two" resource="Lab_One::pots"/></menu>"#;
    assert_findings(sketch, &[["invalid-xml", ""], ["invalid-xml", ""], ["missing-class", "Gone"]]);
}

#[test]
fn a_deployment_file_that_php_cannot_parse_is_one_error_without_its_text() {
    for file in ["app/etc/config.php", "app/etc/env.php"] {
        let shop = Shop::new();
        let text =
            "<?php\nreturn [\n'modules' => ['Magento_Backend' => 1],\n'password' 'hunter2'];";
        let outcome = shop.write(file, text).run(&["check", "shop", "--format", "full"]);
        assert_eq!(outcome.code, Some(1));
        let out = outcome.out;
        assert!(out.contains("error[php-syntax]") && out.contains(&format!("{file}:4")), "{out}");
        assert!(!out.contains("hunter2") && !out.contains("unreadable-"), "{out}");
    }
}
