<?xml version="1.0"?>
<config>
    <group id="default">
        <job name="tea_boil" instance="Rival\Second\Worker" method="execute">
            <config_path>tea/brew/schedule</config_path>
        </job>
    </group>
    <group id="tea">
        <job name="tea_boil" instance="Rival\Second\Worker" method="run"/>
    </group>
</config>
