<?xml version="1.0"?>
<config>
    <group id="default">
        <job name="tea_warm" instance="Rival\Off\Worker" method="execute"/>
    </group>
</config>
