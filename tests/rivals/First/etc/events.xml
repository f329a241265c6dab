<?xml version="1.0"?>
<config>
    <event name="tea_poured">
        <observer name="one" instance="Rival\First\Worker"/>
        <observer name="two" instance="Rival\First\Worker"/>
        <observer name="three" instance="Rival\First\Worker"/>
        <observer name="four" instance="Rival\First\Worker" disabled="true"/>
    </event>
    <event name="tea_spilled">
        <observer name="lost" instance="Rival\First\Worker"/>
    </event>
</config>
