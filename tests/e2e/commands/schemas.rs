//! XML against the shop's own schemas. Each verdict here is that of libxml2.

use magesnap_analysis::xsd::allowed_at;
use magesnap_analysis::{Analysis, Deadline};
use magesnap_format::Snapshot;
use magesnap_format::records::facts::XML;
use serde_json::Value;

use crate::support::Shop;
use crate::support::sketch::draw;

/// A layout schema that includes, redefines and derives as Magento's does, and one of merged files.
const SCHEMAS: &str = r#"
--- vendor/magento/framework/View/Layout/etc/layout_merged.xsd
<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
    <xs:redefine schemaLocation="urn:magento:framework:Data/etc/values.xsd">
        <xs:complexType name="value" abstract="true" mixed="true"><xs:complexContent>
            <xs:extension base="value"><xs:attribute name="translate" type="xs:boolean"/></xs:extension>
        </xs:complexContent></xs:complexType>
        <xs:complexType name="string" mixed="true"><xs:complexContent><xs:extension base="value"/></xs:complexContent></xs:complexType>
    </xs:redefine>
    <xs:complexType name="handleType">
        <xs:sequence><xs:element name="body" minOccurs="0"><xs:complexType><xs:sequence>
            <xs:element name="block" maxOccurs="unbounded">
                <xs:complexType>
                    <xs:sequence><xs:element name="argument" type="value" minOccurs="0" maxOccurs="unbounded"/></xs:sequence>
                    <xs:attribute name="name" use="required"/>
                    <xs:attribute name="group" type="group"/>
                </xs:complexType>
                <xs:unique name="once"><xs:selector xpath="argument"/><xs:field xpath="@name"/></xs:unique>
            </xs:element>
        </xs:sequence></xs:complexType></xs:element></xs:sequence>
        <xs:attribute name="id" use="required"/>
    </xs:complexType>
</xs:schema>
--- vendor/magento/framework/Data/etc/values.xsd
<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
    <xs:include schemaLocation="../etc/groups.xsd"/>
    <xs:complexType name="value" abstract="true" mixed="true"><xs:attribute name="name"/></xs:complexType>
    <xs:complexType name="string" mixed="true"><xs:complexContent>
        <xs:extension base="value"><xs:attribute name="trim"/></xs:extension>
    </xs:complexContent></xs:complexType>
</xs:schema>
--- vendor/magento/framework/Data/etc/groups.xsd
<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
    <xs:include schemaLocation="values.xsd"/>
    <xs:simpleType name="group"><xs:restriction base="xs:string">
        <xs:enumeration value="main"/><xs:enumeration value="side"/>
    </xs:restriction></xs:simpleType>
</xs:schema>
--- vendor/magento/framework/Indexer/etc/indexer_merged.xsd
<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"><xs:element name="config"><xs:complexType><xs:sequence>
    <xs:element name="indexer" maxOccurs="unbounded"><xs:complexType>
        <xs:attribute name="id"/><xs:attribute name="view_id" use="required"/>
    </xs:complexType></xs:element>
</xs:sequence></xs:complexType></xs:element></xs:schema>
"#;
const LAYOUT: &str = "app/code/Lab/One/view/frontend/layout/lab.xml";

