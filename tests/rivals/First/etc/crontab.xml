<?xml version="1.0"?>
<config>
    <group id="default">
        <job name="tea_boil" instance="Rival\First\Worker" method="run">
            <schedule>0 7 * * *</schedule>
        </job>
        <job name="tea_rinse" instance="Rival\First\Worker" method="run">
            <schedule>0 8 * * *</schedule>
        </job>
    </group>
</config>
