//! The faults of this subject that the indexer meets as it merges.

use crate::rule::{Judge, Rule};
use magesnap_format::records::finding::Severity;

pub const INVALID_SCHEMA: Rule = Rule {
    id: "invalid-schema",
    severity: Severity::Error,
    meaning: "A column or key breaks a rule that `setup:upgrade` enforces",
    explanation: "`setup:upgrade` builds and validates the whole declared schema before it \
        changes anything, and stops at such a fault, or the database refuses the statement. A \
        primary key needs columns that are not nullable, an identity column needs an index, and \
        a foreign key needs an indexed column of the same type, sign and length.",
    examples: &[
        r#"
--- Lab_One/etc/db_schema.xml
<table name="lab"><column «¦xsi:type="int" »name="id"/></table>
"#,
        r#"
--- Lab_One/etc/db_schema.xml
<table name="lab">
    <column xsi:type="int" name="id" nullable="«true¦false»"/>
    <constraint xsi:type="primary" referenceId="PRIMARY"><column name="id"/></constraint>
</table>
"#,
        r#"
--- Lab_One/etc/db_schema.xml
<table name="lab"><column xsi:type="int" name="id" identity="«true¦false»"/></table>
"#,
        r#"
--- Lab_One/etc/db_schema.xml
<table name="lab"><column xsi:type="decimal" name="price" precision="«2¦12»" scale="4"/></table>
"#,
        r#"
--- Lab_One/etc/db_schema.xml
<table name="lab">
    <column xsi:type="int" name="id" unsigned="true"/>
    <column xsi:type="int" name="parent_id" unsigned="«false¦true»"/>
    <index referenceId="ID"><column name="id"/></index>
    <constraint xsi:type="foreign" referenceId="PARENT" column="parent_id" referenceTable="lab" referenceColumn="id"/>
</table>
"#,
        r#"
--- Lab_One/etc/db_schema.xml
<table name="lab">
    <column xsi:type="int" name="id"/>
    <index referenceId="ID" disabled="«true¦false»"><column name="id"/></index>
    <constraint xsi:type="foreign" referenceId="SELF" column="id" referenceTable="lab" referenceColumn="id"/>
</table>
"#,
        r#"
--- Lab_One/etc/db_schema.xml
<table name="lab">
    <column xsi:type="int" name="id" nullable="«false¦true»"/>
    <index referenceId="ID"><column name="id"/></index>
    <constraint xsi:type="foreign" referenceId="SELF" column="id" referenceTable="lab" referenceColumn="id" onDelete="SET NULL"/>
</table>
"#,
        r#"
--- Lab_One/etc/db_schema.xml
<table name="lab">
    <column xsi:type="int" name="id" identity="true"/>
    <column xsi:type="int" name="number" identity="«true¦false»"/>
    <index referenceId="ID"><column name="id"/></index>
</table>
"#,
        r#"
--- Lab_One/etc/db_schema.xml
<table name="lab«_with_a_name_that_goes_on_for_far_longer_than_any_database_allows¦»"><column xsi:type="int" name="id"/></table>
"#,
        r#"
--- Lab_One/etc/db_schema.xml
<table name="lab"><column xsi:type="int" name="id"/><index referenceId="ID">«¦<column name="id"/>»</index></table>
"#,
    ],
    judge: Judge::Indexer,
};

