<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <router id="standard">
        <route id="club" frontName="club">
            <module name="Teahouse_Club"/>
        </route>
    </router>
</config>
