<?xml version="1.0"?>
<config>
    <router id="standard">
        <route id="tea" frontName="tea">
            <module name="Rival_First"/>
            <module name="Rival_Off"/>
        </route>
    </router>
</config>
