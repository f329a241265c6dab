<?xml version="1.0"?>
<config>
    <menu>
        <update id="Rival_First::pots" title="Teapots"/>
        <remove id="Rival_First::spoons"/>
    </menu>
</config>
