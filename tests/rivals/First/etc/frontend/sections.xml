<?xml version="1.0"?>
<config>
    <action name="Teas/Pot/Fill"><section name="Pot"/></action>
    <action name="teas/pot/pour"/>
</config>
