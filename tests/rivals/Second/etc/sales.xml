<?xml version="1.0"?>
<config>
    <section name="tea_bill">
        <group name="totals">
            <item name="milk" instance="Rival\Second\Worker" sort_order="90"/>
            <item name="tip" sort_order="5"/>
        </group>
    </section>
</config>
