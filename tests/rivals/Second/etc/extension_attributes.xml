<?xml version="1.0"?>
<config>
    <extension_attributes for="Rival\First\Worker">
        <attribute code="pot_label" type="Rival\Second\Worker[]"/>
    </extension_attributes>
</config>
