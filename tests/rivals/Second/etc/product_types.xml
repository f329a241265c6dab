<?xml version="1.0"?>
<config>
    <type name="tea_box">
        <priceModel instance="Rival\Second\Worker"/>
    </type>
</config>
