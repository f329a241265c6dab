//! The faults that the indexer meets as it stitches the GraphQL schema.

use magesnap_format::records::finding::Severity;

use crate::rule::{Judge, Rule};

pub const UNKNOWN_GRAPHQL_TYPE: Rule = Rule {
    id: "unknown-graphql-type",
    severity: Severity::Error,
    meaning: "A schema uses a type that no module declares, or only a later one",
    explanation: "One unknown type fails every GraphQL request. Magento does not read `scalar` \
        definitions. Older releases, such as 2.4.4, build the schema anew after each module's file, \
        so there the module that declares a type must load first: add it to `<sequence>`.",
    examples: &[
        r"
--- Lab_One/etc/schema.graphqls
type Tea { name: «Strng¦String» }
",
        r"
--- Lab_One/etc/schema.graphqls
type Tea { name: String «cup: Cup¦» }
--- Lab_Two/etc/schema.graphqls
type Cup { size: Int }
type Tea { cup: Cup }
",
    ],
    judge: Judge::Indexer,
};

pub const WRONG_GRAPHQL_TYPE: Rule = Rule {
    id: "wrong-graphql-type",
    severity: Severity::Error,
    meaning: "A field returns an `input`, or takes a `type`",
    explanation: "GraphQL keeps the types of arguments apart from those of results. Magento throws \
        when it builds a field that returns an `input`, and cannot read a schema in which an \
        argument is a `type`.",
    examples: &[
        r"
--- Lab_One/etc/schema.graphqls
«input¦type» Cup { size: Int }
type Tea { cup: Cup }
",
        r"
--- Lab_One/etc/schema.graphqls
«type¦input» Cup { size: Int }
type Tea { fits(cup: Cup): Boolean }
",
    ],
    judge: Judge::Indexer,
};

pub const MISREAD_GRAPHQL_UNION: Rule = Rule {
    id: "misread-graphql-union",
    severity: Severity::Error,
    meaning: "Magento's schema reader cuts a union out together with the next definition",
    explanation: "The reader takes a definition to end at the next `}`, so the type after a union \
        is filed under the union's name. If another module extends that type, every request fails \
        with \"defined more than once\". Newer releases part the two at the last blank line, and \
        throw if that lies inside the braces. Follow a union with a blank line and a type that \
        has none and that no other module extends.",
    examples: &[r#"
--- Lab_One/etc/schema.graphqls
«type Tea¦type Saucer» { id: Int }
union Ware @typeResolver(class: "Lab\\One\\Kinds") = Tea | Saucer

«type Saucer¦type Tea» { id: Int }
--- Lab_One/Kinds.php
class Kinds { public function resolveType(array $data) { return 'Tea'; } }
--- Lab_Two/etc/schema.graphqls
type Saucer { size: Int }
"#],
    judge: Judge::Indexer,
};

pub const MISSING_GRAPHQL_RESOLVER: Rule = Rule {
    id: "missing-graphql-resolver",
    severity: Severity::Error,
    meaning: "An interface or a union has no type resolver, or a query has no resolver",
    explanation: "Magento asks the `@typeResolver` of an interface or a union for the type of each \
        value, and throws when it builds one without. A field of `Query` or `Mutation` has no \
        parent to take its value from, so without a `@resolver` it is always null.",
    examples: &[
        r#"
--- Lab_One/etc/schema.graphqls
interface Ware «¦@typeResolver(class: "Lab\\One\\Kinds") »{ id: Int }
--- Lab_One/Kinds.php
class Kinds { public function resolveType(array $data) { return 'Tea'; } }
"#,
        r"
--- Lab_One/etc/schema.graphqls
type «Query¦Tea» { flavour: String }
",
    ],
    judge: Judge::Indexer,
};
