<?xml version="1.0"?>
<config>
    <section name="tea_bill">
        <group name="totals">
            <item name="grand" instance="Rival\First\Worker" sort_order="1000"/>
            <item name="leaves" instance="Rival\First\Worker" sort_order="90"/>
            <item name="tip" instance="Rival\First\Worker" sort_order="200"/>
        </group>
    </section>
</config>
