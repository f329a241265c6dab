<?xml version="1.0"?>
<config>
    <router id="admin">
        <route id="tea_admin" frontName="pots">
            <module name="Rival_First"/>
        </route>
    </router>
</config>
