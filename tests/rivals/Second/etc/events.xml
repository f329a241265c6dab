<?xml version="1.0"?>
<config>
    <event name="tea_poured">
        <observer name="five" instance="\Rival\Second\Worker"/>
        <observer name="one" instance="Rival\Second\Worker"/>
        <observer name="two" disabled="1"/>
    </event>
    <event name="Tea_Spilled">
        <observer name="kept" instance="Rival\Second\Worker"/>
    </event>
</config>
