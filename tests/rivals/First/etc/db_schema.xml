<?xml version="1.0"?>
<schema xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <table name="tea_pot" comment="Pots">
        <column xsi:type="int" name="pot_id" unsigned="true" identity="true" nullable="true"/>
        <column xsi:type="varchar" name="label" length="32" nullable="false"/>
        <column xsi:type="int" name="volume" nullable="0"/>
        <column xsi:type="text" name="notes"/>
        <constraint xsi:type="primary" referenceId="MAIN">
            <column name="pot_id"/>
        </constraint>
        <constraint xsi:type="unique" referenceId="ONE_LABEL">
            <column name="label"/>
        </constraint>
        <index referenceId="BY_VOLUME" indexType="btree">
            <column name="volume"/>
        </index>
        <index referenceId="BY_NOTES" indexType="fulltext">
            <column name="notes"/>
        </index>
    </table>
    <table name="tea_pot_replica">
        <column xsi:type="int" name="pot_id" unsigned="true"/>
        <index referenceId="REPLICA_POT" indexType="hash">
            <column name="pot_id"/>
        </index>
    </table>
    <table name="tea_customer_product_attribute_value">
        <column xsi:type="int" name="pot_id" unsigned="true"/>
        <column xsi:type="int" name="category_website_address_code"/>
        <column xsi:type="int" name="a_column_with_no_word_that_could_be_made_any_shorter"/>
        <index referenceId="ABBREVIATED">
            <column name="category_website_address_code"/>
        </index>
        <constraint xsi:type="unique" referenceId="HASHED">
            <column name="a_column_with_no_word_that_could_be_made_any_shorter"/>
        </constraint>
        <constraint xsi:type="foreign" referenceId="TO_POT" table="tea_customer_product_attribute_value"
                    column="pot_id" referenceTable="tea_pot" referenceColumn="pot_id"/>
    </table>
    <table name="tea_cosy">
        <column xsi:type="int" name="cosy_id"/>
    </table>
</schema>