pub const MISSING_TABLE: Rule = Rule {
    id: "missing-table",
    severity: Severity::Error,
    meaning: "A foreign key refers to a table that is not declared, or is disabled",
    explanation: "`setup:upgrade` looks the table up in the merged `db_schema.xml` files, not in \
        the database, and stops if it is not there. Correct the name, enable the module that \
        declares the table, or drop the key.",
    examples: &[r#"
--- Lab_One/etc/db_schema.xml
<table name="lab">
    <column xsi:type="int" name="id" nullable="false"/>
    <column xsi:type="int" name="parent"/>
    <constraint xsi:type="primary" referenceId="PRIMARY"><column name="id"/></constraint>
    <constraint xsi:type="foreign" referenceId="UP" table="lab" column="parent"
                referenceTable="«labs¦lab»" referenceColumn="id" onDelete="CASCADE"/>
</table>
"#],
    judge: Judge::Indexer,
};

pub const MISSING_COLUMN: Rule = Rule {
    id: "missing-column",
    severity: Severity::Error,
    meaning: "A key uses a column that is not declared, or is disabled",
    explanation: "`setup:upgrade` stops with `Table ... do not have column with name`. Correct \
        the name, or disable the key together with its column.",
    examples: &[
        r#"
--- Lab_One/etc/db_schema.xml
<table name="lab">
    <column xsi:type="int" name="id" nullable="false"/>
    <constraint xsi:type="primary" referenceId="PRIMARY"><column name="«key¦id»"/></constraint>
</table>
"#,
        r#"
--- Lab_One/etc/db_schema.xml
<table name="lab">
    <column xsi:type="int" name="id" disabled="«true¦false»"/>
    <index referenceId="ID"><column name="id"/></index>
</table>
"#,
    ],
    judge: Judge::Indexer,
};

pub const UNDECLARED_TABLE: Rule = Rule {
    id: "undeclared-table",
    severity: Severity::Warning,
    meaning: "A view or a join uses a table that no `db_schema.xml` declares",
    explanation: "The view's triggers, or the query with the join, fail unless the table exists. \
        It is a warning because an install script may create the table.",
    examples: &[r#"
--- Lab_One/etc/db_schema.xml
<table name="lab"><column xsi:type="int" name="id"/></table>
--- Lab_One/etc/mview.xml
<view id="lab" class="Teahouse\Loyalty\Cron\ExpirePoints" group="indexer">
    <subscriptions><table name="«labs¦lab»" entity_column="id"/></subscriptions>
</view>
"#],
    judge: Judge::Indexer,
};

pub const UNDECLARED_COLUMN: Rule = Rule {
    id: "undeclared-column",
    severity: Severity::Warning,
    meaning: "A view or a join uses a column that no `db_schema.xml` declares",
    explanation: "The view's triggers, or the query with the join, fail unless the column \
        exists. It is a warning because an install script may add the column.",
    examples: &[
        r#"
--- Lab_One/etc/db_schema.xml
<table name="lab"><column xsi:type="int" name="id"/></table>
--- Lab_One/etc/mview.xml
<view id="lab" class="Teahouse\Loyalty\Cron\ExpirePoints" group="indexer">
    <subscriptions><table name="lab" entity_column="«key¦id»"/></subscriptions>
</view>
"#,
        r#"
--- Lab_One/etc/db_schema.xml
<table name="lab"><column xsi:type="int" name="id"/></table>
--- Lab_One/etc/extension_attributes.xml
<extension_attributes for="Kettle\Catalog\Model\Product"><attribute code="lab" type="int">
    <join reference_table="lab" reference_field="id" join_on_field="id"><field>«lab_id¦id»</field></join>
</attribute></extension_attributes>
"#,
    ],
    judge: Judge::Indexer,
};

pub const BROKEN_INDEXER: Rule = Rule {
    id: "broken-indexer",
    severity: Severity::Error,
    meaning: "An indexer depends on itself, or on one that is not declared",
    explanation: "Magento sorts the indexers by their dependencies whenever it reads \
        `indexer.xml`, and throws at a circle or an unknown id. Every indexer command then \
        fails.",
    examples: &[
        r#"
--- Lab_One/Index.php
class Index { public function executeFull() {} }
--- Lab_One/etc/indexer.xml
<indexer id="lab" class="Lab\One\Index">«<dependencies><indexer id="gone"/></dependencies>¦»</indexer>
"#,
        r#"
--- Lab_One/etc/indexer.xml
<indexer id="one"><dependencies><indexer id="two"/></dependencies></indexer>
<indexer id="two">«<dependencies><indexer id="one"/></dependencies>¦»</indexer>
"#,
    ],
    judge: Judge::Indexer,
};

pub const BROKEN_SECTION: Rule = Rule {
    id: "broken-section",
    severity: Severity::Error,
    meaning: "A section of `system.xml` has an unknown tab, or no ACL resource",
    explanation: "A tab that no `system.xml` declares makes the whole of Stores > Configuration \
        fail. A section without a `<resource>` is hidden from every admin.",
    examples: &[r#"
--- Lab_One/etc/adminhtml/system.xml
<system>
    <tab id="lab"/>
    <section id="lab"><tab>«labs¦lab»</tab><resource>Kettle_Catalog::products</resource></section>
</system>
"#],
    judge: Judge::Indexer,
};

pub const UNKNOWN_DEPENDENCY: Rule = Rule {
    id: "unknown-field-dependency",
    severity: Severity::Warning,
    meaning: "The `<depends>` of a field or group names no field",
    explanation: "The admin's form has no input of that id to watch, so the condition never \
        follows what is chosen. A lone id means a sibling; write a field of another group as \
        `section/group/field`.",
    examples: &[r#"
--- Lab_One/etc/adminhtml/system.xml
<system><section id="lab"><group id="main">
    <field id="enabled"/>
    <field id="size"><depends><field id="«enable¦enabled»">1</field></depends></field>
</group></section></system>
"#],
    judge: Judge::Indexer,
};

pub const UNREADABLE_SETTINGS: Rule = Rule {
    id: "unreadable-settings",
    severity: Severity::Warning,
    meaning: "Saved values in `config.php` or in an export cannot be read",
    explanation: "Answers about settings then lack the values in that file. Export it again, or \
        mend its syntax.",
    examples: &[
        r#"
--- .magesnap/config-data/live.json
[{"scope": "default", "scope_id": 0, "path": "lab/one/size", "value": "2"«¦}]»
"#,
        r#"
--- .magesnap/config-data/live.csv
scope,scope_id,path,value
default,0,general/store_information/name,"Teahouse«¦"»
"#,
    ],
    judge: Judge::Indexer,
};
