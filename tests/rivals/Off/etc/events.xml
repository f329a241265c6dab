<?xml version="1.0"?>
<config>
    <event name="tea_poured">
        <observer name="warm" instance="Rival\Off\Worker"/>
    </event>
</config>
