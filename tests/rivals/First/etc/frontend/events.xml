<?xml version="1.0"?>
<config>
    <event name="tea_poured">
        <observer name="six" instance="Rival\First\Worker"/>
        <observer name="three" disabled="true"/>
        <observer name="four" disabled="false"/>
    </event>
</config>
