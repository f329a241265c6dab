<?xml version="1.0"?>
<config>
    <module name="Rival_First"/>
</config>
