<?xml version="1.0"?>
<config>
    <router id="standard">
        <route id="tea" frontName="teas">
            <module name="Rival_Second" before="Rival_First"/>
        </route>
    </router>
</config>
