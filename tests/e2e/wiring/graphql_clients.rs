//! The queries of a storefront lead to the shop's resolvers, and back.

use serde_json::json;

use crate::support::sketch::draw;
use crate::support::{Shop, assert_holds, copy_tree};

const SCHEMA: &str = r#"--- Lab_Tea/etc/schema.graphqls
type Query { teas(kind: String): [TeaInterface!] @resolver(class: "Lab\\Tea\\Teas") }
type Mutation { brew(id: Int): Boolean @resolver(class: "Lab\\Tea\\Brew") }
interface TeaInterface { name: String, leaf: Leaf @resolver(class: "Lab\\Tea\\LeafOf") }
type GreenTea implements TeaInterface { steam: Int @resolver(class: "Lab\\Tea\\Steam") }
type Leaf { name: String }"#;

const STOREFRONT: &str = r#"--- web/teas.ts
function query(kind) { return leaf; }
export const TEAS = gql`
  query GetTeas($kind: String = "green") {
    all: teas(kind: $kind) @include(if: true) {
      __typename # steam
      ... on GreenTea { steam }
      ...Leaves
      colour { red }
    }
  }
  ${LEAVES}
`;
--- web/leaves.graphql
# Shared by all lists.
fragment Leaves on GreenTea {
  leaf { name }
}
--- web/brew.py
send("mutation { brew(id: %d) }" % id)
send({"query": "{ teas { name } }"})"#;

const RESOLVED: [&str; 5] = [
    "query GetTeas",
    "TeaInterface.colour is not in the schema",
    r"Query.teas by Lab\Tea\Teas",
    r"GreenTea.steam by Lab\Tea\Steam",
    r"GreenTea.leaf by Lab\Tea\LeafOf",
];

#[test]
fn a_query_leads_to_its_resolvers_and_a_field_to_its_queries() {
    let shop = Shop::new();
    draw(draw(&shop, SCHEMA), STOREFRONT);
    let server = shop.serve();
    for query in ["GetTeas", "web/teas.ts"] {
        assert_holds(&server.text("find_graphql", json!({ "query": query })), &RESOLVED);
    }
    let selecting = |query: &str| {
        let found = &server.json("find_graphql", json!({ "query": query }))["results"][0];
        let clients = found["selected_by"].as_array().into_iter().flatten();
        Vec::from_iter(clients.map(|it| format!("{}:{}", it["file"].as_str().unwrap(), it["line"])))
    };
    assert_eq!(selecting("Query.teas"), ["web/brew.py:2", "web/teas.ts:4"]);
    assert_eq!(selecting(r"Lab\Tea\Brew"), ["web/brew.py:1"]);
    assert_eq!(selecting("TeaInterface.leaf"), ["web/leaves.graphql:3"]);
    assert_eq!(selecting("GreenTea.name"), ["web/brew.py:2"]);
    assert_eq!(selecting("Leaf.name"), ["web/leaves.graphql:3"]);
}

#[test]
fn the_storefront_may_be_a_snapshot_beside_the_shop() {
    let (shop, storefront) = (Shop::new(), Shop::empty());
    draw(&shop, SCHEMA).index();
    copy_tree(&draw(&storefront, STOREFRONT).index().snapshot, &shop.beside("web"));
    let alone = storefront.serve_with(&[]).text("find_graphql", json!({"query": "GetTeas"}));
    assert_holds(&alone, &["query GetTeas", "No schema is served"]);

    let server = shop.serve_with(&["shop=snapshot", "web=web"]);
    let ask = |query, snapshot| {
        server.text("find_graphql", json!({"query": query, "snapshot": snapshot}))
    };
    for snapshot in ["shop", "web"] {
        assert_holds(&ask("GetTeas", snapshot), &RESOLVED);
        assert_holds(
            &ask("GreenTea.steam", snapshot),
            &["selected by", "GetTeas", "web/teas.ts:6"],
        );
    }
    assert_holds(&ask("GreenTea.steam", "shop"), &["query GetTeas, in snapshot web"]);
    assert_holds(&ask("GetTeas", "web"), &["resolvers, in snapshot shop"]);
}
