//! The kinds of `etc/` file that are merged, listed and checked from their row alone.

use serde_json::json;

use crate::support::rivals::rows;
use crate::support::sketch::serve;

const SKETCH: &str = r#"--- Lab_One/Model/Item.php
class Item {}
--- Lab_One/etc/pdf.xml
<renderers><page type="invoice"><renderer product_type="urn">Lab\One\Model\Old</renderer></page></renderers>
<totals><total name="deposit"><title>Deposit</title><sort_order>1</sort_order></total></totals>
--- Lab_Two/etc/pdf.xml
<renderers><page type="invoice"><renderer product_type="urn">Lab\One\Model\Item</renderer></page></renderers>
<totals><total name="deposit"><sort_order>2</sort_order><model>Lab\One\Model\Gone</model></total></totals>
--- Lab_One/etc/import.xml
<entityType entity="product" name="urn" model="Lab\One\Model\Item"/>
--- Lab_Two/etc/import.xml
<entityType entity="stock" name="urn" model="Lab\One\Model\Item"/>
--- Lab_One/etc/csp_whitelist.xml
<?xml version="1.0"?><csp_whitelist><policies><policy id="img-src"><values>
<value id="cdn" type="host">old.example</value></values></policy></policies></csp_whitelist>
--- Lab_Two/etc/csp_whitelist.xml
<?xml version="1.0"?><csp_whitelist><policies><policy id="img-src"><values>
<value id="cdn" type="host">new.example</value></values></policy></policies></csp_whitelist>
--- Lab_Two/etc/frontend/csp_whitelist.xml
<?xml version="1.0"?><csp_whitelist><policies><policy id="font-src"><values>
<value id="cdn" type="host">fonts.example</value></values></policy></policies></csp_whitelist>"#;

#[test]
fn a_row_alone_merges_lists_and_checks_a_kind_of_file() {
    let server = serve(SKETCH);
    let found = |kind: &str, query: &str| {
        server.json("find_config", json!({"query": query, "configType": kind}))["results"].clone()
    };
    let parts = |kind, query| rows(&found(kind, query)[0]["parts"], &["kind", "value"]);

    let renderers = found("pdf", "invoice");
    assert_eq!(rows(&renderers, &["name", "class"]), [r"invoice/urn Lab\One\Model\Item"]);
    assert_eq!(rows(&renderers[0]["losers"], &["what"]), [r"value Lab\One\Model\Old"]);
    assert_eq!(rows(&found("pdf", "deposit"), &["label"]), ["Deposit"]);
    assert_eq!(parts("pdf", "deposit"), ["sort_order 2"]);
    assert_eq!(rows(&found("import", "urn"), &["name"]), ["product/urn", "stock/urn"]);
    assert_eq!(parts("csp_whitelist", "img-src/cdn"), ["type host", "value new.example"]);
    assert_eq!(parts("csp_whitelist", "fonts.example")[2], "only in frontend");

    let findings = server.shop.run(&["check"]).out;
    assert!(findings.contains(r"the total `deposit` of pdf.xml names Lab\One\Model\Gone"));
    assert!(!findings.contains(r"names Lab\One\Model\Old"), "an overridden class is never built");
}
