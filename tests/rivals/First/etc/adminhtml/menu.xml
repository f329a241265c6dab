<?xml version="1.0"?>
<config>
    <menu>
        <add id="Rival_First::kitchen" title="Kitchen" module="Rival_First" resource="Rival_First::pots"/>
        <add id="Rival_First::pots" title="Pots" module="Rival_First" resource="Rival_First::pots"
             parent="Rival_First::kitchen" sortOrder="20" action="tea_admin/pot"/>
        <add id="Rival_First::cups" title="Cups" module="Rival_First" resource="Rival_First::pots"
             parent="Rival_First::kitchen" sortOrder="10"/>
        <add id="Rival_First::spoons" title="Spoons" module="Rival_First" resource="Rival_First::pots"
             parent="Rival_First::kitchen" sortOrder="30"/>
    </menu>
</config>
