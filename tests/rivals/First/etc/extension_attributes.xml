<?xml version="1.0"?>
<config>
    <extension_attributes for="Rival\First\Worker">
        <attribute code="pot_label" type="string">
            <resources><resource ref="Rival_First::pots"/></resources>
            <join reference_table="tea_pot" reference_field="pot_id" join_on_field="entity_id">
                <field column="label">pot_label</field>
            </join>
        </attribute>
    </extension_attributes>
</config>
