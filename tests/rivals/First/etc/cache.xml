<?xml version="1.0"?>
<config>
    <type name="tea_menu" instance="Rival\First\Worker">
        <label>Tea Menu</label>
        <description>The list of teas</description>
    </type>
</config>
