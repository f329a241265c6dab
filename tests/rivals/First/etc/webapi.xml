<?xml version="1.0"?>
<routes>
    <route url="/V1/pots/:id" method="GET">
        <service class="Rival\First\Worker" method="run"/>
        <resources><resource ref="Rival_First::pots"/></resources>
    </route>
    <route url="/V1/pots/:id" method="PUT">
        <service class="Rival\First\Worker" method="run"/>
        <resources><resource ref="anonymous"/></resources>
    </route>
</routes>
