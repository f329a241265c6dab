<?xml version="1.0"?>
<config>
    <module name="Rival_Second">
        <sequence>
            <module name="Rival_First"/>
        </sequence>
    </module>
</config>
