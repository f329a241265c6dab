//! Each rule of the merge, on files of one line.

use itertools::Itertools;
use magesnap_lookup::etc::Id;

use super::*;

const CONFIG: ConfigType = ConfigType::new(
    "test.xml",
    &[
        ("/c(/item)+", Id::One("name")),
        ("/c/route", Id::All(&["url", "verb"])),
        ("/c/add", Id::Never),
    ],
)
.with_type_attribute("type");

fn merge(files: &[&str]) -> (Node, Vec<Finding>) {
    let root = |(number, text)| {
        let element = crate::scan::xml::parse(&format!("<c>{text}</c>")).unwrap();
        Node::new(element, &format!("{number}.xml"), None)
    };
    let mut findings = Vec::new();
    (
        merge_roots(&CONFIG, &files.iter().enumerate().map(root).collect_vec(), &mut findings),
        findings,
    )
}

fn written(node: &Node) -> String {
    let attributes = node.attributes.iter().map(|(key, value)| format!(" {key}={}", value.text));
    let inside = node.text().to_owned() + &node.children.iter().map(written).join("");
    format!("({}{}:{inside})", node.name, attributes.format(""))
}

#[track_caller]
fn check(files: &[&str], merged: &str, rules: &[&str]) {
    let (root, findings) = merge(files);
    assert_eq!(root.children.iter().map(written).join(""), merged);
    assert_eq!(findings.iter().map(|finding| &finding.rule).collect_vec(), rules);
}

#[test]
fn elements_match_by_their_ids() {
    let first = "<item name='a' x='1'>old</item><plain/>";
    let second = "<item name='b'/><item name='a' y='2'>new</item><plain>text</plain>";
    check(&[first, second], "(item name=a x=1 y=2:new)(plain:text)(item name=b:)", &[]);
    check(&["<add/>", "<add/>"], "(add:)(add:)", &[]);
    let routes = ["<route url='u' verb='v'/><route url='u'/>"; 2];
    check(&routes, "(route url=u verb=v:)(route url=u:)(route url=u:)", &[]);
}

#[test]
fn an_id_of_zero_matches_any_sibling() {
    let files = ["<item name='a'>1</item>", "<item name='0'>2</item>", "<item name='a'>3</item>"];
    check(&files, "(item name=0:2)(item name=a:3)", &["misread-value"]);
}

#[test]
fn another_type_replaces_the_element_whole() {
    let files = ["<item name='a' type='list' x='1'><item/></item>", "<item name='a' type='text'/>"];
    check(&files, "(item name=a type=text:)", &[]);
    assert_eq!(merge(&files).0.children[0].replaced[0].origin.file(), "0.xml");
}

#[test]
fn a_file_that_matches_two_nodes_is_left_out_whole() {
    let files = ["<item name='a'/><item name='a'/>", "<early/><item name='a'/>", "<last/>"];
    check(&files, "(item name=a:)(item name=a:)(last:)", &["unmergeable-xml"]);
}

#[test]
fn text_overrides_as_in_magento() {
    check(&["<v>old</v>", "<v/>"], "(v:old)", &[]);
    check(&["<v>old</v>", "<v> </v>"], "(v:)", &[]);
    check(&["<v><w/></v>", "<v>new</v>"], "(v:(w:))", &[]);
    check(&["<v>old</v>", "<v> <![CDATA[new]]> </v>"], "(v:new)", &[]);
    check(&["<v> <![CDATA[old]]></v>", "<v> <![CDATA[a&b]]></v>"], "(v:a&b)", &[]);
    check(&["<v>old</v>", "<v><!-- why -->new</v>"], "(v:old)", &["misread-value"]);
    check(&["<v>old</v>", "<v>a &amp;lt; b</v>"], "(v:a < b)", &["misread-value"]);
    check(&["<v>old</v>", "<v>a &amp; b</v>"], "(v:)", &["misread-value"]);
}

#[test]
fn a_value_knows_what_it_replaced() {
    let (root, _) = merge(&["<v x='1'/>", "<v x='2'/>", "<v/>"]);
    let value = root.children[0].value("x").unwrap();
    assert_eq!(value.origin.file(), "1.xml");
    let ineffective =
        value.ineffective().map(|ignored| (ignored.what, ignored.place.file)).collect_vec();
    assert_eq!(ineffective, [("1".to_owned(), "0.xml".to_owned())]);
    assert_eq!(root.children[0].origins().count(), 3);
}
