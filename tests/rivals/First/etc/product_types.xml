<?xml version="1.0"?>
<config>
    <type name="tea_box" label="Tea Box" modelInstance="Rival\First\Worker">
        <priceModel instance="Rival\First\Worker"/>
    </type>
</config>