fn layout(body: &str) -> String {
    let namespace = r#"xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance""#;
    format!(r#"<?xml version="1.0"?><page {namespace} layout="any"><body>{body}</body></page>"#)
}

/// The file, message and fix of each finding of the rule in the modules of `sketch`.
fn violations(sketch: &str) -> Vec<[String; 3]> {
    let shop = Shop::new();
    let outcome = draw(&shop, &format!("{SCHEMAS}{sketch}")).index().run(&["check", "--json"]);
    let report: Value = serde_json::from_str(&outcome.out).unwrap();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let found = report["results"].as_array().unwrap().iter();
    let found =
        found.filter(|it| it["rule"] == "xsd-violation" && text(&it["file"]).contains("/Lab/"));
    found.map(|it| [&it["file"], &it["message"], &it["fix"]["title"]].map(text)).collect()
}

#[test]
fn each_fault_of_a_layout_is_one_finding() {
    let cases = [
        (r#"<blok name="a"/>"#, "<body> has no element <blok>", "block"),
        (r#"<block nmae="a"/>"#, "<block> has no attribute `nmae`", "name"),
        (r#"<block name="a" group="mian"/>"#, r#"group may not be "mian""#, "main"),
        (r#"<block name="a" group="top"/>"#, "(allowed: main, side)", ""),
        ("<block/>", "<block> lacks the attribute `name`", ""),
        ("", "<body> lacks an element at its end (allowed: block)", ""),
        (r#"<block name="a">b</block>"#, r#"<block> may not hold the text "b""#, ""),
        (
            r#"<block name="a"><argument/></block>"#,
            "lacks the attribute xsi:type (allowed: string)",
            "",
        ),
        (r#"<block name="a"><argument xsi:type="strnig"/></block>"#, "has no xsi:type", "string"),
        (
            r#"<block name="a"><argument xsi:type="string" translate="ture"/></block>"#,
            "translate",
            "true",
        ),
        (
            r#"<block name="a"><argument xsi:type="string" name="b"/><argument xsi:type="string" name="b"/></block>"#,
            r#"<argument> repeats name="b""#,
            "",
        ),
    ];
    let sound = r#"<block name="a"><argument xsi:type="string" name="b" translate="1" trim="">c</argument></block>"#;
    let bodies = cases.iter().map(|case| case.0).chain([sound]).enumerate();
    let file = |(at, body)| {
        format!("--- Lab_One/view/frontend/layout/case{at:02}.xml\n{}\n", layout(body))
    };
    let found = violations(&String::from_iter(bodies.map(file)));
    assert_eq!(found.len(), cases.len(), "{found:#?}");
    for ([_, message, fix], (_, said, meant)) in found.iter().zip(cases) {
        assert!(message.contains(said), "{message}");
        assert_eq!(fix.split('`').nth(1).unwrap_or_default(), meant, "{message}");
    }
}

#[test]
fn what_one_file_lacks_another_may_give() {
    let found = violations(
        r#"--- Lab_One/etc/indexer.xml
<indexer id="given"/>
<indexer id="lacking"/>
--- Lab_Two/etc/indexer.xml
<indexer id="given" view_id="given"/>"#,
    );
    let [[file, message, _]] = &found[..] else { panic!("{found:#?}") };
    assert_eq!(file, "app/code/Lab/One/etc/indexer.xml");
    assert!(message.starts_with("<indexer> lacks the attribute `view_id`"), "{message}");
}

#[test]
fn a_schema_that_contains_itself_or_lacks_a_part_gives_no_verdict() {
    let circles = [
        r#"<group name="g"><sequence><group ref="g"/><group ref="g"/></sequence></group>
           <element name="config"><complexType><group ref="g"/></complexType></element>"#,
        r#"<complexType name="t"><complexContent><extension base="t"/></complexContent></complexType>
           <element name="config" type="t"/>"#,
        r#"<include schemaLocation="http://localhost/gone.xsd"/><element name="other"/>"#,
        r#"<attributeGroup name="a"><attributeGroup ref="a"/><attribute name="id"/></attributeGroup>
           <element name="config"><complexType mixed="true"><attributeGroup ref="a"/></complexType></element>"#,
        r#"<element name="other"/>"#,
    ];
    let files = circles.iter().enumerate().map(|(at, body)| {
        let body = body.replace("</", "<!").replace('<', "<xs:").replace("<xs:!", "</xs:");
        format!(
            r#"--- Lab_One/etc/own{at}.xsd
<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">{body}</xs:schema>
--- Lab_One/etc/own{at}.xml
<?xml version="1.0"?><config id="a" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:noNamespaceSchemaLocation="urn:magento:module:Lab_One:etc/own{at}.xsd"/>
"#
        )
    });
    let found = violations(&String::from_iter(files));
    let [[file, ..]] = &found[..] else { panic!("{found:#?}") };
    assert_eq!(file, "app/code/Lab/One/etc/own4.xml");
}

#[test]
fn a_schema_tells_what_may_stand_at_a_place() {
    let text = layout(r#"<block name="a"><argument xsi:type="string"/> </block>"#);
    let shop = Shop::new();
    draw(&shop, &format!("{SCHEMAS}--- Lab_One/etc/di.xml")).write(LAYOUT, &text).index();
    let analysis = Analysis::new(Snapshot::open(&shop.snapshot).unwrap());
    let file = analysis.snapshot.file(LAYOUT).unwrap().unwrap();
    let root = file.facts(&XML).unwrap().unwrap();
    let at = |part| {
        let offset = text.find(part).unwrap() as u32;
        let allowed =
            allowed_at(&analysis.shop(Deadline::never()), &file, &root, offset).unwrap().unwrap();
        let attributes =
            allowed.attributes.iter().map(|it| format!("{}={}", it.name, it.values.join("|")));
        [allowed.elements, attributes.collect()].concat()
    };
    assert_eq!(at("</body"), ["block"]);
    assert_eq!(at("</block"), ["argument", "group=main|side", "name="]);
    assert_eq!(at("xsi:type"), ["name=", "translate=false|true", "trim=", "xsi:type=string"]);
}
