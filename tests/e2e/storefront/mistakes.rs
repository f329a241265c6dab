//! What `check` offers for a misplaced file or a misspelt name, and that one cause is one finding.

use serde_json::Value;

use crate::support::Shop;
use crate::support::sketch::draw;

const MISTAKES: &str = r#"
--- Lab_One/etc/frontend/crontab.xml
<group id="default"/>
--- Lab_One/etc/routes.xml
<router id="admin"><route id="lab" frontName="lab"><module name="Lab_One"/></route></router>
--- Lab_One/Controller/Adminhtml/Cup/Index.php
class Index implements \Magento\Framework\App\ActionInterface { public function execute() {} }
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body>
    <block name="typo" template="Teahouse_Loyalty::hnit.phtml"/>
    <block name="new" template="Lab_One::cup.phtml"/>
</body></page>
--- Lab_One/view/frontend/templates/link.phtml
<?= $block->getUrl('checkout/cart/dad'), $block->getUrl('checkout/cart/dad') ?>
--- Lab_One/view/frontend/web/js/cup.js
define(['Kettle_Checkout/web/js/quantity'], function () {});
--- app/design/frontend/Teahouse/green/Teahouse_Loyality/templates/hint.phtml
<p></p>
--- app/design/frontend/Teahouse/green/Teahouse_Loyality/web/js/hint.js
define({});
--- app/design/frontend/Teahouse/green/Teahouse_Loyalty/templates/of_the_theme.phtml
<p></p>
"#;

#[test]
fn each_mistake_is_one_finding_with_its_fix() {
    let shop = Shop::new();
    let outcome = draw(&shop, MISTAKES).index().run(&["check", "--json"]);
    let report: Value = serde_json::from_str(&outcome.out).unwrap();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let findings = report["results"].as_array().unwrap().iter();
    let planted =
        findings.filter(|it| ["/Lab/", "/green/"].iter().any(|at| text(&it["file"]).contains(at)));
    let mut fixes =
        Vec::from_iter(planted.map(|it| text(&it["rule"]) + ": " + &text(&it["fix"]["title"])));
    fixes.sort();
    assert_eq!(
        fixes,
        [
            "dead-url: write `checkout/cart/add`",
            "missing-script: write `Kettle_Checkout/js/quantity`",
            "missing-template: create view/frontend/templates/cup.phtml in Lab_One",
            "missing-template: write `Teahouse_Loyalty::hint.phtml`",
            "unread-config-file: move it to etc/adminhtml/routes.xml",
            "unread-config-file: move it to etc/crontab.xml",
            "unread-view-file: move it to Teahouse_Loyalty/",
        ]
    );
}
