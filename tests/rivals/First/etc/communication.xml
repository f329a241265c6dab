<?xml version="1.0"?>
<config>
    <topic name="tea.ordered" request="string">
        <handler name="brew" type="Rival\First\Worker" method="run"/>
    </topic>
    <topic name="tea.served" request="string">
        <handler name="clear" type="Rival\First\Worker" method="execute"/>
    </topic>
</config>
